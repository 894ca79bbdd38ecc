"""Shapes that are hard to pose, and a distance between surfaces that owes nothing to the package."""

import numpy as np
import trimesh
from scipy.spatial import KDTree
from scipy.spatial.transform import RigidTransform, Rotation

from examples import gallery
from tests.solids import box, centred_box, inside_out, together


def with_cavity(mesh, place, side):
    return together(mesh, inside_out(box(np.array(place) - side / 2, np.array(place) + side / 2)))


SHAPES = {name: make() for name, make in gallery.SHAPES.items()} | {
    "tetrahedron": gallery.hull(np.array([[1.0, 1, 1], [1, -1, -1], [-1, 1, -1], [-1, -1, 1]])),
    "odd gear": gallery.gear(37),
    "cylinder with three equal moments": gallery.prism(24, 1.7222),
    "box with a speck": with_cavity(centred_box([1, 2, 3]), [0.2, 0.5, 0.9], 0.002),
    "cube with a speck": with_cavity(centred_box([1, 1, 1]), [0.1, 0.2, 0.3], 0.002),
    "cylinder with a speck": with_cavity(gallery.prism(64, 3), [0.5, 0.2, 2.5], 0.004),
    "sphere with a speck": with_cavity(gallery.sphere(2), [0.5, 0.2, 0.3], 0.004),
    "overlapping bars": together(centred_box([1, 1.005, 2]), box([-0.24, -0.23, 0.3], [0.26, 0.27, 1.3])),
}


def random_motion(rng, size=1.0):
    return RigidTransform.from_components(rng.normal(size=3) * size, Rotation.random(rng=rng))


def shuffled(vertices, faces, rng):
    order = rng.permutation(len(vertices))
    return random_motion(rng, np.ptp(vertices)).apply(vertices[order]), rng.permutation(np.argsort(order)[faces])


def gap(points, vertices, faces):
    """The farthest that a point is from the surface, as a share of its size."""
    size = np.linalg.norm(np.ptp(vertices, axis=0))
    distances = KDTree(vertices).query(points)[0]
    if (off := distances > 1e-4 * size).any():
        surface = trimesh.Trimesh(vertices / size * 1e3, faces, process=False)
        distances[off] = trimesh.proximity.closest_point_naive(surface, points[off] / size * 1e3)[1] * size / 1e3
    return distances.max() / size
