"""The few frames that could be a shape's own. A frame's rows are its long, middle and short axes.

The principal axes fix what they can. Where moments tie or nearly tie, the shape's ripples do: its departures from a
circle or a ball, such as the four corners of a square. A ripple's height is a share of the radius, and its order is
how often it repeats in a turn. The strongest feature that can fix an axis does so. Weaker ones only choose among the
results, so a small hole does not leave a cube askew. Every step turns with the shape, so the set of frames does too.

Thresholds are not round numbers, since designed parts have round sizes and would land exactly on them.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from inertia.base.arrays import Floats, Ints
from inertia.bodies.geometries import SEGMENTS
from inertia.geometry.frames import HALF_TURNS, cross, frame_about, turned_about_third
from inertia.poses.search.unit_shape import (
    NODE_WEIGHTS,
    ORDERS,
    SAME_SURFACE,
    SPHERE_NODES,
    TIED,
    UnitShape,
    alternate_powers,
    legendre_powers,
    spread_directions,
)

# A gap is the difference of two variances, as a share of their sum.
NEARLY_TIED = 1e-2  # a slightly different copy may close a gap under this
LOOSE = 0.09  # under this gap, noise tilts principal axes by over ten times its size, so corners are surer
NO_VARIANCE = 1e-10  # of the total: a line's two small variances are only rounding, and tie
MAX_PRODUCT = 0.97e-2  # of the largest moment: a frame with a larger product of inertia is not nearly principal
GAP_PER_PRODUCT = 7  # noise makes both gaps and products of inertia, and a gap is seldom this many times larger
SAME_AXIS = 1e-3  # radians; corners that agree this well with the principal axes leave them as they are

CLEAR_RIPPLE = 1.3e-3  # a lower one may be noise, so an axis that rests on it is a close call
NOISY_RIPPLE = 10 * CLEAR_RIPPLE  # noise that parts tied moments may raise ripples up to this
FAINT_RIPPLE = 2e-6  # single precision makes ripples a tenth as high
FAINT_ON_BALL = FAINT_RIPPLE / 20  # rounding averages out further over a ball than around a circle
STRONG_ENOUGH = 0.13  # of the strongest ripple. Low orders suffer least from noise, so the lowest with as much is used
STANDS_OUT = 0.37  # the same where moments only nearly tie, as noise is then stronger
IRREGULAR = 0.083  # a stray ripple with this share of the corners' height marks a lump; noise of 3e-3 makes less
CUBE_ORDER = 4  # and the middle one of those that are looked for on a ball
HIGHEST_ORDERS = (16, 360)  # about an axis: a quick look for corners, and then one for a gear's teeth

ON_AXIS = 1e-6  # of the radius: a shape that is all this near to an axis is a line, even in single precision
SAME_PLACE = 1e-5  # places and angles that differ by less are the same, even in single precision
MAX_FARTHEST = 4096  # a round shape is framed by its farthest vertices, unless comparing so many would be slow
MAX_POLES = 120  # the same for a ball; no symmetry has more copies of a vertex, short of a round one
FEW_FACES = 500  # with fewer, each pole's corners are found sooner than a symmetry is proven
SQUARER = 1.21  # axes point at corners, unless turning them to face the sides is this much squarer
FACING_POWER = 256  # a cosine to this power is a half at 4°, which is when a face counts as facing along an axis
FACING_FLOOR = 1e-3  # so that a shape with no such face is judged by its box alone
MIRROR_DIRECTIONS = 4  # a chance match of five orders along this many is not to be feared

SEARCH_GRID = spread_directions(1500)  # 5° apart, and the narrowest peak is about 30° wide
CLIMB_FROM = 0.7  # of the highest: climbing starts above this, which leaves out a cube's corners at 2/3
SAME_PEAK_HEIGHT = 0.93  # of the highest peak: symmetry may make these equal, but for noise
NEAR_PEAK_HEIGHT = 0.77  # the same where moments only nearly tie, as a stretch up to LOOSE moves them further apart
SAME_PEAK = 0.999  # a cosine: climbs that end within 2.6° found one peak
UPHILL_STEPS, NEWTON_STEPS = 25, 15  # to get near a peak, and then onto it within rounding
NEARLY_LEVEL = 0.02  # a slope, as a share of the height: once all are under it, every climb is near its peak
CONVERGED = 1e-9  # radians; after a step this short, Newton's next would be rounding
MIN_BEND, MAX_STEP = 0.05, 0.1  # keep Newton's method from leaping along a ridge; the step is in radians

QUARTER_TURNS = np.arange(4) * np.pi / 2


@dataclass(frozen=True, eq=False)
class Candidates:
    frames: Floats  # (n, 3, 3)
    weak: tuple[int, ...] = ()  # axes that rest on a faint feature
    endless: tuple[int, ...] = ()  # axes that any direction would serve as, for a line or a truly round shape
    # Frames that point between two teeth. They serve where that is a mirror plane, as through a keyway.
    spares: Floats = field(default_factory=lambda: np.empty((0, 3, 3)))


@dataclass(frozen=True, eq=False)
class _Corners:
    """The corners, lobes or teeth about an axis."""

    angles: Floats
    height: float = 0.0  # of their ripple
    stray: float = 0.0  # the height of the strongest ripple that does not repeat with them


def candidate_frames(shape: UnitShape, covariance: Floats, up: Floats | None = None) -> Candidates:
    """With `up`, that is the third axis of every frame."""
    if shape.is_point:
        return Candidates(frame_about(np.eye(3)[2] if up is None else up)[None], endless=(0, 1, 2)[: 2 + (up is None)])
    basis = np.eye(3) if up is None else frame_about(up)[:2]
    variances, vectors = np.linalg.eigh(basis @ covariance @ basis.T)
    axes = vectors.T[::-1] @ basis
    if up is not None:
        axes = np.vstack([axes, up])
    axes[1] = cross(axes[2], axes[0])
    gaps = _gaps(variances[::-1].clip(0), covariance)
    found = _by_moments(shape, axes, gaps)
    for frames in _by_corners(shape, axes, gaps) if shape.noisy else ():
        if _has_same_axes(frames, found.frames[0]):
            break
        weak = tuple(sorted({*found.weak, *_axes_beside(gaps < LOOSE)}))
        fitting = frames[_nearly_principal(frames, covariance, len(basis))]
        if len(fitting):
            return Candidates(fitting, found.weak)
        found = replace(found, weak=weak)  # the corners and the moments disagree
    return found


def _gaps(variances: Floats, covariance: Floats) -> Floats:
    """How far each variance is above the next."""
    return -np.diff(variances) / (variances[..., :-1] + variances[..., 1:] + NO_VARIANCE * np.trace(covariance))


def _axes_beside(chosen_gaps: np.ndarray) -> tuple[int, ...]:
    return tuple(sorted({int(axis) + step for axis in np.flatnonzero(chosen_gaps) for step in (0, 1)}))


def _by_moments(shape: UnitShape, axes: Floats, gaps: Floats) -> Candidates:
    """The principal axes, with ripples in place of those that tie. With only one gap, the third axis is given."""
    near = _axes_beside((gaps > shape.tie) & (gaps < NEARLY_TIED))
    if gaps.min() > shape.tie:
        return Candidates(axes * (HALF_TURNS if len(gaps) == 2 else HALF_TURNS[[0, 3]]), near)
    if len(gaps) == 1:
        return _about(shape, axes[2:], 2)
    if gaps.sum() > shape.tie:
        row = 0 if gaps[0] > gaps[1] else 2
        found = _about(shape, axes[[row]], row)
        return Candidates(
            _both_ends(found.frames, row), near or found.weak, found.endless, _both_ends(found.spares, row)
        )
    if all(_is_round(shape, frame_about(axis)) for axis in np.eye(3)[:2]):
        return Candidates(np.eye(3)[None], endless=(0, 1, 2))
    poles, row, height = _poles(shape, ORDERS, STRONG_ENOUGH, SAME_PEAK_HEIGHT)
    found = _about(shape, poles, row)
    return found if height > CLEAR_RIPPLE else replace(found, weak=(0, 1, 2))


def _by_corners(shape: UnitShape, axes: Floats, gaps: Floats) -> Iterator[Floats]:
    """Where moments nearly tie, the frames that clear corners or faces give: for all three axes, and then for two.

    Noise parts the tied moments of a cube, and its principal axes then point anywhere. Its faces stay where they were.
    """
    if len(gaps) == 2 and TIED < gaps.sum() < LOOSE:
        poles, _, height = _poles(shape, ORDERS[1:], STANDS_OUT, NEAR_PEAK_HEIGHT)
        # Put the height on the scale of a ripple about an axis.
        height *= _height_per_moment(shape.dimension, CUBE_ORDER) / _height_per_moment(3, CUBE_ORDER)
        frames = _regular_frames(shape, poles, height) if height > max(gaps.sum(), CLEAR_RIPPLE) else None
        if frames is not None:
            yield frames
            yield np.roll(frames, 1, axis=1)  # the poles may be the long axis
    if TIED < gaps.min() < LOOSE:
        row = 0 if gaps[0] > gaps[-1] else 2
        frames = _regular_frames(shape, axes[[row]])
        if frames is not None:
            yield frames if len(gaps) == 1 else _both_ends(np.roll(frames, int(row == 0), axis=1), row)


def _regular_frames(shape: UnitShape, poles: Floats, pole_height: float = 0.0) -> Floats | None:
    """The frames with a pole as their third row and a corner as their first, if the shape repeats about each pole."""
    frames = []
    for frame in map(frame_about, poles):
        variances, vectors = np.linalg.eigh(frame[:2] @ shape.covariance @ frame[:2].T)
        variances += NO_VARIANCE * np.trace(shape.covariance)
        stretch = np.ptp(variances) / variances.sum()
        # With the stretch undone, an oblong repeats as a square does.
        evened = np.vstack([vectors / np.sqrt(variances / variances.mean()) @ vectors.T @ frame[:2], frame[2]])
        corners = _corners(shape, evened, STANDS_OUT, NOISY_RIPPLE if stretch < NEARLY_TIED else 0)
        is_clear = corners.height > max(stretch, CLEAR_RIPPLE)
        if corners.stray >= IRREGULAR * max(corners.height * is_clear, pole_height):
            return None
        oval = np.arctan2(vectors[1, 1], vectors[0, 1]) + QUARTER_TURNS  # a round shape has only its principal axes
        frames.append(turned_about_third(frame, corners.angles if is_clear else oval))
    return np.concatenate(frames)


def _has_same_axes(frames: Floats, other: Floats) -> bool:
    """Whether any frame has the other's three lines, in any order."""
    return bool((np.abs(frames @ other.T).max(axis=1) > np.cos(SAME_AXIS)).all(axis=1).any())


def _nearly_principal(frames: Floats, covariance: Floats, count: int) -> np.ndarray:
    """Which frames have small products of inertia, and their first `count` axes in order from long to short."""
    seen = frames[:, :count] @ covariance @ frames[:, :count].mT
    variances = np.einsum("nii->ni", seen)
    products = np.abs(np.triu(seen, 1)).max(axis=(1, 2)) / variances[:, :2].sum(axis=1)
    noise = (GAP_PER_PRODUCT * products).clip(TIED, NEARLY_TIED)  # an order that noise made is not worth keeping
    return (products < MAX_PRODUCT) & (_gaps(variances, covariance).min(axis=1) > -noise)


def _both_ends(frames: Floats, row: int) -> Floats:
    """These frames, and each with the given row reversed by a half turn about the one that points at a corner."""
    return np.concatenate([frames, frames * HALF_TURNS[2 if row == 0 else 1]])


def _about(shape: UnitShape, axes: Floats, row: int) -> Candidates:
    """Frames that have one of these axes as the given row, which is the first or the last."""
    frames: list[Floats] = []
    spares: list[Floats] = []
    others = (1, 2) if row == 0 else (0, 1)
    weak = endless = False
    sources, turns = _copies(shape, axes)
    for index, frame in enumerate(frame_about(axes)):
        if sources[index] < index:
            frames.append(frames[sources[index]] @ turns[index].T)
            spares.append(spares[sources[index]] @ turns[index].T)
            continue
        endless = _is_round(shape, frame)
        corners = _Corners(QUARTER_TURNS, 1.0) if endless else _corners(shape, frame, STRONG_ENOUGH)
        weak |= corners.height <= CLEAR_RIPPLE
        count = len(corners.angles)
        frames.append(turned_about_third(frame, corners.angles))
        # Moments are blind to more teeth than their highest order, and so see a mirror plane that the teeth lack.
        uneven = ORDERS[-1] < count <= HIGHEST_ORDERS[-1] and len(_on_mirrors(shape, frames[-1])) < count
        between = turned_about_third(frame, corners.angles + np.pi / count)
        spares.append(_on_mirrors(shape, between) if uneven else between[:0])
    placed = [np.roll(np.concatenate(found), int(row == 0), axis=1) for found in (frames, spares)]
    return Candidates(placed[0], others * weak, others * int(endless), placed[1])


def _copies(shape: UnitShape, axes: Floats) -> tuple[Ints, Floats]:
    """For each axis, the first axis or else itself, and an exact symmetry that turns that one onto it."""
    sources, turns = np.arange(len(axes)), np.tile(np.eye(3), (len(axes), 1, 1))
    cosines = axes @ axes.T
    aside = np.flatnonzero(np.abs(cosines[0]) < SAME_PEAK)
    if not len(aside) or len(shape.faces) < FEW_FACES:
        return sources, turns
    beside = aside[cosines[0, aside].argmax()]
    for index in range(1, len(axes)):
        if not sources[index]:
            continue
        partners = axes[np.abs(cosines[index] - cosines[0, beside]) < SAME_SURFACE]
        guesses = (_spanned(axes[index], partner).T @ _spanned(axes[0], axes[beside]) for partner in partners)
        if (proven := next((turn for turn in map(shape.exact_turn_near, guesses) if turn is not None), None)) is None:
            break
        shape.exact_turns.append(proven)
        reached = list(np.flatnonzero(sources == 0))
        for known in reached:  # two symmetries in a row need no proof
            for turn in shape.exact_turns:
                gaps = np.abs(axes - turn @ axes[known]).max(axis=1)
                if gaps[image := gaps.argmin()] < SAME_SURFACE and sources[image]:
                    sources[image], turns[image] = 0, turn @ turns[known]
                    reached.append(image)
    return sources, turns


def _spanned(first: Floats, second: Floats) -> Floats:
    across = cross(first, second)
    across /= np.linalg.norm(across)
    return np.array([first, across, cross(first, across)])


def _is_round(shape: UnitShape, frame: Floats) -> bool:
    """Whether every turn about the frame's third axis keeps the shape, as it does a line or a true cylinder."""
    radius = np.abs(_places(shape, frame)).max()
    if radius < ON_AXIS or not shape.facet_error:
        return bool(radius < ON_AXIS)
    ripples = np.abs(shape.harmonics(frame[:2] / radius, HIGHEST_ORDERS[0])[1:])
    return bool(ripples.max() < max(FAINT_RIPPLE, shape.moment_error)) and shape.is_round_about(frame[2])


def _places(shape: UnitShape, frame: Floats) -> np.ndarray:
    """The vertices as seen along the frame's third axis, as complex numbers."""
    return shape.vertices @ (frame[0] + 1j * frame[1])


def _on_mirrors(shape: UnitShape, frames: Floats) -> Floats:
    """The frames in which the moments are the same either side of the first axis, or either side of the second."""
    signs = np.array([[1, 1, 1], [-1, 1, 1], [1, -1, 1]])[:, None, None]
    directions = signs * spread_directions(MIRROR_DIRECTIONS) @ frames
    moments = np.concatenate(shape.moments(directions), axis=-1)
    return frames[np.abs(moments[1:] - moments[0]).max(axis=-1).min(axis=0) < FAINT_RIPPLE]


def _corners(shape: UnitShape, frame: Floats, share: float, enough: float = CLEAR_RIPPLE) -> _Corners:
    """The crests about the frame's third axis, of the lowest ripple that has this share of the strongest.

    Teeth take long to look for, so that is left out where a low order has a ripple that is high `enough`.
    """
    places = _places(shape, frame)
    radii = np.abs(places)
    for highest in HIGHEST_ORDERS:
        harmonics = shape.harmonics(frame[:2] / radii.max(), highest)[2:]
        orders = np.arange(2, highest + 1)
        ripples = np.abs(harmonics) * _height_per_moment(shape.dimension, orders)
        ripples[(orders % SEGMENTS == 0) & (ripples < shape.facet_error)] = 0  # a curved surface's facets are no teeth
        if ripples.max() >= enough:
            break
    if ripples.max() < FAINT_RIPPLE:
        angles = np.sort(np.angle(places[radii > radii.max() * (1 - SAME_PLACE)]))
        angles = angles[np.diff(angles, append=angles[0] + 2 * np.pi) > SAME_PLACE]
        if 0 < len(angles) <= MAX_FARTHEST:
            return _Corners(angles)
    index = int((ripples >= share * ripples.max()).argmax())
    order = int(orders[index])
    angles = (np.angle(harmonics[index]) + 2 * np.pi * np.arange(order)) / order
    if order % 4 == 0:
        at_corners, at_sides = (_squareness(shape, frame, angles[0] + turn) for turn in (0, np.pi / order))
        if at_sides > SQUARER * at_corners:
            angles += np.pi / order
    return _Corners(angles, float(ripples[index]), float(ripples[orders % order > 0].max()))


def _height_per_moment(dimension: int, order: Any) -> Any:
    """A solid has less of its mass at the rim than a shell has, and a few points are strong at any order."""
    return {3: order / 2 + 1, 2: 1, 1: 1, 0: order**-0.5}[dimension]


def _squareness(shape: UnitShape, frame: Floats, angle: float) -> float:
    """How much of the surface faces along the axes, once turned by this angle. Points do well in a small box too."""
    (turn,) = turned_about_third(frame, np.array([angle]))
    turned = (shape.facings if shape.dimension else shape.vertices) @ turn.T
    sizes = np.linalg.norm(turned, axis=1)
    cosines = np.abs(turned[:, :2]).max(axis=1) / np.where(sizes > 0, sizes, 1)
    along = sizes @ cosines**FACING_POWER / sizes.sum() + FACING_FLOOR
    return float(along if shape.dimension else along / np.ptp(turned[:, :2], axis=0).prod())


def _poles(shape: UnitShape, orders: range, share: float, peak_share: float) -> tuple[Floats, int, float]:
    """First axes for a shape that no moment gives one, the row they go in, and the height of the ripple that gave them.

    They are the highest peaks of the lowest spherical harmonic that has this share of the strongest: a cube's faces,
    or a tetrahedron's corners. Unlike those of a plain moment, a harmonic's highest peaks never form a ring.
    """
    # These factors give the mean of r^n Pₙ(cos θ), scaled to the height of a ripple on a ball.
    scales = {n: (2 * n + 1) ** 2 * math.comb(2 * n, n) / 2**n * (n + 3) / 3 for n in orders}
    ripples = {n: scales[n] * math.sqrt(NODE_WEIGHTS @ shape.series(n, SPHERE_NODES) ** 2) for n in orders}
    order = next(order for order in orders if ripples[order] >= share * max(ripples.values()))
    if ripples[order] < FAINT_ON_BALL:
        farthest = shape.corners[np.linalg.norm(shape.corners, axis=1) > 1 - SAME_PLACE]
        if len(farthest) <= MAX_POLES:
            return farthest / np.linalg.norm(farthest, axis=1, keepdims=True), 2, 0.0
    heights = shape.series(order, SEARCH_GRID)
    heights = heights if order % 2 else np.abs(heights)
    peaks = _climb(SEARCH_GRID[heights > CLIMB_FROM * heights.max()], shape.node_values(order), order)
    signed = shape.series(order, peaks)
    top = np.abs(signed) > peak_share * np.abs(signed).max()
    peaks = peaks[top]
    distinct = ~np.triu(peaks @ peaks.T > SAME_PEAK, 1).any(axis=0)
    is_long = order == 2 and bool((signed[top] > 0).all())
    return peaks[distinct], 0 if is_long else 2, ripples[order]


def _climb(directions: Floats, node_values: Floats, order: int) -> Floats:
    """Move each direction to the nearest peak of the harmonic's size: uphill at first, and then by Newton's method."""
    powers, slope, bend = (legendre_powers(order, derivative) for derivative in range(3))
    squares, is_near = SPHERE_NODES[:, None] * SPHERE_NODES[..., None], False
    for step in range(UPHILL_STEPS + NEWTON_STEPS):
        cosines = directions @ SPHERE_NODES.T
        height = (alternate_powers(cosines, powers) @ node_values)[:, None]
        gradient = alternate_powers(cosines, slope) @ (node_values[:, None] * SPHERE_NODES) / height
        outward = np.einsum("ni,ni->n", gradient, directions)[:, None]
        gradient -= outward * directions
        is_near = is_near or step >= UPHILL_STEPS or np.abs(gradient).max() < NEARLY_LEVEL
        if not is_near:
            directions = directions + gradient / (order * (order + 1))  # no peak of this order bends more sharply
        else:
            flat = np.eye(3) - directions[:, :, None] * directions[:, None]
            hessian = np.tensordot(alternate_powers(cosines, bend) * node_values / height, squares, 1)
            bends, ways = np.linalg.eigh(flat @ (hessian - outward[:, None] * np.eye(3)) @ flat)
            move = np.einsum("nik,nk,njk,nj->ni", ways, 1 / np.maximum(np.abs(bends), MIN_BEND), ways, gradient)
            directions = directions + move.clip(-MAX_STEP, MAX_STEP)
        directions /= np.linalg.norm(directions, axis=1, keepdims=True)
        if is_near and np.abs(move).max() < CONVERGED:
            break
    return directions
