"""`eigsh` against SciPy's and against dense solves."""

import itertools
import threading
import zlib

import numpy as np
import pytest
import scipy.linalg
import scipy.sparse as sp
import scipy.sparse.linalg as sla

from asmodel import eigsh

WHICH = ["LM", "SM", "LA", "SA", "BE"]
FORMS = {
    "csr": sp.csr_array,
    "coo": sp.coo_matrix,
    "dense": lambda matrix: matrix.toarray(),
    "operator": sla.aslinearoperator,
    "matvec": lambda matrix: sla.LinearOperator(matrix.shape, matrix.dot, dtype=matrix.dtype),
}


def problem(order, seed):
    """An indefinite matrix, and a positive definite one."""
    rng = np.random.default_rng(seed)
    half = sp.random_array((order, order), density=3 / order, rng=rng)
    side = rng.uniform(0, 0.4, order - 1)
    mass = sp.diags_array([side, rng.uniform(1, 2, order), side], offsets=[-1, 0, 1])
    return sp.csr_array(half + half.T + sp.diags_array(3 * rng.normal(size=order))), sp.csr_array(mass)


@pytest.mark.parametrize(
    ("which", "sigma", "has_mass", "kind", "form"),
    list(itertools.product(WHICH, [None, 0.7], [False, True], ["float64", "float32"], FORMS)),
)
def test_it_agrees_with_scipy(which, sigma, has_mass, kind, form):
    seed = zlib.crc32(repr((which, sigma, has_mass, kind, form)).encode())
    order, k = [60, 700, 1200][seed % 3], 1 + seed % 7
    k += which == "BE"
    a, m = (matrix.astype(kind) for matrix in problem(order, seed))
    arguments = {"k": k, "sigma": sigma, "which": which}
    values, vectors = eigsh(FORMS[form](a), M=FORMS[form](m) if has_mass else None, **arguments)
    assert (values.dtype, vectors.dtype, vectors.shape) == (kind, kind, (order, k))

    a, m = a.astype(float), m.astype(float) if has_mass else None
    # ARPACK does not converge to the smallest magnitudes of a large matrix, but it can be asked for them otherwise.
    if which == "SM" and sigma is None:
        expected = sla.eigsh(a, k, m, sigma=0, rng=0)[0]
    elif which == "SM":
        ends = sla.eigsh(a, 2 * k, m, which="BE", rng=0)[0]
        expected = np.sort(ends[np.argsort(abs(ends - sigma))[k:]])
    else:
        expected = sla.eigsh(a, M=m, rng=0, **arguments)[0]
    weighted = m @ vectors if has_mass else vectors
    bound = 1000 * np.finfo(kind).eps * (1 if kind == "float64" else 0.2)
    norm = sla.norm(a, 1)
    assert abs(values - expected).max() < bound * norm / 10
    assert np.linalg.norm(a @ vectors - weighted * values, axis=0).max() < bound * norm
    assert abs(vectors.T @ weighted - np.eye(k)).max() < bound


@pytest.mark.parametrize(("which", "sigma"), list(itertools.product(WHICH, [None, 0.7])))
def test_values_alone_come_in_scipys_order(which, sigma):
    arguments = {"A": problem(30, 1)[0], "k": 5, "sigma": sigma, "which": which, "return_eigenvectors": False}
    np.testing.assert_allclose(eigsh(**arguments), sla.eigsh(**arguments, ncv=30, rng=0), rtol=1e-9)


def test_any_layout_and_type_of_array_is_taken():
    half = np.random.default_rng(0).integers(0, 5, (40, 40))
    whole = half + half.T
    expected = scipy.linalg.eigvalsh(whole)
    strided = np.kron(whole, np.ones((2, 2)))[::2, ::2]
    for form in (whole, whole.tolist(), np.asfortranarray(whole), strided, sp.lil_array(whole), sp.csc_array(whole)):
        np.testing.assert_allclose(eigsh(form, np.int64(40), which="LA")[0], expected, atol=1e-11)


def test_small_eigenvalues_of_a_float32_matrix_are_right():
    chain = sp.diags_array([-1.0, 2.0, -1.0], offsets=[-1, 0, 1], shape=(3000, 3000), dtype=np.float32)
    expected = 4 * np.sin(np.arange(1, 4) * np.pi / 6002) ** 2
    np.testing.assert_allclose(eigsh(chain, 3, which="SA")[0], expected, rtol=1e-4)


def test_an_operator_gets_whole_blocks_on_the_callers_thread_and_a_guess_saves_products():
    a, widths, threads = problem(3000, 2)[0], [], set()

    def multiply(block):
        widths.append(block.shape[1])
        threads.add(threading.current_thread())
        return a @ block

    operator = sla.LinearOperator(a.shape, a.dot, matmat=multiply, dtype=float)
    values, vectors = eigsh(operator, 100, which="LA")
    cold = sum(widths)
    assert cold > 3 * len(widths) and threads == {threading.current_thread()}
    widths.clear()
    np.testing.assert_allclose(eigsh(operator, 100, which="LA", v0=vectors)[0], values)
    assert sum(widths) < cold


def test_a_product_written_for_flat_vectors_works():
    diagonal = np.arange(1000.0)

    class Diagonal(sla.LinearOperator):
        def _matvec(self, x):
            return diagonal * x

    plain = sla.LinearOperator((1000, 1000), lambda x: diagonal * x)
    for operator in (plain, Diagonal(float, (1000, 1000)), 2 * plain - plain):
        np.testing.assert_allclose(eigsh(operator, 2, v0=np.ones(1000))[0], [998, 999])


def test_an_operators_exception_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        eigsh(sla.LinearOperator((500, 500), lambda _: 1 / 0, dtype=float))


def test_too_few_iterations_raise_scipys_exception():
    with pytest.raises(sla.ArpackNoConvergence) as failure:
        eigsh(sp.diags_array(np.linspace(0, 1, 20_000)), 5, maxiter=1)
    assert failure.value.eigenvectors.shape == (20_000, len(failure.value.eigenvalues))


@pytest.mark.parametrize(
    ("arguments", "kind"),
    [
        ({"A": np.eye(9) * 1j}, ValueError),
        ({"A": np.eye(9, dtype=complex), "which": "BE"}, ValueError),
        ({"ncv": 6}, ValueError),
        ({"sigma": 1, "mode": "other"}, ValueError),
        ({"sigma": 0.5, "OPinv": np.eye(9)}, ValueError),
        ({"OPinv": np.eye(9)}, ValueError),
        ({"Minv": np.eye(9)}, ValueError),
        ({"solver": "arpack"}, ValueError),
        ({"solver": "dense", "preconditioner": np.eye(9)}, ValueError),
        ({"interval": (2, 1)}, ValueError),
        ({"count": True}, ValueError),
        ({"A": np.ones((9, 8))}, ValueError),
        ({"A": np.triu(np.ones((9, 9)))}, ValueError),
        ({"A": np.full((9, 9), np.nan)}, ValueError),
        ({"M": -np.eye(9)}, ValueError),
        ({"M": np.eye(8)}, ValueError),
        ({"k": 0}, ValueError),
        ({"k": 10}, ValueError),
        ({"which": "LR"}, ValueError),
        ({"v0": np.ones(18)}, ValueError),
        ({"v0": np.full(9, np.nan)}, ValueError),
        ({"sigma": np.inf}, ValueError),
        ({"tol": -1}, ValueError),
    ],
)
def test_invalid_arguments_raise(arguments, kind):
    with pytest.raises(kind):
        eigsh(**{"A": np.eye(9)} | arguments)


@pytest.mark.parametrize(
    ("mode", "which", "sigma"), list(itertools.product(["buckling", "cayley"], WHICH, [2.5, -0.3]))
)
def test_modes_select_by_their_transformed_eigenvalues(mode, which, sigma):
    indefinite, definite = problem(300, 3)
    a, m = (definite, indefinite) if mode == "buckling" else (indefinite, definite)
    eigenvalues = scipy.linalg.eigvalsh(indefinite.toarray(), definite.toarray()) ** (-1 if mode == "buckling" else 1)
    transformed = (eigenvalues + (mode == "cayley") * sigma) / (eigenvalues - sigma)
    ranked = eigenvalues[np.argsort(abs(transformed) if which in ("LM", "SM") else transformed)]
    expected = ranked[{"SM": range(3), "SA": range(3), "BE": [0, -2, -1]}.get(which, range(-3, 0))]
    inverse = sla.LinearOperator(a.shape, sla.splu((a - sigma * m).tocsc()).solve)
    for given in (None, inverse):
        values, vectors = eigsh(a, 3, m, sigma, which, mode=mode, OPinv=given)
        np.testing.assert_allclose(values, np.sort(expected), rtol=1e-9)
        np.testing.assert_allclose(a @ vectors, m @ vectors * values, atol=1e-9)


@pytest.mark.parametrize("sigma", [None, 0.7])
def test_a_given_inverse_replaces_the_entries_and_the_factorisation(sigma):
    a, m = problem(3000, 4)
    products = []
    operator = sla.LinearOperator(a.shape, lambda x: products.append(1) or a @ x, dtype=float)
    inverse = sla.LinearOperator(a.shape, sla.splu((m if sigma is None else a - sigma * m).tocsc()).solve)
    keyword = "Minv" if sigma is None else "OPinv"
    values, _, info = eigsh(operator, 4, sla.aslinearoperator(m), sigma, return_info=True, **{keyword: inverse})
    np.testing.assert_allclose(values, sla.eigsh(a, 4, m, sigma, rng=0)[0], rtol=1e-10)
    assert len(products) < 500 and info.factorisations == 0 and info.residuals.max() < 1e-11


@pytest.mark.parametrize("has_mass", [False, True])
def test_a_preconditioner_saves_products(has_mass):
    a = sp.diags_array([-1.0, 2.0, -1.0], offsets=[-1, 0, 1], shape=(500, 500), format="csc")
    m = problem(500, 0)[1] if has_mass else None
    arguments = {"A": a, "k": 3, "M": m, "which": "SA", "tol": 1e-6, "return_info": True}
    *_, plain = eigsh(**arguments, solver="lobpcg")
    values, _, info = eigsh(**arguments, preconditioner=sla.LinearOperator(a.shape, sla.splu(a).solve))
    np.testing.assert_allclose(values, sla.eigsh(a, 3, m, sigma=0, rng=0)[0], rtol=1e-6)
    assert info.solver == "lobpcg" and 3 * info.applications < plain.applications


def test_info_has_the_true_residuals_and_the_kind_of_check():
    a = problem(700, 5)[0]
    for solver, is_proven in [("shift-invert", True), ("lanczos", False)]:
        values, vectors, info = eigsh(a, 4, which="SA", tol=1e-4, solver=solver, prove=True, return_info=True)
        ratios = info.residuals / np.linalg.norm(a @ vectors - vectors * values, axis=0) * abs(sla.eigsh(a, 1)[0][0])
        assert (info.solver, info.proven) == (solver, is_proven) and 0.99 < ratios[info.residuals.argmax()] < 1.2
