"""Sparse matrices, parts of a power, sums, moduli, semirings and closures."""

import itertools

import matpow
import networkx as nx
import numpy as np
import pytest
from numpy.linalg import LinAlgError, matrix_power
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from scipy.sparse import csgraph

N = 9


def graph(rng, n=N, density=0.3):
    return sparse.random_array((n, n), density=density, rng=rng, format="csr")


def dense(result):
    return result.toarray() if sparse.issparse(result) else result


@pytest.mark.parametrize("layout", ["dense", "sparse", "stack"])
@pytest.mark.parametrize("k", [3, [3, 0, 2]], ids=str)
def test_parts_are_those_of_the_whole(rng, layout, k):
    a = graph(rng).toarray()
    a = np.stack([a, a.T]) if layout == "stack" else a
    given = sparse.csr_array(a) if layout == "sparse" else a
    whole = np.array([matrix_power(a, each) for each in np.ravel(k)])
    whole = whole.reshape(np.shape(k) + a.shape)
    x, y = rng.random(N), rng.random((2, N))
    cases = [
        ({}, whole),
        ({"diag": True}, np.diagonal(whole, 0, -2, -1)),
        ({"rows": 4}, whole[..., 4, :]),
        ({"rows": [4, -1]}, whole[..., [4, -1], :]),
        ({"rows": []}, whole[..., [], :]),
        ({"columns": range(2)}, whole[..., :2]),
        ({"rows": 1, "columns": 2}, whole[..., 1, 2]),
        ({"rows": [1, 2, 3], "columns": [5, 0]}, whole[..., 1:4, [5, 0]]),
        ({"rows": np.array([1, 2]), "columns": 5}, whole[..., 1:3, 5]),
    ]
    if layout != "stack":
        cases += [
            ({"left": x}, x @ whole),
            ({"left": y, "columns": [3]}, (y @ whole)[..., [3]]),
            ({"right": x, "rows": 2}, (whole @ x)[..., 2]),
            ({"right": y.T}, whole @ y.T),
        ]
    for options, expected in cases:
        found = dense(matpow.power(given, k, **options))
        assert found.shape == expected.shape, options
        assert_allclose(found, expected, atol=1e-14, err_msg=str(options))


@pytest.mark.parametrize("dtype", ["f8", "f4", "i4", "?", "c16"])
def test_every_sparse_format_and_type(rng, dtype):
    a = (graph(rng) * 4).toarray().astype(dtype)
    for name in "csr_array", "csc_array", "coo_array", "lil_array", "dia_matrix":
        found = dense(matpow.power(getattr(sparse, name)(a), 3))
        assert found.dtype == a.dtype
        assert_allclose(found, matrix_power(a, 3), rtol=1e-5)
    assert not dense(matpow.power(sparse.csr_array((N, N), dtype=dtype), 3)).any()


def test_a_sparse_power_stays_sparse_while_it_can(rng):
    a = graph(rng, 200_000, 1e-6)
    found = matpow.power(a, 3)
    assert isinstance(found, sparse.csr_array) and found.nnz
    assert abs(found - a @ a @ a).max() < 1e-15
    identity = sparse.identity(N)
    assert isinstance(matpow.power(identity, 3), sparse.csr_matrix)
    assert_array_equal(matpow.power(identity, 3, dense=True), np.eye(N), strict=True)
    assert isinstance(matpow.power(graph(rng, density=0.6), 3), np.ndarray)


def test_repeats_add_and_a_changed_pattern_is_noticed(rng):
    a = sparse.coo_array(([1.0, 2.0, 5.0], ([0, 0, 1], [1, 1, 2])), (N, N))
    assert matpow.power(a, 2, rows=0)[2] == 15
    assert matpow.power(a, 2, rows=0, semiring="min-plus")[2] == 6
    a.col[2] = 3
    assert matpow.power(a, 2, rows=0)[2:4].tolist() == [0, 15]


def test_sums_and_ranges(rng):
    a = graph(rng).toarray()
    sums = np.cumsum([matrix_power(a, k) for k in range(5)], 0)
    assert_allclose(matpow.power(a, range(5), sum=True), sums)
    assert matpow.power(a, []).shape == (0, N, N)
    a += 2 * np.eye(N)
    inverses = [matrix_power(a, k) for k in (-2, -1, 0)]
    assert_allclose(matpow.power(a, range(-2, 1)), inverses, atol=1e-14)


@pytest.mark.parametrize("mod", [1, 998244353, 2**63 - 1])
def test_residues_are_pythons(rng, mod):
    a = rng.integers(-(2**62), 2**62, (3, 3)).astype(object) * 2**40
    expected = matrix_power(a, 11) % mod
    found = matpow.power(a, 11, mod=mod)
    assert found.dtype == np.int64 and found.tolist() == expected.tolist()
    assert matpow.power([[10]], 10**18, mod=mod)[0, 0] == pow(10, 10**18, mod)


def test_exact_parts_of_a_sparse_power(rng):
    a = rng.integers(0, 9, (N, N))
    expected = matrix_power(a.astype(object), 30)
    assert_array_equal(matpow.power(sparse.csr_array(a), 30), expected)
    assert matpow.power(a, 30, rows=1, columns=2) == expected[1, 2]
    assert_array_equal(matpow.power(a, 30, right=a[0]), expected @ a[0].astype(object))


def test_semirings_agree_with_plain_loops(rng):
    a = rng.integers(1, 9, (4, 4)).astype(float)
    for semiring, add, multiply in [
        ("min-plus", np.minimum, np.add),
        ("log", np.logaddexp, np.add),
        ("zero=0; one=inf; add=max(a,b); mul=min(a,b)", np.maximum, np.minimum),
    ]:
        expected = a
        for _ in range(4):
            expected = add.reduce(multiply(expected[:, :, None], a), 1)
        assert_allclose(matpow.power(a, 5, semiring=semiring), expected)
    truths = a > 5
    assert_array_equal(
        matpow.power(a * truths, 5, semiring="bool"), matrix_power(truths, 5)
    )
    counts = matpow.power(truths, 5, semiring="real")
    assert_array_equal(counts, matrix_power(truths.astype(int), 5), strict=True)


@pytest.mark.parametrize("seed", range(3))
def test_closures_and_paths_agree_with_scipy_and_networkx(rng, seed):
    a = graph(rng, 20, 0.1)
    network = nx.from_scipy_sparse_array(a, create_using=nx.DiGraph)
    lengths = csgraph.floyd_warshall(a)
    absent = np.where(a.toarray() > 0, a.toarray(), np.inf)
    for given in a, absent:
        assert_allclose(matpow.closure(given, semiring="min-plus"), lengths)
    assert_allclose(matpow.closure(a, semiring="min-plus", rows=3), lengths[3])
    assert_array_equal(matpow.closure(a > 0), np.isfinite(lengths), strict=True)
    inverse = np.linalg.inv(np.eye(20) - a.toarray() / 20)
    assert_allclose(matpow.closure(a / 20), inverse, atol=1e-14)
    for given, target in itertools.product([a, absent], range(20)):
        reached = nx.has_path(network, 0, target)
        expected = nx.shortest_path(network, 0, target, "weight") if reached else None
        assert matpow.path(given, 0, target) == expected
        assert bool(matpow.path(a > 0, 0, target)) == reached


def test_paths_of_so_many_edges_and_a_negative_cycle():
    a = [[np.inf, 1, 9], [np.inf, np.inf, 1], [1, np.inf, np.inf]]
    assert matpow.path(a, 0, 2, 1) == [0, 2]
    assert matpow.path(a, 0, 2, 3) == [0, 2, 0, 2]
    assert matpow.path(a, 0, 2, 3, sum=True) == [0, 1, 2]
    with pytest.raises(LinAlgError, match="cycle"):
        matpow.closure([[np.inf, 2], [-3, np.inf]], semiring="min-plus")


@pytest.mark.parametrize(
    "k, options, error",
    [
        (2, {"mod": 0}, ValueError),
        (2, {"mod": 2**63}, ValueError),
        (2, {"mod": 7}, ValueError),
        (2, {"semiring": "tropics"}, ValueError),
        (2, {"rows": 3}, IndexError),
        (2, {"rows": [0.5]}, TypeError),
        (2, {"rows": [True, False, True]}, TypeError),
        (2, {"rows": 0, "diag": True}, ValueError),
        (2, {"left": np.ones(4)}, ValueError),
        (2, {"right": np.ones((2, 3))}, ValueError),
        (2, {"left": np.ones(3), "right": np.ones(3)}, ValueError),
        (2, {"left": [np.nan, 0, 0]}, ValueError),
        (2, {"modulus": 7}, TypeError),
        (2, {"method": "fast"}, ValueError),
        (2, {"kernel": "none"}, ValueError),
        (2, {"device": "tpu"}, ValueError),
        (2, {"device": "cuda:99"}, RuntimeError),
        (2, {"memory": 1}, MemoryError),
        ([-1, 1], {}, ValueError),
        (range(10**18), {}, ValueError),
    ],
    ids=str,
)
def test_bad_requests_raise(k, options, error):
    with pytest.raises(error):
        matpow.power(np.eye(3), k, **options)


class Foreign:
    """As PyTorch's tensors on the CPU: its dtype is not numpy's, and its truths are indices."""

    dtype = "foreign"

    def __init__(self, values):
        self.values = np.array(values)

    def __array__(self, dtype=None, copy=None):
        return self.values

    def __iter__(self):
        return map(int, self.values)

    def tolist(self):
        return self.values.tolist()


def test_another_librarys_arrays_are_read_as_numpy_reads_them():
    a = Foreign([[False, True], [False, False]])
    assert matpow.path(a, 0, 1) == [0, 1]
    assert matpow.power(a, 1, rows=Foreign([1, 0])).tolist() == a.tolist()[::-1]
    for mask in Foreign([True, False]), np.array([True, False]):
        with pytest.raises(TypeError, match="mask"):
            matpow.power(a, 1, rows=mask)


def test_whole_lengths_are_never_rounded():
    def square(a, **options):
        return matpow.power(np.array(a), 2, semiring="max-plus", **options)

    half = 2**52
    assert square([[half - 1]]) == 2 * half - 2 and square([[float(half)]]) == 2 * half
    assert square([[-3, 1], [1, 2]]).tolist() == [[2, 3], [3, 4]]
    for a, options in (
        ([[half]], {}),
        (
            [[-2 * half - 1, 2 * half], [-2 * half - 1, -2 * half - 1]],
            {"rows": 0, "columns": 0},
        ),
        ([[half]], {"left": [-2 * half - 1]}),
    ):
        with pytest.raises(OverflowError, match="give floats"):
            square(a, **options)


def test_a_sparse_result_is_canonical_and_owns_its_memory(rng):
    a = sparse.random_array((400, 400), density=0.004, rng=rng, format="csc")
    found, none = matpow.power(a, 2), matpow.power(sparse.csr_array((9, 9)), 2)
    expected = (a @ a).tocsr().sorted_indices()
    matpow.clear_cache()
    found.data *= 2
    assert none.nnz == 0 and found.indices.dtype == np.int32
    np.testing.assert_array_equal(found.indptr, expected.indptr)
    np.testing.assert_array_equal(found.indices, expected.indices)
    np.testing.assert_allclose(found.data, 2 * expected.data)
