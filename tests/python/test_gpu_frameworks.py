"""CuPy and PyTorch themselves, where they and a real GPU are at hand."""

import matpow
import numpy as np
import pytest
from numpy.linalg import matrix_power
from numpy.testing import assert_allclose


@pytest.fixture
def cupy():
    return pytest.importorskip("cupy")


@pytest.fixture
def torch():
    return pytest.importorskip("torch")


def stochastic(rng, *shape):
    a = rng.random(shape)
    return a / a.sum(-1, keepdims=True)


@pytest.mark.parametrize("shape", [(1000, 3, 3), (7, 37, 37), (300, 300)])
def test_cupy_arrays_stay_on_the_gpu(rng, cupy, shape):
    a = stochastic(rng, *shape)
    result = matpow.power(cupy.asarray(a).swapaxes(-1, -2), 5)
    assert isinstance(result, cupy.ndarray)
    assert_allclose(result.get(), matrix_power(a, 5).swapaxes(-1, -2), rtol=1e-12)


@pytest.mark.parametrize("dtype", ["f4", "f8", "c16"])
def test_tensors_stay_on_the_gpu(rng, torch, dtype):
    a = stochastic(rng, 5, 20, 20).astype(dtype)
    result = matpow.power(torch.from_numpy(a).cuda().mT, 5)
    assert result.is_cuda
    assert_allclose(result.mT.cpu().numpy(), matrix_power(a, 5), rtol=1e-5)


def test_a_tensor_is_read_after_its_stream_has_written_it(rng, torch):
    a = stochastic(rng, 64, 64)
    source = torch.from_numpy(a).cuda()
    late = torch.zeros_like(source)
    plan = matpow.plan(source, 5)
    torch.cuda.synchronize()
    with torch.cuda.stream(torch.cuda.Stream()):
        torch.cuda._sleep(200_000_000)
        late.copy_(source)
        result = plan(late).cpu().numpy()
    assert_allclose(result, matrix_power(a, 5), rtol=1e-12)


def test_residues_of_a_cupy_array(rng, cupy):
    a = rng.integers(0, 1000, (70, 70))
    result = matpow.power(cupy.asarray(a), 4, mod=1009).get()
    assert np.array_equal(result, matrix_power(a.astype(object), 4) % 1009)
