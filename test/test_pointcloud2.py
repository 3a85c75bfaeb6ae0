"""The PointCloud2 decoder, against messages packed value by value with `struct`."""

import struct
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from motion_synth_ros.errors import BadScene
from motion_synth_ros.scene.readers.pointcloud2 import read_cloud

CODES = "bBhHiIfd"  # of datatypes 1 to 8
LABEL_NAMES = ["label", "Label", "semantic", "class_id", "scalar_Classification"]


def values_of(code):
    if code in "fd":
        return st.floats(width=32 if code == "f" else 64)
    bits = 8 * struct.calcsize("<" + code)
    low = -(2 ** (bits - 1)) if code.islower() else 0
    return st.integers(low, low + 2**bits - 1)


@st.composite
def messages(draw):
    """A message of any layout, and the values of x, y, z, the label and the colour in it."""
    height, width = draw(st.integers(1, 3)), draw(st.integers(1, 4))
    order, size = draw(st.sampled_from("<>")), height * width
    label = draw(st.sampled_from(LABEL_NAMES))
    codes = {name: draw(st.sampled_from(CODES)) for name in ("x", "y", "z", label, "intensity")}
    columns = {
        name: draw(st.lists(values_of(code), min_size=size, max_size=size))
        for name, code in codes.items()
    }
    rgb = draw(st.lists(st.tuples(*[st.integers(0, 255)] * 3), min_size=size, max_size=size))
    alpha = draw(st.sampled_from([0, 255]))
    codes["rgb"], columns["rgb"] = "I", [alpha << 24 | r << 16 | g << 8 | b for r, g, b in rgb]

    fields, step = [], 0
    for name in draw(st.permutations(list(codes))):
        step += draw(st.integers(0, 3))
        datatype = draw(st.sampled_from([6, 7])) if name == "rgb" else CODES.index(codes[name]) + 1
        fields.append(SimpleNamespace(name=name, offset=step, datatype=datatype, count=1))
        step += struct.calcsize("<" + codes[name])
    step += draw(st.integers(0, 5))
    row_step = width * step + draw(st.integers(0, 7))
    data = bytearray(b"\xa5" * (height * row_step))
    for n in range(size):
        for field in fields:
            at = n // width * row_step + n % width * step + field.offset
            struct.pack_into(order + codes[field.name], data, at, columns[field.name][n])
    layout = {"height": height, "width": width, "point_step": step, "row_step": row_step}
    message = SimpleNamespace(**layout, fields=fields, is_bigendian=order == ">", data=bytes(data))
    return message, [columns[axis] for axis in "xyz"], columns[label], rgb


@settings(max_examples=100)
@given(messages())
def test_every_layout_gives_back_what_was_packed(case):
    message, xyz, labels, rgb = case
    cloud = read_cloud(message)
    assert np.array_equal(cloud.points, np.transpose(xyz).astype(float), equal_nan=True)
    assert np.array_equal(cloud.labels, labels, equal_nan=True)
    assert np.array_equal(cloud.colours, rgb)
    assert cloud.instances is None


@settings(max_examples=40)
@given(messages(), st.data())
def test_a_message_without_its_last_point_is_refused(case, data):
    message = case[0]
    last = (message.height - 1) * message.row_step + message.width * message.point_step
    message.data = message.data[: data.draw(st.integers(0, last - 1))]
    with pytest.raises(BadScene, match="do not hold"):
        read_cloud(message)


@settings(max_examples=60)
@given(messages(), st.data())
def test_a_damaged_header_is_read_or_refused_but_never_crashes(case, data):
    message = case[0]
    targets = [(message, key) for key in ("height", "width", "point_step", "row_step")]
    targets += [(field, key) for field in message.fields for key in ("offset", "datatype")]
    setattr(*data.draw(st.sampled_from(targets)), data.draw(st.integers(0, 40) | values_of("I")))
    try:
        assert len(read_cloud(message).points) == message.height * message.width
    except BadScene as error:
        assert "\n" not in str(error)


def test_too_many_points_are_refused_from_the_header():
    with pytest.raises(BadScene, match="limit of 50,000,000"):
        read_cloud(SimpleNamespace(width=50_000_001, height=1))
