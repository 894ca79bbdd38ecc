"""How often saving, remeshing or noise turns the pose that `orient` finds.

Give a number of trials for each shape, such as 20, and then any mesh files to use in place of the built-in shapes.
"""

import sys
from collections import Counter

import numpy as np
from scipy.spatial.transform import RigidTransform, Rotation

import inertia
from examples.gallery import SHAPES, subdivided
from inertia.geometry.nearest import TriangleTree, lengths
from inertia.geometry.triangles import weld

rng = np.random.default_rng(0)


def remeshed(vertices, faces, size):
    """Finer everywhere, and finer still in a random half of the triangles."""
    vertices, faces = subdivided(vertices, faces)
    split = rng.random(len(faces)) < 0.5
    middles = np.einsum("nk,nki->ni", rng.dirichlet([2, 2, 2], split.sum()), vertices[faces[split]])
    four = np.column_stack([faces[split], len(vertices) + np.arange(len(middles))])
    return np.vstack([vertices, middles]), np.vstack(
        [faces[~split], four[:, [0, 1, 3, 1, 2, 3, 2, 0, 3]].reshape(-1, 3)]
    )


def noisy(share):
    return lambda vertices, faces, size: (vertices + rng.normal(size=vertices.shape) * share * size, faces)


# Each change, the type that the moved copy is saved in, and the share of the size that counts as a turn.
CHANGES = {
    "moved and renumbered": (noisy(0), np.float64, 1e-3),
    "saved as float32": (noisy(0), np.float32, 1e-3),
    "remeshed": (remeshed, np.float64, 1e-3),
    "noise of 1e-5": (noisy(1e-5), np.float64, 1e-2),
    "noise of 1e-4": (noisy(1e-4), np.float64, 1e-2),
    "noise of 1e-3": (noisy(1e-3), np.float64, 3e-2),
}

trials = int(sys.argv[1]) if sys.argv[1:] else 1
if sys.argv[2:]:
    meshes = map(inertia.load, sys.argv[2:])
else:
    meshes = (inertia.Mesh(*make()) for make in list(SHAPES.values())[: None if sys.argv[1:] else 4])
tried, turned = Counter(), Counter()
for mesh in meshes:
    vertices, faces = weld(mesh.vertices, mesh.faces)
    found = inertia.orientation(mesh)
    kind = "close call" if found.close_calls else "symmetric" if found.free_axes else "settled"
    posed = found.transform.apply(vertices)
    tree, size = TriangleTree(posed, faces), np.linalg.norm(np.ptp(posed[faces.ravel()], axis=0))
    for name, (change, saved_as, limit) in list(CHANGES.items()) * trials:
        points, triangles = change(vertices, faces, size)
        move = RigidTransform.from_components(rng.normal(size=3) * size, Rotation.random(rng=rng))
        order = rng.permutation(len(points))
        copy = inertia.Mesh(move.apply(points[order]).astype(saved_as), rng.permutation(np.argsort(order)[triangles]))
        again = (inertia.orient(copy) * move).apply(vertices[np.unique(faces)])
        tried[name, kind] += 1
        turned[name, kind] += lengths(tree.steps(again, limit * size)).max() > limit * size

kinds = ("settled", "symmetric", "close call")
print(f"{'copies that turned':22}" + "".join(f"{kind:>14}" for kind in kinds))
for name in CHANGES:
    print(f"{name:22}" + "".join(f"{f'{turned[name, kind]} of {tried[name, kind]}':>14}" for kind in kinds))
