"""CuPy's and PyTorch's GPU arrays. Neither library is imported: a caller who holds such
an array has done that."""

import sys
from collections.abc import Callable
from typing import Any

Run = Callable[[int, int, int], None]  # of the input, the output and the stream


def _is(array: Any, module: str, name: str) -> bool:
    return isinstance(array, getattr(sys.modules.get(module), name, ()))


def _address(array: Any) -> int:
    return int(array.__cuda_array_interface__["data"][0])


def device_of(array: Any) -> str | None:
    if _is(array, "cupy", "ndarray"):
        return f"cuda:{array.device.id}"
    if _is(array, "torch", "Tensor") and array.is_cuda:
        return f"cuda:{array.device.index}"
    return None


def apply(run: Run, array: Any, shape: tuple[int, ...]) -> Any:
    """Runs into a new array of the same kind, after the work of the current stream."""
    if _is(array, "cupy", "ndarray"):
        cupy = sys.modules["cupy"]
        with array.device:
            array = cupy.ascontiguousarray(array)
            result = cupy.empty(shape, array.dtype)
            stream = cupy.cuda.get_current_stream().ptr
    else:
        # A conjugated or negated view keeps the memory of its original.
        array = array.resolve_conj().resolve_neg().contiguous()
        result = array.new_empty(shape)
        stream = sys.modules["torch"].cuda.current_stream(array.device).cuda_stream
    run(_address(array), _address(result), stream)
    return result
