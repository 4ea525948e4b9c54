"""`eigsh`, with the arguments of SciPy's."""

import operator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._calls import Call, Progress
from ._matrices import NativeMatrix, Reals, build_identity, check_square, convert_matrix, convert_operator, get_dtype

# Up to these orders, a second thread costs more than it saves: for a stored matrix, and for an operator.
MAX_SERIAL_ORDER, MAX_SERIAL_OPERATOR_ORDER = 400, 50_000
OPPOSITE_ENDS = {"LA": "SA", "SA": "LA"}


class EigshInfo(NamedTuple):
    """How `eigsh` computed its result."""

    residuals: NDArray[np.float64]
    """‖A x - λ x‖ / ‖A‖ of each pair, or with M, ‖A x - λ M x‖ / ((‖A‖ + |λ| ‖M‖) ‖x‖)."""
    proven: bool
    """An inertia count or a dense solve proved that no eigenvalue was missed. Otherwise the check was probabilistic."""
    solver: str
    applications: int
    """The number of products or solves with single vectors."""
    factorisations: int


class Settings(NamedTuple):
    k: int
    which: str
    sigma: float | None
    interval: tuple[float, float] | None
    count_only: bool
    solver: str
    prove: bool
    tol: float
    maxiter: int | None
    seed: int
    is_single: bool
    is_complex: bool
    with_vectors: bool


class Request(NamedTuple):
    matrix: NativeMatrix
    mass: NativeMatrix | None
    inverse: NativeMatrix | None
    preconditioner: NativeMatrix | None
    start: Reals
    settings: Settings


def eigsh(
    A: Any,
    k: int = 6,
    M: Any = None,
    sigma: float | None = None,
    which: str = "LM",
    v0: ArrayLike | None = None,
    ncv: int | None = None,
    maxiter: int | None = None,
    tol: float = 0,
    return_eigenvectors: bool = True,
    Minv: Any = None,
    OPinv: Any = None,
    mode: str = "normal",
    rng: Any = None,
    *,
    solver: str = "auto",
    preconditioner: Any = None,
    interval: tuple[float, float] | None = None,
    count: bool = False,
    prove: bool = False,
    return_info: bool = False,
    threads: int | None = None,
    progress: Progress = True,
) -> Any:
    """Finds k eigenvalues and eigenvectors of A x = λ M x, as `scipy.sparse.linalg.eigsh` does and in its order.

    Parameters
    ----------
    A : array, sparse matrix or LinearOperator
        Real symmetric or complex Hermitian.
    k : int
        From 1 to the order of A.
    M : array, sparse matrix or LinearOperator, optional
        Positive definite, or semidefinite for the smallest eigenvalues and those near a shift.
    sigma : float, optional
        With a shift, `which` describes the transformed eigenvalues of `mode`, so "LM" gives those nearest sigma.
    which : {"LM", "SM", "LA", "SA", "BE"}
        The largest or smallest in magnitude, the largest or smallest, or half from both ends.
    v0 : array, optional
        An approximate eigenvector, or several as columns.
    ncv : int, optional
        A hint that does not change the result. The solver chooses its own basis size.
    maxiter : int, optional
        The limit is 10 * maxiter * (k + 32) products with single vectors.
    tol : float
        The relative error of each eigenvalue. 0 means as small as the precision allows.
    return_eigenvectors : bool
        If False, only the eigenvalues are returned.
    Minv, OPinv : array, sparse matrix or LinearOperator, optional
        The inverse of M if there is no shift, or of A - sigma M. With one, nothing is factored.
    mode : {"normal", "buckling", "cayley"}
        The transformed eigenvalues are 1 / (λ - sigma), λ / (λ - sigma) or (λ + sigma) / (λ - sigma). For
        "buckling", A must be positive definite and M may be indefinite.
    rng : int or numpy.random.Generator, optional
        The source of the start vectors. Without one, every call gives the same result.
    solver : {"auto", "lanczos", "plain-lanczos", "lobpcg", "chebyshev", "dense", "shift-invert"}
        The algorithm.
    preconditioner : array, sparse matrix or LinearOperator, optional
        A positive definite approximation to the inverse of A, for which="SA". It selects "lobpcg".
    interval : (float, float), optional
        Finds every eigenvalue in this closed interval, in place of `k`, `which` and `sigma`.
    count : bool
        With `interval`, returns only the number of eigenvalues.
    prove : bool
        Shift-invert checks completeness by an inertia count, even where a probabilistic check is cheaper.
    return_info : bool
        Also returns an `EigshInfo`, with the residuals and whether completeness was proven.
    threads, progress
        As for `cluster`.

    Returns
    -------
    The eigenvalues, then the eigenvectors as columns if `return_eigenvectors`, then the `EigshInfo` if `return_info`.

    Raises
    ------
    scipy.sparse.linalg.ArpackNoConvergence
        With the pairs that did converge. Without SciPy it is a plain RuntimeError.
    """
    A = check_square(A, "A")
    order = A.shape[0]
    named = {"M": M, "Minv": Minv, "OPinv": OPinv, "preconditioner": preconditioner}
    M, Minv, OPinv, preconditioner = (
        None if value is None else check_square(value, name, order) for name, value in named.items()
    )
    is_complex = get_dtype(A).kind == "c" or (M is not None and get_dtype(M).kind == "c")
    if np.imag(sigma or 0):
        raise ValueError(f"sigma must be real, but it is {sigma}")
    sigma = None if sigma is None else float(np.real(sigma))
    mode = "normal" if sigma is None and not is_complex else mode
    solver = "lobpcg" if preconditioner is not None and solver == "auto" else solver
    for is_invalid, message in [
        (
            interval is None and not 1 <= operator.index(k) <= order,
            f"k must be from 1 to the order of A, {order}, but it is {k}",
        ),
        (not 0 <= tol < 1, f"tol must be from 0 to below 1, but it is {tol}"),
        (maxiter is not None and maxiter < 1, f"maxiter must be 1 or more, but it is {maxiter}"),
        (ncv is not None and operator.index(ncv) <= k < order, f"ncv must be greater than k, {k}, but it is {ncv}"),
        (mode not in ("normal", "buckling", "cayley"), f"mode must be normal, buckling or cayley, but it is {mode!r}"),
        (mode != "normal" and is_complex, f"mode={mode!r} cannot be used with a complex matrix"),
        (mode != "normal" and sigma == 0, f"mode={mode!r} needs a sigma other than 0"),
        (OPinv is not None and sigma is None, "OPinv needs sigma"),
        (Minv is not None and (M is None or sigma is not None), "Minv needs M, and cannot be given with sigma"),
        (preconditioner is not None and solver != "lobpcg", f"the {solver} solver takes no preconditioner; use lobpcg"),
        (interval is not None and sigma is not None, "interval cannot be given with sigma"),
        (count and interval is None, "count needs interval"),
    ]:
        if is_invalid:
            raise ValueError(message)

    is_single = get_dtype(A) in (np.float32, np.complex64)
    settings = Settings(
        k=k,
        which=which,
        sigma=sigma,
        interval=interval,
        count_only=bool(count),
        solver=solver,
        prove=bool(prove),
        tol=tol,
        maxiter=None if maxiter is None else int(min(maxiter, 2**63)),
        seed=0 if rng is None else int(np.random.default_rng(rng).integers(2**63)),
        is_single=is_single,
        is_complex=is_complex,
        with_vectors=bool(return_eigenvectors),
    )
    inverse, inverse_scale = Minv if OPinv is None else OPinv, -(sigma or 0) if mode == "buckling" else 1
    request = Request(
        convert_matrix(A, is_complex),
        None if M is None else convert_matrix(M, is_complex),
        None if inverse is None else convert_operator(inverse, is_complex, inverse_scale),
        None if preconditioner is None else convert_operator(preconditioner, is_complex),
        _convert_start_vectors(v0, order, is_complex),
        settings,
    )
    if sigma is not None and mode != "normal":
        request = _reduce_to_normal_mode(request, mode, sigma, order)
    is_operator = hasattr(A, "matvec") or inverse is not None
    is_serial = threads is None and order <= (MAX_SERIAL_OPERATOR_ORDER if is_operator and k < 50 else MAX_SERIAL_ORDER)
    with Call(1 if is_serial else threads, progress) as call:
        summary, columns = _native.eigsh(call, request)

    values, residuals = np.array(summary["values"]), np.array(summary["residuals"])
    real_dtype: Any = np.float32 if is_single else np.float64
    columns = columns.astype(real_dtype, copy=False)
    vectors = (columns.view(np.result_type(real_dtype, np.complex64)) if is_complex else columns).reshape(-1, order).T
    if sigma is not None and mode != "normal":
        with np.errstate(divide="ignore"):
            values = 1 / values if mode == "buckling" else values
        selected = _select_by_mode(values, k, which, mode, sigma)
        values, residuals, vectors = (
            values[selected],
            residuals[selected],
            vectors[:, selected if return_eigenvectors else []],
        )
    values = values.astype(real_dtype)
    if summary["failure"]:
        raise _build_convergence_error(summary["failure"], values, vectors)
    results: list[Any] = [summary["count"]] if count else [values, vectors] if return_eigenvectors else [values]
    if return_info:
        results.append(EigshInfo(residuals, *(summary[name] for name in EigshInfo._fields[1:])))
    return tuple(results) if len(results) > 1 else results[0]


def _convert_start_vectors(v0: ArrayLike | None, order: int, is_complex: bool) -> Reals:
    start = np.empty((order, 0)) if v0 is None else np.asarray(v0)
    if start.ndim not in (1, 2) or len(start) != order:
        raise ValueError(f"v0 must have {order} rows, but its shape is {start.shape}")
    if not is_complex:
        return np.ascontiguousarray(start.T.real, dtype=np.float64).ravel()
    # In the real form, x and i x are different vectors of one eigenspace.
    rows = np.atleast_2d(start.T).astype(np.complex128)
    return np.stack([rows, 1j * rows], axis=1).ravel().view(np.float64)


def _reduce_to_normal_mode(request: Request, mode: str, sigma: float, order: int) -> Request:
    """A request whose result contains the eigenpairs that `mode` selects."""
    k, which = request.settings.k, request.settings.which
    if mode == "buckling":
        # With μ = 1 / λ, the pencil is M x = μ A x, and λ / (λ - sigma) is -1 / (sigma (μ - 1 / sigma)).
        k = min(k + k % 2, order) if which == "BE" else k
        settings = request.settings._replace(
            k=k, sigma=1 / sigma, which=OPPOSITE_ENDS.get(which, which) if sigma > 0 else which
        )
        matrix = build_identity(order) if request.mass is None else request.mass
        return request._replace(matrix=matrix, mass=request.matrix, settings=settings)
    # The Cayley transform is 1 + 2 sigma / (λ - sigma), and its reciprocal is the transform for -sigma.
    if which == "SM":
        request = request._replace(inverse=None, settings=request.settings._replace(sigma=-sigma))
    if which in ("LM", "SM", "BE"):
        count = k + k % 2 if which == "BE" else 2 * k
        return request._replace(settings=request.settings._replace(k=min(count, order), which="BE"))
    return request._replace(
        settings=request.settings._replace(which=OPPOSITE_ENDS.get(which, which) if sigma < 0 else which)
    )


def _select_by_mode(values: Reals, k: int, which: str, mode: str, sigma: float) -> NDArray[np.intp]:
    """The indices of the k values that `which` selects after the transformation of `mode`, in ascending order of value."""
    with np.errstate(divide="ignore"):
        transformed = 1 + (1 if mode == "buckling" else 2) * sigma / (values - sigma)
    ranked = np.argsort(abs(transformed) if which in ("LM", "SM") else transformed)
    low_count = k if which in ("SM", "SA") else k // 2 if which == "BE" else 0
    selected = np.delete(ranked, slice(low_count, max(low_count, len(ranked) - (k - low_count))))
    return selected[np.argsort(values[selected])]


def _build_convergence_error(message: str, values: Reals, vectors: NDArray[Any]) -> RuntimeError:
    try:
        from scipy.sparse.linalg import ArpackNoConvergence
    except ImportError:
        return RuntimeError(message)
    error: RuntimeError = ArpackNoConvergence(message, values, vectors)
    error.args = (message,)
    return error
