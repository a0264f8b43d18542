"""Times the Python package beside numpy, scipy and the C library, on the CPU.

python.py LIBRARY COMMAND [TABLE...]
"""

import sys
from collections.abc import Callable
from functools import partial

import matpow
import numpy as np
import scipy
from cpu import DAMPING, K, scipy_walk
from cpu_library import Array, Call, Library, Structure
from cpu_timing import check, print_head, print_row, race, spell_ratio, spell_time
from scipy.sparse import csgraph

WITHIN = 0.95  # of the C library's speed


def small_calls(library: Library) -> None:
    print_head(
        "Small calls from Python",
        *("n", "numpy", "Planned", "Against numpy", "matpow.power", "Against numpy"),
    )
    for n in 2, 4, 8, 13, 32:
        a = library.stack(n, 1, "f64", Structure.ORTHOGONAL)
        numpy = partial(np.linalg.matrix_power, a, K)
        calls = partial(matpow.plan(a, K), a), partial(matpow.power, a, K)
        for call in calls:
            check(f"n = {n}", call(), numpy(), 10 * K)
        theirs, planned, cached = race(numpy, *calls, rounds=5)
        print_row(
            *(n, spell_time(theirs), spell_time(planned)),
            spell_ratio(theirs / planned, 2 if n == 8 else 0),
            *(spell_time(cached), spell_ratio(theirs / cached)),
        )


def large_row(job: str, call: str, ours: Call, c: Call, peer: Call) -> None:
    by_python, by_c, by_peer = race(ours, c, peer, rounds=5)
    print_row(
        *(job, call, spell_time(by_python), spell_ratio(by_c / by_python, WITHIN)),
        spell_ratio(by_peer / by_python),
    )


def large_powers(library: Library, n: int, count: int) -> None:
    a = library.stack(n, count, "f64", Structure.ORTHOGONAL)
    numpy, plan = partial(np.linalg.matrix_power, a, K), matpow.plan(a, K, device="cpu")
    calls = {
        "`power(a, k)`": partial(matpow.power, a, K, device="cpu"),
        "`plan(a, out=out)`": partial(plan, a, out=np.empty_like(a)),
    }
    expected = numpy()
    with library.power(a, K) as c:
        for name, call in calls.items():
            check(name, call(), expected, 10 * K)
            large_row(f"{count:,} of n = {n}", name, call, c.run, numpy)


def large_walk(library: Library) -> None:
    scale, edges = 19, 8_000_000
    nodes, ends = 1 << scale, library.rmat(scale, edges)
    a = scipy.sparse.coo_array((np.ones(edges, bool), tuple(ends)), (nodes, nodes))
    degrees = np.bincount(ends[0], minlength=nodes)
    pull = scipy.sparse.csr_array((DAMPING / degrees[ends[0]], ends[::-1]), a.shape)
    theirs = partial(scipy_walk, pull, np.flatnonzero(degrees == 0))
    ours = partial(matpow.walk, a, K, device="cpu")
    check("the walk", ours().scores, theirs(), 1e4)
    with library.walk(nodes, ends, DAMPING, K) as c:
        large_row("R-MAT, 8 M edges", "`walk(a, k)`", ours, c.run, theirs)


def beside_scipy() -> None:
    print_head("Other calls from Python", "Job", "Time", "Against scipy")
    rng = np.random.default_rng(1)
    lengths = rng.uniform(1, 9, (512, 512))
    a = scipy.sparse.random_array((200_000,) * 2, density=1e-5, rng=rng, format="csr")
    jobs: dict[str, tuple[Callable[[], Array], Callable[[], Array]]] = {
        "min-plus closure, n = 512": (
            partial(matpow.closure, lengths, semiring="min-plus", device="cpu"),
            partial(csgraph.floyd_warshall, lengths),
        ),
        "A^4 kept sparse, 400,000 entries": (
            partial(matpow.power, a, 4),
            partial(scipy.sparse.linalg.matrix_power, a, 4),
        ),
        "the same, if scipy also sorts each row": (
            partial(matpow.power, a, 4),
            lambda: scipy.sparse.linalg.matrix_power(a, 4).sorted_indices(),
        ),
    }
    for name, (ours, theirs) in jobs.items():
        found: Array = ours()
        check(name, found, theirs(), 100)
        by_python, by_scipy = race(ours, theirs)
        print_row(name, spell_time(by_python), spell_ratio(by_scipy / by_python))


def large_calls(library: Library) -> None:
    print_head(
        "Large calls from Python, beside a C plan that reuses its output",
        *("Job", "Call", "Time", "Against C", "Against numpy or scipy"),
    )
    for n, count in (1000, 1), (4, 1_000_000), (32, 4000):
        large_powers(library, n, count)
    large_walk(library)


if __name__ == "__main__" and "python" in (sys.argv[3:] or ["python"]):
    small_calls(Library(sys.argv[1]))
    large_calls(Library(sys.argv[1]))
    beside_scipy()
