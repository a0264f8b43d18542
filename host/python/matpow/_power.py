"""Powers and closures, and their plans."""

from functools import partial
from typing import Any, Literal, NamedTuple, SupportsIndex, Unpack

import numpy as np

from . import _gpu, _native
from ._jobs import Chain, Series, make_job
from ._matrices import Form, Matrix, Pattern, like, read_matrix
from ._numbers import (
    Array,
    Exponents,
    read_array,
    read_block,
    read_exponents,
    read_integers,
    read_modulus,
)
from ._plans import MachineOptions, Pool, Report, read_machine, recall, remember
from ._questions import WHOLE, Nodes, Question, Wanted, read_nodes

# A power is kept sparse while it fills at most one place in so many. Giving up then
# costs little beside the dense work that follows.
PLACES_AN_ENTRY, BYTES_AN_ENTRY = 32, 256


class Options(MachineOptions, total=False):
    mod: SupportsIndex | None
    semiring: str | None
    sum: bool
    diag: bool
    rows: Nodes | None
    columns: Nodes | None
    left: Any
    right: Any
    dense: bool


ARRAY_OPTIONS = frozenset(("rows", "columns", "left", "right"))


class Request(NamedTuple):
    """All that a plan depends on beside its matrix."""

    series: Series
    wanted: Wanted
    dense: bool
    machine: tuple[Any, ...]


def _read_request(
    form: Form, k: Chain, options: dict[str, Any], reused: bool = False
) -> tuple[Request, Array | None]:
    """The request, and its vectors."""
    pop, n = options.pop, form.shape[-1]
    modulus = read_modulus(pop("mod", None))
    series = Series(k, bool(pop("sum", False)), pop("semiring", None), modulus)
    rows, columns = (
        None if nodes is None else read_nodes(nodes, n)
        for nodes in (pop("rows", None), pop("columns", None))
    )
    left, right = (
        None if x is None else read_array(x)
        for x in (pop("left", None), pop("right", None))
    )
    sides = (None if x is None else Form(x.shape, x.dtype) for x in (left, right))
    wanted = Wanted(bool(pop("diag", False)), rows, columns, *sides)
    dense = bool(pop("dense", False))
    if unknown := options.keys() - MachineOptions.__annotations__:
        raise TypeError(f"got an unexpected keyword argument {min(unknown)!r}")
    request = Request(series, wanted, dense, read_machine(form, reused, **options))
    return request, right if left is None else left


class Plan:
    """A job that is compiled and has its memory: see `plan`. Threads may share it."""

    def __init__(self, matrix: Matrix, request: Request) -> None:
        form, _, indices = matrix
        series, wanted = request.series, request.wanted
        self._pattern = Pattern(form, indices)
        self._question = question = Question(form, wanted)
        self._side = side = wanted.left or wanted.right
        self._numbers = numbers = series.numbers(
            np.result_type(form.dtype, side.dtype) if side else form.dtype
        )
        if form.gpu and not form.dtype == numbers.working == numbers.result:
            raise TypeError(
                f"on a GPU, convert this array of {form.dtype} to {numbers.working}"
                if form.dtype != numbers.working
                else "on a GPU, the bool semiring is unsupported"
            )
        listed = (len(series.listed),) if isinstance(series.exponents, tuple) else ()
        self._shape = listed + question.shape
        self._leading = len(listed) + len(form.shape) - 2
        self._empty = 0 in self._shape
        self._vectors = question.units(numbers)
        by_edges = form.layout != "dense" or question.kind != WHOLE
        edges = self._pattern.edges() if by_edges else None
        job = make_job(
            form.shape, series, numbers, edges, question.kind, question.width
        )
        self._job, self._by_edges = job, by_edges
        self._pool = Pool(partial(_native.plan_power, request.machine, job))
        self._may_stay_sparse = (
            by_edges and question.kind == WHOLE and not (listed or request.dense)
        )
        # A numpy array of this shape and type needs no closer look.
        plain = form.layout == "dense" and not (form.gpu or form.dtype.hasobject)
        self._ready_form = (form.shape, form.dtype) if plain else None
        # The library can write this plan's result as the caller is to see it.
        self._direct = numbers.result is numbers.working and not (
            form.gpu
            or by_edges
            or numbers.exact
            or numbers.whole
            or question.picks
            or self._empty
        )
        self._longest_path = max(series.listed, default=form.shape[-1])

    def __call__(self, a: Any, vectors: Any = None, *, out: Array | None = None) -> Any:
        """Runs on new values of the planned shape and type, in the planned places if
        the matrix is sparse. `vectors` is a new `left` or `right`. `out` is a numpy
        array that receives the result."""
        ready = type(a) is np.ndarray and (a.shape, a.dtype) == self._ready_form
        values = a if ready else self._read(a)
        if vectors is not None:
            vectors = read_array(vectors)
            if Form(vectors.shape, vectors.dtype) != self._side:
                raise ValueError("the plan is not for vectors of this shape and type")
        if out is None:
            return self._run(a, values, vectors)
        if self._direct and self._can_write(out, values):
            return self._run_dense(values, out)
        result = self._run(a, values, vectors)
        if not isinstance(result, np.ndarray) or result.shape != out.shape:
            raise ValueError("out needs a result that is a numpy array of its shape")
        np.copyto(out, result, "safe")
        return out

    @property
    def report(self) -> Report:
        if self._empty:
            raise ValueError("the result is empty, so nothing was planned")
        return self._pool.report()

    def _held_bytes(self) -> int:
        return self._pool.bytes + self._pattern.bytes

    def _read(self, a: Any) -> Any:
        form, values, indices = read_matrix(a)
        if self._pattern.matches(form, indices):
            return values
        form = self._pattern.form
        raise ValueError(
            f"the plan is for {form.gpu or form.layout} arrays of shape {form.shape} "
            f"and type {form.dtype}, with entries in the places that it was shown"
        )

    def _can_write(self, out: Array, values: Array) -> bool:
        fits = out.shape == self._shape and out.dtype == self._numbers.working
        return fits and out.flags.carray and not np.may_share_memory(out, values)

    def _run(self, a: Any, values: Any, vectors: Array | None) -> Any:
        numbers = self._numbers
        if self._direct and type(a) is np.ndarray:
            return self._run_dense(values, np.empty(self._shape, numbers.working))
        if numbers.whole:
            ends = self._vectors if vectors is None else vectors
            numbers.check_lengths(self._longest_path, values, ends)
        if self._pattern.form.gpu:
            answer = _gpu.apply(self._run_on_gpu, values, self._shape)
        elif self._empty:
            answer = np.empty(self._shape, numbers.working)
        elif self._may_stay_sparse and (kept := self._entries(values)):
            return like(a, *kept)
        else:
            answer = self._run_on_host(values, vectors)
        if self._question.picks:
            answer = self._question.pick(answer, self._leading)
        if self._pattern.form.gpu:
            return answer
        answer = numbers.give(np.asarray(answer))
        if isinstance(a, np.matrix) and answer.ndim == 2:
            return answer.view(type(a))
        return answer if answer.ndim else answer[()]

    def _run_dense(self, values: Array, result: Array) -> Array:
        entries = self._numbers.take(values, self._numbers.working)
        self._pool.run(_native.run_power, entries, result)
        return result

    def _run_on_gpu(self, values: int, result: int, stream: int) -> None:
        if not self._empty:
            self._pool.run(_native.run_on_device, values, result, stream)

    def _run_on_host(self, values: Array, vectors: Array | None) -> Array:
        numbers = self._numbers
        if not (self._by_edges or numbers.exact):
            return self._run_dense(values, np.empty(self._shape, numbers.working))
        weights = numbers.take(values, numbers.weights)
        x = self._vectors if vectors is None else numbers.take(vectors, numbers.working)
        if numbers.exact:
            words = self._pool.run(_native.run_exact, weights, x)
            return read_integers(*words).reshape(self._shape)
        result = np.empty(self._shape, numbers.working)
        self._pool.run(_native.run_sparse, weights, x, result)
        return result

    def _entries(self, values: Array) -> tuple[Array, Array, Array] | None:
        numbers, n = self._numbers, self._shape[-1]
        most = max(n * n // PLACES_AN_ENTRY, n + len(values))
        most = min(most, _native.host_memory() // BYTES_AN_ENTRY)
        found = _native.sparse_entries(
            self._job, numbers.take(values, numbers.weights), most
        )
        if not found:
            return None
        rows, columns, entries = map(
            read_block, found, (np.int32, np.int32, numbers.weights)
        )
        return rows, columns, numbers.give(entries)


def _answer(a: Any, matrix: Matrix, k: Chain, options: dict[str, Any]) -> Any:
    form, values, indices = matrix
    request, vectors = _read_request(form, k, options)
    found: Plan | None = recall((form, request))
    if not (found and found._pattern.matches(form, indices)):
        remember((form, request), found := Plan(matrix, request))
    return found._run(a, values, vectors)


def power(a: Any, k: Exponents, **options: Unpack[Options]) -> Any:
    """a^k, as numpy.linalg.matrix_power gives it. A list of k adds a leading axis.

    a         a matrix or a stack: array-like, scipy.sparse, or CuPy's or PyTorch's
    mod       compute with integers modulo this
    semiring  "real", "min-plus", "max-plus", "max-times", "max-min", "bool", "log",
              or formulas
    sum       I + a + ... + a^k
    diag, rows, columns
              only that part
    left, right
              only left @ a^k, or a^k @ right
    dense     a numpy array even where a sparse power stays sparse
    device, threads, memory, method, kernel
              how to compute it, as on the command line
    """
    plain = type(a) is np.ndarray and type(k) is int and not a.dtype.hasobject
    if not (plain and ARRAY_OPTIONS.isdisjoint(options)):
        return _answer(a, read_matrix(a), read_exponents(k), dict(options))
    # Reading a request takes longer than a small power does.
    key: tuple[Any, ...] = (a.shape, a.dtype, k, *options.items())
    found: Plan | None = recall(key)
    if not found:
        found = _new_plan(
            read_matrix(a), read_exponents(k), dict(options), reused=False
        )
        remember(key, found)
    return found._run(a, a, None)


def closure(a: Any, **options: Unpack[Options]) -> Any:
    """I + a + a^2 + ...: shortest paths under "min-plus", reachability for booleans,
    and otherwise the inverse of I - a. The options are those of `power`."""
    return _answer(a, read_matrix(a), None, dict(options))


def _new_plan(matrix: Matrix, k: Chain, options: dict[str, Any], reused: bool) -> Plan:
    request, vectors = _read_request(matrix[0], k, options, reused)
    made = Plan(matrix, request)
    if vectors is not None:
        made._vectors = made._numbers.take(vectors.copy(), made._numbers.working)
    return made


def plan(a: Any, k: Exponents | Literal["closure"], **options: Unpack[Options]) -> Plan:
    """Prepares `power(a, k, ...)`, or a closure, to be called on matrices like `a`."""
    is_closure = isinstance(k, str) and k == "closure"
    chain = None if is_closure else read_exponents(k)
    made = _new_plan(read_matrix(a), chain, dict(options), reused=True)
    if not (made._empty or made._may_stay_sparse):
        made._pool.report()  # which compiles it
    return made
