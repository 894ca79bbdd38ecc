"""Principal axes with deterministic signs, and the names of their ties."""

import numpy as np

from inertia.base.arrays import EPSILON, Floats

AXIS_NAMES = ("smallest", "middle", "largest")

# Two moments are tied where they differ by less than this share of the third. That ratio is the coefficient in
# Euler's equations, and a symmetric part saved as float32 keeps it below this.
TIE = 1e-6
ROUNDING = 16 * EPSILON

Ties = tuple[tuple[int, ...], ...]


def eigenpairs(matrix: Floats, *, descending: bool = False) -> tuple[Floats, Floats]:
    """Eigenvalues and eigenvectors (as rows, right-handed) of a 3 × 3 matrix that is positive semi-definite."""
    sizes = np.abs(matrix)
    axes = np.linalg.eigh(matrix / (sizes.max() or 1.0))[1].T
    # Unlike eigh's own values, these keep a small diagonal entry's digits.
    values = np.maximum(np.einsum("ki,ij,kj->k", axes, matrix, axes), 0)
    order = (-values if descending else values).argsort(kind="stable")
    values, axes = values.take(order), axes.take(order, axis=0)
    # Where only rounding tells two values apart, it also picks their axes. Take those nearest x, y and z instead.
    noise = ROUNDING * np.einsum("ki,ij,kj->k", np.abs(axes), sizes, np.abs(axes))
    for group in group_ties(np.abs(values[1:] - values[:-1]) <= noise[:-1] + noise[1:]):
        if len(group) > 1:
            axes[list(group)] = _nearest_coordinate_axes(axes[list(group)])
    return values, with_fixed_signs(axes)


def _nearest_coordinate_axes(axes: Floats) -> Floats:
    if len(axes) == 3:
        return np.eye(3)
    normal = np.cross(*axes)
    first = np.eye(3)[np.round(np.abs(normal), 9).argmin()]
    first -= (first @ normal) * normal
    first /= np.linalg.norm(first)
    return np.array([first, np.cross(normal, first)])


def with_fixed_signs(axes: Floats) -> Floats:
    """Make each row's largest entry positive (the first, among equals). A full 3-D set is then made right-handed."""
    size = np.abs(axes)
    largest = (size >= (1 - 1e-9) * size.max(axis=1, keepdims=True)).argmax(axis=1)
    axes = axes * np.where(axes[np.arange(len(axes)), largest] < 0, -1.0, 1.0)[:, None]
    if axes.shape == (3, 3) and np.linalg.det(axes) < 0:
        axes[2] *= -1
    return axes + 0.0


def group_ties(tied_to_next: np.ndarray) -> Ties:
    """Runs of indices, such as ((0,), (1, 2)) for [False, True]."""
    runs = [[0]]
    for index, tied in enumerate(tied_to_next.tolist(), 1):
        if tied:
            runs[-1].append(index)
        else:
            runs.append([index])
    return tuple(map(tuple, runs))


def ties_of(spreads: Floats, floor: float = ROUNDING) -> Ties:
    """Group the axes by equal descending second moments. Gaps under `floor` of the largest are ties too."""
    return group_ties(-np.diff(spreads) <= TIE * (spreads[:-1] + spreads[1:]) + floor * spreads[0])


def symmetry_of(spreads: Floats) -> str:
    """The kind of top that has these descending second moments."""
    if spreads[0] == 0:
        return "point"
    if spreads[1] + spreads[2] <= ROUNDING * spreads[0]:
        return "linear"
    sizes = tuple(len(group) for group in ties_of(spreads))
    return {(3,): "spherical", (2, 1): "oblate", (1, 2): "prolate", (1, 1, 1): "asymmetric"}[sizes]
