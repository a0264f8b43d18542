"""Random walks."""

import math
from dataclasses import dataclass
from functools import partial
from typing import Any, SupportsIndex, Unpack

import numpy as np

from . import _native
from ._matrices import Matrix, Pattern, read_matrix, without_zeros
from ._numbers import F32, F64, TYPES, Array, read_array, unsigned
from ._plans import MachineOptions, Pool, Report, read_machine, recall, remember


@dataclass(frozen=True, eq=False)
class Walk:
    """Where a walk has come. With several queries, each figure is the worst of them."""

    scores: Array  # [n], or [queries, n]
    matrix: Array | None  # G^k, if the walk was whole
    error_bound: float | None  # on the L1 distance to the limit; None with damping 1
    residual: float  # how far one more step moves the scores, in L1
    saturation: float | None  # the largest total variation from a row of G^k
    period: int  # with damping 1, the longest; else 0
    traps: int  # with damping 1, the sets of nodes that cannot be left; else 0
    report: Report

    def top(self, count: int = 10, query: int = 0) -> list[tuple[int, float]]:
        """The best nodes with their scores. Ties go to the lower node."""
        scores = np.atleast_2d(self.scores)[query]
        best = np.argsort(-scores, kind="stable")[: unsigned("count", count)]
        return [(int(node), float(scores[node])) for node in best]


class UnsettledError(RuntimeError):
    """The walk did not reach its tolerance. `result` is as far as it came."""

    result: Walk


class _WalkPlan:
    def __init__(
        self, matrix: Matrix, machine: tuple[Any, ...], job: tuple[Any, ...]
    ) -> None:
        form, _, indices = matrix
        self.pattern = Pattern(form, indices)
        edges = (form.stored, *self.pattern.edges())
        self.pool = Pool(partial(_native.plan_walk, machine, *edges, job))

    def _held_bytes(self) -> int:
        return self.pool.bytes + self.pattern.bytes


def read_graph(a: Any, zero: float) -> Matrix:
    form, values, _ = matrix = read_matrix(a)
    if len(form.shape) > 2 or form.gpu:
        raise ValueError("a graph is one matrix, on the host")
    if form.dtype.kind not in "biufO":
        raise TypeError(f"weights must be real numbers, not {form.dtype}")
    return without_zeros(values, zero) if form.layout == "dense" else matrix


def _read_distribution(name: str, weights: Any, n: int) -> Array | None:
    if weights is None:
        return None
    array = read_array(weights)
    if array.dtype.kind not in "biufO":
        raise TypeError(f"{name} must be real numbers, not {array.dtype}")
    if array.ndim not in (1, 2) or array.shape[-1] != n or not len(array):
        raise ValueError(
            f"{name} needs a weight for each of {n} nodes, or rows of them"
        )
    return np.require(array, F64, ["C", "A"])


def _is_batch(distribution: Array | None) -> bool:
    return distribution is not None and distribution.ndim == 2


def _read_end(k: SupportsIndex | None, tol: float | None) -> tuple[int, float]:
    if k is not None and tol is not None:
        raise ValueError("give k or tol, not both")
    if tol is not None and not tol > 0:
        raise ValueError("tol must be positive")
    return (0, tol or 1e-10) if k is None else (unsigned("k", k), 0.0)


def _run(handle: "_native.Handle", *arguments: Any) -> tuple[Any, Any, Report]:
    return *_native.run_walk(handle, *arguments), Report(*_native.report(handle))


def walk(
    a: Any,
    k: SupportsIndex | None = None,
    *,
    damping: float = 0.85,
    tol: float | None = None,
    restart: Any = None,
    start: Any = None,
    whole: bool = False,
    dtype: Any = F64,
    **machine: Unpack[MachineOptions],
) -> Walk:
    """PageRank: k steps, or as many as bring the error bound to `tol` (default 1e-10).

    a        a[i, j] is the weight of the edge from i to j; dense or scipy.sparse
    restart  weights for where to teleport; a matrix of them is one query a row
    start    the same for where to start; both are uniform by default
    whole    also give G^k, the matrix of all k steps
    dtype    of the arithmetic, float64 or float32
    """
    form, values, indices = matrix = read_graph(a, 0)
    n, dtype = form.shape[0], np.dtype(dtype)
    if dtype not in (F64, F32):
        raise TypeError("a walk's dtype is float64 or float32")
    restart = _read_distribution("restart", restart, n)
    start = _read_distribution("start", start, n)
    queries = {len(x) for x in (restart, start) if _is_batch(x)}
    if len(queries) > 1:
        raise ValueError("restart and start differ in their number of rows")
    weights = None if (values == 1).all() else np.require(values, F64, ["C", "A"])
    job = (
        *(n, weights is not None, float(damping), *_read_end(k, tol)),
        *(max(queries, default=1), start is not None, bool(whole), TYPES.index(dtype)),
    )
    key = (form, read_machine(form, False, **machine), job)
    plan: _WalkPlan | None = recall(key)
    if not (plan and plan.pattern.matches(form, indices)):
        remember(key, plan := _WalkPlan(matrix, key[1], job))

    scores, power = np.empty((*queries, n)), np.empty((n, n), dtype) if whole else None
    unsettled, (bound, residual, saturation, period, traps), report = plan.pool.run(
        _run,
        *(weights, restart, _is_batch(restart), start, _is_batch(start)),
        *(scores, power, n * dtype.itemsize),
    )
    bound, saturation = (None if math.isnan(x) else x for x in (bound, saturation))
    result = Walk(scores, power, bound, residual, saturation, period, traps, report)
    if unsettled:
        error = UnsettledError(unsettled)
        error.result = result
        raise error
    return result
