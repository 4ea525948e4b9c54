"""Symmetric eigenproblems that are not walks: real matrices from the shared data, and generated ones."""

import functools
import itertools
import tarfile
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import scipy.io
import scipy.sparse as sp
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from tools.common.project import DATA
from tools.reference.oracle import Sparse


class Case(NamedTuple):
    """The k eigenvalues at the `end` named, or nearest `sigma`, of A x = λ B x."""

    matrix: Callable[[], Sparse]
    k: int
    end: str = "smallest"
    sigma: float | None = None
    mass: Callable[[], Sparse] | None = None


def read(name: str) -> Sparse:
    if name.endswith(".tar.gz"):
        with tarfile.open(DATA / "matrices" / name) as archive:
            return sp.csr_array(scipy.io.mmread(archive.extractfile(archive.getmembers()[0]), spmatrix=False))
    return sp.csr_array(scipy.io.mmread(DATA / "matrices" / name, spmatrix=False), dtype=float)


def laplacian(adjacency: Sparse) -> Sparse:
    return sp.csr_array(sp.csgraph.laplacian(adjacency))


def tridiagonal(order: int, centre: float, side: float) -> Sparse:
    return sp.diags_array([side, centre, side], offsets=[-1, 0, 1], shape=(order, order), format="csr")


def grid(*sides: int) -> Sparse:
    """The finite-difference Laplacian on a grid with these node counts."""
    return sp.csr_array(functools.reduce(sp.kronsum, (tridiagonal(side, 2.0, -1.0) for side in sides)))


def penalised_grid(side: int) -> Sparse:
    """A grid whose boundary is held by a penalty on the diagonal."""
    inside = np.pad(np.ones((side - 2, side - 2)), 1)
    return sp.csr_array(grid(side, side) + sp.diags_array(1e8 * (1 - inside.ravel())))


def anderson(*sides: int, disorder: float) -> Sparse:
    """An electron on a lattice, with a potential that is uniformly random within ±`disorder`."""
    potential = np.random.default_rng(0).uniform(-disorder, disorder, np.prod(sides))
    return sp.csr_array(grid(*sides) + sp.diags_array(potential - 2 * len(sides)))


def gaussian_kernel(points: int) -> Sparse:
    places = np.random.default_rng(0).random((points, 2))
    return sp.csr_array(np.exp(-cdist(places, places, "sqeuclidean") / (2 * 0.25**2)))


def swiss_roll(points: int) -> Sparse:
    """The Laplacian of each point's ten nearest neighbours."""
    turn, height = np.random.default_rng(0).random((2, points))
    angle = 1.5 * np.pi * (1 + 2 * turn)
    places = np.column_stack([angle * np.cos(angle), 21 * height, angle * np.sin(angle)])
    neighbours = KDTree(places).query(places, 11)[1][:, 1:]
    links = sp.csr_array((np.ones(neighbours.size), (np.arange(points).repeat(10), neighbours.ravel())), (points,) * 2)
    return laplacian(links.maximum(links.T))


def heisenberg(spins: int) -> Sparse:
    """The antiferromagnetic ring, with half of its spins up."""
    states = np.sort([sum(1 << spin for spin in up) for up in itertools.combinations(range(spins), spins // 2)])
    total = sp.csr_array((len(states),) * 2)
    for spin in range(spins):
        pair = 1 << spin | 1 << (spin + 1) % spins
        opposed = np.bitwise_count(states & pair) == 1
        flips = (np.flatnonzero(opposed), np.searchsorted(states, states[opposed] ^ pair))
        total += sp.csr_array((np.full(opposed.sum(), 0.5), flips), total.shape) + sp.diags_array(0.25 - opposed / 2)
    return sp.csr_array(total)


def assemble_elements(*sides: int) -> tuple[Sparse, Sparse]:
    """The stiffness and mass matrices of multilinear finite elements on a grid with these node counts."""
    stiffness, mass = sp.csr_array((1, 1)), sp.eye_array(1)
    for side in sides:
        axis_stiffness, axis_mass = tridiagonal(side, 2.0, -1.0), tridiagonal(side, 4 / 6, 1 / 6)
        stiffness = sp.kron(stiffness, axis_mass, "csr") + sp.kron(mass, axis_stiffness, "csr")
        mass = sp.kron(mass, axis_mass, "csr")
    return stiffness, mass


SUITE = {
    "bcsstk25": Case(lambda: read("bcsstk25.mtx.gz"), 10),
    "1138_bus": Case(lambda: read("1138_bus.tar.gz"), 10),
    "Si2": Case(lambda: read("Si2.mtx.gz"), 10),
    "4elt Laplacian": Case(lambda: laplacian(read("4elt.mtx.gz")), 20),
    "minnesota Laplacian": Case(lambda: laplacian(read("minnesota.mtx.gz")), 100),
    "facebook Laplacian": Case(lambda: laplacian(read("facebook.mtx.gz")), 10),
    "facebook": Case(lambda: read("facebook.mtx.gz"), 50, "largest"),
    "penalised grid": Case(lambda: penalised_grid(100), 10),
    "beam": Case(lambda: grid(1000) @ grid(1000), 5),
    "Gaussian kernel": Case(lambda: gaussian_kernel(1500), 50, "largest"),
    "swiss roll": Case(lambda: swiss_roll(100_000), 16),
    "Heisenberg ring": Case(lambda: heisenberg(20), 1),
    "Heisenberg ring, excited": Case(lambda: heisenberg(18), 5),
    "3D Laplacian": Case(lambda: grid(32, 32, 32), 100),
    "Anderson lattice": Case(lambda: anderson(150, 150, disorder=2), 10, "nearest", sigma=0.3),
    "membrane": Case(lambda: assemble_elements(200, 150)[0], 20, mass=lambda: assemble_elements(200, 150)[1]),
    "solid": Case(lambda: assemble_elements(28, 28, 28)[0], 10, mass=lambda: assemble_elements(28, 28, 28)[1]),
    "3D Anderson lattice": Case(lambda: anderson(30, 31, 32, disorder=8), 10, "nearest", sigma=6.1),
    "large grid": Case(lambda: grid(700, 710), 6),
}
