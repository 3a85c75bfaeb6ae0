"""Small files that would grow without bound, start a program, or lose a part unnoticed."""

import struct
import zipfile

import numpy as np
import pytest
from PIL import Image
from saved_rooms import write

from motion_synth_ros.errors import BadFile, BadScene
from motion_synth_ros.scene.loading import read_scene

DAE = '<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema">{}</COLLADA>'
SCENE = (
    '<library_visual_scenes><visual_scene id="s"><node id="top">{}</node></visual_scene>'
    '</library_visual_scenes><scene><instance_visual_scene url="#s"/></scene>'
)
PCD = "FIELDS x y z\nSIZE 4 4 4\nTYPE F F F\nCOUNT 1 1 {}\nWIDTH 1\nHEIGHT 1\nPOINTS 1\nDATA {}\n"
ALIASES = "a0: &a0 [x, x]\n" + "".join(f"a{k + 1}: &a{k + 1} [*a{k}, *a{k}]\n" for k in range(20))
USES = "".join(
    f'<node id="n{k + 1}">' + f'<instance_node url="#n{k}"/>' * 2 + "</node>" for k in range(18)
)
NODES = f'<library_nodes><node id="n0"/>{USES}</library_nodes>'
FILES = {
    "aliases.yaml": (ALIASES, "aliases repeat"),
    "entity.sdf": ('<!DOCTYPE sdf [<!ENTITY a "b">]><sdf>&a;</sdf>', "XML entity"),
    "entity.dae": ('<!DOCTYPE COLLADA [<!ENTITY a "b">]>' + DAE.format(""), "XML entity"),
    "nodes.dae": (DAE.format(NODES + SCENE.format('<instance_node url="#n18"/>')), "nodes repeat"),
    "lost.dae": (DAE.format(SCENE.format('<instance_geometry url="#sofa"/>')), "sofa not found"),
    "count.pcd": (PCD.format(20_000, "binary"), "20,002 values"),
    "size.pcd": (
        PCD.format(1, "binary_compressed") + struct.pack("<II", 0, 99).decode(),
        "unpacks",
    ),
}


def read(path):
    return read_scene(path, None, None, None, None)


@pytest.mark.parametrize("name", FILES)
def test_a_file_that_is_more_or_less_than_it_seems_is_refused(tmp_path, name):
    text, cause = FILES[name]
    with pytest.raises(BadFile, match=cause):
        read(write(tmp_path / name, text))


@pytest.mark.parametrize(
    ("shape", "cause"), [((9000, 9000, 3), "over the limit"), ((10**6, 10**6), "4,000 GB")]
)
def test_an_archive_is_measured_before_it_is_unpacked(tmp_path, shape, cause):
    with zipfile.ZipFile(tmp_path / "a.npz", "w") as archive, archive.open("xyz.npy", "w") as npy:
        header = {"descr": "<f4", "fortran_order": False, "shape": shape}
        np.lib.format.write_array_header_2_0(npy, header)
    with pytest.raises((BadFile, BadScene), match=cause):
        read(tmp_path / "a.npz")


def test_a_maps_picture_is_never_taken_for_postscript(tmp_path):
    Image.new("L", (4, 4), 254).save(tmp_path / "map.pgm", "EPS")
    with pytest.raises(BadFile, match="cannot identify"):
        read(write(tmp_path / "map.yaml", "image: map.pgm\nresolution: 1\norigin: [0, 0, 0]"))
