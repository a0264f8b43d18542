"""Holding the library's plans, and keeping them between calls.

Nothing here takes a lock, which a fork could leave held: each step is one operation on
a list or a dict, and a plan that is running is in neither.
"""

import math
import os
from collections.abc import Callable, Hashable
from typing import Any, NamedTuple, Protocol, TypedDict, TypeVar

from . import _native
from ._matrices import Form
from ._numbers import unsigned

MOST_PLANS, MOST_BYTES = 32, 1 << 30
METHODS = ("auto", "square", "step")  # in the order of matpow_method

# Up to here, the trip to a GPU takes longer than the work would on the CPU.
FEW_VALUES = 64 * 64

T = TypeVar("T")


class MachineOptions(TypedDict, total=False):
    device: str | None
    threads: int
    memory: int
    method: str
    kernel: str | None


def read_machine(
    form: Form,
    reused: bool,
    /,
    device: str | None = None,
    threads: int = 0,
    memory: int = 0,
    method: str = "auto",
    kernel: str | None = None,
) -> tuple[Any, ...]:
    if method not in METHODS:
        raise ValueError(f"method must be one of {METHODS}")
    if form.gpu and device in (None, "auto", "cuda"):
        device = form.gpu
    elif device is None:
        device = "cpu" if math.prod(form.shape) <= FEW_VALUES else "auto"
    threads, memory = (
        unsigned("threads", threads, 0, 12),
        unsigned("memory", memory, 0, 63),
    )
    return device, threads, memory, METHODS.index(method), kernel, reused


class Report(NamedTuple):
    """What a plan is, and what its last run did."""

    device: str  # "cuda" or "cpu"
    device_name: str
    method: str | None
    kernel: str | None
    products: int
    steps: int
    launches: int
    bytes: int
    compute_seconds: float
    notes: tuple[str, ...]
    explanation: str


class Pool:
    """Copies of one plan: as many as have ever run at once."""

    def __init__(self, make: Callable[[], "_native.Handle"]) -> None:
        self._make = make
        self._idle: list[_native.Handle] = []
        self.bytes = 0

    def run(self, function: Callable[..., T], *arguments: Any) -> T:
        try:
            handle = self._idle.pop()
        except IndexError:
            handle = None
        if handle is None:
            handle = self._another()
        try:
            return function(handle, *arguments)
        finally:
            self._idle.append(handle)

    def report(self) -> Report:
        return Report(*self.run(_native.report))

    def _another(self) -> "_native.Handle":
        try:
            handle = self._make()
        except MemoryError:
            if not _cache:
                raise
            clear_cache()
            handle = self._make()
        self.bytes += Report(*_native.report(handle)).bytes
        _trim()
        return handle


class Cached(Protocol):
    def _held_bytes(self) -> int: ...


_cache: dict[Hashable, Any] = {}  # the latest last


def recall(key: Hashable) -> Any:
    found = _cache.pop(key, None)
    if found is not None:
        _cache[key] = found
    return found


def remember(key: Hashable, plan: Cached) -> None:
    _cache[key] = plan
    _trim()


def _trim() -> None:
    """The latest plan stays, however large."""
    held = 0
    for age, (key, plan) in enumerate(reversed(_cache.copy().items())):
        held += plan._held_bytes()
        if age >= MOST_PLANS or (age and held > MOST_BYTES):
            _cache.pop(key, None)


def clear_cache() -> None:
    """Frees the plans that earlier calls left, and the memory that they hold."""
    _cache.clear()


os.register_at_fork(before=_native.end_threads, after_in_child=clear_cache)
