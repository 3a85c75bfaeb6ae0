"""Eight float32 values that numba computes on as one.

Numba does not vectorise a tree search by itself. `Lanes` has the arithmetic operators, and
`select`, `minimum` and `maximum` also take torch tensors, so one formula serves a CPU and a GPU.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

from motion_synth_ros.arrays import AnyArray, namespace

WIDTH = 8  # one AVX register; LLVM splits it on narrower processors
_FLOATS = ir.VectorType(ir.FloatType(), WIDTH)
_FLAGS = ir.VectorType(ir.IntType(1), WIDTH)


class _Vector(types.Type):
    """The numba type of eight floats or eight flags."""


LANES, MASK = _Vector("Lanes"), _Vector("LaneMask")


@register_model(_Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _Vector) -> None:
        super().__init__(manager, kind, _FLOATS if kind == LANES else _FLAGS)


def _instruction(result: _Vector, emit: Callable[..., Any]) -> Any:
    """Make a numba function of a pair of operands. A scalar operand fills all the lanes."""

    def generate(context: Any, builder: Any, signature: Any, pair: Any) -> Any:
        operands = []
        for value, kind in zip(cgutils.unpack_tuple(builder, pair[0]), signature.args[0]):
            if not isinstance(kind, _Vector):
                single = context.cast(builder, value, kind, types.float32)
                first = builder.insert_element(_FLOATS(None), single, ir.IntType(32)(0))
                value = builder.shuffle_vector(
                    first, first, ir.VectorType(ir.IntType(32), WIDTH)(None)
                )
            operands.append(value)
        return emit(builder, *operands)

    return intrinsic(lambda _, operands: (result(operands), generate))


def _binary(function: Any, result: _Vector, emit: Callable[..., Any]) -> None:
    instruction = _instruction(result, emit)

    @overload(function, strict=False)
    def _(a: Any, b: Any) -> Any:
        if isinstance(a, _Vector) or isinstance(b, _Vector):
            return lambda a, b: instruction((a, b))
        return None


def minimum(a: AnyArray, b: AnyArray) -> AnyArray:
    """The smaller of each pair."""
    return a.clip(max=b)


def maximum(a: AnyArray, b: AnyArray) -> AnyArray:
    """The larger of each pair."""
    return a.clip(min=b)


def select(mask: AnyArray, a: AnyArray, b: AnyArray) -> AnyArray:
    """`a` where `mask` holds, `b` elsewhere."""
    return namespace(mask).where(mask, a, b)


def root(a: AnyArray) -> AnyArray:
    """Square roots."""
    return a**0.5


_binary(operator.add, LANES, ir.IRBuilder.fadd)
_binary(operator.sub, LANES, ir.IRBuilder.fsub)
_binary(operator.mul, LANES, ir.IRBuilder.fmul)
_binary(operator.truediv, LANES, ir.IRBuilder.fdiv)
_binary(operator.and_, MASK, ir.IRBuilder.and_)
_binary(operator.lt, MASK, lambda builder, a, b: builder.fcmp_ordered("<", a, b))
_binary(operator.le, MASK, lambda builder, a, b: builder.fcmp_ordered("<=", a, b))
_binary(minimum, LANES, lambda builder, a, b: builder.select(builder.fcmp_ordered("<", a, b), a, b))
_binary(maximum, LANES, lambda builder, a, b: builder.select(builder.fcmp_ordered(">", a, b), a, b))
_select = _instruction(LANES, ir.IRBuilder.select)
_root = _instruction(
    LANES,
    lambda builder, a: builder.call(
        cgutils.get_or_insert_function(
            builder.module, ir.FunctionType(_FLOATS, [_FLOATS]), f"llvm.sqrt.v{WIDTH}f32"
        ),
        [a],
    ),
)
overload(select)(lambda mask, a, b: lambda mask, a, b: _select((mask, a, b)))
overload(root)(lambda a: lambda a: _root((a,)))


def _address(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, values[0]).data
    row = context.cast(builder, values[1], signature.args[1], types.intp)
    return builder.gep(builder.bitcast(data, _FLOATS.as_pointer()), [row])


@intrinsic
def load(_: Any, table: Any, row: Any) -> Any:
    """Read a row of a contiguous float32 table (rows, 8)."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, signature, values), align=4, typ=_FLOATS)

    return LANES(table, row), generate


@intrinsic
def store(_: Any, table: Any, row: Any, lanes: Any) -> Any:
    """Write a row of a contiguous float32 table (rows, 8)."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[2], _address(context, builder, signature, values), align=4)

    return types.void(table, row, lanes), generate


@intrinsic
def lane(_: Any, lanes: Any, index: Any) -> Any:
    """One of the eight values."""
    return types.float32(lanes, index), lambda _, builder, __, args: builder.extract_element(*args)


@intrinsic
def bits(_: Any, mask: Any) -> Any:
    """A mask as an integer, with lane 0 in the lowest bit."""

    def generate(_: Any, builder: Any, __: Any, values: Any) -> Any:
        return builder.zext(builder.bitcast(values[0], ir.IntType(WIDTH)), ir.IntType(64))

    return types.int64(mask), generate


@intrinsic
def first_bit(_: Any, flags: Any) -> Any:
    """The place of the lowest set bit."""
    return flags(flags), lambda _, builder, __, args: builder.cttz(args[0], ir.IntType(1)(1))
