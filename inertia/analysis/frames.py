"""The few frames that could be a shape's own. A frame's rows are its long, middle and short axes.

The strongest feature that can fix an axis does so. Weaker ones only choose among the results, so a small hole
does not leave a cube askew. Every step turns with the shape, so the set of frames does too.
"""

import math
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.polynomial import legendre

from inertia.analysis.shape import NODE_WEIGHTS, NODES, ORDERS, UnitShape, spread_directions
from inertia.arrays import Floats

TIED = 8e-4  # two variances that differ by less than this share of their sum do not fix their axes
NEARLY_TIED = 1e-2
# Ripples are heights on the surface, as shares of the radius.
CLEAR_RIPPLE = 1.3e-3
FAINT_RIPPLE = 2e-6  # single precision makes ripples a tenth as high
STRONG_ENOUGH = 0.13  # of the strongest ripple; the lowest order that has as much is used
FOLDS = (16, 360)  # look for this many lobes about an axis, and then for this many
MAX_FARTHEST = 4096

HALF_TURNS = np.array([[1.0, 1, 1], [1, -1, -1], [-1, 1, -1], [-1, -1, 1]])[:, :, None]


@dataclass(frozen=True, eq=False)
class Candidates:
    frames: Floats  # (n, 3, 3)
    weak: tuple[int, ...] = ()  # axes that rest on a faint feature
    endless: tuple[int, ...] = ()  # axes that any direction would serve as, for a point or a line
    # Frames that point between two teeth. They serve where that is a mirror plane, as through a keyway.
    spares: Floats = field(default_factory=lambda: np.empty((0, 3, 3)))


def candidate_frames(shape: UnitShape, covariance: Floats, up: Floats | None = None) -> Candidates:
    """With `up`, that is the third axis of every frame."""
    if shape.is_point:
        return Candidates(frame_about(np.eye(3)[2] if up is None else up)[None], endless=(0, 1, 2)[: 2 + (up is None)])
    basis = np.eye(3) if up is None else frame_about(up)[:2]
    variances, vectors = np.linalg.eigh(basis @ covariance @ basis.T)
    variances, axes = variances[::-1].clip(0), vectors.T[::-1] @ basis
    gaps = -np.diff(variances) / (variances[:-1] + variances[1:] + 1e-10 * np.trace(covariance))
    near = tuple(sorted({axis + step for axis, gap in enumerate(gaps) if TIED < gap < NEARLY_TIED for step in (0, 1)}))
    if up is not None:
        if gaps[0] <= TIED:
            return _about(shape, [up], 2)
        return Candidates(np.array([axes[0], np.cross(up, axes[0]), up]) * HALF_TURNS[[0, 3]], near)
    if gaps.min() > TIED:
        return Candidates(np.array([axes[0], axes[1], np.cross(axes[0], axes[1])]) * HALF_TURNS, near)
    if gaps.sum() > TIED:
        row = 0 if gaps[0] > gaps[1] else 2
        found = _about(shape, [axes[row]], row)
        over = HALF_TURNS[2 if row == 0 else 1]  # about the row that points at a lobe
        frames, spares = (np.concatenate([half, half * over]) for half in (found.frames, found.spares))
        return Candidates(frames, near or found.weak, found.endless, spares)
    poles, row, clear = _poles(shape)
    found = _about(shape, list(poles), row)
    return found if clear else replace(found, weak=(0, 1, 2))


def frame_about(axis: Floats) -> Floats:
    """A right-handed frame with this third row, and a first row near a coordinate axis."""
    first = np.eye(3)[np.abs(axis).round(9).argmin()]
    first -= (first @ axis) * axis
    first /= np.linalg.norm(first)
    return np.array([first, np.cross(axis, first), axis])


def turned_about_third(frame: Floats, angles: Floats) -> Floats:
    first = np.exp(-1j * angles)[:, None] * (frame[0] + 1j * frame[1])
    return np.stack([first.real, first.imag, np.broadcast_to(frame[2], first.shape)], axis=1)


def _about(shape: UnitShape, axes: list[Floats], row: int) -> Candidates:
    """Frames that have one of these axes as the given row, which is the first or the last."""
    frames, spares, others = [], [], (1, 2) if row == 0 else (0, 1)
    weak = endless = False
    for axis in axes:
        frame = frame_about(axis)
        places = shape.vertices @ (frame[0] + 1j * frame[1])
        endless = np.abs(places).max() < 1e-6
        angles, clear = (np.arange(4) * np.pi / 2, True) if endless else _azimuths(shape, frame, places)
        weak |= not clear
        frames.append(turned_about_third(frame, angles))
        uneven = ORDERS[-1] < len(angles) <= FOLDS[-1] and len(_on_mirrors(shape, frames[-1])) < len(angles)
        between = turned_about_third(frame, angles + np.pi / len(angles))
        spares.append(_on_mirrors(shape, between) if uneven else between[:0])
    placed = [np.roll(np.concatenate(found), int(row == 0), axis=1) for found in (frames, spares)]
    return Candidates(placed[0], others * weak, others * int(endless), placed[1])


def _on_mirrors(shape: UnitShape, frames: Floats) -> Floats:
    """The frames in which the moments are the same either side of the first axis, or either side of the second."""
    signs = np.array([[1, 1, 1], [-1, 1, 1], [1, -1, 1]])[:, None, None]
    directions = signs * spread_directions(4) @ frames
    moments = np.concatenate([shape.moment(order, directions) / shape.reach**order for order in ORDERS], axis=-1)
    return frames[np.abs(moments[1:] - moments[0]).max(axis=-1).min(axis=0) < FAINT_RIPPLE]


def _azimuths(shape: UnitShape, frame: Floats, places: np.ndarray) -> tuple[Floats, bool]:
    """The angles of the lobes, corners or teeth about the frame's third axis, and whether they are clear."""
    radii = np.abs(places)
    for highest in FOLDS:
        harmonics = shape.harmonics(frame[:2] / radii.max(), highest)[2:]
        folds = np.arange(2, highest + 1)
        ripples = np.abs(harmonics) * {3: folds / 2 + 1, 2: 1, 0: folds**-0.5}[shape.dimension]
        if ripples.max() > CLEAR_RIPPLE:
            break
    if ripples.max() < FAINT_RIPPLE:
        angles = np.sort(np.angle(places[radii > radii.max() * (1 - 1e-5)]))
        angles = angles[np.diff(angles, append=angles[0] + 2 * np.pi) > 1e-5]
        if 0 < len(angles) <= MAX_FARTHEST:
            return angles, False
    index = int((ripples >= STRONG_ENOUGH * ripples.max()).argmax())
    fold = int(folds[index])
    angles = (np.angle(harmonics[index]) + 2 * np.pi * np.arange(fold)) / fold
    if fold % 4 == 0:
        lobes, between = (_squareness(shape, frame, angles[0] + turn) for turn in (0, np.pi / fold))
        if between > 1.21 * lobes:
            angles += np.pi / fold
    return angles, bool(ripples[index] > CLEAR_RIPPLE)


def _squareness(shape: UnitShape, frame: Floats, angle: float) -> float:
    """How much of the surface faces along the axes, once turned by this angle. Points do well in a small box too."""
    turned = (shape.vector_areas if shape.dimension else shape.vertices) @ turned_about_third(frame, np.array([angle]))[
        0
    ].T
    sizes = np.linalg.norm(turned, axis=1)
    along = sizes @ (np.abs(turned[:, :2]).max(axis=1) / (sizes + 1e-300)) ** 256 / sizes.sum() + 1e-3
    return float(along if shape.dimension else along / np.ptp(turned[:, :2], axis=0).prod())


def _poles(shape: UnitShape) -> tuple[Floats, int, bool]:
    """Where all three variances tie: the peaks of a spherical harmonic, the row they go in, and whether they are clear.

    Unlike those of a plain moment, a harmonic's highest peaks never form a ring.
    """
    grid = spread_directions(1500)
    # These coefficients give the mean of r^n Pₙ(cos θ), scaled to the height of a ripple on a ball.
    series = {n: np.eye(n + 1)[n] * (2 * n + 1) ** 2 * math.comb(2 * n, n) / 2**n * (n + 3) / 3 for n in ORDERS}
    ripples = {n: np.sqrt(NODE_WEIGHTS @ shape.series(n, NODES, series[n]) ** 2) for n in ORDERS}
    order = next(order for order in ORDERS if ripples[order] >= STRONG_ENOUGH * max(ripples.values()))
    if ripples[order] < FAINT_RIPPLE / 20:
        farthest = shape.corners[np.linalg.norm(shape.corners, axis=1) > 1 - 1e-5]
        if len(farthest) <= 120:
            return farthest / np.linalg.norm(farthest, axis=1, keepdims=True), 2, False
    heights = shape.series(order, grid, series[order])
    heights = heights if order % 2 else np.abs(heights)
    peaks = _climb(grid[heights > 0.7 * heights.max()], shape.node_values(order), series[order])
    signed = shape.series(order, peaks, series[order])
    top = np.abs(signed) > 0.93 * np.abs(signed).max()
    peaks = peaks[top]
    distinct = ~np.triu(peaks @ peaks.T > 0.999, 1).any(axis=0)
    is_long = order == 2 and bool((signed[top] > 0).all())
    return peaks[distinct], 0 if is_long else 2, bool(ripples[order] > CLEAR_RIPPLE)


def _climb(directions: Floats, node_values: Floats, series: Floats) -> Floats:
    """Move each direction to the nearest peak of the harmonic's size: uphill at first, and then by Newton's method."""
    order, slope, bend = len(series) - 1, legendre.legder(series), legendre.legder(series, 2)
    for step in range(40):
        cosines = directions @ NODES.T
        height = (legendre.legval(cosines, series) @ node_values)[:, None]
        gradient = (legendre.legval(cosines, slope) * node_values) @ NODES / height
        outward = np.einsum("ni,ni->n", gradient, directions)[:, None]
        gradient -= outward * directions
        if step < 25:
            directions = directions + gradient / (order * (order + 1))
        else:
            flat = np.eye(3) - directions[:, :, None] * directions[:, None]
            hessian = np.einsum("nq,qi,qj->nij", legendre.legval(cosines, bend) * node_values / height, NODES, NODES)
            bends, ways = np.linalg.eigh(flat @ (hessian - outward[:, None] * np.eye(3)) @ flat)
            move = np.einsum("nik,nk,njk,nj->ni", ways, 1 / np.maximum(np.abs(bends), 0.05), ways, gradient)
            directions = directions + move.clip(-0.1, 0.1)
        directions /= np.linalg.norm(directions, axis=1, keepdims=True)
    return directions
