"""The part of a power that is wanted: what the library is asked, and what is then picked
from its answer."""

import operator
from collections.abc import Iterable
from typing import Any, NamedTuple, SupportsIndex, TypeAlias

import numpy as np

from ._matrices import Form
from ._numbers import Array, Numbers

Nodes: TypeAlias = SupportsIndex | Iterable[SupportsIndex]
Index: TypeAlias = int | tuple[int, ...]

WHOLE, ROWS, COLUMNS, DIAGONAL = range(4)  # matpow_question


def read_node(node: SupportsIndex, n: int) -> int:
    if isinstance(node, bool):
        raise TypeError("nodes are given by their numbers, not by a mask")
    if not -n <= operator.index(node) < n:
        raise IndexError(f"node {node} is out of bounds for a matrix of {n} rows")
    return operator.index(node) % n


def read_nodes(nodes: Any, n: int) -> Index:
    if hasattr(nodes, "tolist"):
        nodes = nodes.tolist()  # a mask's entries then show as what they are
    return (
        tuple(read_node(x, n) for x in nodes)
        if np.iterable(nodes)
        else read_node(nodes, n)
    )


class Wanted(NamedTuple):
    diag: bool = False
    rows: Index | None = None
    columns: Index | None = None
    left: Form | None = None
    right: Form | None = None


class Question:
    def __init__(self, form: Form, wanted: Wanted) -> None:
        diag, rows, columns, left, right = wanted
        self._check(form, wanted)
        self._n = n = form.shape[-1]
        self._units: Index | None = None
        self.kind, self.shape = WHOLE, form.shape
        if left or right:
            self.kind = ROWS if left else COLUMNS
            self.shape = (left or right or form).shape
        elif len(form.shape) > 2 or form.gpu:
            pass
        elif diag and form.layout != "dense":
            self.kind, self.shape, diag = DIAGONAL, (n,), False
        elif rows is not None and (
            columns is None or np.size(rows) <= np.size(columns)
        ):
            self.kind, self.shape = ROWS, (*np.shape(rows), n)
            self._units, rows = rows, None
        elif columns is not None:
            self.kind, self.shape = COLUMNS, (n, *np.shape(columns))
            self._units, columns = columns, None
        self._diag, self._rows, self._columns = diag, rows, columns
        self.picks = diag or rows is not None or columns is not None
        self.width = int(np.prod(self.shape)) // max(n, 1)

    @staticmethod
    def _check(form: Form, wanted: Wanted) -> None:
        diag, rows, columns, left, right = wanted
        lefts = bool(diag) + (rows is not None) + bool(left)
        rights = bool(diag) + (columns is not None) + bool(right)
        if lefts > 1 or rights > 1 or (left and right):
            raise ValueError(
                "ask for diag alone, or for rows or left with columns, or for rows with right"
            )
        if (left or right) and (len(form.shape) > 2 or form.gpu):
            raise ValueError("left and right need one matrix, on the host")
        for name, side, axis in ("left", left, -1), ("right", right, 0):
            if side and not (
                len(side.shape) in (1, 2) and side.shape[axis] == form.shape[-1]
            ):
                raise ValueError(
                    f"{name}, of shape {side.shape}, does not fit a matrix of {form.shape}"
                )

    def units(self, numbers: Numbers) -> Array | None:
        """The vectors that select the rows or the columns."""
        if self._units is None:
            return None
        units = np.full((self.width, self._n), numbers.zero, numbers.working)
        units[np.arange(self.width), np.array(self._units, int)] = numbers.one
        return units if self.kind == ROWS else np.ascontiguousarray(units.T)

    def pick(self, answer: Any, leading: int) -> Any:
        """By indexing alone, which arrays on a GPU also have."""
        if self._diag:
            return answer[..., list(range(self._n)), list(range(self._n))]
        if self._columns is not None:
            answer = answer[..., _index(self._columns)]
        if self._rows is not None:
            answer = answer[(slice(None),) * leading + (_index(self._rows),)]
        return answer


def _index(nodes: Index) -> int | list[int]:
    return nodes if isinstance(nodes, int) else list(nodes)
