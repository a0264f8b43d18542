"""The memory that a rank holds, and the bytes that ranks exchange, as docs/scaling.md has them."""

import sys

import numpy as np
import pytest

MEASURED = (
    *(sys.executable, "-S", "-c"),
    (
        "import os, resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True);"
        "open(f'peak{os.getpid()}', 'w').write(str(resource.getrusage(-1).ru_maxrss))"
    ),
)


def peak_bytes(command, ranks, line):
    command.answer(ranks, line, prefix=MEASURED)
    files = list(command.folder.glob("peak*"))
    peaks = [1024 * int(file.read_text()) for file in files]
    for file in files:
        file.unlink()
    return max(peaks)


def write_graph(command, random, name, nodes, edges):
    """Ids of five digits each, so that numpy can lay the text out."""
    ids = random.integers(10_000, 10_000 + nodes, (edges, 2, 1), np.int32)
    text = np.empty((edges, 2, 6), np.uint8)
    text[:, :, :5] = ids // 10 ** np.arange(4, -1, -1, dtype=np.int32) % 10 + ord("0")
    text[:, :, 5] = ord(" "), ord("\n")
    text.tofile(command.folder / name)


@pytest.mark.parametrize("job", ["stack", "dense", "walk"])
def test_memory_falls_with_the_ranks(command, random, job):
    if job == "walk":
        write_graph(command, random, "small", 3000, 20_000)
        write_graph(command, random, "large", 3000, 4_000_000)
        line = "walk {} 2"
    else:
        command.save("small", np.ones((8, 4, 4) if job == "stack" else (8, 8)))
        command.save(
            "large", np.ones((500_000, 4, 4) if job == "stack" else (2000, 2000))
        )
        line = "power {}.npy 3"
    command.answer(2, line.format("large"))  # so that no compiler is measured
    command.answer(2, line.format("small"))
    idle = peak_bytes(command, 2, line.format("small"))
    two, four = (
        peak_bytes(command, ranks, line.format("large")) - idle for ranks in (2, 4)
    )
    assert two > 40e6 and four < (0.7 if job == "dense" else 0.6) * two


def test_no_rank_holds_its_part_of_a_sparse_power(command, random):
    write_graph(command, random, "g", 5000, 40_000)
    line = "power g 2 --dtype f64"
    command.answer(2, line)
    assert peak_bytes(command, 2, line) < 8 * 5000**2 / 2 * 0.6


def bytes_sent(command, ranks, line):
    """By Open MPI's own count of messages, those inside collectives included."""
    options = (
        *("--mca", "pml", "ob1,monitoring", "--mca", "pml_monitoring_enable", "1"),
        *("--mca", "pml_monitoring_enable_output", "3"),
        *("--mca", "pml_monitoring_filename", "sent"),
    )
    command.answer(ranks, line, options=options)
    files = [command.folder / f"sent.{rank}.prof" for rank in range(ranks)]
    rows = [line.split() for file in files for line in file.read_text().splitlines()]
    return sum(int(row[3]) for row in rows if row and row[0] == "E")


def test_a_step_exchanges_one_vector(command, random):
    nodes, ranks = 2503, 3
    command.write_mtx("g.mtx", nodes, random.integers(0, nodes, (2, 20_000)))
    short, long = (bytes_sent(command, ranks, f"walk g.mtx {k}") for k in (5, 15))
    assert long - short == 10 * (ranks - 1) * (8 * nodes + 32 * ranks)


def test_a_product_exchanges_one_matrix(command):
    n, ranks = 101, 3
    command.save("a", np.eye(n))
    short, long = (bytes_sent(command, ranks, f"power a.npy {k}") for k in (2, 4))
    assert 0 < long - short - (ranks - 1) * 8 * n * n <= 32 * ranks


def test_panels_exchange_nothing_that_grows(command, random):
    command.write_mtx("g.mtx", 301, random.integers(0, 301, (2, 900)))
    line = "power g.mtx {} --dtype f64 --method step"
    short, long = (bytes_sent(command, 2, line.format(k)) for k in (2, 20))
    assert short == long < 10_000
