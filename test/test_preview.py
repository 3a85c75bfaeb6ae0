import shutil
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from scipy.spatial.transform import Rotation

from motion_synth_ros.body.model import Body
from motion_synth_ros.body.skeleton import UPRIGHT
from motion_synth_ros.errors import BadRequest, WrongBody
from motion_synth_ros.motion.motion import Motion
from motion_synth_ros.scene.scene import Scene
from motion_synth_ros.viewer.animation import SIZE
from motion_synth_ros.viewer.camera import Camera
from motion_synth_ros.viewer.colours import label_colours
from motion_synth_ros.viewer.preview import contact_sheet, write_preview
from motion_synth_ros.viewer.raster import draw_triangles
from motion_synth_ros.viewer.shots import CLOSE_UP


@pytest.fixture(scope="module")
def body():
    return Body.default()


def glide(body, count, metres, origin=(0, 0, 0)):
    """A body in its rest pose that faces +x and moves that way."""
    poses = np.zeros((count, 72))
    poses[:, :3] = Rotation.from_matrix(UPRIGHT).as_rotvec()
    trans = np.linspace([0, 0, 0], [metres, 0, 0], count) + origin
    trans[:, 2] -= body.vertices(poses[0], np.zeros(3))[:, 2].min()
    joints = body.bones(poses, trans)[1]
    return Motion(poses, trans, joints, np.full(count, "walk"), np.zeros(10), body.identity)


def closet(origin):
    """A room two metres wide, closed on all sides."""
    a, b = (grid.ravel() for grid in np.mgrid[-1:1:0.04, -1:1:0.04])
    one, up = np.ones_like(a), 1.2 * (b + 1)
    walls = [(a, one, up), (a, -one, up), (one, a, up), (-one, a, up)]
    points = np.hstack([(a, b, 0 * one), (a, b, 2.4 * one), *walls]).T + origin
    labels = np.repeat([1, 2, 3, 3, 3, 3], len(a))
    return Scene.from_points(points, labels, {1: "floor", 2: "ceiling", 3: "wall"})


def person(picture):
    """The orange pixels."""
    red, _, blue = np.array(picture.convert("RGB"), int).transpose(2, 0, 1)
    return red > 1.8 * blue + 10


def test_a_camera_has_z_up_and_is_not_mirrored():
    camera = Camera.framing(np.array([[-1.0, 0, -1], [1, 0, 1]]), -np.pi / 2, 0, (100, 100), 0)
    assert np.allclose(camera.project(np.eye(3)), [[100, 50, 0], [50, 50, 50], [50, 0, 0]])


@pytest.mark.parametrize("faces", [[[0, 1, 2], [3, 4, 5]], [[5, 4, 3], [2, 1, 0]]])
def test_the_nearer_triangle_covers_its_area(faces):
    image, depth = np.zeros((100, 100, 3), np.uint8), np.full((100, 100), 1e7, np.float32)
    near = [[10.3, 10.3, 1], [70.3, 10.3, 1], [10.3, 50.3, 1]]
    at = np.array([*near, [-500, -500, 2], [900, -500, 2], [0, 900, 2]])
    draw_triangles(image, depth, at, np.repeat([[200.0] * 3, [50.0] * 3], 3, 0), np.array(faces))
    assert (image[..., 0] > 100).sum() == pytest.approx(60 * 40 / 2, rel=0.02)
    assert image.min() > 0


@pytest.mark.parametrize("origin", [(0, 0, 0), (500_000, 4_000_000, -1.5)])
def test_walls_and_ceilings_never_hide_the_person(tmp_path, body, origin):
    contact_sheet(tmp_path / "free.png", glide(body, 2, 0.1), body)
    contact_sheet(tmp_path / "shut.png", glide(body, 2, 0.1, origin), body, closet(origin))
    with Image.open(tmp_path / "free.png") as free, Image.open(tmp_path / "shut.png") as shut:
        assert (free.width // CLOSE_UP[0], free.height // CLOSE_UP[1]) == (2, 3)
        assert person(free).mean() > 0.04
        assert person(shut).sum() == pytest.approx(person(free).sum(), rel=0.03)


def test_an_animation_plays_in_real_time_and_the_person_moves(tmp_path, body):
    write_preview(tmp_path / "a.gif", glide(body, 30, 2.0), body)
    with Image.open(tmp_path / "a.gif") as film:
        milliseconds, heads = 0, []
        for frame in range(film.n_frames):
            film.seek(frame)
            milliseconds += film.info["duration"]
            heads.append(np.argwhere(person(film)[50:]).mean(0))
    assert milliseconds == 1000
    assert np.linalg.norm(heads[-1] - heads[0]) > 50


@pytest.mark.skipif(not shutil.which("ffmpeg"), reason="needs ffmpeg, as another decoder")
def test_an_mp4_has_every_frame_of_a_shaded_person_who_moves(tmp_path, body):
    write_preview(tmp_path / "a.mp4", glide(body, 12, 2.0), body)
    command = ["ffmpeg", "-i", tmp_path / "a.mp4", "-f", "rawvideo", "-pix_fmt", "rgb24", "-"]
    decoded = subprocess.run(command, capture_output=True, check=True)
    for fact in (b"Duration: 00:00:00.40", b"Video: h264", b"yuv420p", b"30 fps"):
        assert fact in decoded.stderr
    film = np.frombuffer(decoded.stdout, np.uint8).reshape(12, *SIZE[::-1], 3)[:, 50:]
    first, last = (person(Image.fromarray(film[frame])) for frame in (0, -1))
    assert np.linalg.norm(np.argwhere(last).mean(0) - np.argwhere(first).mean(0)) > 50
    assert np.ptp(np.percentile(film[0][first][:, 0], [10, 90])) > 40


def test_an_mp4_without_its_package_is_refused_with_the_remedy(tmp_path, body, monkeypatch):
    monkeypatch.setitem(sys.modules, "av", None)
    with pytest.raises(BadRequest, match="pip install av"):
        write_preview(tmp_path / "a.mp4", glide(body, 1, 0), body)


@pytest.mark.parametrize("name", ["a.png", "a.GIF"])
@pytest.mark.parametrize(("count", "metres"), [(1, 0), (6, 150)])
def test_the_shortest_and_the_farthest_motions_are_drawn(tmp_path, body, name, count, metres):
    write_preview(tmp_path / name, glide(body, count, metres), body)
    with Image.open(tmp_path / name) as picture:
        assert picture.format == name[-3:].upper() and person(picture).any()


def test_refusals_leave_no_file(tmp_path, body):
    motion = glide(body, 3, 0.1)
    with pytest.raises(WrongBody):
        write_preview(tmp_path / "a.png", replace(motion, body="other:0"), body)
    with pytest.raises(BadRequest, match="no frames"):
        write_preview(tmp_path / "a.png", motion[:0], body)
    with pytest.raises(BadRequest, match="below 3"):
        contact_sheet(tmp_path / "a.png", motion, body, frames=[3])
    with pytest.raises(BadRequest, match="choose from"):
        contact_sheet(tmp_path / "a.png", motion, body, views=["inside"])
    assert not list(tmp_path.iterdir())


def test_a_labels_colour_follows_its_name_not_its_id():
    one, other = label_colours({1: "sofa", 2: "gong"}), label_colours({1: "Gong", 7: "Sofa"})
    assert (one[1], one[2]) == (other[7], other[1]) and one[1] != one[2]


@pytest.mark.parametrize("name", ["a.png", "a.gif", "sheet.png"])
def test_a_carried_box_is_drawn_only_while_it_is_held(tmp_path, body, name):
    draw = contact_sheet if name == "sheet.png" else write_preview
    blue_pixels = []
    for holding in (0, 1, 3):
        draw(tmp_path / name, replace(glide(body, 1, 0), holding=np.uint8([holding])), body)
        with Image.open(tmp_path / name) as picture:
            red, _, blue = np.array(picture.convert("RGB"), int).transpose(2, 0, 1)
        blue_pixels.append((blue > red + 60).sum())
    assert 0 == blue_pixels[0] < blue_pixels[1] < blue_pixels[2]
