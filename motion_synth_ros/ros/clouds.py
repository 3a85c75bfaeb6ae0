"""PointCloud2, as drivers and mappers send it: padded, organised, of any type or endianness."""

from dataclasses import dataclass

import numpy as np
from sensor_msgs.msg import PointCloud2, PointField
from std_msgs.msg import Header

from motion_synth_ros.arrays import Array
from motion_synth_ros.errors import BadScene
from motion_synth_ros.ros.convert import packed

_TYPES = dict(enumerate(("i1", "u1", "i2", "u2", "i4", "u4", "f4", "f8"), PointField.INT8))


@dataclass(frozen=True)
class Cloud:
    """N points, row by row, including those that are not finite."""

    points: Array  # (N, 3) float64
    labels: Array | None  # (N,)
    instances: Array | None  # (N,)


def read_cloud(message: PointCloud2) -> Cloud:
    """Read x, y, z, and `label` and `instance` when the cloud has them."""
    if not message.width * message.height:
        raise BadScene("The cloud is empty; send one with points on the floor.")
    x, y, z, labels, instances = (
        _column(message, name) for name in ("x", "y", "z", "label", "instance")
    )
    if x is None or y is None or z is None:
        names = ", ".join(field.name for field in message.fields) or "none"
        raise BadScene(f"The cloud needs the fields x, y and z; it has: {names}.")
    with np.errstate(invalid="ignore"):  # signalling NaNs
        return Cloud(np.stack([x, y, z], 1).astype(np.float64), labels, instances)


def write_cloud(header: Header, points: Array, **fields: Array) -> PointCloud2:
    """Make a cloud of float32 x, y, z and further fields (N,), each of its own type."""
    columns = dict(zip("xyz", points.T.astype(np.float32))) | fields
    layout = np.dtype([(name, column.dtype.newbyteorder("<")) for name, column in columns.items()])
    data, codes = np.empty(len(points), layout), {kind: code for code, kind in _TYPES.items()}
    message = PointCloud2(header=header, height=1, width=len(data), point_step=layout.itemsize)
    offset = 0
    for name, column in columns.items():
        data[name] = column
        datatype = codes[column.dtype.str[1:]]
        message.fields.append(PointField(name=name, offset=offset, datatype=datatype, count=1))
        offset += column.itemsize
    message.row_step, message.is_dense = data.nbytes, bool(np.isfinite(points).all())
    message.data = packed(data.view(np.uint8), "B")
    return message


def _column(message: PointCloud2, name: str) -> Array | None:
    field = next((field for field in message.fields if field.name == name), None)
    if field is None:
        return None
    if field.datatype not in _TYPES:
        raise BadScene(f"The field '{name}' has datatype {field.datatype}; use one of 1 to 8.")
    dtype = np.dtype((">" if message.is_bigendian else "<") + _TYPES[field.datatype])
    width, height, step = message.width, message.height, message.point_step
    row_step = max(message.row_step, width * step)  # some publishers leave it 0
    needed = (height - 1) * row_step + width * step
    if field.offset + dtype.itemsize > step or len(message.data) < needed:
        raise BadScene(
            f"The cloud's {len(message.data)} bytes do not hold '{name}' for {height} x {width} "
            f"points of {step} bytes; check its offsets, point_step and row_step."
        )
    view: Array = np.ndarray((height, width), dtype, message.data, field.offset, (row_step, step))
    return view.astype(dtype.newbyteorder("=")).ravel()
