"""The tightest box around a body."""

from dataclasses import dataclass
from itertools import permutations, product

import numpy as np
from scipy.spatial.transform import RigidTransform, Rotation

from inertia.base.arrays import Floats
from inertia.base.errors import InertiaError
from inertia.base.results import Result, Table, number, vector
from inertia.bodies.body import Body, as_held, with_geometry
from inertia.bodies.from_trimesh import TrimeshObject, trimesh_surface
from inertia.bodies.mesh import Mesh
from inertia.poses.orient import lies_in_its_plane, matrix_table, read_options, search, smallest_turn
from inertia.poses.placing.calipers import cost, rectangle_frames
from inertia.poses.placing.least_box import box_frames
from inertia.poses.placing.outline import Hull, Outline

QHULL_JOGGLE = 1e-11  # of the width: enough that Qhull merges no faces
FLARE = 1e-6  # of the width: more than single precision rounds by, so that no point within a flat face is a corner
SAME_SIZE = 4e-7  # sizes and volumes that differ by a lesser share are equal, even in single precision
_SIGNED = np.array(
    [np.diag(signs)[list(order)] for order in permutations(range(3)) for signs in product((1, -1), repeat=3)]
)
_BOX_TURNS = _SIGNED[np.linalg.det(_SIGNED) > 0]
# Of equal boxes, the one nearest to this frame is taken. It is near the canonical one, and lines up with no symmetry.
_PREFERRED = Rotation.from_rotvec([0.0137, 0.0219, 0.0311]).as_matrix() * [[1], [0.83], [0.61]]


@dataclass(frozen=True, eq=False, repr=False)
class BoundingBox(Result):
    """The tightest box around a body, as `bounding_box` returns it.

    Attributes
    ----------
    size : ndarray of shape (3,)
        The lengths of the sides, longest first. They are in the body's coordinates: metres if the unit is known, or a
        trimesh object's own numbers.
    transform : scipy.spatial.transform.RigidTransform
        It moves the centre of the box to the origin, and turns its sides along the axes.

    Examples
    --------
    >>> from inertia import shapes
    >>> box = bounding_box(shapes.box([1, 3, 2]))
    >>> box.size.round(6), round(box.volume, 6)
    (array([3., 2., 1.]), 6.0)
    """

    size: Floats
    transform: RigidTransform

    json_attributes = ("matrix", "size", "volume")

    @property
    def matrix(self) -> Floats:
        """The same as `transform`, as a 4 × 4 matrix."""
        return self.transform.as_matrix()

    @property
    def volume(self) -> float:
        """The volume of the box, in the cube of the unit of `size`."""
        return float(self.size.prod())

    def tables(self, length: str = "") -> list[Table]:
        rows = [("size", vector(self.size, length)), ("volume", number(self.volume, length and f"{length}³"))]
        return [matrix_table(self.matrix, "in the body's coordinates"), Table("Tightest box", rows=rows)]


def bounding_box(body: Body, *, axes: str = "xyz") -> BoundingBox:
    """Find the box of least volume around a body or, if the body is flat, the rectangle of least area.

    The result is the best that a search finds; it is not proven to be the least. The box of a shape holds its true
    curves. Only a curve that was cut counts as its facets, and may stand out by 0.3% of its radius.

    Parameters
    ----------
    body : body
        A mesh, point masses, a shape, a sum or cut of them, or a trimesh ``Trimesh`` or ``Scene``.
        A trimesh object may be an open surface.
    axes : str, default "xyz"
        Where the long, middle and short sides go.

    Returns
    -------
    BoundingBox
        The ``size`` of the box, and the ``transform`` that centres it with its sides along the axes.

    Examples
    --------
    The corners of a regular tetrahedron fit in a cube.

    >>> from inertia import PointMasses
    >>> bounding_box(PointMasses([[1, 1, 1], [1, -1, -1], [-1, 1, -1], [-1, -1, 1]])).size.round(6)
    array([2., 2., 2.])
    """
    held = body
    try:
        body = with_geometry(held, "bounding_box")
    except InertiaError:
        if not isinstance(held, TrimeshObject):
            raise
        body = Mesh.from_surface(trimesh_surface(held)[0], from_file=False, model="shell")  # a box needs no solid
    is_plane = lies_in_its_plane(body)
    placing, up = read_options(axes, "z" if is_plane else None)
    outline = Outline.of(body, "bounding_box")
    center, _, choice = search(body, up)
    own = choice.frames[smallest_turn(placing @ choice.frames)]
    outline = outline.seen_from(center, own)
    length = np.ptp(outline.points, axis=0).max() or 1.0
    span, dimensions = outline.span()
    frames = np.eye(3)[None]
    if dimensions == 3:
        hull = Hull.around(outline.points / length, span, QHULL_JOGGLE, FLARE)
        frames = np.vstack([frames, box_frames(hull, span)])
    elif dimensions == 2:
        found = rectangle_frames(outline.points / length, np.eye(3)[2] if is_plane else span[2])
        frames = np.vstack([frames[: len(outline.rounds)], found])
    elif dimensions == 1 and not is_plane:
        frames = span[None]

    high, low = (sign * outline.reach(sign * frames.reshape(-1, 3)).reshape(-1, 3) for sign in (1, -1))
    sizes = np.where(np.arange(3) < dimensions, high - low, 0)
    costs = cost(sizes[:, :dimensions] / length)
    turns = _BOX_TURNS[_BOX_TURNS[:, 2, 2] == 1] if is_plane else _BOX_TURNS
    turned = np.einsum("tij,fj->fti", np.abs(turns), sizes)
    fits = (turned[..., 1:] <= turned[..., :-1] * (1 + SAME_SIZE)).all(axis=2)
    fits &= (costs <= costs.min() * (1 + SAME_SIZE))[:, None]
    nearness = np.einsum("tij,fjk,ik->ft", turns, frames, _PREFERRED)
    best, turn = np.unravel_index(np.where(fits, nearness, -np.inf).argmax(), fits.shape)

    rotation = placing @ turns[turn] @ frames[best] @ own
    middle = center + (high + low)[best] / 2 @ frames[best] @ own
    size = np.maximum.accumulate(turned[best, turn, ::-1])[::-1]
    motion = RigidTransform.from_components(-rotation @ middle, Rotation.from_matrix(rotation))
    return BoundingBox(as_held(RigidTransform.from_translation(size), held).translation, as_held(motion, held))
