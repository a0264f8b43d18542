"""Walks, terms and regular expressions."""

import itertools
import re

import matpow
import networkx as nx
import numpy as np
import pytest
from numpy.testing import assert_allclose


def network_and_matrix(rng, weighted):
    network = nx.gnp_random_graph(30, 0.08, int(rng.integers(1000)), directed=True)
    for _, _, data in network.edges(data=True):
        data["weight"] = rng.random() if weighted else 1
    return network, nx.to_scipy_sparse_array(network)


@pytest.mark.parametrize("weighted", [False, True])
def test_pagerank_is_networkxs(rng, weighted):
    network, a = network_and_matrix(rng, weighted)
    restarts = rng.random((2, 30))

    def expected(restart):
        ranks = nx.pagerank(network, 0.7, dict(enumerate(restart)), 1000, 1e-15)
        return np.array(list(ranks.values()))

    limit = expected(np.ones(30))
    for given in a, a.tocsc(), a.toarray():
        result = matpow.walk(given, damping=0.7)
        assert np.abs(result.scores - limit).sum() <= result.error_bound + 1e-13
        assert result.error_bound <= 1e-10
    assert result.top(1) == [(limit.argmax(), pytest.approx(limit.max()))]
    assert [score for _, score in result.top()] == sorted(result.scores)[:-11:-1]
    batch = matpow.walk(a, damping=0.7, restart=restarts).scores
    assert_allclose(batch, [expected(each) for each in restarts], atol=1e-10)


@pytest.mark.parametrize("device", ["cpu", "cuda"])
def test_k_steps_are_a_power_of_the_google_matrix(rng, device):
    network, a = network_and_matrix(rng, True)
    expected = np.linalg.matrix_power(nx.google_matrix(network), 5)
    result = matpow.walk(a, 5, whole=True, device=device)
    assert result.report.device == device
    assert_allclose(result.matrix, expected)
    assert_allclose(result.scores, expected.mean(0))
    distances = np.abs(expected - expected.mean(0)).sum(1) / 2
    assert result.saturation == pytest.approx(distances.max())


def test_a_periodic_chain_has_steps_and_no_limit():
    chain, start = [[0, 1, 0], [0.25, 0, 0.75], [0, 1, 0]], [1, 0, 0]
    result = matpow.walk(chain, 4, damping=1, start=start)
    assert_allclose(result.scores, [0.25, 0, 0.75])
    assert (result.period, result.error_bound) == (2, None)
    with pytest.raises(matpow.UnsettledError, match="periodic") as caught:
        matpow.walk(chain, damping=1, start=start)
    assert caught.value.result.scores.sum() == pytest.approx(1)


@pytest.mark.parametrize(
    "options",
    [
        {"a": [[0, -1], [1, 0]]},
        {"a": [[0, np.nan], [1, 0]]},
        {"a": np.ones((2, 2, 2))},
        {"a": np.ones((0, 0))},
        {"k": -1},
        {"k": 5, "tol": 1e-3},
        {"tol": 0},
        {"damping": 2},
        {"restart": [1, 1, 1]},
        {"restart": [0, 0]},
        {"restart": np.ones((2, 2)), "start": np.ones((3, 2))},
    ],
    ids=str,
)
def test_bad_walks_raise(options):
    with pytest.raises(ValueError):
        matpow.walk(**{"a": np.ones((2, 2))} | options)


@pytest.mark.parametrize("order", [1, 2, 7])
def test_terms_follow_their_recurrence(rng, order):
    coeffs, init = rng.integers(-9, 10, (2, order)).tolist()
    terms = list(init)
    while len(terms) <= 200:
        terms.append(sum(c * a for c, a in zip(coeffs, reversed(terms))))
    for k in 0, order, 200:
        found = matpow.term(k, coeffs, init)
        assert type(found) is int and found == terms[k]
        assert matpow.term(k, coeffs=coeffs, init=init, mod=97) == terms[k] % 97
    assert matpow.term(20, np.array(coeffs, float), init) == pytest.approx(terms[20])
    for bad in (-1, coeffs, init), (5, coeffs, [*init, 1]), (5, [], []):
        with pytest.raises(ValueError):
            matpow.term(*bad)


@pytest.mark.parametrize("seed", range(5))
def test_an_expression_matches_what_its_automaton_accepts(rng, seed):
    letters, states = "a*é", "pqrs"
    step = {(s, x): str(rng.choice(list(states))) for s in states for x in letters}
    edges = [(state, to, letter) for (state, letter), to in step.items()]
    expression = re.compile(matpow.regex(edges, ["p"], ["p", "s"]))
    for length in range(5):
        for word in itertools.product(letters, repeat=length):
            state = "p"
            for letter in word:
                state = step[state, letter]
            assert bool(expression.fullmatch("".join(word))) == (state in "ps")
    with pytest.raises(TypeError):
        matpow.regex([(0, 1, 7)], [0], [1])
