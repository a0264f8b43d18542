"""matpow_power_job and matpow_sparse_job, as the tuples that the extension reads."""

import math
from typing import Any, NamedTuple

import numpy as np

from ._matrices import Edges
from ._numbers import BOOL, TYPES, DType, Numbers, choose_numbers, unsigned

POWER, SUM, CLOSURE = range(3)  # matpow_series

Chain = int | tuple[int, ...] | None  # an exponent, a list of them, or the closure


class Series(NamedTuple):
    exponents: Chain
    sum: bool = False
    semiring: str | None = None
    modulus: int = 0

    @property
    def listed(self) -> tuple[int, ...]:
        k = self.exponents
        return () if k is None else (k,) if isinstance(k, int) else k

    @property
    def inverse(self) -> bool:
        return any(k < 0 for k in self.listed)

    def numbers(self, dtype: DType) -> Numbers:
        """Booleans are added and multiplied as numpy does, unless told otherwise."""
        logical = dtype == BOOL and not self.modulus and not self.inverse
        semiring = "bool" if logical and self.semiring is None else self.semiring
        solves = self.inverse or self.exponents is None
        return choose_numbers(dtype, semiring, self.modulus, solves)


def make_job(
    shape: tuple[int, ...],
    series: Series,
    numbers: Numbers,
    edges: Edges | None,
    question: int = 0,
    width: int = 0,
) -> tuple[Any, ...]:
    """With no edges, it is a dense job."""
    if series.inverse and max(series.listed) > 0:
        raise ValueError("a list of exponents cannot mix negative and positive ones")
    exponents = [unsigned("the exponent's size", abs(k)) for k in series.listed]
    power = (
        *(shape[-1], math.prod(shape[:-2])),
        *(np.array(exponents, np.uint64), len(exponents)),
        *(TYPES.index(numbers.working), numbers.semiring, numbers.modulus),
        CLOSURE if series.exponents is None else SUM if series.sum else POWER,
        series.inverse,
    )
    ends = (len(edges[0]), *edges) if edges else (0, None, None)
    return power, *ends, question, width
