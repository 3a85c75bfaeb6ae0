"""PCL's PCD files: ascii, binary and binary_compressed."""

import io
from pathlib import Path

import numpy as np

from motion_synth_ros.errors import BadFile
from motion_synth_ros.scene.cloud import Cloud, cloud_of
from motion_synth_ros.scene.limits import check_count
from motion_synth_ros.scene.readers.columns import read_declared
from motion_synth_ros.scene.readers.opening import check_whole, reading

_LONGEST_HEADER = 1 << 16  # bytes
_MOST_VALUES = 10_000  # of one point; PCL's longest descriptor has about 2,000


def read_pcd(path: Path) -> Cloud:
    """Read every point. As in PCL, the header's viewpoint does not move them."""
    from pypcd4 import MetaData, PointCloud

    with reading(path, "PCD file"), path.open("rb") as file:
        lines = file.read(_LONGEST_HEADER).splitlines(keepends=True)
        words = [line.decode("latin-1").split() or ["#"] for line in lines]
        last = next((k for k, line in enumerate(words) if line[0].upper() == "DATA"), None)
        if last is None:
            raise ValueError("it has no header that ends in DATA")
        entries = {key.upper(): values for key, *values in words[:last]}
        entries.setdefault("COUNT", ["1"] * len(entries["FIELDS"]))  # older files lack it
        entries.update(VERSION=["0.7"], DATA=[words[last][1].lower()])
        header = MetaData.parse_header([" ".join([key, *rest]) for key, rest in entries.items()])
        check_count(header.points, path)
        if not header.points:
            return Cloud(np.empty((0, 3)))

        file.seek(sum(map(len, lines[: last + 1])))
        if sum(header.count) > _MOST_VALUES:
            raise ValueError(f"its COUNT gives each point {sum(header.count):,} values")
        layout = header.build_dtype()
        names = list(layout.names or ())
        if header.data == "ascii":
            text = io.TextIOWrapper(file, "utf-8")
            return read_declared(path, text, last + 1, names, header.points)
        body = file.read()
        if header.data == "binary":
            check_whole(path, len(body) // layout.itemsize, header.points)
        elif len(body) < 8 + int.from_bytes(body[:4], "little"):
            raise BadFile(f"{path} is cut short; copy or export it again.")
        elif int.from_bytes(body[4:8], "little") > header.points * layout.itemsize:
            raise ValueError("it unpacks to more than the points in its header")
        regular = io.BytesIO(header.compose_header().encode() + body)
        del body
        records = PointCloud.from_fileobj(regular).pc_data
        return cloud_of({name: records[name] for name in names})
