"""Times two ranks of one thread against one, on the CPU, and prints a Markdown table.

ranks.py COMMAND, where the command was built with MPI=1.

The work is preparing and computing, on the slowest rank. The whole run adds starting MPI,
reading and writing, on a disk that the ranks share.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import scipy
from cpu_timing import MEASURED, check, print_head, print_row, spell_ratio, spell_time
from scipy.sparse import coo_array

MPIRUN = [
    *("mpirun", "--allow-run-as-root", "--oversubscribe", "--bind-to", "none"),
    *("--host", "localhost", "--mca", "pml", "ob1", "--mca", "btl", "self,vader"),
    *("--mca", "osc", "sm", "--mca", "oob_tcp_if_include", "lo"),
    *("--mca", "mpi_yield_when_idle", "1"),
]
TARGET = 1.7
ROUNDS = 3

Figures = tuple[float, float, float]


def run(command: str, ranks: int, line: str) -> Figures:
    """The seconds of work and of the whole run, and the largest rank's bytes."""
    words = f"{line} --device cpu --threads 1 --json -o {ranks}.npy".split()
    Path(f"{ranks}.npy").unlink(missing_ok=True)
    start = time.perf_counter()
    done = subprocess.run(
        [*MPIRUN, "-n", str(ranks), *MEASURED, command, *words],
        capture_output=True,
        check=True,
    )
    whole = time.perf_counter() - start
    report = json.loads(done.stdout)
    if report["ranks"] != ranks:
        sys.exit(f"'{line}' was not distributed")
    work = report["seconds"]["prepare"] + report["seconds"]["compute"]
    return work, whole, 1024.0 * max(map(int, done.stderr.split()))


def compare(command: str, name: str, line: str, target: float = TARGET) -> None:
    rounds = [[run(command, ranks, line) for ranks in (1, 2)] for _ in range(ROUNDS)]
    one, two = (
        [statistics.median(column) for column in zip(*runs, strict=True)]
        for runs in zip(*rounds, strict=True)
    )
    check(name, np.load("2.npy"), np.load("1.npy"), 1e3)
    print_row(
        *(name, spell_time(one[0]), spell_time(two[0])),
        *(spell_ratio(one[0] / two[0], target), spell_ratio(one[1] / two[1])),
        *(f"{one[2] / 1e6:.0f} MB", f"{two[2] / 1e6:.0f} MB"),
    )


def write_inputs() -> None:
    random = np.random.default_rng(9)
    np.save("stack.npy", random.random((10_000, 32, 32)) / 16)
    np.save("dense.npy", random.random((2048, 2048)) / 1024)
    for name, nodes, edges in ("panels", 4000, 80_000), ("walk", 250_000, 8_000_000):
        ends = random.integers(0, nodes, (2, edges), np.int32)
        graph = coo_array((np.ones(edges), (ends[0], ends[1])), shape=(nodes, nodes))
        scipy.io.mmwrite(f"{name}.mtx", graph, field="pattern", symmetry="general")


def main() -> None:
    command = str(Path(sys.argv[1]).resolve())
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ["MATPOW_CACHE"] = folder
        write_inputs()
        print_head(
            "Two ranks against one",
            *("Job", "Work, one rank", "Two ranks", "Gain", "Gain of the whole run"),
            *("Peak, one rank", "Each of two"),
        )
        panels = "power panels.mtx 50 --normalize --method step"
        compare(command, "P^50 by panels, 4,000 nodes", panels)
        compare(command, "10,000 of 32 x 32, K = 1,000", "power stack.npy 1000")
        compare(command, "Dense, n = 2,048, K = 50", "power dense.npy 50")
        compare(command, "Walk, 8 M edges, 50 steps", "walk walk.mtx 50", 0)


if __name__ == "__main__":
    main()
