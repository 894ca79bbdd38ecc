"""Joining a molecule that its periodic cell has split."""

import itertools
from collections.abc import Sequence

import numpy as np

from inertia.base.arrays import Floats, Ints
from inertia.base.errors import InertiaError
from inertia.base.results import counted
from inertia.formats.molecules.elements import radius

# In Å beyond two covalent radii: the longest bond, and the longest contact in a crystal of molecules.
BOND_GAP, CONTACT_GAP = 0.3, 2.2
MAX_PAIRS = 20_000_000


def is_one_whole_molecule(atoms: Sequence[str], positions: Floats, cell: Floats) -> bool:
    """Whether bonds join most of the atoms, and none joins an atom to the image of another."""
    first, second, shifts = _pairs(atoms, positions, cell, BOND_GAP)
    if shifts.any():
        return False
    sizes = np.bincount(_spread(len(atoms), first, second, shifts)[1])
    return bool(sizes.max() > max(len(atoms) / 2, 1))


def made_whole(atoms: Sequence[str], positions: Floats, cell: Floats, remedy: str) -> tuple[Ints, list[str]]:
    """How many of each cell vector to add to each atom, and a note. `cell` has a row for each periodic axis, in Å.

    >>> made_whole(["H", "H"], np.array([[0.3, 0, 0], [9.6, 0, 0]]), np.array([[10.0, 0, 0]]), "")[0].tolist()
    [[0], [-1]]
    """
    first, second, shifts = _pairs(atoms, positions, cell, CONTACT_GAP)
    steps, cluster = _spread(len(atoms), first, second, shifts)
    if (steps[second] - steps[first] != shifts).any():
        raise InertiaError(
            "its atoms touch their own periodic images, as in a crystal or a liquid, which has no moment of inertia; "
            f"cut out a molecule or, to weigh the atoms as they are listed, {remedy}"
        )
    fractions = positions @ np.linalg.pinv(cell) + steps
    centers = np.column_stack([np.bincount(cluster, column) / np.bincount(cluster) for column in fractions.T])
    nearer = np.rint(centers[0] - centers).astype(int)
    if np.ptp(centers + nearer, axis=0).max() > 0.5 - 1e-6:
        raise InertiaError(
            "its molecules are spread through the periodic cell, so they make no one body; "
            f"cut out a molecule or, to weigh the atoms as they are listed, {remedy}"
        )
    steps += nearer[cluster]
    kinds, counts = np.unique(steps, axis=0, return_counts=True)
    steps -= steps[0] if (steps == steps[0]).all(axis=1).sum() == counts.max() else kinds[counts.argmax()]
    moved = int(steps.any(axis=1).sum())
    return steps, [f"the periodic cell had split it, so {counted(moved, 'atom')} moved to join the rest"] * bool(moved)


def _pairs(atoms: Sequence[str], positions: Floats, cell: Floats, gap: float) -> tuple[Ints, Ints, Ints]:
    """Both ways round, the atoms that are near each other once the second is shifted by so many cell vectors."""
    from scipy.spatial import KDTree

    if not np.abs(cell).max() < 1e9 or np.linalg.svd(cell, compute_uv=False).min() < 1e-3:
        raise InertiaError("its periodic cell is flat or too large; correct it or delete it")
    if not np.abs(positions).max() < 1e9:
        raise InertiaError("an atom is too far from its periodic cell; correct it")
    radii, inverse = np.array([radius(atom) for atom in atoms]), np.linalg.pinv(cell)
    reach = 2 * radii.max() + gap
    homes = np.floor(positions @ inverse).astype(int)
    wrapped = positions - homes @ cell
    around = np.array(list(itertools.product((-1, 0, 1), repeat=len(cell))))
    margin = 0.5 + reach * np.linalg.norm(inverse, axis=0)
    image, owner = np.nonzero([(np.abs(wrapped @ inverse + shift - 0.5) <= margin).all(axis=1) for shift in around])
    inside, images = KDTree(wrapped), KDTree(wrapped[owner] + around[image] @ cell)
    if inside.count_neighbors(images, reach) > MAX_PAIRS:
        raise InertiaError(f"its cell has over {MAX_PAIRS:,} pairs of neighbours, the limit; cut out a molecule")
    pairs = inside.sparse_distance_matrix(images, reach, output_type="ndarray")
    pairs = pairs[pairs["v"] < radii[pairs["i"]] + radii[owner[pairs["j"]]] + gap]
    first, second = pairs["i"], owner[pairs["j"]]
    return first, second, around[image[pairs["j"]]] + homes[first] - homes[second]


def _spread(count: int, first: Ints, second: Ints, shifts: Ints) -> tuple[Ints, Ints]:
    """Walk out from one atom of each cluster. The result is each atom's shift, and its cluster."""
    order = np.argsort(first, kind="stable")
    bounds = np.searchsorted(first[order], np.arange(count + 1))
    steps, cluster = np.zeros((count, shifts.shape[1]), int), np.full(count, -1)
    for root in range(count):
        if cluster[root] >= 0:
            continue
        cluster[root], reached = root, [root]
        for atom in reached:
            pairs = order[bounds[atom] : bounds[atom + 1]]
            pairs = pairs[cluster[second[pairs]] < 0]
            steps[second[pairs]], cluster[second[pairs]] = steps[atom] + shifts[pairs], root
            reached += set(second[pairs].tolist())
    return steps, np.unique(cluster, return_inverse=True)[1]
