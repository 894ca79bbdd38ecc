"""The frames of the smallest boxes around points.

Given one axis, rotating calipers find the other two exactly. That is tried for the normal of each face of the hull,
unless a quick lower bound rules it out. The least box may touch the hull along edges only, so other axes are tried
too, and the best few boxes are then turned freely for as long as they shrink.
"""

import numpy as np
from scipy.spatial import ConvexHull
from scipy.spatial.transform import Rotation

from inertia.base.arrays import Floats
from inertia.geometry.frames import frame_about, turned_about_third
from inertia.geometry.integrals import face_areas
from inertia.poses.placing.outline import Hull
from inertia.poses.search.unit_shape import spread_directions

SQUARENESS = 1e-5  # the weight of a box's girth, which decides between equal volumes, as around a right triangle
OTHER_AXES = 400  # over half of the sphere, 7° apart
STARTS, APART = 10, np.cos(0.12)  # boxes to be turned freely, and the cosine between the axes of any two
FREE_ROUNDS, CONTACTS = 12, 10  # each round heeds this many more of the points nearest to each side
WORTH_TURNING = 1e-6  # a box that lies on a face stays there, unless turning saves this share
BOUND_POINTS, BOUND_ANGLES = 300, 12  # a bound comes from these many outermost points, seen from these many sides
MAX_NORMALS, MAX_EXACT = 12_000, 2500  # only a finely meshed round body reaches these


def cost(sizes: Floats) -> Floats:
    """The volume or area, for sizes in units of about the body's length."""
    return sizes.prod(axis=-1) * (1 + SQUARENESS * sizes.sum(axis=-1))


def least_rectangles(points: Floats, normal: Floats) -> tuple[Floats, Floats]:
    """A frame about the normal for each side of the points' shadow, and the two sizes of its rectangle."""
    frame = frame_about(normal)
    shadow = points @ frame[:2].T
    ring = shadow[ConvexHull(shadow, qhull_options="QbB").vertices] @ [1, 1j]
    angles = np.angle(np.roll(ring, -1) - ring)
    order = np.argsort(angles)
    ring, angles = ring[order], angles[order]
    quarters = (angles + np.pi * np.array([[1.5], [2], [2.5]])) % (2 * np.pi) - np.pi
    ahead, opposite, behind = ring[np.searchsorted(angles, quarters) % len(ring)]
    back = np.exp(-1j * angles)
    sizes = np.column_stack([((ahead - behind) * back).real, ((opposite - ring) * back).imag])
    return turned_about_third(frame, angles), sizes


def box_frames(hull: Hull, axes: Floats) -> Floats:
    """Frames among which is the best. The hull's length is about 1, and `axes` are those of `Outline.span`."""
    points, normals = hull.corners, hull.true_normals()
    left, right = np.arange(len(hull.twins)) // 3, hull.twins // 3

    def exact(normal: Floats) -> tuple[float, Floats]:
        facing = hull.normals @ normal
        rim = points[hull.tails[facing[left] * facing[right] < 1e-6]] if len(points) > BOUND_POINTS else points
        frames, sizes = least_rectangles(rim, normal)
        costs = cost(np.column_stack([sizes, np.full(len(sizes), np.ptp(points @ normal))]))
        return costs.min(), frames[costs.argmin()]

    normals = _distinct(normals, hull)
    tried = np.vstack([normals, spread_directions(2 * OTHER_AXES)[:OTHER_AXES]])
    bounds, rough = _lower_bounds(_outermost(points, axes), tried)
    found, least = [], np.inf
    for index in np.argsort(bounds[: len(normals)])[:MAX_EXACT]:
        if bounds[index] > least:
            break
        found.append(exact(tried[index]))
        least = min(least, found[-1][0])
    on_faces = np.array([frame for _, frame in sorted(found, key=lambda each: each[0])])
    starts = _unlike(np.vstack([_unlike(on_faces, STARTS // 2), rough[np.argsort(bounds)]]), STARTS)
    turned = [_turned_freely(points, start) for start in starts]
    better = [frame for frame in turned if _cost_of(points, frame) < least * (1 - WORTH_TURNING)]
    return np.array([*on_faces[: STARTS * STARTS], *better])


def _cost_of(points: Floats, frame: Floats) -> float:
    return float(cost(np.ptp(frame @ points.T, axis=1)))


def _distinct(normals: Floats, hull: Hull) -> Floats:
    """One for each line, from the largest face that has it."""
    normals = normals[np.argsort(-face_areas(hull.corners, hull.faces))]
    lines = (normals * np.sign(normals @ [0.53, 0.31, 0.79])[:, None]).round(9) + 0.0
    normals = normals[np.sort(np.unique(lines, axis=0, return_index=True)[1])]
    half = MAX_NORMALS // 2
    return (
        np.vstack([normals[:half], normals[half :: len(normals) // half + 1]]) if len(normals) > 2 * half else normals
    )


def _outermost(points: Floats, axes: Floats) -> Floats:
    if len(points) <= BOUND_POINTS:
        return points
    directions = spread_directions(BOUND_POINTS) / np.ptp(points @ axes.T, axis=0) @ axes
    return points[np.unique([(points @ each).argmax() for each in directions])]


def _lower_bounds(points: Floats, normals: Floats) -> tuple[Floats, Floats]:
    """About each normal, the volume and frame of the least box around a polygon that lies within the shadow."""
    angles = np.pi * np.arange(BOUND_ANGLES) / BOUND_ANGLES
    looks = np.column_stack([np.cos(angles), np.sin(angles)])
    volumes, frames = [], []
    for chunk in np.array_split(frame_about(normals), len(normals) // 64 + 1):
        rows, seen = np.arange(len(chunk)), chunk @ points.T
        heights = looks @ seen[:, :2]
        outermost = np.hstack([heights.argmax(axis=2), heights.argmin(axis=2)])
        ring = seen[rows[:, None], 0, outermost] + 1j * seen[rows[:, None], 1, outermost]
        sides = np.angle(np.roll(ring, -1, axis=1) - ring)
        turned = ring.T[:, :, None] * np.exp(-1j * sides)
        areas = np.ptp(turned.real, axis=0) * np.ptp(turned.imag, axis=0)
        volumes.append(areas.min(axis=1) * np.ptp(seen[:, 2], axis=1))
        frames.append(turned_about_third(chunk, sides[rows, areas.argmin(axis=1)]))
    return np.concatenate(volumes), np.concatenate(frames)


def _unlike(frames: Floats, count: int) -> Floats:
    """The first few whose boxes differ."""
    kept: list[Floats] = []
    while len(frames) and len(kept) < count:
        kept.append(frames[0])
        frames = frames[np.abs(frames @ frames[0].T).max(axis=2).min(axis=1) < APART]
    return np.array(kept)


def _turned_freely(points: Floats, frame: Floats) -> Floats:
    """The nearby frame in which the box is least. Only points that have been near its sides are heeded."""
    best, count = frame, min(CONTACTS, len(points))
    heeded = np.zeros((6, len(points)), bool)
    for _ in range(FREE_ROUNDS):
        heights = np.vstack([frame, -frame]) @ points.T
        if heeded[range(6), heights.argmax(axis=1)].all():
            break
        np.put_along_axis(heeded, np.argpartition(-heights, count - 1, axis=1)[:, :count], True, axis=1)
        sides, chosen = np.nonzero(heeded)
        frame = _shrunk(points[chosen] @ best.T, sides, np.ptp(best @ points.T, axis=1)) @ best
        best = min(best, frame, key=lambda each: _cost_of(points, each))
    return best


def _shrunk(points: Floats, sides: np.ndarray, sizes: Floats) -> Floats:
    """The small rotation that shrinks the box most, with each point kept within its side: +x, +y, +z, −x, −y or −z.

    The unknowns are a turn and the six sides' places, each scaled by the box's sizes.
    """
    from scipy.optimize import minimize  # slow to import, and only a box needs it

    outward = np.vstack([np.eye(3), -np.eye(3)])[sides] / sizes[sides % 3, None]
    others = sizes[[[1, 2], [0, 2], [0, 1]]]
    per_turn = others.min(axis=1) / others.max(axis=1)

    def rotation(turn: Floats) -> Floats:
        return Rotation.from_quat([*turn * per_turn / 2, 1]).as_matrix()

    def room(unknowns: Floats) -> Floats:
        return unknowns[3 + sides] - np.vecdot(points @ rotation(unknowns[:3]).T, outward)

    def room_slopes(unknowns: Floats) -> Floats:
        x, y, z = half = unknowns[:3] * per_turn / 2
        rates = np.array([[1, -z, y], [z, 1, -x], [-y, x, 1]]) / (1 + half @ half)  # angular velocity per unknown
        levers = np.cross(points @ rotation(unknowns[:3]).T, outward)
        return np.hstack([-levers @ rates * per_turn, np.eye(6)[sides]])

    def log_volume(unknowns: Floats) -> tuple[float, Floats]:
        widths = np.maximum(unknowns[3:6] + unknowns[6:], 1e-3)
        return np.log(widths).sum(), np.concatenate([np.zeros(3), 1 / widths, 1 / widths])

    start = np.concatenate([np.zeros(3), np.full(6, -np.inf)])
    np.maximum.at(start, 3 + sides, np.vecdot(points, outward))
    found = minimize(
        log_volume,
        start,
        jac=True,
        method="SLSQP",
        bounds=[(-0.25, 0.25)] * 3 + [(None, None)] * 6,
        constraints={"type": "ineq", "fun": room, "jac": room_slopes},
        options={"ftol": 1e-12, "maxiter": 30},
    )
    return rotation(found.x[:3])
