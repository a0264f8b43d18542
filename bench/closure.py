"""Times closures and inverses beside scipy and numpy, on the CPU, as Markdown tables.

closure.py LIBRARY COMMAND [TABLE...]

Ours is the median `compute` of three; scipy too starts from compressed rows. Every result
is checked against the peer's. With $MATPOW_DATA set, public graphs are timed as well.
"""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import scipy
from cpu_library import Array
from cpu_timing import check, print_head, print_row, race, spell_ratio, spell_time
from graphs import adjacency, read_public, roads
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra, floyd_warshall, johnson

MIN_PLUS = ("--semiring", "min-plus")


def with_lengths(matrix: csr_array) -> csr_array:
    matrix.data = np.random.default_rng(2).integers(1, 1000, matrix.nnz).astype(float)
    return matrix


def uniform(nodes: int, degree: int) -> csr_array:
    ends = np.random.default_rng(1).integers(0, nodes, (2, nodes * degree), np.int32)
    return adjacency(nodes, ends)


def with_heights(matrix: csr_array) -> csr_array:
    """Some lengths become negative, and those of cycles stay as they are."""
    heights = np.random.default_rng(3).integers(0, 500, matrix.shape[0]) + 0.0
    heights[::2] += 0.5
    edges = matrix.tocoo()
    edges.data += heights[edges.row] - heights[edges.col]
    edges.data[edges.data == 0] = 1
    return edges.tocsr()


def read_roads(path: Path) -> csr_array:
    """Of parallel roads, the shortest."""
    table = np.loadtxt(path, np.int32, comments=["c", "p"], usecols=(1, 2, 3))
    table = table[table[:, 2].argsort()]
    ends, first = np.unique(table[:, :2] - 1, axis=0, return_index=True)
    return adjacency(ends.max() + 1, ends.T, table[first, 2].astype(float))


def public_graphs() -> dict[str, csr_array]:
    if "MATPOW_DATA" not in os.environ:
        return {}
    folder = Path(os.environ["MATPOW_DATA"], "graphs")
    return {
        "rome99": read_roads(folder / "rome99.gr"),
        "power grid": read_public(folder / "USpowerGrid_4941.mtx"),
        "cora": read_public(folder / "cora.cites"),
    }


def finite(values: Array) -> Array:
    return np.where(np.isinf(values), -1, values)


def reachable(matrix: csr_array) -> Array:
    found: Array = np.isfinite(dijkstra(matrix, unweighted=True))
    return found


class Bench:
    def __init__(self, command: str, folder: Path) -> None:
        self.command, self.folder = command, folder

    def save(self, matrix: Array | csr_array) -> Path:
        if isinstance(matrix, np.ndarray):
            np.save(self.folder / "input.npy", matrix)
            return self.folder / "input.npy"
        scipy.io.mmwrite(self.folder / "input.mtx", matrix, symmetry="general")
        return self.folder / "input.mtx"

    def row(
        self,
        name: str,
        matrix: Array | csr_array,
        words: tuple[str, ...],
        peer: Callable[[], Array],
        target: float,
    ) -> None:
        path, result = self.save(matrix), self.folder / "result.npy"
        line = [self.command, words[0], str(path), *words[1:], "--device", "cpu"]
        line += ["--repeat", "3", "--json", "-q", "-o", str(result)]
        report = json.loads(subprocess.check_output(line))
        found = np.load(result)
        found = found if found.dtype.kind == "f" else found.astype(float)
        expected = peer().astype(float).reshape(found.shape)
        check(name, finite(found), finite(expected), 1e6 if "-1" in words else 100)
        ours = report["seconds"]["compute"]
        (theirs,) = race(peer, rounds=1)
        times = spell_time(ours), spell_time(theirs), spell_ratio(theirs / ours, target)
        print_row(name, matrix.shape[-1], report["method"], *times)

    def closures(self) -> None:
        print_head("Dense closures", "job", "n", "method", "ours", "peer", "ratio")
        random = np.random.default_rng(1)
        for n, kind in (256, "f8"), (1000, "f8"), (1024, "f8"), (1024, "f4"):
            lengths = random.integers(1, 1000, (n, n)).astype(kind)
            peer = partial(floyd_warshall, lengths.astype(float))
            name = f"min-plus {lengths.dtype}, floyd_warshall"
            self.row(name, lengths, ("closure", *MIN_PLUS), peer, 20 * (n > 256))
        chances = random.random((1024, 1024)) / 1024
        peer = partial(np.linalg.inv, np.eye(1024) - chances)
        self.row("real, numpy's inv", chances, ("closure",), peer, 1)

    def searches(self) -> None:
        print_head("Sparse closures", "job", "n", "method", "ours", "scipy", "ratio")
        grid, scattered = with_lengths(roads(50)), with_lengths(uniform(2500, 8))
        for name, matrix in (
            public_graphs() | {"grid": grid, "uniform": scattered}
        ).items():
            self.row(name, matrix, ("closure", *MIN_PLUS), partial(dijkstra, matrix), 2)
        signed = with_heights(grid)
        peer = partial(johnson, signed)
        self.row("grid, negative edges", signed, ("closure", *MIN_PLUS), peer, 1)
        matrix, words = uniform(2500, 3), ("closure", "--semiring", "bool")
        self.row("uniform, reachability", matrix, words, partial(reachable, matrix), 2)
        for name, matrix in ("grid", roads(700)), ("uniform", uniform(300000, 8)):
            source = int(np.diff(matrix.indptr).argmax())
            peer = partial(dijkstra, with_lengths(matrix), indices=source)
            one = ("closure", *MIN_PLUS, "--from", str(source + 1))
            self.row(f"{name}, one source", matrix, one, peer, 1)

    def inverses(self) -> None:
        print_head("Inverses", "count", "n", "method", "ours", "numpy", "ratio")
        sizes = (200000, 3), (50000, 8), (10000, 16), (2000, 32), (200, 100)
        for count, n in *sizes, (1, 256), (1, 1024), (1, 2000):
            stack = np.random.default_rng(1).standard_normal((count, n, n))
            peer = partial(np.linalg.inv, stack)
            self.row(str(count), stack, ("power", "-1"), peer, 1)


def main() -> None:
    _, command, *wanted = sys.argv[1:]
    with tempfile.TemporaryDirectory() as folder:
        os.environ["MATPOW_CACHE"] = folder
        bench = Bench(command, Path(folder))
        for table in bench.closures, bench.searches, bench.inverses:
            if not wanted or table.__name__ in wanted:
                table()


if __name__ == "__main__":
    main()
