"""Writing PointCloud2. `scene/readers/pointcloud2.py` reads it."""

import numpy as np
from sensor_msgs.msg import PointCloud2, PointField
from std_msgs.msg import Header

from motion_synth_ros.arrays import Array
from motion_synth_ros.ros.convert import packed
from motion_synth_ros.scene.readers.pointcloud2 import DATATYPES

_CODES = {kind: code for code, kind in DATATYPES.items()}


def write_cloud(header: Header, points: Array, **fields: Array) -> PointCloud2:
    """Make a cloud of float32 x, y, z and further fields (N,), each of its own type."""
    columns = dict(zip("xyz", points.T.astype(np.float32))) | fields
    layout = np.dtype([(name, column.dtype.newbyteorder("<")) for name, column in columns.items()])
    data = np.empty(len(points), layout)
    message = PointCloud2(header=header, height=1, width=len(data), point_step=layout.itemsize)
    offset = 0
    for name, column in columns.items():
        data[name] = column
        datatype = _CODES[column.dtype.str[1:]]
        message.fields.append(PointField(name=name, offset=offset, datatype=datatype, count=1))
        offset += column.itemsize
    message.row_step, message.is_dense = data.nbytes, bool(np.isfinite(points).all())
    message.data = packed(data.view(np.uint8), "B")
    return message
