"""Walks give one process's answer, however the graph is written and shared out."""

import json

import numpy as np
import pytest

NODES, EDGES = 2503, 12001


def skewed(random):
    """Low nodes have most of the edges into them, so equal shares of edges are unequal in nodes."""
    sources = random.integers(0, NODES - 100, EDGES)
    return np.stack([sources, (NODES * random.random(EDGES) ** 4).astype(int)])


def google_matrix(nodes, ends):
    steps = np.zeros((nodes, nodes))
    np.add.at(steps, tuple(ends), 1)
    leaving = steps.sum(axis=1, keepdims=True)
    return 0.85 * steps / np.maximum(leaving, 1) + np.where(leaving, 0.15, 1) / nodes


@pytest.mark.parametrize("ranks", [1, 2, 3, 4])
def test_a_spread_graph_is_walked_within_its_error_bound(command, random, ranks):
    ends = skewed(random)
    command.write_mtx("g.mtx", NODES, ends)
    report, found = command.agree(ranks, "walk g.mtx 12")
    matrix, x = google_matrix(NODES, ends), np.full(NODES, 1 / NODES)
    for _ in range(12):
        x = x @ matrix
    np.testing.assert_allclose(found, x, rtol=1e-12)
    assert report["steps"] == 12
    assert report["error_bound"] == pytest.approx(
        abs(x @ matrix - x).sum() / 0.15, rel=1e-6
    )


@pytest.mark.parametrize(
    ("ranks", "flags"),
    [(3, "--undirected --duplicates last"), (2, "--transpose --restart 3,30 --from 9")],
)
def test_ids_with_gaps_weights_and_repeats_are_read_in_parts(
    command, random, ranks, flags
):
    ends = 3 * skewed(random)
    ends = np.hstack([ends, ends[::-1, :999], ends[:, :999]])
    weights = random.integers(0, 9, ends.shape[1]) / 4
    command.write("g.csv", zip(*ends.tolist(), weights), "source,target,weight\n", ",")
    command.agree(ranks, f"walk g.csv 9 {flags}")
    alone, shared = (
        command.start(n, f"walk g.csv 9 {flags}").stdout for n in (0, ranks)
    )
    assert shared.split("Error bound")[0] == alone.split("Error bound")[0]


@pytest.mark.parametrize("odd_one", ["name", "007", str(2**40)])
def test_ids_that_only_one_part_has_still_name_nodes(command, random, odd_one):
    command.write("g.txt", [*skewed(random).T.tolist(), [odd_one, 7]])
    report, _ = command.agree(2, "walk g.txt 5 --format edges --top 9999")
    assert odd_one in [place["node"] for place in report["top"]]


def test_a_tolerance_is_reached(command, random):
    command.write_mtx(
        "g.mtx", NODES, np.sort(skewed(random), axis=0)[::-1], symmetry="symmetric"
    )
    report, found = command.answer(3, "walk g.mtx --tol 1e-9")
    _, limit = command.answer(0, "walk g.mtx 400")
    assert abs(found - limit).sum() <= report["error_bound"] <= 1e-9


def test_a_walk_that_does_not_settle_still_has_its_result(command, random):
    command.write_mtx("g.mtx", NODES, skewed(random))
    done = command.start(2, "walk g.mtx --tol 1e-30 --json -o x.npy")
    assert done.returncode == 4 and done.stderr.count("matpow_gpu: ") == 1
    assert json.loads(done.stdout)["error_bound"] < 1e-13
    assert np.load(command.folder / "x.npy").sum() == pytest.approx(1)


@pytest.mark.parametrize(("ranks", "queries"), [(3, 7), (4, 2)])
def test_restarts_are_shared_out_or_taken_in_turn(command, random, ranks, queries):
    command.write_mtx("g.mtx", NODES, skewed(random), random.random(EDGES))
    command.save("v", random.random((queries, NODES)))
    report, _ = command.agree(ranks, "walk g.mtx 9 --restart v.npy")
    assert len(report["top"]) == queries and report["steps"] == 9


@pytest.mark.parametrize(("ranks", "device"), [(4, "cpu"), (2, "cuda")])
def test_each_rank_writes_its_rows_of_the_whole_walk(command, random, ranks, device):
    ends = random.integers(0, 43, (2, 120))
    command.write_mtx("g.mtx", 43, ends)
    report, scores = command.answer(
        ranks, f"walk g.mtx 6 --matrix g.npy --device {device}"
    )
    whole = np.linalg.matrix_power(google_matrix(43, ends), 6)
    np.testing.assert_allclose(np.load(command.folder / "g.npy"), whole, rtol=1e-12)
    np.testing.assert_allclose(scores, whole.mean(axis=0), rtol=1e-12)
    assert report["saturation"] == pytest.approx(
        abs(whole - scores).sum(axis=1).max() / 2
    )


def test_a_spread_graph_is_walked_on_simulated_gpus(command, random):
    command.write_mtx("g.mtx", NODES, skewed(random), random.random(EDGES))
    command.agree(3, "walk g.mtx 4 --from 1 --device cuda", MATPOW_SIM_DEVICES="3")
