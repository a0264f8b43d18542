"""Exact powers and recurrences on the CPU, beside Python's integers and FLINT."""

import ctypes
import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from ctypes import byref, c_bool, c_int, c_int64, c_uint64, c_void_p
from ctypes.util import find_library
from functools import partial

import numpy as np
from cpu_library import Array, Call, Library, address
from cpu_timing import print_head, print_row, race, spell_ratio, spell_time

I64 = 2
HUGE = 10**18


class Integers(ctypes.Structure):
    _fields_ = (("count", c_int64), ("length", c_int64), ("words", c_void_p))

    def first(self) -> int:
        words = ctypes.string_at(self.words, 8 * self.length)
        return int.from_bytes(words, "little", signed=True)


class Recurrence(ctypes.Structure):
    _fields_ = (
        *(("order", c_int64), ("coefficients", c_void_p), ("initial", c_void_p)),
        *(("type", c_int), ("modulus", c_uint64)),
    )


class Term(ctypes.Structure):
    _fields_ = (
        ("real", ctypes.c_double),
        ("integer", Integers),
        ("products", c_int64),
    )


def insist(condition: bool, problem: str) -> None:
    if not condition:
        sys.exit(problem)


def room() -> ctypes.Array[c_int64]:
    """For one of FLINT's structs, or for an error record."""
    return (c_int64 * 128)()


class Flint:
    """Each method returns a call to time, and a value that checks what it computes."""

    def __init__(self, path: str) -> None:
        self.c = ctypes.CDLL(path)
        self.c.flint_set_num_threads(len(os.sched_getaffinity(0)))
        self.c.fmpz_mat_entry.restype = c_void_p
        self.c.fmpz_fdiv_ui.restype = self.c.nmod_poly_get_coeff_ui.restype = c_uint64

    def power(self, matrix: Array, k: int, modulus: int) -> tuple[Call, int]:
        """The value is the first entry's residue."""
        base, result, n = room(), room(), c_int64(len(matrix))
        self.c.fmpz_mat_init(base, n, n)
        self.c.fmpz_mat_init(result, n, n)
        for (i, j), value in np.ndenumerate(matrix):
            cell = self.c.fmpz_mat_entry(base, c_int64(i), c_int64(j))
            self.c.fmpz_set_si(c_void_p(cell), c_int64(int(value)))
        call = partial(self.c.fmpz_mat_pow, result, base, c_uint64(k))
        call()
        first = c_void_p(self.c.fmpz_mat_entry(result, c_int64(0), c_int64(0)))
        return call, self.c.fmpz_fdiv_ui(first, c_uint64(modulus))

    def term(
        self, rule: Sequence[int], initial: Sequence[int], k: int, modulus: int
    ) -> tuple[Call, int]:
        divisor, backwards, inverse, rest = polynomials = [room() for _ in range(4)]
        for polynomial in polynomials:
            self.c.nmod_poly_init(polynomial, c_uint64(modulus))
        for i, value in enumerate([-c % modulus for c in reversed(rule)] + [1]):
            self.c.nmod_poly_set_coeff_ui(divisor, c_int64(i), c_uint64(value))
        length = c_int64(len(rule) + 1)

        def call() -> None:
            self.c.nmod_poly_reverse(backwards, divisor, length)
            self.c.nmod_poly_inv_series(inverse, backwards, length)
            self.c.nmod_poly_powmod_x_ui_preinv(rest, c_uint64(k), divisor, inverse)

        call()
        get = self.c.nmod_poly_get_coeff_ui
        value = sum(get(rest, c_int64(i)) * a for i, a in enumerate(initial))
        return call, value % modulus


def companion(rule: Sequence[int]) -> Array:
    matrix = np.eye(len(rule), k=-1, dtype=np.int64)
    matrix[0] = rule
    return matrix


def beside(ours: float, theirs: Sequence[float]) -> str:
    return f"{spell_time(theirs[0])}, {spell_ratio(theirs[0] / ours)}" if theirs else ""


class Bench:
    PRIME = 2**61 - 1

    def __init__(self, library: Library, command: str) -> None:
        self.c, self.command = library.c, command
        self.c.matpow_run_exact.restype = self.c.matpow_find_term.restype = c_bool
        path = find_library("flint")
        self.flint = Flint(path) if path else None
        self.random = np.random.default_rng(1)

    def run_exact(self, plan: int, matrix: Array) -> int:
        result = Integers()
        arguments = (c_void_p(plan), address(matrix), None, byref(result), room())
        insist(self.c.matpow_run_exact(*arguments), "an exact power failed")
        first = result.first()
        self.c.free(result.words)
        return first

    def find_term(self, rule: Array, initial: Array, k: int, modulus: int) -> int:
        recurrence = Recurrence(
            len(rule), address(rule), address(initial), I64, modulus
        )
        term = Term()
        arguments = (byref(recurrence), c_uint64(k), byref(term), room())
        insist(self.c.matpow_find_term(*arguments), "a term failed")
        first: int = term.integer.first()
        self.c.free(term.integer.words)
        return first

    def power_row(self, n: int, low: int, high: int, k: int) -> None:
        matrix = self.random.integers(low, high + 1, (n, n))
        context = self.c.open_context(0)
        if k <= 50:  # A forced kernel makes it compile for every prime at once.
            plan = self.c.plan_power(context, n, 1, I64, k, b"tile")
            self.run_exact(plan, matrix)
            self.c.matpow_free(plan)
        plan = self.c.plan_power(context, n, 1, I64, k, None)
        ours = partial(self.run_exact, plan, matrix)
        first = ours()
        python = partial(np.linalg.matrix_power, matrix.astype(object), k)
        pythons = [python] if n <= 100 else []
        insist(all(call()[0, 0] == first for call in pythons), "Python disagrees")
        flints = [self.flint.power(matrix, k, self.PRIME)] if self.flint else []
        insist(all(r == first % self.PRIME for _, r in flints), "FLINT disagrees")
        time, *others = race(ours, *pythons, *(call for call, _ in flints))
        print_row(
            *(n, f"{low}..{high}", k, first.bit_length(), spell_time(time)),
            beside(time, others[: len(pythons)]),
            beside(time, others[len(pythons) :]),
        )
        self.c.matpow_free(plan)
        self.c.matpow_close(context)

    def exact(self) -> None:
        print_head(
            "Exact powers, with the kernels in the cache",
            *("n", "Entries", "K", "Bits", "matpow", "Python integers", "FLINT"),
        )
        for row in (
            *((2, 1, 3, 10**6), (8, -9, 9, 10**4), (30, -9, 9, 1000)),
            (30, -9, 9, 50),
            *((100, 0, 1, 8), (100, -9, 9, 50), (300, 0, 1, 20), (300, -9, 9, 50)),
            (600, 0, 1, 6),
        ):
            self.power_row(*row)

    def term_row(self, order: int, k: int, modulus: int) -> None:
        """An exact row starts from 0, ..., 0, 1, so its term is an entry of a power."""
        rule, initial = self.random.integers(0, modulus or 1, (2, order))
        if not modulus:
            rule[:], initial[-1] = 1, 1
        ours = partial(self.find_term, rule, initial, k, modulus)
        flints = []
        if self.flint and modulus:
            flints = [self.flint.term(rule.tolist(), initial.tolist(), k, modulus)]
        elif self.flint:
            flints = [self.flint.power(companion(rule), k - order + 1, self.PRIME)]
        value = ours() % (modulus or self.PRIME)
        insist(all(r == value for _, r in flints), "FLINT disagrees")
        time, *others = race(ours, *(call for call, _ in flints))
        print_row(
            order, f"{k:.0e}", modulus or "", spell_time(time), beside(time, others)
        )

    def term(self) -> None:
        print_head("Recurrences", "Order", "K", "Modulus", "matpow", "FLINT")
        for row in (
            *((2, 10**6, 0), (10, 10**5, 0), (100, HUGE, 998244353)),
            *((1000, HUGE, 998244353), (1000, HUGE, self.PRIME)),
            (10000, HUGE, 998244353),
        ):
            self.term_row(*row)
        line = [self.command, "term", "1e6", "--coeffs", "1,1", "--init", "0,1"]
        (whole,) = race(partial(subprocess.run, line, check=True, capture_output=True))
        print(f"\nThe command prints Fibonacci 10^6 in {spell_time(whole)}.")


def main() -> None:
    path, command, *wanted = sys.argv[1:]
    with tempfile.TemporaryDirectory() as cache:
        os.environ["MATPOW_CACHE"] = cache
        bench = Bench(Library(path), command)
        for table in (bench.exact, bench.term):
            if not wanted or table.__name__ in wanted:
                table()


if __name__ == "__main__":
    main()
