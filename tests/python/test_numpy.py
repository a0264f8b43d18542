"""matpow.power as a stand-in for numpy.linalg.matrix_power."""

import itertools
from fractions import Fraction

import matpow
import numpy as np
import pytest
from numpy.linalg import LinAlgError, matrix_power
from numpy.testing import assert_allclose, assert_array_equal


def sample(rng, shape, dtype):
    """Well conditioned, and with small powers."""
    if np.dtype(dtype).kind in "biu":
        return (
            np.triu(rng.integers(0, 2, shape)) | np.eye(shape[-1], dtype=int)
        ).astype(dtype)
    noise = rng.uniform(-1, 1, shape) + 1j * rng.uniform(-1, 1, shape)
    noise = noise if np.dtype(dtype).kind == "c" else noise.real
    return (np.eye(shape[-1]) + noise / (3 * max(shape[-1], 1))).astype(dtype)


def assert_same(found, expected):
    assert (type(found), found.shape, found.dtype) == (
        type(expected),
        expected.shape,
        expected.dtype,
    )
    if expected.dtype.kind in "fc":
        close = 10 if expected.dtype == "f2" else 1000
        margin = (
            close * np.finfo(expected.dtype).eps * max(abs(expected).flat, default=0)
        )
        assert_allclose(found, expected, rtol=0, atol=margin)
    else:
        assert_array_equal(found, expected)


@pytest.mark.parametrize(
    "dtype", ["f8", "f4", "c16", "c8", "i8", "i4", "i1", "u1", "u8", "?"]
)
@pytest.mark.parametrize("k", [0, 1, 5, -2])
def test_values_and_types_are_numpys(rng, dtype, k):
    for shape in (3, 3), (2, 4, 3, 3), (0, 3, 3), (2, 0, 3, 3), (0, 0), (2, 0, 0):
        a = sample(rng, shape, dtype)
        assert_same(matpow.power(a, k), matrix_power(a, k))


@pytest.mark.parametrize("seed", range(6))
def test_random_shapes_and_exponents(rng, seed):
    n, k = int(rng.choice([1, 2, 7, 13, 70])), int(rng.integers(-5, 40))
    a = sample(
        rng, (*rng.integers(1, 4, seed % 3), n, n), ["f8", "f4", "c16"][seed // 2]
    )
    assert_same(matpow.power(a, k, device="cpu"), matrix_power(a, k))


def test_any_layout_is_read_and_left_alone(rng):
    a = sample(rng, (4, 3, 3), "f8")
    unaligned = np.frombuffer(b"\0" + a.tobytes(), offset=1).reshape(a.shape)
    views = [
        *(np.asfortranarray(a), a.swapaxes(1, 2), a[::-1, ::-1, ::-1], unaligned),
        *(
            np.repeat(a, 2, 2)[..., ::2],
            np.broadcast_to(a[0], a.shape),
            a.astype(">f8"),
        ),
        a.tolist(),
    ]
    for view in views:
        before = np.array(view)
        assert_same(matpow.power(view, 5), matrix_power(view, 5))
        assert_array_equal(view, before)


@pytest.mark.filterwarnings("ignore::PendingDeprecationWarning")
def test_halves_objects_and_the_matrix_class(rng):
    a = sample(rng, (3, 3), "f8")
    for kind in a.astype("f2"), np.matrix(a), sample(rng, (3, 3), int).astype(object):
        assert_same(matpow.power(kind, 5), matrix_power(kind, 5))
    assert_same(matpow.power(a.astype(object), 5), matrix_power(a, 5))
    for k in np.int8(5), np.array(5), True:
        assert_same(matpow.power(a, k), matrix_power(a, k))


@pytest.mark.parametrize(
    "a, k",
    [
        (np.ones(3), 2),
        (2.0, 2),
        (np.ones((2, 3)), 2),
        (np.ones((4, 3, 2)), 0),
        (np.ones((2, 3)), 1.5),
        (np.eye(2), 1.5),
        (np.eye(2), 2.0),
        (np.eye(2), "2"),
        (np.eye(2), None),
        (np.eye(2), [1.5]),
        (np.array([[2, 6], [1, 3]]), -2),
        (np.array([np.eye(2), np.ones((2, 2))]), -1),
        (np.eye(2, dtype="f2"), -1),
        (np.array([["a"]]), 2),
    ],
)
def test_errors_are_numpys(a, k):
    with pytest.raises((LinAlgError, TypeError)) as expected:
        matrix_power(a, k)
    with pytest.raises(LinAlgError if expected.type is LinAlgError else TypeError):
        matpow.power(a, k)


def test_integers_never_wrap(rng):
    assert matpow.power([[3, 1], [1, 2]], 50)[0, 0] == 6069246254563331604003906250
    for dtype, k in itertools.product(["i1", "u2", "i8"], [2, 9, 40]):
        a = rng.integers(0 if dtype == "u2" else -9, 10, (2, 3, 3)).astype(dtype)
        expected = np.array([matrix_power(x.astype(object), k) for x in a])
        found = matpow.power(a, k)
        assert found.tolist() == expected.tolist()
        fitting = [
            kind
            for kind in (dtype, "i8")
            if np.iinfo(kind).min <= expected.min()
            and expected.max() <= np.iinfo(kind).max
        ]
        assert found.dtype == (*fitting, object)[0]


def test_what_would_be_rounded_is_refused():
    for a in [[2**63, -1], [0, 1]], np.array([[2**63]], "u8"), [[10**30]]:
        with pytest.raises(OverflowError, match="int64"):
            matpow.power(a, 2)
    masked = np.ma.masked_equal(np.eye(2), 0)
    for a in [[Fraction(1, 3)]], np.eye(2, dtype=np.longdouble), masked:
        with pytest.raises(TypeError):
            matpow.power(a, 2)
    with pytest.raises(ValueError, match="2\\^64"):
        matpow.power(np.eye(2), 2**64)


def test_nan_and_overflow_raise():
    for k in 0, 1, 5:
        with pytest.raises(ValueError, match="NaN"):
            matpow.power(np.diag([1, np.nan, 1]), k)
    for dtype, value in ("f8", 1e100), ("f4", 1e10), ("f2", 100), ("c16", 1e100j):
        with pytest.raises(OverflowError):
            matpow.power(np.eye(3, dtype=dtype) * value, 5)


def test_stochastic_stays_stochastic():
    chain = [[0.7, 0.2, 0.1], [0.3, 0.4, 0.3], [0.1, 0.3, 0.6]]
    limit = [[15 / 38, 11 / 38, 6 / 19]] * 3
    assert_allclose(matpow.power(chain, 10**18), limit, rtol=1e-14)
