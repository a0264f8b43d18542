"""Times the command on graphs beside scipy, on the CPU, and prints Markdown tables.

graphs.py LIBRARY COMMAND [TABLE...]

With $MATPOW_DATA set, whole powers are also timed on the public graphs in it.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import scipy
from cpu import DAMPING, K, scipy_walk
from cpu_library import Array, Library
from cpu_timing import (
    MEASURED,
    check,
    print_head,
    print_row,
    race,
    seconds_of,
    spell_ratio,
    spell_time,
)
from scipy.sparse import coo_array, csr_array

PUBLIC = ["wiki-Vote.txt", "cora.cites", "USpowerGrid_4941.mtx"]


def adjacency(nodes: int, ends: Array, weights: Array | None = None) -> csr_array:
    """With no weights, repeated edges count once."""
    values = np.ones(ends.shape[1]) if weights is None else weights
    matrix = coo_array((values, (ends[0], ends[1])), shape=(nodes, nodes)).tocsr()
    if weights is None:
        matrix.data[:] = 1
    return matrix


def roads(side: int) -> csr_array:
    """A square grid with a third of its streets missing."""
    grid = np.arange(side * side, dtype=np.int32).reshape(side, side)
    across = np.stack([grid[:, :-1].ravel(), grid[:, 1:].ravel()])
    streets = np.hstack([across, np.stack([grid[:-1].ravel(), grid[1:].ravel()])])
    streets = streets[:, np.random.default_rng(1).random(streets.shape[1]) > 1 / 3]
    return adjacency(side * side, np.hstack([streets, streets[::-1]]))


def read_public(path: Path) -> csr_array:
    if path.suffix == ".mtx":
        return csr_array(scipy.io.mmread(path), dtype=float)
    names, ends = np.unique(np.loadtxt(path, np.int64).T, return_inverse=True)
    return adjacency(len(names), ends.astype(np.int32))


def normalized(matrix: csr_array) -> csr_array:
    sums = matrix.sum(axis=1)
    return csr_array(scipy.sparse.diags_array(1 / np.where(sums, sums, 1)) @ matrix)


def scipy_power(step: csr_array) -> Array:
    x: Array = step.toarray()
    for _ in range(K - 1):
        x = step @ x
    return x


class Bench:
    def __init__(self, library: Library, command: str, folder: Path) -> None:
        self.library, self.command = library, command
        self.graph, self.result = folder / "graph.mtx", folder / "result.npy"

    def save(self, matrix: csr_array) -> None:
        field = "pattern" if (matrix.data == 1).all() else "real"
        scipy.io.mmwrite(self.graph, matrix, field=field, symmetry="general")

    def run(self, operation: str, *words: str) -> dict[str, Any]:
        """The median of three runs' times, and the peak memory."""
        line = [self.command, operation, str(self.graph), *words, "--device", "cpu"]
        line = [*MEASURED, *line, "--json", "-q", "-o", str(self.result)]
        runs = [subprocess.run(line, capture_output=True, check=True) for _ in range(3)]
        times = [json.loads(run.stdout)["seconds"] for run in runs]
        medians = {key: statistics.median(t[key] for t in times) for key in times[0]}
        return medians | {"peak": 1024 * int(runs[-1].stderr.split()[-1])}

    def rmat(self, scale: int, edges: int) -> csr_array:
        return adjacency(1 << scale, self.library.rmat(scale, edges))

    def whole_row(self, name: str, matrix: csr_array) -> None:
        self.save(matrix)
        ours = self.run("power", str(K), "--normalize")
        found: list[Array] = []
        theirs = seconds_of(lambda: found.append(scipy_power(normalized(matrix))))
        check(name, np.load(self.result), found[0], 1e3)
        seconds = ours["prepare"] + ours["compute"]
        ratio = spell_ratio(theirs / seconds, 25)
        print_row(name, matrix.shape[0], matrix.nnz, spell_time(seconds), ratio)

    def whole(self) -> None:
        print_head(
            "The whole of P^50", "Graph", "Nodes", "Edges", "Time", "Against scipy"
        )
        for name in PUBLIC:
            path = Path(os.environ.get("MATPOW_DATA", "none")) / "graphs" / name
            if path.exists():
                self.whole_row(name, read_public(path))
        self.whole_row("R-MAT", self.rmat(12, 50_000))
        self.whole_row("roads", roads(64))

    def walk_row(self, name: str, matrix: csr_array) -> None:
        self.save(matrix)
        ours = self.run("walk", str(K))
        pull = csr_array(DAMPING * normalized(matrix).T)
        walk = partial(scipy_walk, pull, np.flatnonzero(matrix.sum(axis=1) == 0))
        check(name, np.load(self.result), walk(), 1e4)
        walking, reading = race(walk, lambda: scipy.io.mmread(self.graph).tocsr())
        print_row(
            *(name, matrix.shape[0], matrix.nnz, spell_time(ours["compute"])),
            spell_ratio(walking / ours["compute"]),
            *(spell_time(ours["read"]), spell_ratio(reading / ours["read"], 1.5)),
            spell_time(ours["prepare"]),
            f"{ours['peak'] / 1e6:.0f} MB",
        )

    def walks(self) -> None:
        print_head(
            "x G^50 from a Matrix Market file",
            *("Graph", "Nodes", "Edges", "Steps", "Against scipy"),
            *("Reading", "Against scipy", "Preparing", "Peak"),
        )
        random = np.random.default_rng(2)
        self.walk_row("R-MAT", self.rmat(17, 1_600_000))
        self.walk_row("R-MAT", self.rmat(20, 16_000_000))
        weights = random.integers(1, 1000, 8_000_000) / 8
        self.walk_row(
            "weighted", adjacency(1 << 19, self.library.rmat(19, len(weights)), weights)
        )
        self.walk_row(
            "uniform", adjacency(10**6, random.integers(0, 10**6, (2, 10**7), np.int32))
        )
        self.walk_row("roads", roads(1500))

    def diagonals(self) -> None:
        graphs, size, longest = 100_000, 20, 16
        ends = np.random.default_rng(3).integers(
            0, size, (2, graphs, 2 * size), np.int32
        )
        ends = (ends + size * np.arange(graphs, dtype=np.int32)[:, None]).reshape(2, -1)
        matrix = adjacency(graphs * size, np.hstack([ends, ends[::-1]]))
        self.save(matrix)
        ours = self.run("power", f"1..{longest}", "--normalize", "--diag")
        step, rows = normalized(matrix).tocoo(), []
        stack = np.zeros((graphs, size, size))
        stack[step.row // size, step.row % size, step.col % size] = step.data

        def by_numpy() -> None:
            x = stack
            for k in range(longest):
                x = x @ stack if k else x
                rows.append(x.diagonal(axis1=1, axis2=2).ravel())

        theirs, seconds = seconds_of(by_numpy), ours["prepare"] + ours["compute"]
        check("the diagonals", np.load(self.result), np.array(rows), 100)
        print_head(
            f"Diagonals of P^1..P^{longest} for 10^5 graphs of {size} nodes in one file",
            *("Time", "Against numpy on a ready stack"),
        )
        print_row(spell_time(seconds), spell_ratio(theirs / seconds))

    def returns(self) -> None:
        matrix, longest = roads(400), 16
        self.save(matrix)
        ours = self.run("power", f"1..{longest}", "--normalize", "--diag")
        step, rows = normalized(matrix), []

        def by_scipy() -> None:
            x = step
            for k in range(longest):
                x = x @ step if k else x
                rows.append(x.diagonal())

        theirs, seconds = seconds_of(by_scipy), ours["prepare"] + ours["compute"]
        check("the diagonals", np.load(self.result), np.array(rows), 100)
        print_head(
            f"Diagonals of P^1..P^{longest} for roads of {matrix.shape[0]} nodes",
            *("Time", "Against scipy's sparse products"),
        )
        print_row(spell_time(seconds), spell_ratio(theirs / seconds))


def main() -> None:
    path, command, *wanted = sys.argv[1:]
    with tempfile.TemporaryDirectory() as folder:
        os.environ["MATPOW_CACHE"] = folder
        bench = Bench(Library(path), command, Path(folder))
        for table in bench.whole, bench.walks, bench.diagonals, bench.returns:
            if not wanted or table.__name__ in wanted:
                table()


if __name__ == "__main__":
    main()
