"""The files that `eigs` and `bench` exchange with NumPy and SciPy."""

import shlex
import sys

import numpy as np
import pytest
import scipy.io
import scipy.linalg
import scipy.sparse as sp

from tools.common.project import asmodel, case_arguments
from tools.reference.walk_matrix import factors
from tools.solvers.external import ADAPTER, run_bench


@pytest.mark.parametrize(("tolerance", "precision"), [(1e-3, np.float32), (1e-9, np.float64)])
def test_the_vectors_are_eigenvectors_of_the_oracles_matrix(tmp_path, tolerance, precision):
    vectors, matrix = tmp_path / "vectors.npy", tmp_path / "m.mtx"
    options = ["-k", 150, "--tol", tolerance, "--vectors", vectors, "--export-matrix", matrix]
    values = np.array(asmodel("eigs", *case_arguments("weighted"), *options).split(), float)
    left, right = factors("weighted", largest_component=False)
    x = np.load(vectors)
    assert x.dtype == precision and x.shape == (left.shape[0], 150)
    assert abs(x.T @ x - np.eye(150)).max() < tolerance
    assert np.linalg.norm(left @ (right @ x) - x * values, axis=0).max() < tolerance
    assert abs(scipy.io.mmread(matrix) - left @ right).max() < 1e-9


def build_hermitian(order=240):
    rng = np.random.default_rng(0)
    half = sp.diags_array(
        [rng.normal(size=order - offset) * np.exp(1j * offset) for offset in (0, 1, 7)], offsets=[0, 1, 7]
    )
    return sp.csr_array(half + half.T.conj())


WRITERS = {
    "a.mtx": lambda path, matrix: scipy.io.mmwrite(
        path, matrix, symmetry="hermitian" if matrix.dtype == complex else None
    ),
    "general.mtx": lambda path, matrix: scipy.io.mmwrite(path, matrix.toarray(), symmetry="general"),
    "a.npy": lambda path, matrix: np.save(path, matrix.toarray()),
    "fortran.npy": lambda path, matrix: np.save(path, np.asfortranarray(matrix.toarray())),
    **{
        f"{name}.npz": lambda path, matrix, name=name: sp.save_npz(path, matrix.asformat(name))
        for name in ("csr", "csc", "coo", "dia")
    },
}


@pytest.mark.parametrize("name", WRITERS)
@pytest.mark.parametrize("is_complex", [False, True])
def test_every_matrix_format_gives_the_eigenpairs_of_a_dense_solve(tmp_path, name, is_complex):
    matrix = build_hermitian() if is_complex else build_hermitian().real
    WRITERS[name](tmp_path / name, matrix)
    values = np.array(asmodel("eigs", tmp_path / name, "-k", 5, "--vectors", tmp_path / "x.npy").split(), float)
    vectors = np.load(tmp_path / "x.npy")
    np.testing.assert_allclose(values, np.linalg.eigvalsh(matrix.toarray())[:-6:-1], rtol=1e-6)
    np.testing.assert_allclose(matrix @ vectors, vectors * values, atol=1e-3)
    np.testing.assert_allclose(vectors.conj().T @ vectors, np.eye(5), atol=1e-10)


def test_an_interval_of_a_complex_pencil_and_its_count(tmp_path):
    matrix, mass = build_hermitian(), sp.diags_array(np.linspace(1, 2, 240))
    sp.save_npz(tmp_path / "a.npz", matrix)
    scipy.io.mmwrite(tmp_path / "b.mtx", mass)
    expected = scipy.linalg.eigvalsh(matrix.toarray(), mass.toarray(), subset_by_value=(-0.5, 1))
    command = ["eigs", tmp_path / "a.npz", "--mass", tmp_path / "b.mtx", "--interval", "-0.5,1"]
    np.testing.assert_allclose(np.array(asmodel(*command).split(), float), expected, rtol=1e-6)
    assert int(asmodel(*command, "--count")) == len(expected)


@pytest.mark.parametrize("name", ["a.rb", "a.txt"])
def test_harwell_boeing_is_refused_by_name(tmp_path, name):
    scipy.io.hb_write(tmp_path / name, sp.csc_array(build_hermitian().real))
    with pytest.raises(RuntimeError, match="Harwell-Boeing"):
        asmodel("eigs", tmp_path / name, "-k", 1)


@pytest.mark.parametrize("is_complex", [False, True])
def test_external_solvers_are_verified(tmp_path, is_complex):
    sp.save_npz(tmp_path / "a.npz", build_hermitian() if is_complex else build_hermitian().real)
    adapter = shlex.join([sys.executable, str(ADAPTER), "lapack"])
    (tmp_path / "wrong.sh").write_text(f'sed -i s/largest/smallest/ "$1/request.json"; {adapter} "$1"')
    commands = {
        "lapack": adapter,
        "wrong": f"sh {tmp_path}/wrong.sh",
        "broken": "echo no licence; false",
        "silent": "true",
    }
    options = [f"--external={name}={command}" for name, command in commands.items()]
    rows = run_bench(tmp_path / "a.npz", "-k", 4, "--repeats", 1, "--solver", "auto", *options)
    faults = {row["solver"]: row["fault"] for row in rows}
    assert faults["auto"] is None and faults["lapack"] is None and rows[1]["seconds"] > 0
    assert "eigenvalue" in faults["wrong"] and "no licence" in faults["broken"] and "values.npy" in faults["silent"]
