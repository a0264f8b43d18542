"""Exact powers and recurrences on the CPU, beside Python's integers and FLINT.

exact.py LIBRARY COMMAND [TABLE...]
"""

import operator
import os
import subprocess
import sys
from functools import partial

import flint
import matpow
import numpy as np
from cpu_timing import print_head, print_row, race, spell_ratio, spell_time

HUGE, PRIME = 10**18, 998244353
RANDOM = np.random.default_rng(1)


def insist(condition: bool, peer: str) -> None:
    if not condition:
        sys.exit(f"{peer} disagrees")


def power_row(n: int, low: int, high: int, k: int) -> None:
    a = RANDOM.integers(low, high + 1, (n, n))
    if k <= 50:  # A forced kernel makes it compile for every prime at once.
        matpow.power(a, k, device="cpu", kernel="fused" if n < 64 else "tile")
    ours = partial(matpow.plan(a, k, device="cpu"), a)
    peers = [partial(operator.pow, flint.fmpz_mat(a.tolist()), k)]
    result = ours().ravel().tolist()
    insist(result == list(map(int, peers[0]().entries())), "FLINT")
    if n <= 100:
        peers.append(partial(np.linalg.matrix_power, a.astype(object), k))
        insist(result == peers[1]().ravel().tolist(), "Python")
    time, *others = race(ours, *peers)
    ratios = [spell_ratio(other / time, 1) for other in others] + [""]
    print_row(
        n, f"{low}..{high}", k, result[0].bit_length(), spell_time(time), *ratios[:2]
    )


def exact() -> None:
    title = "Exact powers from Python, with the kernels in the cache"
    print_head(
        title, "n", "Entries", "K", "Bits", "Time", "Against FLINT", "Against Python"
    )
    for row in (
        *((2, 1, 3, 10**6), (8, -9, 9, 10**4), (30, -9, 9, 1000), (30, -9, 9, 50)),
        *((100, 0, 1, 8), (100, -9, 9, 50), (300, 0, 1, 20), (300, -9, 9, 50)),
        (600, 0, 1, 6),
    ):
        power_row(*row)


def by_polynomials(rule: list[int], initial: list[int], k: int, modulus: int) -> int:
    divisor = flint.nmod_poly([-c for c in reversed(rule)] + [1], modulus)
    rest = flint.nmod_poly([0, 1], modulus).pow_mod(k, divisor)
    return int(sum(map(operator.mul, rest.coeffs(), initial)))


def by_companion(order: int, k: int) -> int:
    """Each term is the sum of the last few, from 0, ..., 0, 1 on."""
    companion = np.eye(order, k=-1, dtype=np.int64)
    companion[0] = 1
    return int((flint.fmpz_mat(companion.tolist()) ** (k - order + 1))[0, 0])


def term_row(order: int, k: int, modulus: int | None) -> None:
    if modulus:
        rule, initial = RANDOM.integers(0, modulus, (2, order))
        theirs = partial(by_polynomials, rule.tolist(), initial.tolist(), k, modulus)
    else:
        rule, initial = np.ones(order, np.int64), np.eye(order, dtype=np.int64)[-1]
        theirs = partial(by_companion, order, k)
    ours = partial(matpow.term, k, rule, initial, mod=modulus)
    insist(ours() == theirs(), "FLINT")
    time, other = race(ours, theirs)
    print_row(
        order, f"{k:.0e}", modulus or "", spell_time(time), spell_ratio(other / time, 1)
    )


def term() -> None:
    print_head("Recurrences", "Order", "K", "Modulus", "Time", "Against FLINT")
    term_row(2, 10**6, None)
    term_row(10, 10**5, None)
    for order in 10, 100, 300, 1000:
        for modulus in PRIME, 10**9 + 7, 2**61 - 1:
            term_row(order, HUGE, modulus)
    term_row(10000, HUGE, PRIME)
    line = [sys.argv[2], "term", "1e6", "--coeffs", "1,1", "--init", "0,1"]
    (whole,) = race(partial(subprocess.run, line, check=True, capture_output=True))
    print(f"\nThe command prints Fibonacci 10^6 in {spell_time(whole)}.")


if __name__ == "__main__":
    flint.ctx.threads = len(os.sched_getaffinity(0))
    for table in exact, term:
        if not sys.argv[3:] or table.__name__ in sys.argv[3:]:
            table()
