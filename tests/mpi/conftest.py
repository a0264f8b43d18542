"""Starting the command alone and on ranks, in a folder of the test's own."""

import json
import os
import subprocess

import numpy as np
import pytest

# Shared memory and loopback only, and ranks that wait leave their core to those that work.
MPIRUN = [
    *("mpirun", "-q", "--allow-run-as-root", "--oversubscribe", "--bind-to", "none"),
    *("--host", "localhost", "--mca", "btl", "self,vader", "--mca", "osc", "sm"),
    *("--mca", "oob_tcp_if_include", "lo", "--mca", "mpi_yield_when_idle", "1"),
    *("--mca", "odls_base_sigkill_timeout", "0"),
]


class Commands:
    def __init__(self, folder):
        self.folder = folder

    def start(self, ranks, line, prefix=(), options=("--mca", "pml", "ob1"), **env):
        """With no ranks, it is the plain build. `prefix` is a program that each rank runs under."""
        words = line.split() + (
            [] if "--device" in line or "term" in line else ["--device", "cpu"]
        )
        command = os.environ["MATPOW_MPI_COMMAND" if ranks else "MATPOW_COMMAND"]
        launcher = [*MPIRUN, *options, "-n", str(ranks)] if ranks else []
        return subprocess.run(
            [*launcher, *prefix, command, *words],
            cwd=self.folder,
            env=os.environ
            | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
            | env,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=120,
            check=False,
        )

    def answer(self, ranks, line, **how):
        """The JSON object, and the array written."""
        done = self.start(ranks, f"{line} --json -o out.npy", **how)
        assert done.returncode == 0, done.stderr
        report = json.loads(done.stdout)
        assert report["ranks"] == max(ranks, 1), done.stderr
        return report, np.load(self.folder / "out.npy")

    def agree(self, ranks, line, tolerance=1e-12, **how):
        """Checks the ranks against one process, entry by entry."""
        alone, expected = self.answer(0, line, **how)
        report, found = self.answer(ranks, line, **how)
        assert (found.dtype, found.shape) == (expected.dtype, expected.shape)
        if tolerance:
            np.testing.assert_allclose(found, expected, rtol=tolerance, atol=0)
        else:
            np.testing.assert_array_equal(found, expected)
        for key in "operation", "n", "entries", "dtype", "device":
            assert report[key] == alone[key], key
        assert [note for note in report["notes"] if note.startswith("read as")] == [
            note for note in alone["notes"] if note.startswith("read as")
        ]
        return report, found

    def fails(self, ranks, line, code, words, **how):
        """One message, and no new file, hidden or not."""
        before = set(self.folder.iterdir())
        done = self.start(ranks, line, **how)
        messages = [s for s in done.stderr.splitlines() if s.startswith("matpow_gpu: ")]
        assert (done.returncode, len(messages)) == (code, 1), done.stderr
        assert words in messages[0]
        assert set(self.folder.iterdir()) == before and not done.stdout
        return messages[0]

    def save(self, name, array):
        np.save(self.folder / name, array)

    def write(self, name, rows, head="", gap=" "):
        lines = "".join(gap.join(map(str, row)) + "\n" for row in rows)
        (self.folder / name).write_text(head + lines)

    def write_mtx(self, name, nodes, ends, weights=None, symmetry="general"):
        field = (
            "pattern"
            if weights is None
            else "real"
            if weights.dtype == float
            else "integer"
        )
        head = f"%%MatrixMarket matrix coordinate {field} {symmetry}\n"
        columns = (ends + 1).tolist() + ([] if weights is None else [weights.tolist()])
        self.write(name, zip(*columns), f"{head}{nodes} {nodes} {ends.shape[1]}\n")


@pytest.fixture
def command(tmp_path):
    return Commands(tmp_path)


@pytest.fixture
def random():
    return np.random.default_rng(9)
