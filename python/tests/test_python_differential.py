"""`eigsh` on seeded random problems, against dense solves. $ASMODEL_DIFFERENTIAL_CASES sets their number."""

import os
from typing import NamedTuple

import numpy as np
import pytest
import scipy.linalg
import scipy.sparse as sp
import scipy.sparse.linalg as sla

from asmodel import eigsh

CASE_COUNT = int(os.environ.get("ASMODEL_DIFFERENTIAL_CASES", "200"))
FIRST_SEED = int(os.environ.get("ASMODEL_DIFFERENTIAL_SEED", "0"))


def build_chain(order, diagonal=2.0):
    return sp.diags_array([-1.0, diagonal, -1.0], offsets=[-1, 0, 1], shape=(order, order), format="csr")


def build_matrix(rng):
    """A symmetric matrix with a norm of about 1 to 10, most often with multiple eigenvalues."""
    kind, order = rng.integers(6), int(rng.integers(20, 600))
    if kind == 0:
        copies = int(rng.integers(2, 201))
        return sp.kron(sp.eye_array(copies), build_chain(max(2, min(30, 800 // copies))))
    if kind == 1:
        side, diagonal = int(rng.integers(5, 25)), rng.choice([0.0, 2.0])
        return sp.kronsum(build_chain(side, diagonal), build_chain(side + rng.integers(2), diagonal))
    if kind == 2:
        return build_chain(order)
    half = sp.random_array((order, order), density=rng.uniform(0.5, 3) / order, rng=rng)
    if kind == 3:
        return sp.csgraph.laplacian((half + half.T).tocsr())
    if kind == 4:
        return half + half.T + sp.diags_array(rng.normal(size=order))
    centres = rng.uniform(-1, 2, rng.integers(3, 12))
    values = rng.choice(centres, order) + rng.choice([0, 1e-9, 1e-4, 0.1]) * rng.random(order)
    matrix = sp.diags_array(values)
    for _ in range(3):
        angles, permutation = rng.uniform(0, 6, order // 2), sp.eye_array(order, format="csr")[rng.permutation(order)]
        blocks = [[[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]] for angle in angles]
        rotation = sp.block_diag(blocks + [[[1.0]]] * (order % 2), format="csr") @ permutation
        matrix = rotation @ matrix @ rotation.T
    return (matrix + matrix.T) / 2


def build_mass(rng, kind, order):
    if kind == "lumped":
        return sp.diags_array(rng.uniform(0.5, 2, order))
    if kind == "consistent":
        return -build_chain(order, -4.0) / 6
    if kind == "coupled-singular":
        return sp.block_diag([[[1.0, 1.0], [1.0, 1.0]]] * (order // 2) + [[[1.0]]] * (order % 2))
    small = 0.0 if kind == "singular" else 10.0 ** -rng.uniform(6, 30)
    return sp.diags_array(np.where((rng.random(order) < 0.4) & (np.arange(order) >= 10), small, 1.0))


class Case(NamedTuple):
    matrix: sp.csr_array
    mass: sp.csr_array | None
    eigenvalues: np.ndarray
    arguments: dict
    form: str


def build_case(seed):
    rng = np.random.default_rng(seed)
    matrix = sp.csr_array(build_matrix(rng))
    order = matrix.shape[0]
    identity = sp.eye_array(order)
    kind = rng.choice(["none"] * 6 + ["lumped", "consistent", "graded", "singular", "coupled-singular"])
    mass = None if kind == "none" else sp.csr_array(build_mass(rng, kind, order))
    is_stiff = kind in ("graded", "singular", "coupled-singular")
    if rng.random() < 0.15:
        phases = sp.diags_array(np.exp(2j * np.pi * rng.random(order)))
        matrix, mass = (
            None if real is None else sp.csr_array(phases @ real @ phases.conj()) for real in (matrix, mass)
        )
    if is_stiff:
        # The inverse pencil of a definite matrix gives the small eigenvalues to full precision.
        matrix = sp.csr_array(matrix + (0.05 - scipy.linalg.eigvalsh(matrix.toarray())[0]) * identity)
        reciprocals = scipy.linalg.eigvalsh(mass.toarray(), matrix.toarray())[::-1]
        eigenvalues = 1 / reciprocals[reciprocals > 1e-4 * reciprocals[0]]
    else:
        offset = rng.choice([0, 0, 0, 1000, -1e5])
        matrix = sp.csr_array(matrix + offset * (identity if mass is None else mass))
        eigenvalues = scipy.linalg.eigvalsh(matrix.toarray(), None if mass is None else mass.toarray())

    usable_count = len(eigenvalues) // 2 if is_stiff else order
    k = int(
        min(usable_count, rng.choice([1, 2, 3, 6, 10, 25, 60, 120, 210], p=np.array([3, 2, 2, 4, 3, 2, 2, 1, 1]) / 20))
    )
    position, shift_kind = eigenvalues[rng.integers(usable_count)], rng.choice(["none", "near", "on"])
    sigma = {"none": None, "near": position + rng.choice([-1, 1]) * rng.uniform(0.001, 0.1), "on": position}[shift_kind]
    # On an eigenvalue, the sign of 1 / (λ - sigma) is undefined.
    choices = ["LM", "LM", "LM", "SM"] if shift_kind == "on" else ["LM", "SM", "LA", "SA", "BE"]
    choices = (["SA", "SM"] if sigma is None else ["LM"]) if is_stiff else choices
    which = rng.choice([choice for choice in choices if choice != "BE" or matrix.dtype.kind != "c"])
    arguments = {"k": k, "sigma": sigma, "which": str(which), "tol": rng.choice([0, 5e-7])}
    if rng.random() < 0.12:
        gaps = np.flatnonzero(np.diff(eigenvalues[:usable_count]) > 1e-5 + 1e-6 * abs(eigenvalues[: usable_count - 1]))
        if len(gaps) > 1:
            ends = np.sort(rng.choice(gaps, 2, replace=False))
            arguments = {"interval": tuple((eigenvalues[ends] + eigenvalues[ends + 1]) / 2), "tol": arguments["tol"]}
    if rng.random() < 0.25:
        solver = str(rng.choice(["lanczos", "lobpcg", "chebyshev", "dense", "shift-invert"]))
        is_interior = "interval" not in arguments and (sigma is None) == (which == "SM")
        is_applicable = not is_interior and (solver == "lanczos" or "interval" not in arguments)
        arguments["solver"] = solver if is_applicable or solver == "dense" else "shift-invert"
        arguments["maxiter"] = 200
    return Case(matrix, mass, eigenvalues, arguments, rng.choice(["csr"] * 7 + ["dense", "operator", "matvec"]))


def compute_keys(values, which, sigma):
    """The numbers by which SciPy's `which` orders eigenvalues, up to their sign."""
    return abs(values - (sigma or 0)) if which in ("LM", "SM") else values


def select_expected(eigenvalues, k, which, sigma):
    with np.errstate(divide="ignore"):
        transformed = eigenvalues if sigma is None else 1 / (eigenvalues - sigma)
    ranked = eigenvalues[np.argsort(abs(transformed) if which in ("LM", "SM") else transformed)]
    low_count = k if which in ("SM", "SA") else k // 2 if which == "BE" else 0
    return np.delete(ranked, slice(low_count, len(ranked) - (k - low_count)))


@pytest.mark.filterwarnings("error::asmodel.AsmodelWarning")
@pytest.mark.parametrize("seed", range(FIRST_SEED, FIRST_SEED + CASE_COUNT))
def test_result_matches_dense_solve(seed):
    matrix, mass, eigenvalues, arguments, form = build_case(seed)
    given = {
        "csr": lambda: matrix,
        "dense": matrix.toarray,
        "operator": lambda: sla.aslinearoperator(matrix),
        "matvec": lambda: sla.LinearOperator(matrix.shape, matrix.dot, dtype=matrix.dtype),
    }[form]()
    try:
        values, vectors = eigsh(given, M=mass, rng=seed, **arguments)
    except (RuntimeError, ValueError) as error:
        # A solver that the caller chose may fail, but must not return a wrong result. The default must succeed.
        if "solver" not in arguments or "fault in asmodel" in str(error):
            raise
        pytest.skip(f"reported failure: {error}")

    matrix_norm, mass_norm = sla.norm(matrix, 1), 1 if mass is None else sla.norm(mass, 1)
    if "interval" in arguments:
        lower, upper = arguments["interval"]
        actual, expected = values, eigenvalues[(lower <= eigenvalues) & (eigenvalues <= upper)]
        assert eigsh(given, M=mass, count=True, **arguments) == len(expected)
    else:
        which, sigma = arguments["which"], arguments["sigma"]
        selected = select_expected(eigenvalues, arguments["k"], which, sigma)
        actual, expected = (np.sort(compute_keys(array, which, sigma)) for array in (values, selected))
    relative_error = max(2 * arguments["tol"], 1e-10)
    assert len(actual) == len(expected)
    scale = abs(values).max() if arguments.get("which") in ("LM", "SM") and arguments["sigma"] else abs(expected)
    assert np.all(abs(actual - expected) <= relative_error * scale + 1e-11 * matrix_norm)

    weighted = vectors if mass is None else mass @ vectors
    residuals = np.linalg.norm(matrix @ vectors - weighted * values, axis=0) / np.linalg.norm(vectors, axis=0)
    assert np.all(residuals <= max(4 * arguments["tol"], 1e-9) * (matrix_norm + abs(values) * mass_norm))
    assert abs(vectors.conj().T @ weighted - np.eye(len(values))).max() < 1e-9


def test_null_space_of_a_coupled_singular_mass_does_not_grow():
    test_result_matches_dense_solve(309)


def test_copy_that_is_partly_in_the_basis_is_found():
    matrix, mass, eigenvalues, arguments, _ = build_case(1828)
    operator = sla.LinearOperator(matrix.shape, matrix.dot, dtype=matrix.dtype)
    for seed in [1828, *range(50)]:
        assert np.allclose(eigsh(operator, M=mass, rng=seed, **arguments)[0], eigenvalues[:6], rtol=1e-12, atol=0)


@pytest.mark.parametrize("seed", range(10))
def test_lagrange_multipliers_constrain_the_spectrum(seed):
    rng = np.random.default_rng(seed)
    stiffness = build_chain(200, 2.1) + sp.diags_array(rng.random(200))
    constraints = sp.eye_array(200, format="csr")[rng.choice(200, 5, replace=False)] * 10.0 ** rng.integers(-3, 2)
    basis = scipy.linalg.null_space(constraints.toarray())
    matrix = sp.block_array([[stiffness, constraints.T], [constraints, None]], format="csr")
    values, _ = eigsh(matrix, 6, M=sp.diags_array(np.repeat([1.0, 0.0], [200, 5])), sigma=0)
    np.testing.assert_allclose(values, scipy.linalg.eigvalsh(basis.T @ stiffness @ basis)[:6], rtol=1e-10)
