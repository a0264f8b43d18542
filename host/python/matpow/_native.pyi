"""See host/python/native.h. Arrays are C-contiguous and aligned, and None is NULL."""

from typing import Any, NewType, TypeAlias

import numpy as np

_Array: TypeAlias = np.ndarray[Any, Any] | None
_Block: TypeAlias = tuple[object, int, int]
_Tuple: TypeAlias = tuple[Any, ...]
_Integers: TypeAlias = tuple[_Block, int]  # the words, and how many each has
Handle = NewType("Handle", object)

VERSION: str
MOST_EXPONENTS: int

def plan_power(machine: _Tuple, job: _Tuple, /) -> Handle: ...
def plan_walk(
    machine: _Tuple, edges: int, rows: _Array, columns: _Array, job: _Tuple, /
) -> Handle: ...
def run_power(plan: Handle, input: _Array, output: _Array, /) -> None: ...
def run_on_device(plan: Handle, input: int, output: int, stream: int, /) -> None: ...
def run_sparse(
    plan: Handle, weights: _Array, vectors: _Array, output: _Array, /
) -> None: ...
def run_exact(plan: Handle, entries: _Array, vectors: _Array, /) -> _Integers: ...
def run_walk(
    plan: Handle,
    weights: _Array,
    restart: _Array,
    restart_each: bool,
    start: _Array,
    start_each: bool,
    scores: _Array,
    matrix: _Array,
    row_bytes: int,
    /,
) -> tuple[str | None, tuple[float, float, float, int, int]]: ...
def report(plan: Handle, /) -> _Tuple: ...
def describe_semiring(name: str | None, /) -> tuple[float, float, bool, bool, bool]: ...
def sparse_entries(
    job: _Tuple, weights: _Array, most: int, /
) -> tuple[_Block, _Block, _Block] | None: ...
def find_path(job: _Tuple, weights: _Array, source: int, target: int, /) -> _Block: ...
def find_term(
    order: int, coeffs: _Array, init: _Array, type: int, modulus: int, k: int, /
) -> _Integers | float: ...
def regex(
    states: int,
    rows: _Array,
    columns: _Array,
    symbols: tuple[str, ...],
    starts: _Array,
    start_count: int,
    ends: _Array,
    end_count: int,
    /,
) -> str: ...
def describe_machine() -> str: ...
def host_memory() -> int: ...
def end_threads() -> None: ...
