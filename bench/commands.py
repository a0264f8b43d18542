"""Times every command as a whole process, cold and warm, beside a Python script that
does the same job from the same file.

commands.py LIBRARY COMMAND [TABLE...]
"""

import os
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import scipy
from cpu_timing import (
    MEASURED,
    print_head,
    print_row,
    race,
    seconds_of,
    spell_ratio,
    spell_time,
)
from graphs import adjacency

IMPORTS = "import numpy as np, sys\n"
GRAPH = (
    "import scipy.io, scipy.sparse.csgraph as g\na = scipy.io.mmread('g.mtx').tocsr()\n"
)
WALK = """s = np.ravel(a.sum(1)); p = a.T.tocsr(); x = np.full(len(s), 1 / len(s))
for _ in range(50):
    x = p @ (0.85 * x / np.maximum(s, 1e-300) * (s > 0)); x += (1 - x.sum()) / len(x)
np.save('out.npy', x)"""
POWER = "np.save('out.npy', np.linalg.matrix_power(np.load('{}'), {}))"
FIBONACCI = """import flint
print((flint.fmpz_mat([[1, 1], [1, 0]]) ** 1000000)[0, 1])"""

JOBS = {
    "walk g.mtx 50": GRAPH + WALK,
    "closure g.mtx --semiring min-plus --from 1": GRAPH
    + "np.save('out.npy', g.dijkstra(a, indices=0))",
    "power small.npy 12": POWER.format("small.npy", 12),
    "power stack.npy 77": POWER.format("stack.npy", 77),
    "power dense.npy 23": POWER.format("dense.npy", 23),
    "power dense.npy -1": POWER.format("dense.npy", -1),
    "term 1e6 --coeffs 1,1 --init 0,1": FIBONACCI,
    "regex thirds.txt --from 0 --to 0": "",
    "emit --size 6 --power 50": "",
    "info g.mtx": GRAPH,
}


def write_inputs() -> None:
    random = np.random.default_rng(7)
    ends = (random.random((2, 2_000_003)) ** 2 * 300_007).astype(np.int32)
    lengths = random.integers(1, 99, ends.shape[1]).astype(float)
    scipy.io.mmwrite("g.mtx", adjacency(300_007, ends, lengths), field="integer")
    shapes = {"small": (9, 9), "stack": (100_003, 7, 7), "dense": (1237, 1237)}
    for name, shape in shapes.items():
        np.save(name, np.linalg.qr(random.standard_normal(shape))[0])


def run(line: list[str], cache: str = "") -> bytes:
    environment = os.environ | {"MATPOW_CACHE": cache}
    return subprocess.run(line, env=environment, capture_output=True, check=True).stderr


def peak(line: list[str], cache: str = "") -> str:
    return f"{1024e-6 * int(run(MEASURED + line, cache).split()[-1]):.0f} MB"


def row(command: str, job: str, script: str) -> None:
    ours, theirs = [command, *job.split()], [sys.executable, "-c", IMPORTS + script]
    if job.startswith(("walk", "closure", "power")):
        ours += ["--device", "cpu", "-q", "-o", "out.npy"]
    cache = tempfile.mkdtemp(dir=Path.cwd())
    cold = seconds_of(partial(run, ours, cache))
    warm, other = race(partial(run, ours, cache), partial(run, theirs))
    beside = (spell_ratio(other / warm, 1), peak(theirs)) if script else ("", "")
    print_row(
        f"`{job}`", spell_time(cold), spell_time(warm), peak(ours, cache), *beside
    )


def commands(command: str) -> None:
    automaton = Path("examples/thirds.txt").read_text()
    paths = os.environ.get("PYTHONPATH", "").split(":")
    os.environ["PYTHONPATH"] = ":".join(map(os.path.abspath, paths))
    print_head(
        "Whole commands",
        *("Command", "Cold", "Warm", "Peak", "Warm, against a script", "Its peak"),
    )
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        Path("thirds.txt").write_text(automaton)
        write_inputs()
        for job, script in JOBS.items():
            row(command, job, script)


if __name__ == "__main__" and "commands" in (sys.argv[3:] or ["commands"]):
    commands(sys.argv[2])
