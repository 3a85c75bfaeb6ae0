"""PointCloud2, as drivers and mappers send it: padded, organised, of any type or endianness."""

from typing import Any

import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.errors import BadScene
from motion_synth_ros.scene.cloud import Cloud, cloud_of, useful_fields
from motion_synth_ros.scene.limits import check_count

# NumPy's type for each `PointField.datatype`.
DATATYPES = dict(enumerate(("i1", "u1", "i2", "u2", "i4", "u4", "f4", "f8"), 1))


def read_cloud(message: Any) -> Cloud:
    """Decode, row by row, anything with a PointCloud2's attributes: rclpy's message, or a bag's."""
    count = int(message.width) * int(message.height)
    if not count:
        raise BadScene("The cloud is empty; send one with points on the floor.")
    check_count(count)
    fields = {field.name: field for field in message.fields}
    return cloud_of({name: _column(message, fields[name]) for name in useful_fields(fields)})


def _column(message: Any, field: Any) -> Array:
    if field.datatype not in DATATYPES:
        raise BadScene(f"The field '{field.name}' has datatype {field.datatype}; use 1 to 8.")
    dtype = np.dtype((">" if message.is_bigendian else "<") + DATATYPES[field.datatype])
    width, height, step = message.width, message.height, message.point_step
    row_step = max(message.row_step, width * step)  # some publishers leave it 0
    needed = (height - 1) * row_step + width * step
    if field.offset + dtype.itemsize > step or len(message.data) < needed:
        raise BadScene(
            f"The cloud's {len(message.data)} bytes do not hold '{field.name}' for {height} x "
            f"{width} points of {step} bytes; check its offsets, point_step and row_step."
        )
    view: Array = np.ndarray((height, width), dtype, message.data, field.offset, (row_step, step))
    return view.astype(dtype.newbyteorder("=")).ravel()
