"""A failure on one rank ends them all, and what is not distributed says so."""

import json

import numpy as np
import pytest


def on_rank(rank, setting):
    """A prefix that runs a shell command before that rank alone."""
    return (
        "sh",
        "-c",
        f'[ $OMPI_COMM_WORLD_RANK != {rank} ] || {setting}; exec "$0" "$@"',
    )


def test_a_mistaken_command_line_is_told_once(command):
    command.fails(3, "power a.npy 2 --wrong", 2, "--wrong")


def test_a_bad_line_in_the_last_part_is_named(command, random):
    rows = random.integers(1, 3000, (9000, 2)).tolist()
    rows[8765][1] = "x"
    command.write("g.txt", rows)
    message = command.fails(3, "walk g.txt 5 -o x.npy", 3, "g.txt:8766:")
    assert message == command.start(0, "walk g.txt 5").stderr.strip()


def test_the_parts_together_are_checked_against_the_header(command, random):
    head = "%%MatrixMarket matrix coordinate pattern general\n3000 3000 9001\n"
    command.write("g.mtx", random.integers(1, 3000, (9000, 2)), head)
    command.fails(
        2, "walk g.mtx 5", 3, "9001 entries are declared and 9000 are present"
    )


def test_an_edge_repeated_in_another_part_is_found(command):
    command.write("g.txt", [(i % 3000 + 5, i % 3000 + 6) for i in range(3001)])
    command.fails(2, "walk g.txt 5 --duplicates error", 3, "from 5 to 6 is given again")


@pytest.mark.parametrize(
    ("shape", "value", "flags", "code", "words"),
    [
        ((7, 7), np.nan, "", 3, "(7, 7)"),
        ((7, 7), 1e200, "", 5, "overflow"),
        ((7, 2, 2), 1e200, "", 5, "overflow"),
        ((7, 2, 2), -1, "--semiring max-times", 3, "of matrix 7"),
    ],
)
def test_a_value_that_only_the_last_rank_has(command, shape, value, flags, code, words):
    cells = np.zeros(shape)
    cells.flat[-1] = value
    command.save("a", cells)
    command.fails(3, f"power a.npy 9 {flags} -o x.npy", code, words)


def test_integers_are_never_rounded(command):
    command.save("a", np.array([[[1, 0], [0, 1]], [[1, 1], [1, 0]]]))
    command.fails(2, "power a.npy 100 -o x.npy", 5, "int64")
    done = command.start(2, "power a.npy 100")
    assert "354224848179261915075" in done.stdout and "not distributed" in done.stderr


def test_a_file_that_one_rank_lacks(command):
    command.save("a", np.eye(5))
    (command.folder / "elsewhere").mkdir()
    command.fails(
        2, "power a.npy 2", 3, "cannot read a.npy", prefix=on_rank(1, "cd elsewhere")
    )


def test_a_failed_write_leaves_the_old_file(command):
    """The limit on a file's size is past those of MPI's shared memory, and within rank 1's part."""
    command.save("a", np.ones((500_000, 2, 2)))
    (command.folder / "x.npy").write_text("old")
    limit = on_rank(1, "ulimit -f 24000")
    command.fails(2, "power a.npy 2 -o x.npy", 1, "x.npy from rank 1", prefix=limit)
    assert (command.folder / "x.npy").read_text() == "old"


@pytest.mark.parametrize(
    "line",
    ["power a.npy 9 -o x.npy", "walk g.mtx 4 --from 1", "walk g.mtx 2 --matrix x.npy"],
)
def test_a_gpu_that_fails_in_the_middle(command, random, line):
    nodes = 43 if "--matrix" in line else 2503
    command.save("a", random.random((37, 37)))
    command.write_mtx("g.mtx", nodes, random.integers(0, nodes, (2, 3 * nodes)))
    fault = on_rank(1, "export MATPOW_SIM_FAIL=cuStreamSynchronize:700")
    command.fails(2, f"{line} --device cuda", 1, "(error 700)", prefix=fault)


@pytest.mark.parametrize(
    "line", ["term 90 --coeffs 1,1 --init 0,1", "power a.npy 9", "walk a.npy 9"]
)
def test_what_is_not_distributed_says_so_and_is_done_once(command, line):
    command.save("a", np.arange(25).reshape(5, 5))
    alone, done = (command.start(ranks, f"{line} --json") for ranks in (0, 2))
    assert done.returncode == 0 and done.stderr.count("is not distributed") == 1
    reports = [
        json.loads(run.stdout) | {"seconds": 0, "compiled": 0} for run in (alone, done)
    ]
    assert reports[0] == reports[1]


def test_whole_lengths_are_not_rounded_in_a_shared_file(command):
    stack = np.ones((3, 2, 2), int)
    stack[2] = 2**52
    command.save("stack", stack)
    command.fails(2, "power stack.npy 3 --semiring min-plus -o out.npy", 5, "2^53")
