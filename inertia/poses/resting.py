"""The ways in which a body can lie on a table."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, overload

import numpy as np
from scipy.spatial import KDTree
from scipy.spatial.transform import RigidTransform

from inertia.base.arrays import SINGLE_ROUNDING, Floats, Ints
from inertia.base.results import Result, Table, counted, direction, number, percent, plain
from inertia.bodies.body import Body, as_held, with_geometry
from inertia.geometry.frames import cross
from inertia.geometry.topology import components
from inertia.poses.orient import lies_in_its_plane, matrix_table, search, smallest_turn
from inertia.poses.placing.curves import FACET_ANGLE, LEVEL, lowest_near
from inertia.poses.placing.outline import Hull, Outline, unit
from inertia.poses.placing.rests import Rests, best_of, lying_flat, toppled

PARTING_JOGGLE = 2e-8  # of the width: it parts faces that share a plane
SAME_HEIGHT = 2.7e-4  # of the radius; above what the search for symmetry overlooks
FACETED_HEIGHT = 5e-3  # the same for the facets of a shape
SAME_TILT = 0.5  # of the larger; facets change a tipping angle by less
UPRIGHT = 0.93  # a cosine: a long axis this near to the vertical gives no heading
SHOWN = 12
_PREFERRED_DOWN = np.array([-0.0137, -0.1129, -1])  # in the canonical pose; it lines up with no symmetry


@dataclass(frozen=True, eq=False, repr=False)
class RestingPose(Result):
    """One way in which a body can lie on the plane z = 0, with its centre of mass above the origin.

    Lengths are in the body's coordinates: metres if the unit is known, or a trimesh object's own numbers.

    Attributes
    ----------
    matrix : ndarray of shape (4, 4)
        The rotation and translation into the pose.
    probability : float
        The chance of this pose, from 0 to 1, with all its `copies` together.
    tipping_angle : float
        The least tilt from which the body falls into another pose, in radians. It is π if the body always comes
        back, and 0 if it rolls. On a curved surface it is accurate to about the angle between two facets.
    height : float
        The height of the centre of mass.
    rolls : bool
        Whether the body can rest anywhere along a curved surface, as a can does on its side.
    copies : int
        How many poses look like this one, because of symmetry. Mirror images are listed separately.

    Examples
    --------
    >>> from inertia import shapes
    >>> pose = resting_poses(shapes.box([2, 2, 2]))[0]
    >>> pose.copies, round(pose.height, 3), round(pose.tipping_angle, 3)
    (6, 1.0, 0.785)
    """

    matrix: Floats
    probability: float
    tipping_angle: float
    height: float
    rolls: bool
    copies: int

    json_attributes = ("matrix", "probability", "tipping_angle", "height", "rolls", "copies")

    @property
    def transform(self) -> RigidTransform:
        """The same as `matrix`, as a SciPy ``RigidTransform``."""
        return RigidTransform.from_matrix(self.matrix)

    def cells(self) -> tuple[str, ...]:
        tips = "it rolls" if self.rolls else f"{np.degrees(self.tipping_angle):.3g}°"
        return percent(self.probability), tips, number(self.height), str(self.copies), direction(-self.matrix[2, :3])

    def tables(self) -> list[Table]:
        return [matrix_table(self.matrix, "in the body's coordinates"), Table("Resting pose", _HEADER, [self.cells()])]


_HEADER = ("chance", "tips at", "height of the centre", "alike", "down was along")


@dataclass(frozen=True, eq=False, repr=False)
class RestingPoses(Result, Sequence[RestingPose]):
    """The sequence of poses that `resting_poses` returns, with the most likely first. It prints as a table.

    Attributes
    ----------
    poses : tuple of RestingPose
        The poses. You can also index the sequence itself, or loop over it.

    Examples
    --------
    >>> from inertia import shapes
    >>> poses = resting_poses(shapes.box([1, 2, 3]))
    >>> [round(pose.height, 3) for pose in poses]
    [0.5, 1.0, 1.5]
    """

    poses: tuple[RestingPose, ...]

    @overload
    def __getitem__(self, index: int) -> RestingPose: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[RestingPose]: ...
    def __getitem__(self, index: int | slice) -> RestingPose | Sequence[RestingPose]:
        return self.poses[index]

    def __len__(self) -> int:
        return len(self.poses)

    def as_dict(self) -> dict[str, Any]:
        """Return the poses as plain Python values, in a list under the key "poses"."""
        return {"poses": plain(self.poses)}

    def tables(self, chosen: int = 0, length: str = "") -> list[Table]:
        """The pose with the number `chosen` is marked.

        :meta private:
        """
        rows = [
            (f"{rank}{' (this one)' * (rank == chosen)}", *pose.cells())
            for rank, pose in enumerate(self, 1)
            if rank <= SHOWN or rank == chosen
        ]
        rest = self.poses[SHOWN:]
        note = f"Past the first {SHOWN}: {counted(len(rest), 'pose')}, {percent(sum(p.probability for p in rest))}."
        header = [f"{name} [{length}]" if length and name.startswith("height") else name for name in _HEADER]
        return [Table("Resting poses", ("pose", *header), rows, note if rest else "")]


def resting_poses(body: Body) -> RestingPoses:
    """Find each way in which a body can lie on a table, and how likely it is.

    The probabilities are for a body that is put down in a random attitude and topples slowly. A throw that bounces
    favours the low poses more. Poses that look alike because of symmetry are listed once, and so are all the poses
    that a body rolls through.

    Parameters
    ----------
    body : body
        A mesh, point masses, a shape, a sum or cut of them, or a trimesh ``Trimesh`` or ``Scene``.
        The result depends on the centre of mass, so give the true densities if the parts differ.

    Returns
    -------
    RestingPoses
        A sequence of `RestingPose`, with the most likely first.

    Notes
    -----
    In each pose the long axis lies over x or, if it stands upright, the middle axis does. A flat sheet lies on either
    side, but points that are given as x and y are never turned over.

    A flat spot on a curved surface is a pose of its own if it is about twice as wide as the facets. On a built-in
    shape, it must be deeper than 0.3% of the radius. The body rolls over a smaller one.

    Examples
    --------
    >>> from inertia import shapes
    >>> [(round(pose.probability, 2), pose.rolls) for pose in resting_poses(shapes.cylinder(radius=1, height=3))]
    [(0.83, True), (0.17, False)]
    """
    held, body = body, with_geometry(body, "resting_poses")
    outline, is_plane = Outline.of(body, "resting_poses", cut_rounds=True), lies_in_its_plane(body)
    center, _, choice = search(body, np.eye(3)[2] if is_plane else None)
    frame = choice.frames[0]
    outline = outline.seen_from(center, frame)
    axes, dimensions = outline.span(SINGLE_ROUNDING)
    if dimensions == 3:
        hull = Hull.around(outline.points, axes, PARTING_JOGGLE)
        outline = Outline(hull.corners, outline.rounds)
        rests = toppled(hull, axes, outline if outline.rounds else None)
    else:
        is_sheet = dimensions == 2 and not is_plane
        rests = lying_flat(axes[2] if is_sheet else np.eye(3)[2], dimensions, either_side=is_sheet)
    symmetries = choice.frames @ frame.T
    radius = np.linalg.norm(outline.points, axis=1).max()
    kinds = _alike(rests, symmetries, (FACETED_HEIGHT if outline.rounds else SAME_HEIGHT) * radius)
    preference = rests.downs @ _PREFERRED_DOWN
    is_low = rests.heights <= rests.heights[best_of(kinds, -rests.heights)[kinds]] + SAME_HEIGHT * radius
    if outline.rounds:  # `lowest_near` goes on from the lowest facet; from higher up it may stall, or find another pose
        bottoms = rests.heights[best_of(rests.labels, -rests.heights)[rests.labels]]
        is_low &= (rests.tilts == 0) | (rests.heights <= bottoms * (1 + LEVEL))
    typical = best_of(kinds, np.where(is_low, preference, -np.inf))

    # Of the rotations that give each pose take the smallest, and then lay it exactly on the face that it has found.
    rotations = _headed(rests.downs[typical], np.eye(3))[:, None] @ symmetries
    # The search for symmetry may overlook a shallow flat, so a turn counts only if it leads to the same kind of pose.
    nearest = KDTree(rests.downs).query(-rotations[..., 2, :])[1] if len(symmetries) > 1 else typical[:, None]
    is_alike = kinds[nearest] == kinds[typical, None]
    if outline.rounds:
        reaches = outline.reach(-rotations[..., 2, :].reshape(-1, 3)).reshape(is_alike.shape)
        is_alike &= reaches <= reaches[:, :1] * (1 + LEVEL)
    rotations = np.where(is_alike[..., None, None], rotations, rotations[:, :1])
    chosen = np.arange(len(typical)), smallest_turn(rotations @ frame)
    rotations, downs = rotations[chosen], rests.downs[np.where(is_alike, nearest, typical[:, None])[chosen]]
    if outline.rounds and dimensions == 3:
        downs = np.array([lowest_near(outline, down) for down in -rotations[:, 2]])
    rotations = _headed(downs, rotations) @ frame

    chances = _evened(np.bincount(kinds, rests.chances) / rests.chances.sum())
    copies = np.bincount(kinds[np.unique(rests.labels, return_index=True)[1]])
    tilts = rests.tilts[typical]
    scale = as_held(RigidTransform.from_translation(np.ones(3)), held).translation[0] if held is not body else 1.0
    heights = outline.reach(downs) * scale
    matrices = np.tile(np.eye(4), (len(downs), 1, 1))
    matrices[:, :3, :3], matrices[:, :3, 3] = rotations, np.outer(heights, [0, 0, 1]) - rotations @ center * scale
    values = zip(chances.tolist(), tilts.tolist(), heights.tolist(), (tilts == 0).tolist(), strict=True)
    poses = [RestingPose(matrix, *row, int(n)) for matrix, row, n in zip(matrices, values, copies, strict=True)]
    return RestingPoses(tuple(poses[index] for index in np.lexsort((-preference[typical], -chances))))


def _alike(rests: Rests, symmetries: Floats, same_height: float) -> Ints:
    """Labels that are also shared by the ways to lie that a symmetry exchanges."""
    if len(symmetries) == 1:
        return rests.labels
    lowest = best_of(rests.labels, -rests.heights)
    gaps, images = KDTree(rests.downs).query(rests.downs[lowest] @ symmetries)
    is_image = (gaps < FACET_ANGLE) & (np.abs(rests.heights[images] - rests.heights[lowest]) <= same_height)
    tilts, other_tilts = rests.tilts[lowest], rests.tilts[images]
    is_image &= np.abs(tilts - other_tilts) <= SAME_TILT * np.maximum(tilts, other_tilts)
    return components(len(lowest), np.nonzero(is_image)[1], rests.labels[images[is_image]])[rests.labels]


def _headed(downs: Floats, frames: Floats) -> Floats:
    """Rotations that turn these to −z, with the frames' first axes over x or, if those are upright, their second."""
    first, second = frames[..., 0, :], frames[..., 1, :]
    ahead = np.where(np.abs(np.vecdot(downs, first))[:, None] < UPRIGHT, first, second)
    ahead = unit(ahead - np.vecdot(ahead, downs)[:, None] * downs)
    return np.stack([ahead, cross(ahead, downs), -downs], axis=1)


def _evened(chances: Floats) -> Floats:
    """Mirror images are equally likely, and rounding must not choose their order."""
    order = np.argsort(-chances)
    ranks = np.cumsum(np.diff(chances[order], prepend=2) < -1e-4 * chances[order])
    chances[order] = (np.bincount(ranks, chances[order]) / np.bincount(ranks).clip(1))[ranks]
    return chances
