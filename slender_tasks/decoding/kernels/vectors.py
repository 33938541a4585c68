"""SIMD for Numba, whose own vectoriser cannot keep a tile of sums in registers.

A vector is 16 lanes of 32 bits, which LLVM maps to whatever registers the processor has. Arrays are contiguous,
and are addressed by a flat index with no bounds check. Numba's cache does not notice a change to this file.
"""

import inspect
import operator
from collections.abc import Callable, Sequence
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

LANES = 16
# Six vectors of sums are twelve of AVX2's sixteen registers, which leaves just enough for the operands.
ROWS = 6

_INT = ir.IntType(32)
_FLOATS, _INTS = ir.VectorType(ir.FloatType(), LANES), ir.VectorType(_INT, LANES)
_SHORTS, _BYTES = ir.VectorType(ir.IntType(16), 2 * LANES), ir.VectorType(ir.IntType(8), 4 * LANES)


class Vector(types.Type):
    def __init__(self, name: str, llvm_type: ir.Type) -> None:
        self.llvm_type = llvm_type
        super().__init__(name)


@register_model(Vector)
class _InRegisters(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: Vector) -> None:
        super().__init__(manager, vector, vector.llvm_type)


floats, shorts = Vector("floats", _FLOATS), Vector("shorts", _SHORTS)
float_tile, short_tile = types.UniTuple(floats, ROWS), types.UniTuple(shorts, ROWS)


def _instruction(result: Any) -> Callable[[Callable[..., Any]], Any]:
    """Make a function that emits LLVM code callable from a kernel, less its first argument, the builder."""

    def register(emit: Callable[..., Any]) -> Any:
        def typed(typing_context: Any, *kinds: Any) -> Any:
            def lower(context: Any, builder: ir.IRBuilder, signature: Any, values: Sequence[Any]) -> Any:
                arguments = [
                    context.make_array(kind)(context, builder, value).data if isinstance(kind, types.Array) else value
                    for kind, value in zip(kinds, values, strict=True)
                ]
                value = emit(builder, *arguments)
                if isinstance(value, list):
                    return context.make_tuple(builder, result, value)
                return context.get_dummy_value() if result == types.void else value

            return result(*kinds), lower

        vars(typed)["__signature__"] = inspect.signature(emit)
        return intrinsic(typed)

    return register


def _call(builder: ir.IRBuilder, name: str, result: ir.Type, *arguments: Any) -> Any:
    kind = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}"), arguments)


def _load(builder: ir.IRBuilder, array: Any, index: Any, kind: ir.Type) -> Any:
    return builder.load(builder.bitcast(builder.gep(array, [index]), kind.as_pointer()), align=1)


def _store(builder: ir.IRBuilder, array: Any, index: Any, vector: Any) -> None:
    builder.store(vector, builder.bitcast(builder.gep(array, [index]), vector.type.as_pointer()), align=1)


def _lanes(builder: ir.IRBuilder, first: Any, second: Any, chosen: Sequence[int]) -> Any:
    return builder.shuffle_vector(first, second, ir.VectorType(_INT, len(chosen))(list(chosen)))


def _splat(builder: ir.IRBuilder, number: Any) -> Any:
    vector = builder.insert_element(ir.VectorType(number.type, LANES)(ir.Undefined), number, _INT(0))
    return _lanes(builder, vector, vector, [0] * LANES)


def _rows(builder: ir.IRBuilder, start: Any, stride: Any = None, count: int = ROWS) -> list[Any]:
    stride = start.type(LANES) if stride is None else stride
    return [builder.add(start, builder.mul(stride, stride.type(row))) for row in range(count)]


def _avx2(builder: ir.IRBuilder, name: str, result: ir.VectorType, *operands: Any) -> Any:
    """An AVX2 instruction, on each half of the operands."""
    count, half = operands[0].type.count, ir.VectorType(result.element, result.count // 2)
    low, high = (
        _call(builder, f"x86.avx2.{name}", half, *(_lanes(builder, one, one, part) for one in operands))
        for part in (range(count // 2), range(count // 2, count))
    )
    return _lanes(builder, low, high, range(result.count))


@_instruction(floats)
def load(builder: ir.IRBuilder, array: Any, index: Any) -> Any:
    return _load(builder, array, index, _FLOATS)


store = _instruction(types.void)(_store)


@_instruction(floats)
def load_bfloat16(builder: ir.IRBuilder, array: Any, index: Any) -> Any:
    halves = _load(builder, array, index, ir.VectorType(ir.IntType(16), LANES))
    return builder.bitcast(builder.shl(builder.zext(halves, _INTS), _INTS(16)), _FLOATS)


@_instruction(floats)
def load_bytes_plus(builder: ir.IRBuilder, array: Any, index: Any, offset: Any) -> Any:
    """Four bytes a lane, each raised by the offset."""
    offsets = _splat(builder, builder.mul(builder.trunc(offset, _INT), _INT(0x01010101)))
    return builder.bitcast(builder.add(_load(builder, array, index, _BYTES), builder.bitcast(offsets, _BYTES)), _FLOATS)


@_instruction(floats)
def pack(builder: ir.IRBuilder, vectors: Any) -> Any:
    """Two or four vectors of whole numbers as one, each in its share of a lane's bits."""
    parts, packed = cgutils.unpack_tuple(builder, vectors), _INTS(0)
    bits = 32 // len(parts)
    for place, part in enumerate(parts):
        low_bits = builder.and_(builder.fptosi(part, _INTS), _INTS(2**bits - 1))
        packed = builder.or_(packed, builder.shl(low_bits, _INTS(place * bits)))
    return builder.bitcast(packed, _FLOATS)


@_instruction(types.void)
def transpose_8_by_8(
    builder: ir.IRBuilder, source: Any, start: Any, stride: Any, target: Any, place: Any, target_stride: Any
) -> None:
    rows = [_load(builder, source, at, ir.VectorType(ir.FloatType(), 8)) for at in _rows(builder, start, stride, 8)]
    for size in (1, 2, 4):
        # Swap the off-diagonal squares of this size.
        upper = [lane + 8 - size if lane & size else lane for lane in range(8)]
        lower = [lane + size for lane in upper]
        rows = [
            _lanes(builder, rows[row & ~size], rows[row | size], lower if row & size else upper) for row in range(8)
        ]
    for at, row in zip(_rows(builder, place, target_stride, 8), rows, strict=True):
        _store(builder, target, at, row)


@_instruction(types.void)
def prefetch(builder: ir.IRBuilder, array: Any, index: Any) -> None:
    """Start to read a cache line into the second-level cache. The index may lie outside the array."""
    address = builder.bitcast(builder.gep(array, [index]), cgutils.voidptr_t)
    _call(builder, "prefetch.p0", ir.VoidType(), address, _INT(0), _INT(2), _INT(1))


@_instruction(floats)
def splat(builder: ir.IRBuilder, number: Any) -> Any:
    if isinstance(number.type, ir.IntType):
        return _splat(builder, builder.sitofp(number, ir.FloatType()))
    return _splat(builder, builder.fptrunc(number, ir.FloatType()))


@_instruction(floats)
def where_less(builder: ir.IRBuilder, left: Any, right: Any, then: Any, otherwise: Any) -> Any:
    return builder.select(builder.fcmp_ordered("<", left, right), then, otherwise)


@_instruction(floats)
def maximum(builder: ir.IRBuilder, left: Any, right: Any) -> Any:
    """The right one where either is NaN."""
    return builder.select(builder.fcmp_ordered(">", left, right), left, right)


@_instruction(floats)
def minimum(builder: ir.IRBuilder, left: Any, right: Any) -> Any:
    return builder.select(builder.fcmp_ordered("<", left, right), left, right)


@_instruction(types.boolean)
def any_at_most(builder: ir.IRBuilder, left: Any, right: Any) -> Any:
    return _call(builder, "vector.reduce.or.v16i1", ir.IntType(1), builder.fcmp_ordered("<=", left, right))


@_instruction(floats)
def rounded(builder: ir.IRBuilder, vector: Any) -> Any:
    return _call(builder, "rint.v16f32", _FLOATS, vector)


@_instruction(floats)
def sqrt(builder: ir.IRBuilder, vector: Any) -> Any:
    return _call(builder, "sqrt.v16f32", _FLOATS, vector)


@_instruction(floats)
def exp2(builder: ir.IRBuilder, power: Any) -> Any:
    """Two to a power of -126 to 127, to float32's precision: a series for the fraction, and a shift for the rest."""
    whole = _call(builder, "rint.v16f32", _FLOATS, power)
    fraction, series = builder.fsub(power, whole), _FLOATS(1.5403530e-4)
    for coefficient in (1.3333558e-3, 9.6181291e-3, 5.5504109e-2, 0.24022651, 0.69314718, 1.0):
        series = _call(builder, "fmuladd.v16f32", _FLOATS, series, fraction, _FLOATS(coefficient))
    exponent = builder.shl(builder.add(builder.fptosi(whole, _INTS), _INTS(127)), _INTS(23))
    return builder.fmul(series, builder.bitcast(exponent, _FLOATS))


def _arithmetic(operation: Any, name: str) -> None:
    instruction = _instruction(floats)(lambda builder, left, right: getattr(builder, name)(left, right))
    overload(operation)(lambda left, right: (lambda left, right: instruction(left, right)) if left == floats else None)


_arithmetic(operator.add, "fadd")
_arithmetic(operator.sub, "fsub")
_arithmetic(operator.mul, "fmul")
_arithmetic(operator.truediv, "fdiv")


@_instruction(float_tile)
def load_tile(builder: ir.IRBuilder, array: Any, index: Any, factor: Any) -> Any:
    return [builder.fmul(_load(builder, array, at, _FLOATS), factor) for at in _rows(builder, index)]


@_instruction(float_tile)
def zero_tile(builder: ir.IRBuilder) -> Any:
    return [_FLOATS(0.0)] * ROWS


@_instruction(types.void)
def store_tile(builder: ir.IRBuilder, array: Any, index: Any, tile: Any) -> None:
    for at, vector in zip(_rows(builder, index), cgutils.unpack_tuple(builder, tile), strict=True):
        _store(builder, array, at, vector)


@_instruction(float_tile)
def add_products(builder: ir.IRBuilder, tile: Any, array: Any, index: Any, stride: Any, vector: Any) -> Any:
    """`tile[row] + array[index + row * stride] * vector`, for each row."""
    numbers = (_splat(builder, _load(builder, array, at, ir.FloatType())) for at in _rows(builder, index, stride))
    return [
        _call(builder, "fmuladd.v16f32", _FLOATS, number, vector, sums)
        for number, sums in zip(numbers, cgutils.unpack_tuple(builder, tile), strict=True)
    ]


@_instruction(short_tile)
def repeat_shorts(builder: ir.IRBuilder, array: Any, index: Any) -> Any:
    return [_load(builder, array, index, _SHORTS)] * ROWS


@_instruction(short_tile)
def add_byte_products(builder: ir.IRBuilder, tile: Any, array: Any, index: Any, stride: Any, vector: Any) -> Any:
    """As `add_products`, of four unsigned bytes of the array and four signed ones a lane, summed in two pairs."""
    signed, sums = builder.bitcast(vector, _BYTES), cgutils.unpack_tuple(builder, tile)
    for row, at in enumerate(_rows(builder, index, stride)):
        unsigned = builder.bitcast(_splat(builder, _load(builder, array, at, _INT)), _BYTES)
        sums[row] = builder.add(sums[row], _avx2(builder, "pmadd.ub.sw", _SHORTS, unsigned, signed))
    return sums


@_instruction(types.void)
def add_scaled(builder: ir.IRBuilder, array: Any, index: Any, tile: Any, factor: Any) -> None:
    """Add each lane's two 16-bit sums, times the factor, to a tile of floats in memory."""
    for at, pairs in zip(_rows(builder, index), cgutils.unpack_tuple(builder, tile), strict=True):
        sums = builder.sitofp(_avx2(builder, "pmadd.wd", _INTS, pairs, _SHORTS(1)), _FLOATS)
        total = _call(builder, "fmuladd.v16f32", _FLOATS, sums, factor, _load(builder, array, at, _FLOATS))
        _store(builder, array, at, total)
