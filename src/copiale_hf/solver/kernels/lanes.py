"""A vector of 32 floats held in registers, one lane a letter.

numba does not vectorise loops this short, and the searches are an order of magnitude slower without it.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import extending, njit, types
from numba.core import cgutils
from numba.extending import models, overload, register_model

WIDTH = 32

kernel: Any = njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
inlined: Any = njit(inline="always")
# Callers do not pass the typing context that an intrinsic is declared with.
intrinsic: Any = extending.intrinsic

_FLOATS = ir.VectorType(ir.FloatType(), WIDTH)
_INDICES = ir.VectorType(ir.IntType(32), WIDTH)


class _LanesType(types.Type):
    def __init__(self) -> None:
        super().__init__("Lanes")


_LANES = _LanesType()


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes_type: Any) -> None:
        super().__init__(manager, lanes_type, _FLOATS)


def _row_address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    array_type, row_type = signature.args[:2]
    data = context.make_array(array_type)(context, builder, arguments[0]).data
    rows = builder.bitcast(data, ir.VectorType(context.get_data_type(array_type.dtype), WIDTH).as_pointer())
    return builder.gep(rows, [context.cast(builder, arguments[1], row_type, types.intp)])


def _spread(context: Any, builder: Any, value: Any, value_type: Any) -> Any:
    if value_type == _LANES:
        return value
    number = context.cast(builder, value, value_type, types.float32)
    first = builder.insert_element(_FLOATS(ir.Undefined), number, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, _INDICES(None))


@intrinsic
def load(_: Any, array: Any, row: Any) -> Any:
    """Row `row` of a contiguous float32 or uint8 array, taken as having WIDTH columns."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        values = builder.load(_row_address(context, builder, signature, arguments), align=1)
        return builder.uitofp(values, _FLOATS) if array.dtype == types.uint8 else values

    return _LANES(array, row), generate


@intrinsic
def store(_: Any, array: Any, row: Any, lanes: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[2], _row_address(context, builder, signature, arguments), align=1)

    return types.void(array, row, lanes), generate


@intrinsic
def filled(_: Any, number: Any) -> Any:
    return _LANES(number), lambda context, builder, _, arguments: _spread(context, builder, arguments[0], number)


def _larger(builder: Any, left: Any, right: Any, flags: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", left, right, flags=flags), left, right)


def _lane_by_lane(combine: Callable[..., Any]) -> Any:
    @intrinsic
    def operation(_: Any, left: Any, right: Any) -> Any:
        def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
            return combine(builder, arguments[0], _spread(context, builder, arguments[1], right), flags=["fast"])

        return _LANES(left, right), generate

    return operation


def _across_lanes(combine: Callable[..., Any]) -> Any:
    @intrinsic
    def operation(_: Any, lanes: Any) -> Any:
        def generate(_: Any, builder: Any, __: Any, arguments: Any) -> Any:
            values = arguments[0]
            for half in (16, 8, 4, 2, 1):
                turned = builder.shuffle_vector(values, values, _INDICES([lane ^ half for lane in range(WIDTH)]))
                values = combine(builder, values, turned, flags=["fast"])
            return builder.extract_element(values, ir.IntType(32)(0))

        return types.float32(lanes), generate

    return operation


@intrinsic
def lanes_above(_: Any, lanes: Any, limit: Any) -> Any:
    """A bit for each lane whose value is above `limit`."""

    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        above = builder.fcmp_ordered(">", arguments[0], _spread(context, builder, arguments[1], limit))
        return builder.zext(builder.bitcast(above, ir.IntType(WIDTH)), ir.IntType(64))

    return types.int64(lanes, limit), generate


@intrinsic
def lowest_bit(_: Any, bits: Any) -> Any:
    return types.int64(bits), lambda _, builder, __, arguments: builder.cttz(arguments[0], cgutils.false_bit)


def _define_operator(symbol: Any, operation: Any) -> None:
    @overload(symbol)
    def _(left: Any, right: Any) -> Any:
        def apply(left: Any, right: Any) -> Any:
            return operation(left, right)

        return apply if left == _LANES else None


larger = _lane_by_lane(_larger)
largest = _across_lanes(_larger)
total = _across_lanes(ir.IRBuilder.fadd)
_define_operator(operator.add, _lane_by_lane(ir.IRBuilder.fadd))
_define_operator(operator.sub, _lane_by_lane(ir.IRBuilder.fsub))
_define_operator(operator.mul, _lane_by_lane(ir.IRBuilder.fmul))
