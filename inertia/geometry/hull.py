"""The convex hull of points."""

import numpy as np
from scipy.spatial import ConvexHull, QhullError

from inertia.base.arrays import Floats, Ints
from inertia.base.errors import InertiaError
from inertia.geometry.integrals import face_areas
from inertia.geometry.topology import Edges, flipped
from inertia.geometry.winding import wrongly_wound
from inertia.mass.moments import point_moments
from inertia.mass.principal import eigenpairs


def hull_faces(points: Floats, resolution: float) -> Ints:
    """Outward faces over the points. `resolution` is the relative precision of their coordinates."""
    moments = point_moments(points, None)
    local = (points - moments.mean) @ eigenpairs(moments.scatter)[1].T
    widths = np.ptp(local, axis=0)
    flat = InertiaError('the points lie in one plane, so their hull has no volume; for a sheet use `model="shell"`')
    if widths.min() <= 4 * resolution * np.abs(points).max():
        raise flat
    local /= widths
    try:
        faces = ConvexHull(local).simplices.astype(np.int32)
    except QhullError as error:
        raise flat from error
    # Qhull winds its triangles either way, and a sliver's own normal cannot say which.
    faces = flipped(faces, wrongly_wound(Edges.of(faces), face_areas(local, faces)))
    return np.ascontiguousarray(faces if np.linalg.det(local[faces]).sum() > 0 else faces[:, ::-1])
