"""Powers in each kind of number beside the best that numpy or FLINT offers for it.

semirings.py LIBRARY COMMAND [TABLE...]
"""

import operator
import os
import sys
from collections.abc import Callable
from functools import partial
from typing import Any

import flint
import matpow
import numpy as np
from cpu_library import Array
from cpu_timing import check, print_head, print_row, race, spell_ratio, spell_time

K, HUGE = 50, 10**18
RANDOM = np.random.default_rng(1)


def raised(multiply: Callable[[Any, Any], Any], x: Any, k: int) -> Any:
    """High bit first, as ours is."""
    if k == 1:
        return x
    half = raised(multiply, x, k // 2)
    square = multiply(half, half)
    return multiply(square, x) if k % 2 else square


def reach(a: Array, b: Array) -> Array:
    return np.asarray(np.minimum(a @ b, 1))


def by_terms(add: np.ufunc, multiply: np.ufunc, a: Array, b: Array) -> Array:
    total: Array = multiply(a[..., :1], b[..., :1, :])
    for k in range(1, a.shape[-1]):
        add(total, multiply(a[..., k : k + 1], b[..., k : k + 1, :]), out=total)
    return total


def shifted_logs(a: Array, b: Array) -> Array:
    """It loses terms that are e^700 below the largest of their row or column."""
    rows, columns = a.max(-1, keepdims=True), b.max(-2, keepdims=True)
    return np.asarray(np.log(np.exp(a - rows) @ np.exp(b - columns)) + rows + columns)


def pairs(a: tuple[Array, Array], b: tuple[Array, Array]) -> tuple[Array, Array]:
    return a[0] @ b[0], a[1] + a[0] @ b[1]


def summed(a: Array) -> Array:
    return np.asarray(raised(pairs, (a, a), K)[1] + np.eye(a.shape[-1]))


def shape_of(a: Array) -> str:
    return f"{len(a):,} of n = {a.shape[-1]}" if a.ndim == 3 else f"n = {len(a)}"


def row(
    name: str, a: Array, peer: str, theirs: Callable[[], Array], **job: Any
) -> None:
    ours = partial(matpow.plan(a, K, device="cpu", **job), a)
    check(name, ours().astype(a.dtype), theirs(), 1e4)
    time, other = race(ours, theirs)
    print_row(name, shape_of(a), spell_time(time), peer, spell_ratio(other / time, 1))


def sizes(*large: int) -> list[tuple[int, ...]]:
    return [(20_000, 5, 5), *((n, n) for n in large)]


def semirings() -> None:
    print_head("Semirings", "Numbers", "Size", "Time", "Peer, in numpy", "Against it")
    for shape in sizes(100, 1000, 3001):
        a: Array = (RANDOM.random(shape) < 1.2 / shape[-1]).astype(np.float32)
        row("bool", a, "SGEMM, clipped", partial(raised, reach, a, K), semiring="bool")
    rules = {
        "min-plus": (np.minimum, np.add),
        "max-times": (np.maximum, np.multiply),
        "zero=inf; one=0; add=min(a,b); mul=max(a,b)": (np.minimum, np.maximum),
    }
    for semiring, rule in rules.items():
        for shape in sizes(300):
            a, name = RANDOM.random(shape), "one's own" if "=" in semiring else semiring
            theirs = partial(raised, partial(by_terms, *rule), a, K)
            row(name, a, "a term at a time", theirs, semiring=semiring)
    for shape in sizes(300):
        a = -10 * RANDOM.random(shape)
        theirs = partial(raised, partial(by_terms, np.logaddexp, np.add), a, K)
        row("log", a, "a term at a time", theirs, semiring="log")
    theirs = partial(raised, shifted_logs, a, K)
    row("log", a, "DGEMM on exponentials, unsafe", theirs, semiring="log")
    for shape in sizes(100, 1000):
        a = np.linalg.qr(RANDOM.standard_normal(shape))[0]
        row("real sum", a, "doubling over pairs", partial(summed, a), sum=True)
    for shape in sizes(13, 100, 1000):
        a = np.linalg.qr(RANDOM.standard_normal((*shape, 2)).view(complex)[..., 0])[0]
        row("complex", a, "`matrix_power`", partial(np.linalg.matrix_power, a, K))


def residues() -> None:
    flint.ctx.threads = len(os.sched_getaffinity(0))
    title = f"K = 10^18 modulo M, beside FLINT {flint.__FLINT_VERSION__}"
    print_head(title, "M", "n", "Kernel", "Time", "Against FLINT")
    for modulus in 998244353, 65521, 2**61 - 1:
        for n in 13, 100, 512:
            a = RANDOM.integers(0, modulus, (n, n))
            plan = matpow.plan(a, HUGE, mod=modulus, device="cpu")
            theirs = partial(operator.pow, flint.nmod_mat(a.tolist(), modulus), HUGE)
            if plan(a).ravel().tolist() != list(map(int, theirs().entries())):
                sys.exit("FLINT disagrees")
            time, other = race(partial(plan, a), theirs)
            ratio = spell_ratio(
                other / time, 4 if (modulus, n) == (998244353, 512) else 1
            )
            print_row(modulus, n, plan.report.kernel, spell_time(time), ratio)


if __name__ == "__main__":
    for table in semirings, residues:
        if not sys.argv[3:] or table.__name__ in sys.argv[3:]:
            table()
