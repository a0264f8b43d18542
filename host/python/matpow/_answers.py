"""Single answers that the host finds with no plan: a path, a term, an expression."""

import operator
from collections.abc import Hashable, Iterable, Sequence
from typing import Any, SupportsIndex

import numpy as np

from . import _native
from ._jobs import Series, make_job
from ._matrices import Pattern, read_matrix
from ._numbers import (
    F64,
    I64,
    TYPES,
    Array,
    choose_numbers,
    read_array,
    read_block,
    read_integers,
    read_modulus,
    unsigned,
)
from ._questions import read_node
from ._walk import read_graph


def path(
    a: Any,
    source: SupportsIndex,
    target: SupportsIndex,
    k: SupportsIndex | None = None,
    *,
    semiring: str | None = None,
    sum: bool = False,
) -> list[int] | None:
    """The nodes of a best path, ends included, or None if there is no path.

    It has any number of edges, or exactly k, or with `sum` at most k. The semiring is
    "min-plus" by default, which finds a shortest path, and "bool" for booleans.
    """
    if semiring is None:
        semiring = "bool" if read_matrix(a)[0].dtype.kind == "b" else "min-plus"
    numbers = choose_numbers(F64, semiring, 0, False)
    form, values, indices = read_graph(a, numbers.zero)
    series = Series(None if k is None else unsigned("k", k), sum)
    job = make_job(form.shape, series, numbers, Pattern(form, indices).edges())
    ends = read_node(source, form.shape[0]), read_node(target, form.shape[0])
    nodes = _native.find_path(job, numbers.take(values, F64), *ends)
    return read_block(nodes, np.int32).tolist() or None


def term(
    k: SupportsIndex,
    coeffs: Sequence[float] | Array,
    init: Sequence[float] | Array,
    *,
    mod: SupportsIndex | None = None,
) -> int | float:
    """Term k of a[i] = coeffs[0] a[i - 1] + coeffs[1] a[i - 2] + ..., which starts with
    `init`. Integers give every digit, or the residue modulo `mod`."""
    arrays = read_array(coeffs), read_array(init)
    if arrays[0].ndim != 1 or arrays[0].shape != arrays[1].shape:
        raise ValueError("coeffs and init must be lists of the same length")
    kinds = {array.dtype.kind for array in arrays}
    if not kinds <= set("biufO"):
        raise TypeError("coeffs and init must be real numbers")
    numbers = choose_numbers(
        F64 if "f" in kinds else I64, None, read_modulus(mod), False
    )
    first, second = (numbers.take(array, numbers.working) for array in arrays)
    code = TYPES.index(numbers.working)
    found = _native.find_term(
        len(first), first, second, code, numbers.modulus, unsigned("k", k)
    )
    if isinstance(found, float):
        return found
    return operator.index(read_integers(*found)[0])


def regex(
    edges: Iterable[tuple[Hashable, Hashable, str]],
    starts: Iterable[Hashable],
    ends: Iterable[Hashable],
) -> str:
    """An expression, for `re` or `grep -E`, of the words that lead from one of `starts`
    to one of `ends`. An edge is (from, to, text), and its text may be empty."""
    if isinstance(starts, str) or isinstance(ends, str):
        raise TypeError("starts and ends are lists of states")
    states: dict[Hashable, int] = {}

    def number(names: Iterable[Hashable]) -> Array:
        return np.array([states.setdefault(x, len(states)) for x in names], np.int32)

    listed = list(edges)
    rows = number(source for source, _, _ in listed)
    columns = number(target for _, target, _ in listed)
    symbols = tuple(text for _, _, text in listed)
    first, last = number(starts), number(ends)
    return _native.regex(
        len(states), rows, columns, symbols, first, len(first), last, len(last)
    )
