"""Stacks, panels and dense squaring give one process's answer, at sizes that divide unevenly."""

import numpy as np
import pytest
from numpy.linalg import matrix_power


def stochastic(random, *shape):
    cells = random.random(shape)
    return cells / cells.sum(axis=-1, keepdims=True)


def was_rescaled(report):
    return any("rescaled" in note for note in report["notes"])


@pytest.mark.parametrize("ranks", [1, 2, 3, 4])
def test_a_dense_matrix_is_squared_in_bands(command, random, ranks):
    matrix = random.random((37, 37)) / 18
    command.save("a", matrix)
    _, found = command.agree(ranks, "power a.npy 0,1,50")
    np.testing.assert_allclose(found[2], matrix_power(matrix, 50), rtol=1e-12)


@pytest.mark.parametrize(("ranks", "axes"), [(3, (0, 1)), (2, (1, 0))])
def test_rows_or_columns_that_sum_to_one_still_do_at_any_k(
    command, random, ranks, axes
):
    command.save("a", stochastic(random, 37, 37).transpose(axes))
    report, found = command.agree(ranks, "power a.npy 1e18")
    assert was_rescaled(report)
    np.testing.assert_allclose(found.sum(axis=axes[1]), 1, rtol=1e-14)


def test_residues_are_squared_exactly(command, random):
    matrix, modulus = random.integers(-(2**62), 2**62, (11, 11)), 2**61 - 1
    command.save("a", matrix)
    _, found = command.agree(3, f"power a.npy 5 --mod {modulus}", 0)
    assert (found == matrix_power(matrix.astype(object), 5) % modulus).all()


@pytest.mark.parametrize(
    ("ranks", "flags"),
    [(3, "--semiring min-plus --method square"), (2, "--semiring bool --method step")],
)
def test_semirings_combine_repeated_edges(command, random, ranks, flags):
    ends = random.integers(0, 23, (2, 70))
    command.write_mtx("a.mtx", 23, np.hstack([ends, ends]), random.integers(1, 99, 140))
    command.agree(ranks, f"power a.mtx 3 {flags}", 0)


@pytest.mark.parametrize("ranks", [2, 3, 4])
def test_a_stack_is_shared_out(command, random, ranks):
    stack = stochastic(random, 23, 3, 3)
    command.save("a", np.asfortranarray(stack) if ranks == 3 else stack)
    report, found = command.agree(ranks, "power a.npy 5,1e18")
    assert was_rescaled(report)
    np.testing.assert_allclose(found[0], matrix_power(stack, 5), rtol=1e-13)


@pytest.mark.parametrize("line", ["closure a.npy", "power a.npy -2"])
def test_a_stack_takes_closures_and_inverses(command, random, line):
    command.save("a", random.random((7, 3, 3)) / 9 + np.eye(3) / 2)
    command.agree(3, line)


def test_a_stack_of_integers_keeps_digits_past_a_double(command, random):
    stack = random.integers(2**29, 2**30, (5, 2, 2))
    command.save("a", stack)
    _, found = command.agree(2, "power a.npy 2", 0)
    assert (found == stack @ stack).all()


@pytest.mark.parametrize(
    ("ranks", "flags"), [(2, ""), (3, "--memory 1M"), (4, "--sum")]
)
def test_a_sparse_power_is_made_in_panels(command, random, ranks, flags):
    ends = random.integers(0, 301, (2, 1500))
    command.write_mtx("a.mtx", 301, ends)
    report, found = command.agree(ranks, f"power a.mtx 0,7 --method step {flags}", 0)
    matrix = np.zeros((301, 301))
    np.add.at(matrix, tuple(ends), 1)
    powers = range(8) if flags == "--sum" else [7]
    assert (found[1] == sum(matrix_power(matrix, k) for k in powers)).all()
    assert (report["method"], report["dtype"]) == ("step", "exact")


def test_panels_of_a_chain_are_rescaled(command, random):
    ends = np.stack([np.arange(244) % 61, random.integers(0, 61, 244)])
    command.write_mtx("a.mtx", 61, ends)
    report, found = command.agree(2, "power a.mtx 5000 --normalize --method step")
    assert was_rescaled(report)
    np.testing.assert_allclose(found.sum(axis=1), 1, rtol=2e-15)


def test_text_is_gathered_with_its_labels(command):
    command.write("a.txt", ["ab", "bc", "cd", "de", "ea", "ca"])
    alone, shared = (
        command.start(ranks, "power a.txt 4,9 -q -o -") for ranks in (0, 3)
    )
    assert shared.stdout == alone.stdout and "\te\n" in shared.stdout
    assert "not distributed" not in command.start(2, "power a.txt 4").stderr


@pytest.mark.parametrize(
    "line", ["stack.npy 9", "dense.npy 9", "sparse.mtx 5 --dtype f64 --method step"]
)
def test_each_rank_takes_a_simulated_gpu(command, random, line):
    command.save("stack", random.random((10, 3, 3)))
    command.save("dense", random.random((37, 37)))
    command.write_mtx("sparse.mtx", 37, random.integers(0, 37, (2, 150)))
    report, _ = command.agree(3, f"power {line} --device cuda", MATPOW_SIM_DEVICES="2")
    assert "3 ranks shared the work, on 2 GPUs" in report["notes"]


@pytest.mark.parametrize(
    ("ranks", "line"),
    [
        (2, "1,4"),
        (3, "3 --semiring min-plus --memory 200K"),
        (2, "3 --semiring bool"),
        (2, "0,3 --mod 7"),
    ],
)
def test_nodes_that_no_edge_enters_have_empty_columns(command, random, ranks, line):
    entered = random.choice(np.arange(2, 299), 71, replace=False)
    ends = np.stack([random.integers(0, 301, 1500), random.choice(entered, 1500)])
    command.write_mtx("a.mtx", 301, ends, random.integers(1, 9, 1500))
    command.agree(ranks, f"power a.mtx {line} --method step", 0)
