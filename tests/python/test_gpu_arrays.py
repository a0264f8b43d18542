"""Arrays on the GPU, by stand-ins for CuPy and PyTorch over the simulator. It fails any
work that reads an array before the stream that wrote it has been waited for."""

import contextlib
import ctypes
import sys
from ctypes import byref, c_size_t, c_void_p
from types import SimpleNamespace

import matpow
import numpy as np
import pytest
from numpy.linalg import matrix_power
from numpy.testing import assert_allclose

LEGACY, PER_THREAD = 1, 2


class Cuda:
    def __init__(self):
        self.driver, self.addresses = ctypes.CDLL("libcuda.so.1"), []
        self.current = 0
        context, self.own = c_void_p(), c_void_p()
        self.call("cuInit", 0)
        self.call("cuDevicePrimaryCtxRetain", byref(context), 0)
        self.call("cuCtxPushCurrent_v2", context)
        self.call("cuStreamCreate", byref(self.own), 1)

    def call(self, name, *arguments):
        assert getattr(self.driver, name)(*arguments) == 0

    def allocate(self, size):
        self.addresses.append(address := c_void_p())
        self.call("cuMemAlloc_v2", byref(address), c_size_t(max(size, 1)))
        return address

    def copy(self, direction, to, source, size):
        stream = c_void_p(self.current or LEGACY)
        if size:
            self.call(
                f"cuMemcpy{direction}Async_v2", to, source, c_size_t(size), stream
            )
        if direction == "DtoH":
            self.call("cuStreamSynchronize", stream)

    def close(self):
        for address in self.addresses:
            self.call("cuMemFree_v2", address)
        self.call("cuStreamDestroy_v2", self.own)
        self.call("cuCtxPopCurrent_v2", None)
        self.call("cuDevicePrimaryCtxRelease_v2", 0)


class Device(contextlib.nullcontext):
    id = index = 0


class Stored:
    """`pending` is what a lazy view, such as a transpose, has yet to do to its memory."""

    cuda, device, is_cuda = None, Device(), True

    def __init__(self, shape, dtype, values=None, pending=None):
        self.shape, self.dtype, self.pending = shape, np.dtype(dtype), pending
        self.address = self.cuda.allocate(np.empty(shape, dtype).nbytes)
        if values is not None:
            self.kept = np.ascontiguousarray(values)
            self.cuda.copy("HtoD", self.address, self.kept.ctypes, self.kept.nbytes)

    @classmethod
    def of(cls, values, pending=None):
        return cls(values.shape, values.dtype, values, pending)

    @property
    def __cuda_array_interface__(self):
        return {"data": (self.address.value, False), "typestr": self.dtype.str}

    def get(self):
        values = np.empty(self.shape, self.dtype)
        self.cuda.copy("DtoH", values.ctypes, self.address, values.nbytes)
        return values

    def resolve(self, view):
        return self.of(view(self.get())) if self.pending is view else self

    def __getitem__(self, index):
        return self.of(np.asarray(self.get()[index]))


class CupyArray(Stored):
    pass


class Tensor(Stored):
    def resolve_conj(self):
        return self.resolve(np.conj)

    def resolve_neg(self):
        return self.resolve(np.negative)

    def contiguous(self):
        return self.resolve(np.transpose)

    def new_empty(self, shape):
        return Tensor(shape, self.dtype)


@pytest.fixture(params=[CupyArray, Tensor])
def kind(request, monkeypatch):
    cuda = Cuda()
    if not hasattr(cuda.driver, "sim_control"):
        pytest.skip("this needs the simulator")

    def stream(*device):
        return SimpleNamespace(ptr=cuda.current, cuda_stream=cuda.current)

    cupy = SimpleNamespace(
        ndarray=CupyArray,
        empty=CupyArray,
        ascontiguousarray=lambda array: array.resolve(np.transpose),
        cuda=SimpleNamespace(get_current_stream=stream),
    )
    torch = SimpleNamespace(Tensor=Tensor, cuda=SimpleNamespace(current_stream=stream))
    monkeypatch.setattr(Stored, "cuda", cuda)
    monkeypatch.setitem(sys.modules, "cupy", cupy)
    monkeypatch.setitem(sys.modules, "torch", torch)
    yield request.param
    cuda.close()


def test_arrays_are_raised_in_place_after_the_current_stream(rng, kind):
    for stream in 0, PER_THREAD, kind.cuda.own.value:
        kind.cuda.current = stream
        a, before = rng.random((5, 3, 3)), len(kind.cuda.addresses)
        result = matpow.power(kind.of(a), 6)
        assert type(result) is kind and len(kind.cuda.addresses) == before + 2
        assert_allclose(result.get(), matrix_power(a, 6))
    assert_allclose(matpow.plan(kind.of(a), 6)(kind.of(2 * a)).get(), 64 * result.get())


def test_views_parts_and_other_numbers(rng, kind):
    a, expected = rng.random((3, 3)), lambda a: matrix_power(a, 6)
    assert_allclose(matpow.power(kind.of(a, np.transpose), 6).get(), expected(a.T))
    assert_allclose(
        matpow.power(kind.of(a), 6, diag=True).get(), expected(a).diagonal()
    )
    assert_allclose(matpow.power(kind.of(a), 6, rows=[2]).get(), expected(a)[[2]])
    assert matpow.power(kind.of(np.ones((0, 3, 3))), 6).shape == (0, 3, 3)
    whole = rng.integers(0, 9, (3, 3))
    assert (matpow.power(kind.of(whole), 6, mod=7).get() == expected(whole) % 7).all()
    if kind is Tensor:
        z = a + 1j * a.T
        assert_allclose(matpow.power(kind.of(z, np.conj), 6).get(), expected(z.conj()))


def test_what_cannot_be_done_there_raises(kind):
    with pytest.raises(ValueError, match="NaN"):
        matpow.power(kind.of(np.full((3, 3), np.nan)), 6)
    with pytest.raises(TypeError, match="float32"):
        matpow.power(kind.of(np.eye(3, dtype="f2")), 6)
    with pytest.raises(ValueError, match="GPU"):
        matpow.power(kind.of(np.eye(3)), 6, device="cpu")
