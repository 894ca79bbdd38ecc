"""Bodies before and after they are oriented or aligned, at rest, and in their boxes."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from typing import TypeAlias

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from mpl_toolkits.mplot3d import Axes3D
from scipy.spatial.transform import RigidTransform

from inertia.base.arrays import Floats
from inertia.base.errors import InertiaError
from inertia.base.results import number, percent
from inertia.bodies.body import Body, as_body, as_held, with_geometry
from inertia.plot.artists import Curve, SolidArtist, open_frame
from inertia.plot.geometry import body_pieces
from inertia.plot.pieces import Piece, reach_of, revolved
from inertia.plot.style import AXIS_COLORS, BODY_COLOR, axes_or_new, new_figure
from inertia.poses.align import Alignment
from inertia.poses.box import BoundingBox
from inertia.poses.orient import Orientation
from inertia.poses.placing.outline import Outline
from inertia.poses.resting import RestingPose

Pose: TypeAlias = RigidTransform | Orientation | Alignment | RestingPose | BoundingBox

MOVING_COLOR = "#E69F00"
_TABLE = "#E9DCC3"
_CENTER_COLOR = "#D55E00"
_MOST_POSES = 6
_ARM = 1.25  # the coordinate axes' length, in radii


def plot_pose(body: Body, ax: Axes3D | None = None, *, transform: Pose | None = None) -> SolidArtist:
    """Draw a body with the directions of x, y and z from its centre of mass.

    Parameters
    ----------
    body : body
        A mesh, point masses, a shape, or a sum or cut of them.
    ax : Axes3D, optional
        The 3-D axes to draw in. By default a new pyplot figure is made.
    transform : RigidTransform, optional
        A rotation and translation to apply first, such as the result of `orient` or `align`.

    Returns
    -------
    matplotlib.artist.Artist
        The solid that was drawn.

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> from inertia import plot, t_handle
    >>> ax = Figure().add_subplot(projection="3d")
    >>> [text.get_text() for text in plot.plot_pose(t_handle(), ax).axes.texts]
    ['x', 'y', 'z']
    """
    held, body = body, as_body(body, "a figure")
    pieces, center = body_pieces(body), body.center_of_mass
    if transform is not None:
        motion = _transform_of(transform, held)
        pieces, center = _moved(pieces, motion), motion.apply(center)
    return _draw(axes_or_new(ax, (5, 5), solid=True), pieces, center)


def orientation_figure(body: Body, transform: Pose) -> Figure:
    """Make a figure of a body before and after it is oriented.

    Parameters
    ----------
    body : body
        A mesh, point masses, a shape, or a sum or cut of them.
    transform : RigidTransform or Orientation
        The result of `orient` or `orientation` for this body.

    Returns
    -------
    matplotlib.figure.Figure
        A notebook shows it, and `save_figure` writes it.

    Examples
    --------
    >>> from inertia import orient, plot, t_handle
    >>> handle = t_handle(tilted=True)
    >>> [ax.get_title() for ax in plot.orientation_figure(handle, orient(handle)).axes]
    ['Before', 'After']
    """
    body, transform = as_body(body, "a figure"), _transform_of(transform, body)
    figure, before, after = _two_panels()
    plot_pose(body, before)
    plot_pose(body, after, transform=transform)
    return figure


def box_figure(body: Body, transform: Pose) -> Figure:
    """Make a figure of a body in its bounding box, before and after the box is turned onto x, y and z.

    Parameters
    ----------
    body : body
        A mesh, point masses, a shape, or a sum or cut of them.
    transform : BoundingBox or RigidTransform
        The result of `bounding_box` for this body, or its ``transform``.

    Returns
    -------
    matplotlib.figure.Figure
        A notebook shows it, and `save_figure` writes it.

    Examples
    --------
    >>> from inertia import bounding_box, plot, t_handle
    >>> handle = t_handle()
    >>> plot.box_figure(handle, bounding_box(handle)).axes[1].get_title()
    'After: 0.1 × 0.06 × 0.012 m'
    """
    body, transform = with_geometry(body, "a figure"), _transform_of(transform, body)
    outline = Outline.of(body, "a box").seen_from(transform.inv().translation, transform.rotation.as_matrix())
    half = outline.reach(np.eye(3))
    corners = np.array(list(product((-1, 1), repeat=3))) * half
    edges = [(a, a | bit) for a in range(8) for bit in (1, 2, 4) if not a & bit]
    figure, before, after = _two_panels()
    size = " × ".join(number(2 * side * (side > 1e-9 * half.max()), digits=4) for side in half)
    after.set_title(f"After: {size} {body.units.label(length=1)}".rstrip())
    pieces = _moved(body_pieces(body), transform)
    for ax, motion in ((before, transform.inv()), (after, RigidTransform.identity())):
        solid = _draw(ax, _moved(pieces, motion), motion.translation, float(np.linalg.norm(half)))
        for start, stop in motion.apply(corners)[np.array(edges)]:
            Curve(np.linspace(start, stop, 100), solid, faint=0.25, color=MOVING_COLOR, linewidth=1.3)
    return figure


def resting_figure(body: Body, poses: Sequence[RestingPose], *, chosen: int | None = None) -> Figure:
    """Make a figure of a body on a table, in up to six of its most likely poses.

    A dot marks the centre of mass, and a dotted line drops from it to the table.

    Parameters
    ----------
    body : body
        A mesh, point masses, a shape, or a sum or cut of them.
    poses : sequence of RestingPose
        The result of `resting_poses` for this body.
    chosen : int, optional
        The number of a pose, counted from 1. It is always shown, and its title is bold.

    Returns
    -------
    matplotlib.figure.Figure
        A notebook shows it, and `save_figure` writes it.

    Examples
    --------
    >>> from inertia import plot, resting_poses, shapes
    >>> can = shapes.cylinder(radius=1, height=3)
    >>> [ax.get_title() for ax in plot.resting_figure(can, resting_poses(can)).axes]
    ['1: 83.2%, rolls', '2: 16.8%, tips at 34°']
    """
    held, body = body, as_body(body, "a figure")
    ranks = list(range(1, min(len(poses), _MOST_POSES) + 1))
    ranks[-1] = max(ranks[-1], chosen or 0)
    rows = 1 + (len(ranks) > 3)
    columns = -(-len(ranks) // rows)
    figure = new_figure(3.4 * columns, 3.5 * rows)
    pieces = body_pieces(body)
    reach = reach_of(pieces, body.center_of_mass)
    for place, rank in enumerate(ranks, 1):
        pose, ax = poses[rank - 1], figure.add_subplot(rows, columns, place, projection="3d")
        transform = _transform_of(pose, held)
        placed = _moved(pieces, transform)
        heights = np.concatenate([piece.vertices[:, 2] for piece in placed])
        top = heights.min() - 0.002 * reach  # points and wires are drawn with some thickness
        table = revolved([0, 1.1 * reach, 1.1 * reach, 0], top - reach * np.array([0.03, 0.03, 0, 0]), _TABLE, 96)
        open_frame(ax, (0, 0, 0.4 * heights.max()), 1.2 * reach)
        ax.view_init(20, -60)
        SolidArtist(ax, [*placed, table])
        center = transform.apply(body.center_of_mass)
        ax.plot(*np.transpose([center * [1, 1, 0], center]), "o:", markevery=[1], color=_CENTER_COLOR, zorder=6)
        tips = (
            "rolls" if pose.rolls else f"tips at {np.degrees(pose.tipping_angle):.{2 + (pose.tipping_angle > 1.7)}g}°"
        )
        ax.set_title(f"{rank}: {percent(pose.probability)}, {tips}", fontweight="bold" if rank == chosen else "normal")
    return figure


def alignment_figure(moving: Body, fixed: Body, transform: Pose) -> Figure:
    """Make a figure of two bodies before and after they are aligned.

    Where their surfaces coincide, the two colours mix.

    Parameters
    ----------
    moving : body
        The body that is moved.
    fixed : body
        The body that stays where it is.
    transform : Alignment or RigidTransform
        The result of ``align(moving, fixed)``, or its ``transform``.

    Returns
    -------
    matplotlib.figure.Figure
        A notebook shows it, and `save_figure` writes it.

    Examples
    --------
    >>> from inertia import align, plot, t_handle
    >>> moving, fixed = t_handle(tilted=True), t_handle()
    >>> figure = plot.alignment_figure(moving, fixed, align(moving, fixed))
    >>> [ax.get_title() for ax in figure.axes]
    ['Before', 'After']
    """
    transform = _transform_of(transform, moving)
    moving, fixed = as_body(moving, "a figure"), as_body(fixed, "a figure")
    still, center = body_pieces(fixed), fixed.center_of_mass
    pieces = [replace(piece, color=MOVING_COLOR) for piece in body_pieces(moving)]
    start = moving.center_of_mass
    figure, before, after = _two_panels()
    # Bodies that are far apart would be two specks.
    apart, room = np.linalg.norm(start - center), reach_of(still, center) + reach_of(pieces, start)
    shift = (center - start) * (1 - room / apart) if apart > 2 * room else np.zeros(3)
    if shift.any():
        before.set_title("Before (drawn closer together)")
    _draw(before, still + [piece.mapped(np.eye(3), shift) for piece in pieces], (center + start + shift) / 2)
    _draw(after, still + _moved(pieces, transform), center)
    handles = [Patch(color=MOVING_COLOR, label="moving"), Patch(color=BODY_COLOR, label="fixed")]
    figure.legend(handles=handles, loc="outside lower center", ncols=2, frameon=False)
    return figure


def _transform_of(pose: Pose, held: Body) -> RigidTransform:
    """The pose's transform, in the coordinates in which the body is drawn."""
    transform = getattr(pose, "transform", pose)
    if not isinstance(transform, RigidTransform):
        raise InertiaError(
            f"the figure needs a pose, not an object of type {type(pose).__name__}; give the result of orient, "
            "align or bounding_box, or `RigidTransform.from_matrix(matrix)`"
        )
    return as_held(transform, held, undo=True)


def _two_panels() -> tuple[Figure, Axes3D, Axes3D]:
    figure = new_figure(9, 4.8)
    before, after = figure.subplots(1, 2, subplot_kw={"projection": "3d"})
    before.set_title("Before")
    after.set_title("After")
    return figure, before, after


def _moved(pieces: list[Piece], transform: RigidTransform) -> list[Piece]:
    return [piece.mapped(transform.rotation.as_matrix(), transform.translation) for piece in pieces]


def _draw(ax: Axes3D, pieces: list[Piece], center: Floats, reach: float = 0.0) -> SolidArtist:
    reach = max(reach, reach_of(pieces, center))
    open_frame(ax, center, 1.08 * _ARM * reach)
    ax.view_init(28, 35)
    solid = SolidArtist(ax, pieces)
    for name, axis, color in zip("xyz", _ARM * reach * np.eye(3), AXIS_COLORS, strict=True):
        Curve(np.linspace(center, center + axis, 200), solid, faint=0.3, color=color, linewidth=1.6)
        ax.text(*(center + 1.1 * axis), name, color=color, ha="center", va="center", zorder=6)
    return solid
