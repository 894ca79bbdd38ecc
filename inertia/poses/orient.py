"""One shape, one pose."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.transform import RigidTransform, Rotation

from inertia.base.arrays import Floats, Ints, unit_vector
from inertia.base.errors import InertiaError
from inertia.base.results import Matrix, Result, Table, direction, number
from inertia.bodies.body import Body, as_body, as_held
from inertia.bodies.composite import MassProperties
from inertia.bodies.mesh import Mesh
from inertia.bodies.points import PointMasses
from inertia.geometry.integrals import extent_of
from inertia.geometry.rays import FINE_RAY_COUNT, cast_rays
from inertia.geometry.triangles import join
from inertia.poses.scans.strays import pose_notes, without_strays
from inertia.poses.search.candidates import Candidates, candidate_frames
from inertia.poses.search.selection import Choice, choose_pose
from inertia.poses.search.unit_parts import unit_shape
from inertia.poses.search.unit_shape import UnitShape
from inertia.solids.matter import solid_matter

Up = str | ArrayLike | None

DIGITS = 15  # all that a float is sure to hold; far from the origin, a point's place hangs on the rotation's last ones
SAME_LINE = 1e-5  # two axes are one line if their cosine is this near to ±1, which is a quarter of a degree
SAME_TURN_DECIMALS = 9  # turns whose traces agree this far are equally small, and rounding must not pick one


@dataclass(frozen=True, eq=False, repr=False)
class Orientation(Result):
    """A body's standard pose, and how firmly its shape decides each axis.

    `orientation` returns it. The axes are named as they are in the new pose.

    Attributes
    ----------
    transform : scipy.spatial.transform.RigidTransform
        The rotation and translation into the pose, as `orient` returns it.
    roles : tuple of str
        What lies along x, y and z: "long", "middle", "short" or "up".
    free_axes : tuple of str
        The axes that could lie along other lines, while the body looks the same. The x and y of a nut are free.
    reversible_axes : tuple of str
        The axes that could point the other way, while the body looks the same.
    close_calls : tuple of str
        The axes that a slightly different copy might turn. If there are any, orient one copy and `align` the others.
    equivalent_poses : int or None
        How many rotations give this pose, such as 24 for a cube. The smallest of them is used. It is None if there
        are infinitely many, as for a line or a cone.
    notes : tuple of str
        Remarks on stray points that may have turned the pose.

    Examples
    --------
    >>> from inertia import shapes
    >>> found = orientation(shapes.cylinder(radius=1, height=5))
    >>> found.roles, found.free_axes, found.equivalent_poses
    (('long', 'middle', 'short'), ('y', 'z'), None)
    """

    transform: RigidTransform
    roles: tuple[str, ...]
    free_axes: tuple[str, ...]
    reversible_axes: tuple[str, ...]
    close_calls: tuple[str, ...]
    equivalent_poses: int | None
    notes: tuple[str, ...] = ()

    json_attributes = ("matrix", "roles", "free_axes", "reversible_axes", "close_calls", "equivalent_poses", "notes")

    @property
    def matrix(self) -> Floats:
        """The same as `transform`, as a 4 × 4 matrix."""
        return self.transform.as_matrix()

    def tables(self) -> list[Table]:
        rows = []
        for name, role, axis in zip("xyz", self.roles, self.matrix[:3, :3], strict=True):
            remarks = ["free by symmetry"] * (name in self.free_axes)
            remarks += ["either end, by symmetry"] * (name in self.reversible_axes)
            remarks += ["a close call"] * (name in self.close_calls)
            rows.append((name, role, direction(axis), "; ".join(remarks) or "settled"))
        notes = [f"{note[0].upper()}{note[1:]}." for note in self.notes]
        if self.equivalent_poses != 1:
            notes.append(
                f"{self.equivalent_poses or 'Infinitely many'} rotations give this pose. The smallest is shown."
            )
        if self.close_calls:
            notes.append("Where the verdict is a close call, a slightly different copy may get another pose.")
        axes = Table("Axes of the pose", ("axis", "role", "was along", "verdict"), rows, " ".join(notes))
        return [matrix_table(self.matrix, "in the body's coordinates"), axes]


def matrix_table(values: Floats, unit: str) -> Table:
    """A 4 × 4 motion, with the digits to be applied as it is printed."""
    shown = values.copy()
    shown[:3, :3] = np.where(np.abs(shown[:3, :3]) < 10.0 ** (1 - DIGITS), 0, shown[:3, :3].round(DIGITS))
    shown[:3, 3][np.abs(shown[:3, 3]) < 10.0**-DIGITS * np.abs(shown[:3, 3]).max()] = 0
    cells = [[number(value, digits=DIGITS) for value in row] for row in shown]
    return Table(f"Matrix, {unit}", rows=[(Matrix.of(values, cells),)], key="matrix")


def orient(body: Body, *, axes: str = "xyz", up: Up = None, drop_strays: bool = False) -> RigidTransform:
    """Find the rotation and translation that put a body in its standard pose.

    The centre of mass goes to the origin, the long axis (the smallest moment) to x, and the short axis to z. The pose
    depends only on the shape, not on where it was or how it is meshed. Nothing is mirrored or scaled, so points that
    are given as x and y stay in their plane.

    Parameters
    ----------
    body : body
        A mesh, point masses, a shape, a sum or cut of them, or a trimesh ``Trimesh`` or ``Scene``. A bare
        `MassProperties` or tensor is oriented as its equivalent ellipsoid.
    axes : str, default "xyz"
        Where the long, middle and short axes go. With "zxy", the long axis stands on z.
    up : str or array_like of shape (3,), optional
        With an axis such as "y", the body turns only about that axis, and its longer level axis goes to the first
        of the other letters in `axes`. A vector is the direction that is turned to +z.
    drop_strays : bool, default False
        Ignore the points of a scan that belong to no surface.

    Returns
    -------
    scipy.spatial.transform.RigidTransform
        It acts on the body's coordinates, which are in metres if the unit is known. For a trimesh object it acts on
        that object's own numbers, whatever its ``units``.

    See Also
    --------
    orientation : Also tells whether another copy will get the same pose.
    orient_file : Does the same for a file, and writes it.

    Examples
    --------
    >>> from inertia import t_handle
    >>> handle = t_handle(tilted=True)
    >>> posed = handle.transformed(orient(handle))
    >>> np.ptp(posed.vertices, axis=0).round(9)
    array([0.1  , 0.06 , 0.012])
    """
    return canonical(body, axes, up, drop_strays).transform


def orientation(body: Body, *, axes: str = "xyz", up: Up = None, drop_strays: bool = False) -> Orientation:
    """Find the same pose as `orient`, and report how firmly the shape decides each axis.

    Parameters
    ----------
    body : body
        A mesh, point masses, a shape, a sum or cut of them, or a trimesh ``Trimesh`` or ``Scene``. A bare
        `MassProperties` or tensor is oriented as its equivalent ellipsoid.
    axes : str, default "xyz"
        Where the long, middle and short axes go. With "zxy", the long axis stands on z.
    up : str or array_like of shape (3,), optional
        With an axis such as "y", the body turns only about that axis, and its longer level axis goes to the first
        of the other letters in `axes`. A vector is the direction that is turned to +z.
    drop_strays : bool, default False
        Ignore the points of a scan that belong to no surface.

    Returns
    -------
    Orientation
        The ``transform``, the axes that symmetry leaves free, and those that were a close call.

    Examples
    --------
    >>> from inertia import t_handle
    >>> found = orientation(t_handle())
    >>> found.reversible_axes, found.close_calls, found.equivalent_poses
    (('x', 'z'), (), 2)
    """
    found = canonical(body, axes, up, drop_strays)
    return found if drop_strays or not isinstance(body, PointMasses) else replace(found, notes=pose_notes(body))


def canonical(body: Body, axes: str, up: Up, drop_strays: bool = False) -> Orientation:
    """`orientation`, without the look for stray points that its notes take."""
    placing, upward = read_options(axes, up)
    held, body = body, as_body(body, "orient")
    if drop_strays:
        body = without_strays(body)
    if upward is None and lies_in_its_plane(body):
        upward = np.eye(3)[2]
    center, candidates, choice = search(body, upward)
    rotations = placing @ choice.frames
    best = int(smallest_turn(rotations))
    rotation = Rotation.from_matrix(rotations[best])
    cosines = np.einsum("nij,ij->ni", choice.frames, choice.frames[best])
    free = (np.abs(cosines) < 1 - SAME_LINE).any(axis=0)
    free[list(candidates.endless)] = True
    close = np.isin(range(3), choice.close) | (np.isin(range(3), candidates.weak) & ~free)
    row_of_axis = np.abs(placing).argmax(axis=1)

    def names(flags: np.ndarray) -> tuple[str, ...]:
        return tuple(name for name, row in zip("xyz", row_of_axis, strict=True) if flags[row])

    roles = ("long", "middle", "short") if upward is None else ("long", "short", "up")
    return Orientation(
        as_held(RigidTransform.from_components(-rotation.apply(center), rotation), held),
        tuple(roles[row] for row in row_of_axis),
        names(free),
        names((cosines < 0).any(axis=0) & ~free),
        names(close),
        None if candidates.endless else len(choice.frames),
    )


def lies_in_its_plane(body: MassProperties) -> bool:
    """Whether it is points given as x and y. Turned over, they would be their own mirror image."""
    return isinstance(body, PointMasses) and body.dimensions == 2


def search(body: MassProperties, up: Floats | None) -> tuple[Floats, Candidates, Choice]:
    """The body's centre, the frames that could be its own, and those that are."""
    shape = unit_shape(body, for_symmetry=True)
    center = body.center_of_mass
    candidates = candidate_frames(shape, shape.covariance, up)
    choice = choose_pose(shape, candidates)
    if isinstance(body, Mesh) and len(body.matter.points) and not body.grading:
        center, covariance = _without_overlap(body, shape, choice.frames)
        candidates = candidate_frames(shape, covariance, up)
        choice = choose_pose(shape, candidates)
    return center, candidates, choice


def smallest_turn(rotations: Floats) -> Ints:
    """Its index, along the last axis before the matrices."""
    return np.trace(rotations, axis1=-2, axis2=-1).round(SAME_TURN_DECIMALS).argmax(axis=-1)


def read_options(axes: str, up: Up) -> tuple[Floats, Floats | None]:
    """The rotation that puts a frame's rows in their places, and the direction that must be its third."""
    order = str(axes).strip().lower()
    if sorted(order) != ["x", "y", "z"]:
        raise InertiaError(
            f'{axes!r} is not an order of x, y and z; say where the long, middle and short axes go, as in `axes="zxy"`'
        )
    upward = None
    if up is not None:
        kept, upward = _read_up(up)
        order = order.replace(kept, "") + kept
    placing = np.eye(3)[:, ["xyz".index(name) for name in order]]
    placing[:, 1] *= np.sign(np.linalg.det(placing))
    return placing, upward


def _read_up(up: Up) -> tuple[str, Floats]:
    if not isinstance(up, str):
        return "z", unit_vector(up, "up")  # type: ignore[arg-type]
    name = up.strip().lower()
    if name in ("x", "y", "z", "+x", "+y", "+z", "-x", "-y", "-z"):
        return name[-1], np.eye(3)["xyz".index(name[-1])]
    try:
        numbers = [float(word) for word in name.strip("()[]").replace(",", " ").split()]
    except ValueError as error:
        raise InertiaError(
            f'{up!r} is not a direction; give an axis as `up="y"`, or a vector as `up="0,1,1"`'
        ) from error
    return "z", unit_vector(numbers, "up")


def _without_overlap(mesh: Mesh, shape: UnitShape, frames: Floats) -> tuple[Floats, Floats]:
    """The centre and covariance of the true mass, with sampling noise that is the same in any pose.

    The rays are cast again along the shape's own frame, and the result is averaged over its symmetries.
    """
    moments = mesh.moments
    if mesh.matter.solid:
        layers = mesh.matter.layers
        vertices, faces = join(layers)
        extent = extent_of(vertices, faces)
        spreads = np.linalg.norm(frames[0] @ extent.axes.T * extent.spreads, axis=1)
        hits = cast_rays(vertices, faces, replace(extent, axes=frames[0], spreads=spreads), FINE_RAY_COUNT)
        moments = solid_matter(layers, hits).moments()
    turns = frames.mT @ frames[0]
    covariance = (turns @ moments.scatter @ turns.mT).mean(axis=0) / moments.weight / shape.radius**2
    return shape.center + turns.mean(axis=0) @ (moments.mean - shape.center), covariance
