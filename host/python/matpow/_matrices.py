"""The matrices that callers bring: numpy's, scipy.sparse's, and those on a GPU."""

import sys
from typing import Any, NamedTuple

import numpy as np

from . import _gpu
from ._numbers import Array, DType, read_array

Edges = tuple[Array, Array]


class Form(NamedTuple):
    """All that a plan depends on, but for a sparse matrix's indices."""

    shape: tuple[int, ...]
    dtype: DType
    layout: str = "dense"  # or "csr", "csc" or "coo"
    gpu: str | None = None
    stored: int = 0  # a sparse matrix's entries


# The form, the values, and a sparse matrix's indices.
Matrix = tuple[Form, Any, tuple[Array, ...]]


def read_matrix(a: Any) -> Matrix:
    if (sparse := sys.modules.get("scipy.sparse")) and sparse.issparse(a):
        matrix = _read_sparse(a if a.format in ("csr", "csc", "coo") else a.tocsr())
    elif gpu := _gpu.device_of(a):
        dtype = np.dtype(a.__cuda_array_interface__["typestr"])
        matrix = Form(tuple(a.shape), dtype, gpu=gpu), a, ()
    else:
        a = read_array(a)
        matrix = Form(a.shape, a.dtype), a, ()
    _check_square(matrix[0].shape)
    return matrix


def _check_square(shape: tuple[int, ...]) -> None:
    """In numpy's words."""
    if len(shape) < 2:
        raise np.linalg.LinAlgError(
            f"{len(shape)}-dimensional array given. "
            "Array must be at least two-dimensional"
        )
    if shape[-1] != shape[-2]:
        raise np.linalg.LinAlgError("Last 2 dimensions of the array must be square")


def _read_sparse(a: Any) -> Matrix:
    if len(a.shape) > 2:
        raise ValueError("a stack of matrices must be dense")
    count = a.nnz
    indices = (a.row, a.col) if a.format == "coo" else (a.indptr, a.indices[:count])
    values = a.data[:count]
    if not len(values) == len(indices[1]) == count:
        raise ValueError("the sparse matrix is damaged: its arrays differ in length")
    return Form(a.shape, a.dtype, a.format, None, count), values, indices


def without_zeros(values: Array, zero: float) -> Matrix:
    """One dense matrix as a sparse one."""
    indices = np.nonzero(values != zero)
    form = Form(values.shape, values.dtype, "coo", None, len(indices[0]))
    return form, values[indices], indices


class Pattern:
    """Where a matrix's values lie. It has its own copy: the caller's may change."""

    def __init__(self, form: Form, indices: tuple[Array, ...]) -> None:
        self.form = form
        self._indices = tuple(index.copy() for index in indices)
        self.bytes: int = 2 * sum(index.nbytes for index in indices)  # with its edges

    def matches(self, form: Form, indices: tuple[Array, ...]) -> bool:
        return form == self.form and all(map(np.array_equal, indices, self._indices))

    def edges(self) -> Edges:
        """The row and the column of each value, as int32."""
        n, layout = self.form.shape[-1], self.form.layout
        if n >= 1 << 31:
            raise ValueError("a matrix has at most 2^31 - 1 rows")
        if layout == "dense":
            rows, columns = np.indices((n, n), np.int32)
            return rows.ravel(), columns.ravel()
        major, minor = self._indices
        if layout != "coo":
            major = np.repeat(np.arange(n, dtype=np.int32), np.diff(major))
        if len(major) != len(minor):
            raise ValueError(
                "the sparse matrix is damaged: its arrays differ in length"
            )
        major, minor = (np.ascontiguousarray(x, np.int32) for x in (major, minor))
        return (minor, major) if layout == "csc" else (major, minor)


def like(a: Any, rows: Array, columns: Array, values: Array) -> Any:
    """A sparse array, or a sparse matrix, whichever `a` is, of entries in order."""
    sparse = sys.modules["scipy.sparse"]
    kind = sparse.csr_matrix if isinstance(a, sparse.spmatrix) else sparse.csr_array
    starts = np.searchsorted(rows, np.arange(a.shape[0] + 1, dtype=rows.dtype))
    if len(rows) < 1 << 31:
        starts = starts.astype(columns.dtype)  # or scipy would widen the columns
    result = kind((values, columns, starts), shape=a.shape)
    result.has_canonical_format = True
    return result
