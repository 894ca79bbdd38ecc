"""A body to try things on."""

import numpy as np

from inertia.bodies.mesh import Mesh
from inertia.geometry.topology import ring_bands


def t_handle(*, tilted: bool = False) -> Mesh:
    """Return a steel T-handle to try things on. It flips when it spins about its stem.

    It is made of 12 mm square bar, and is 100 mm wide and 60 mm tall. The bar lies along x and the stem along y.

    Parameters
    ----------
    tilted : bool, default False
        Turn it so that its principal axes are not the coordinate axes.

    Returns
    -------
    Mesh
        The handle, in SI units.

    Examples
    --------
    >>> t_handle().symmetry
    'asymmetric'
    """
    outline = np.array([[-6, -48], [6, -48], [6, 0], [50, 0], [50, 12], [-50, 12], [-50, 0], [-6, 0]])
    top = np.array([[0, 1, 2], [0, 2, 7], [2, 3, 4], [2, 4, 5], [2, 5, 7], [5, 6, 7]])
    vertices = np.vstack([np.column_stack([outline, np.full(8, z)]) for z in (-6.0, 6.0)])
    if tilted:
        vertices = vertices @ np.array([[14, -5, 2], [5, 10, -10], [2, 10, 11]]).T / 15
    return Mesh(vertices, np.vstack([top[:, ::-1], top + 8, ring_bands(16, 8)]), units="mm", density="steel")
