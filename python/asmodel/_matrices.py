"""Arrays, sparse matrices and operators, in the forms that the native eigensolver takes.

A complex matrix is passed as its real form, in which each entry a + b i is the block [[a, -b], [b, a]].
"""

import sys
from collections.abc import Callable
from functools import partial
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Reals: TypeAlias = NDArray[np.floating[Any]]
Indices: TypeAlias = NDArray[np.uint32]
NativeOperator: TypeAlias = tuple[int, Callable[[Reals], Reals], bool]
NativeMatrix: TypeAlias = tuple[Indices, Indices, Reals] | Reals | NativeOperator

MAX_ENTRIES = 2**32 - 1


def check_square(matrix: Any, name: str, order: int | None = None) -> Any:
    """`matrix` as an array, a sparse matrix or an operator, if it is square and has the given order."""
    if not (hasattr(matrix, "tocsr") or hasattr(matrix, "matvec")):
        matrix = np.asarray(matrix)
    if len(matrix.shape) != 2 or matrix.shape[0] != matrix.shape[1]:
        raise ValueError(f"{name} must be a square matrix, but its shape is {matrix.shape}")
    if order not in (None, matrix.shape[0]):
        raise ValueError(f"{name} must have the order of A, {order}, but its shape is {matrix.shape}")
    return matrix


def get_dtype(matrix: Any) -> np.dtype[Any]:
    return np.dtype(getattr(matrix, "dtype", None))


def build_identity(order: int) -> NativeMatrix:
    return np.arange(order + 1, dtype=np.uint32), np.arange(order, dtype=np.uint32), np.ones(order)


def convert_matrix(matrix: Any, is_complex: bool) -> NativeMatrix:
    if isinstance(matrix, np.ndarray):
        dtype: Any = np.float32 if matrix.dtype in (np.float32, np.complex64) else np.float64
        if is_complex:
            blocks = np.empty((len(matrix), 2, len(matrix), 2), dtype)
            blocks[:, 0, :, 0] = blocks[:, 1, :, 1] = matrix.real
            blocks[:, 1, :, 0] = matrix.imag
            blocks[:, 0, :, 1] = -blocks[:, 1, :, 0]
            return blocks.ravel()
        # The matrix is symmetric, so its columns serve as its rows and need no copy.
        return np.ascontiguousarray(matrix.T if matrix.flags.f_contiguous else matrix, dtype=dtype).ravel()
    if not hasattr(matrix, "tocsr"):
        return convert_operator(matrix, is_complex)
    rows = _build_real_form(matrix.tocsr()) if is_complex else matrix if matrix.format == "csc" else matrix.tocsr()
    if not rows.has_canonical_format:
        rows = rows.copy()
        rows.sum_duplicates()
    if rows.nnz > MAX_ENTRIES:
        raise ValueError(f"a sparse matrix may have at most {MAX_ENTRIES} entries, but this has {rows.nnz}")
    values = np.ascontiguousarray(rows.data[: rows.nnz], dtype=np.float64)
    return _to_uint32(rows.indptr), _to_uint32(rows.indices[: rows.nnz]), values


def _to_uint32(indices: NDArray[Any]) -> Indices:
    return np.ascontiguousarray(indices).view(np.uint32) if indices.dtype == np.int32 else indices.astype(np.uint32)


def _build_real_form(matrix: Any) -> Any:
    from scipy.sparse import bsr_array

    real, imaginary = matrix.data.real.astype(np.float64), matrix.data.imag.astype(np.float64)
    blocks = np.stack([real, -imaginary, imaginary, real], axis=1).reshape(-1, 2, 2)
    rows = bsr_array((blocks, matrix.indices, matrix.indptr), shape=(2 * matrix.shape[0],) * 2).tocsr()
    rows.eliminate_zeros()
    return rows


def convert_operator(matrix: Any, is_complex: bool, scale: float = 1.0) -> NativeOperator:
    """`scale` times any matrix, known only by its products."""
    if hasattr(matrix, "matvec"):
        takes_blocks = hasattr(matrix, "matmat") and _has_own_matmat(matrix)
        multiply = partial(_multiply_operator, matrix, takes_blocks)
    else:
        takes_blocks, multiply = True, partial(type(matrix).__matmul__, matrix)
    return int(matrix.shape[0]) * (1 + is_complex), partial(_apply, multiply, is_complex, scale), takes_blocks


def _has_own_matmat(matrix: Any) -> bool:
    """Whether an operator, and each that it is built from, has a `matmat` of its own.

    SciPy's default `matmat` passes columns of shape (n, 1), on which `d * x` broadcasts wrongly. ARPACK passes flat
    vectors, so operators that were written for it must get those.
    """
    scipy = sys.modules.get("scipy.sparse.linalg")
    if not (scipy and isinstance(matrix, scipy.LinearOperator)):
        return True
    is_inherited = (
        type(matrix)._matmat is scipy.LinearOperator._matmat and type(matrix).matmat is scipy.LinearOperator.matmat
    )
    is_missing = getattr(matrix, "_CustomLinearOperator__matmat_impl", ...) is None
    operands = getattr(matrix, "args", ())
    return not (is_inherited or is_missing) and all(
        map(_has_own_matmat, operands if isinstance(operands, tuple) else ())
    )


def _multiply_operator(matrix: Any, takes_blocks: bool, block: NDArray[Any]) -> Any:
    if block.shape[1] == 1:
        return np.asarray(matrix.matvec(block.ravel())).reshape(-1, 1)
    if takes_blocks:
        return matrix.matmat(block)
    return np.stack([np.ravel(matrix.matvec(column)) for column in np.ascontiguousarray(block.T)], axis=1)


def _apply(multiply: Callable[[NDArray[Any]], Any], is_complex: bool, scale: float, block: Reals) -> Reals:
    vectors = block[0::2] + 1j * block[1::2] if is_complex else block
    products = np.asarray(multiply(vectors))
    if products.shape != vectors.shape or (np.iscomplexobj(products) and not is_complex):
        raise ValueError(f"the operator returned {products.dtype} of shape {products.shape} for shape {vectors.shape}")
    if is_complex:
        products = np.stack([products.real, products.imag], axis=1).reshape(block.shape)
    return np.ascontiguousarray(products if scale == 1 else scale * products, dtype=block.dtype)
