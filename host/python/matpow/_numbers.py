"""From the caller's types to the library's, and back."""

import math
import operator
from collections.abc import Iterable
from itertools import islice
from numbers import Integral
from typing import Any, NamedTuple, SupportsIndex, TypeAlias

import numpy as np

from . import _native

Array: TypeAlias = np.ndarray[Any, Any]
DType: TypeAlias = np.dtype[Any]
Exponents: TypeAlias = SupportsIndex | Iterable[SupportsIndex]
Block: TypeAlias = tuple[object, int, int]  # the owner of some bytes, where, how many

# In the order of matpow_type.
TYPES: list[DType] = [np.dtype(code) for code in ("f8", "f4", "i8", "c16", "c8")]
F64, F32, I64, C128, C64 = TYPES
BOOL: DType = np.dtype(bool)

EXACT_LIMIT = 2.0**53  # float64 holds every integer below it


def read_exponents(k: Any) -> int | tuple[int, ...]:
    """An endless list is cut where the library will refuse it."""
    try:
        return operator.index(k)
    except TypeError:
        pass
    try:
        if isinstance(k, str | bytes):
            raise TypeError(f"found {k!r}")
        return tuple(map(operator.index, islice(k, _native.MOST_EXPONENTS + 1)))
    except TypeError as error:
        raise TypeError("exponent must be an integer") from error


def unsigned(name: str, number: SupportsIndex, least: int = 0, bits: int = 64) -> int:
    value = operator.index(number)
    if not least <= value < 1 << bits:
        raise ValueError(f"{name} must be from {least} to 2^{bits} - 1")
    return value


def read_modulus(mod: SupportsIndex | None) -> int:
    return 0 if mod is None else unsigned("mod", mod, 1, 63)


def read_array(values: Any) -> Array:
    """What it leaves as objects are integers. numpy would round a list of long ones."""
    if type(values) is not np.ndarray and np.ma.is_masked(values):
        raise TypeError("masked entries have no value: fill them first")
    array = np.asarray(values)
    converted = isinstance(values, list | tuple) and array.dtype == F64
    if converted and np.abs(array).max(initial=0) >= 2.0**63:
        array = np.array(values, object)
    if array.dtype.kind != "O" or all(isinstance(x, Integral) for x in array.flat):
        return array
    if all(isinstance(x, Integral | float) for x in array.flat):
        return array.astype(F64)
    if all(isinstance(x, Integral | float | complex) for x in array.flat):
        return array.astype(C128)
    raise TypeError("entries must be integers, floats or complex numbers")


class Numbers(NamedTuple):
    working: DType  # what the library computes in
    result: DType  # what the caller gets, if the values fit
    semiring: str | None
    modulus: int
    zero: float
    one: float
    whole: bool = False  # floats stand for integers, which must not be rounded

    @property
    def exact(self) -> bool:
        return self.working == I64 and not self.modulus

    @property
    def weights(self) -> DType:
        return {F32: F64, C64: C128}.get(self.working, self.working)

    def take(self, values: Array, dtype: DType) -> Array:
        """As the library reads them. Those that are so already are not copied."""
        if self.result is BOOL:
            values = _truths(values)
        elif dtype is I64 and values.dtype is not I64:
            values = _within_int64(values, self.modulus)
        values = np.ascontiguousarray(values, dtype)
        return values if values.flags.aligned else values.copy()

    def check_lengths(self, edges: int, weights: Array, ends: Array | None) -> None:
        """Whole lengths of both signs may cancel, so the result would not show that
        a part of a path was rounded."""
        if not (self.one == 0 and math.isinf(self.zero)):
            return
        least, most = float(edges) * _finite_range(weights) + _finite_range(ends)
        if least and most:
            _check_whole(max(-least, most))

    def give(self, values: Array) -> Array:
        if self.whole:
            _check_whole(abs(_finite_range(values)).max())
        if values.dtype is self.result:
            return values
        with np.errstate(over="ignore"):
            if self.result.kind in "iu" and not _fit(values, self.result):
                return values
            narrow = values.astype(self.result, copy=False)
        if self.result.kind == "f" and (np.isinf(narrow) > np.isinf(values)).any():
            raise OverflowError(f"the result overflows {self.result}")
        return narrow


def _finite_range(values: Array | None) -> Array:
    """The least and the greatest, with 0 between them."""
    floats = np.asarray(0 if values is None else values, F64)
    finite = floats[np.isfinite(floats)]
    return np.array([finite.min(initial=0), finite.max(initial=0)])


def _check_whole(size: float) -> None:
    if size >= EXACT_LIMIT:
        raise OverflowError(
            "a semiring rounds integers from 2^53 on; to allow that, give floats"
        )


def _truths(values: Array) -> Array:
    if values.dtype.kind in "fc" and np.isnan(values).any():
        raise ValueError("an entry is NaN")
    return values.astype(BOOL, copy=False)


def _fit(values: Array, dtype: DType) -> bool:
    limits = np.iinfo(dtype)
    return not values.size or (
        limits.min <= int(values.min()) and int(values.max()) <= limits.max
    )


def _within_int64(values: Array, modulus: int) -> Array:
    if np.can_cast(values.dtype, I64) or _fit(values, I64):
        return values
    if not modulus:
        raise OverflowError("without mod, the entries must fit in int64")
    residues: Array = values.astype(object) % modulus
    return residues


def _working_type(dtype: DType, integral: bool, solves: bool) -> DType:
    if dtype.kind in "biuO":
        return I64 if integral else F64
    if dtype.char == "e" and not solves:
        return F32
    if dtype.kind in "fc" and dtype in TYPES:
        return TYPES[TYPES.index(dtype)]
    raise TypeError(f"array type {dtype} is unsupported")


def choose_numbers(
    dtype: DType, semiring: str | None, modulus: int, solves: bool
) -> Numbers:
    """`solves` is for an inverse or a closure, which take integers as floats."""
    dtype = dtype.newbyteorder("=")
    zero, one, real, boolean, paths = _native.describe_semiring(semiring)
    working = _working_type(dtype, bool(modulus) or (real and not solves), solves)
    if boolean and not modulus:
        return Numbers(F32, BOOL, semiring, modulus, zero, one)
    kept = dtype.char == "e" or (working is I64 and not modulus and dtype != BOOL)
    result = dtype if kept and dtype != working else working
    whole = paths and working is F64 and dtype.kind in "iuO"
    return Numbers(working, result, semiring, modulus, zero, one, whole)


class _Borrowed:
    """numpy keeps this, and so the owner, for as long as an array views it."""

    def __init__(self, block: Block, dtype: DType) -> None:
        self._owner, address, size = block
        self.__array_interface__ = {
            "version": 3,
            "typestr": dtype.str,
            "shape": (size // dtype.itemsize,),
            "data": (address, False),
        }


def read_block(block: Block, dtype: Any) -> Array:
    """What the library allocated, as an array and with no copy."""
    if not block[2]:
        return np.empty(0, dtype)
    return np.asarray(_Borrowed(block, np.dtype(dtype)))


def read_integers(block: Block, length: int) -> Array:
    """What matpow_integers holds, as int64 or else as Python's integers."""
    if length <= 1:
        return read_block(block, I64)
    each, read = read_block(block, np.uint8).view(f"V{8 * length}"), int.from_bytes
    integers = [read(words, "little", signed=True) for words in each.tolist()]
    return np.fromiter(integers, object, len(integers))
