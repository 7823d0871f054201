"""Sixteen floats as one Numba value, so that a loop over a vector compiles to vector instructions and nothing else.

Left to itself, the compiler wraps each 150-step loop in overlap checks and a scalar tail, which cost as much as the
loop. Here a matrix's rows are padded with zeros to whole `LANES`, and a loop steps through them:

    for d in range(0, matrix.shape[1], LANES):
        store(matrix, row, d, load(matrix, row, d) * splat(2.0))

LLVM lowers the type to whatever the processor has. Nothing checks an index.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

from kugiri._core.kernels import inlined

LANES = 16
GROUP = 3  # rows that are taken at a time, which keeps their sums in registers
_LINE_BYTES = 64
_VECTOR = ir.VectorType(ir.FloatType(), LANES)
_INT = ir.IntType(32)


def padded(rows: int, columns: int) -> np.ndarray:
    """Zeros whose rows are whole lanes and start on a cache line."""
    width = -(-columns // LANES) * LANES
    buffer = np.zeros(rows * width + LANES, np.float32)
    start = -buffer.ctypes.data % _LINE_BYTES // buffer.itemsize
    return buffer[start : start + rows * width].reshape(rows, width)


def pad(matrix: np.ndarray) -> np.ndarray:
    result = padded(*matrix.shape)
    result[:, : matrix.shape[1]] = matrix
    return result


class _Lanes(types.Type):
    def __init__(self) -> None:
        super().__init__(name="Lanes")


_lanes = _Lanes()


@register_model(_Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _VECTOR)


def _is_matrix(kind: Any) -> bool:
    return isinstance(kind, types.Array) and (kind.dtype, kind.ndim, kind.layout) == (types.float32, 2, "C")


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    matrix = context.make_array(signature.args[0])(context, builder, arguments[0])
    offset = builder.add(builder.mul(arguments[1], builder.extract_value(matrix.shape, 1)), arguments[2])
    return builder.bitcast(builder.gep(matrix.data, [offset]), _VECTOR.as_pointer())


def _call(builder: Any, name: str, result: Any, arguments: list[Any], **options: Any) -> Any:
    kind = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), arguments, **options)


@intrinsic
def load(_: Any, matrix: Any, row: Any, column: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, signature, arguments), align=4)

    return (_lanes(matrix, types.intp, types.intp), generate) if _is_matrix(matrix) else None


@intrinsic
def store(_: Any, matrix: Any, row: Any, column: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[3], _address(context, builder, signature, arguments), align=4)

    return (types.void(matrix, types.intp, types.intp, _lanes), generate) if _is_matrix(matrix) else None


@intrinsic
def prefetch(_: Any, matrix: Any, row: Any, column: Any) -> Any:
    """Ask for a cache line ahead of its use."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        address = builder.bitcast(_address(context, builder, signature, arguments), cgutils.voidptr_t)
        _call(builder, "llvm.prefetch.p0", ir.VoidType(), [address, _INT(1), _INT(3), _INT(1)])

    return (types.void(matrix, types.intp, types.intp), generate) if _is_matrix(matrix) else None


@intrinsic
def splat(_: Any, number: Any) -> Any:
    """One number in every lane."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        first = builder.insert_element(_VECTOR(None), arguments[0], _INT(0))
        return builder.shuffle_vector(first, first, ir.VectorType(_INT, LANES)(None))

    return _lanes(types.float32), generate


@intrinsic
def total(_: Any, value: Any) -> Any:
    """The sum of the lanes."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        name, zero = f"llvm.vector.reduce.fadd.v{LANES}f32", ir.FloatType()(-0.0)
        return _call(builder, name, ir.FloatType(), [zero, arguments[0]], fastmath=("reassoc",))

    return types.float32(_lanes), generate


@intrinsic
def root(_: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _call(builder, f"llvm.sqrt.v{LANES}f32", _VECTOR, list(arguments))

    return _lanes(_lanes), generate


def _define(operation: Callable[[Any, Any], Any], instruction: str) -> None:
    @intrinsic
    def apply(_: Any, left: Any, right: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            return getattr(builder, instruction)(*arguments, flags=("contract",))  # lets a * b + c fuse

        return _lanes(_lanes, _lanes), generate

    @overload(operation, strict=False)
    def choose(left: Any, right: Any) -> Any:
        return (lambda left, right: apply(left, right)) if left == right == _lanes else None


for _operation, _instruction in [
    (operator.add, "fadd"),
    (operator.iadd, "fadd"),
    (operator.sub, "fsub"),
    (operator.mul, "fmul"),
    (operator.truediv, "fdiv"),
]:
    _define(_operation, _instruction)


@inlined
def fetch_rows(matrix: np.ndarray, first: int, last: int) -> None:
    for row in range(first, last):
        for d in range(0, matrix.shape[1], LANES):
            prefetch(matrix, row, d)


@inlined
def dot(left: np.ndarray, i: int, right: np.ndarray, j: int) -> np.float32:
    """Row i of `left` times row j of `right`."""
    sums = splat(0.0)
    for d in range(0, left.shape[1], LANES):
        sums += load(left, i, d) * load(right, j, d)
    return total(sums)


@inlined
def dots(left: np.ndarray, row: int, right: np.ndarray, rows: np.ndarray, result: np.ndarray) -> None:
    """A row of `left` times each of some rows of `right`. A short group repeats the last."""
    for a in range(0, rows.size, GROUP):
        b = min(a + 1, rows.size - 1)
        c = min(a + 2, rows.size - 1)
        sum_a = sum_b = sum_c = splat(0.0)
        for d in range(0, left.shape[1], LANES):
            values = load(left, row, d)
            sum_a += values * load(right, rows[a], d)
            sum_b += values * load(right, rows[b], d)
            sum_c += values * load(right, rows[c], d)
        result[a] = total(sum_a)
        result[b] = total(sum_b)
        result[c] = total(sum_c)


@inlined
def mean_of_rows(matrix: np.ndarray, rows: np.ndarray, count: int, result: np.ndarray) -> None:
    """Put the mean of the first `count` of `rows` in row 0 of `result`."""
    for d in range(0, matrix.shape[1], LANES):
        sums = splat(0.0)
        for k in range(count):
            sums += load(matrix, rows[k], d)
        store(result, 0, d, sums * splat(1 / count))


@inlined
def neighbours(items: np.ndarray, position: int, start: int, end: int, reach: int, result: np.ndarray) -> int:
    """Copy the items within `reach` of a position, inside [start, end), to `result`, and count them."""
    count = 0
    for other in range(max(start, position - reach), min(end, position + reach + 1)):
        if other != position:
            result[count] = items[other]
            count += 1
    return count
