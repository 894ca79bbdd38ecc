"""The frames of the smallest boxes around points.

Given one axis, rotating calipers find the other two exactly. That is tried for the normal of each face of the hull,
unless a quick lower bound rules it out. The least box may touch the hull along edges only, so other axes are tried
too where the hull has sharp edges. The best few boxes are then turned freely for as long as they shrink.
"""

import numpy as np
from scipy.spatial import ConvexHull
from scipy.spatial.transform import Rotation

from inertia.base.arrays import Floats
from inertia.base.threads import map_blocks, serial_blas
from inertia.geometry.frames import frame_about, turned_about_third
from inertia.geometry.integrals import face_areas
from inertia.geometry.topology import label_rows
from inertia.poses.placing.outline import Hull, unit
from inertia.poses.search.unit_shape import spread_directions

SQUARENESS = 1e-5  # the weight of a box's girth, which decides between equal volumes, as around a right triangle
OTHER_AXES = 400  # over half of the sphere, 7° apart
EDGE_AXES = 600  # shared among the edges; a hull with more edges has face normals close enough together
STARTS, APART = 10, np.cos(0.12)  # boxes to be turned freely, and the cosine between the axes of any two
RUNNERS_UP = 6  # the best boxes on faces are turned too, however alike
SMOOTH = np.cos(0.8)  # where no edge of the hull bends more, its faces' normals come near enough to every axis
FREE_ROUNDS, CONTACTS = 12, 10  # each round heeds at least this many more of the points nearest to each side
WORTH_TURNING = 1e-6  # a box that lies on a face stays there, unless turning saves this share
# A bound comes from this many outermost points, seen from this many sides. What each leaves gets a finer one.
ROUGH, *FINER = (200, 8), (600, 16), (2000, 40)
MAX_NORMALS, MAX_EXACT = 12_000, 2500  # only a finely meshed round body reaches these
_NUDGES = Rotation.from_rotvec(0.01 * spread_directions(3)).as_matrix()  # facets leave small dips near the least box
_ODD_LINE = np.array([0.53, 0.31, 0.79])  # along no symmetry
_CROSS = np.cross(np.eye(3)[:, None], np.eye(3)).mT  # _CROSS[i] @ r is axis i × r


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


@serial_blas()  # on many small products, its threads only get in the way of ours
def box_frames(hull: Hull, axes: Floats) -> Floats:
    """Frames among which is the best. The hull's length is about 1, and `axes` are those of `Outline.span`."""
    points, normals = hull.corners.copy("F"), _distinct(hull.true_normals(), hull)
    sides = np.flatnonzero(hull.twins > np.arange(len(hull.twins)))
    left, right, ends = sides // 3, hull.twins[sides] // 3, np.array([hull.tails[sides], hull.heads[sides]])

    def exact(normal: Floats) -> tuple[float, Floats]:
        facing = hull.normals @ normal
        on_rim = facing.take(left) * facing.take(right) < 1e-6
        rim = points[np.unique(ends.compress(on_rim, axis=1))] if len(points) > ROUGH[0] else points
        frames, sizes = least_rectangles(rim, normal)
        costs = cost(np.column_stack([sizes, np.full(len(sizes), np.ptp(points @ normal))]))
        return costs.min(), frames[costs.argmin()]

    # Two sides of the least box hold an edge each (O'Rourke, 1985), so their normals are between those of two faces.
    # A thin body's box changes fastest near its short axis, so half of the tries are crowded there.
    stretch = axes / np.ptp(points @ axes.T, axis=0)[:, None]
    shares = np.linspace(0, 1, EDGE_AXES // len(sides) + 2)[1:-1, None, None]
    crowded = unit(hull.normals @ np.linalg.inv(stretch)) @ stretch
    between = [unit(shares * each[left] + (1 - shares) * each[right]) for each in (hull.normals, crowded)]
    others = np.vstack([spread_directions(2 * OTHER_AXES)[:OTHER_AXES], np.reshape(between, (-1, 3))])
    is_smooth = np.vecdot(hull.normals[left], hull.normals[right]).min() > SMOOTH
    tried = normals if is_smooth else np.vstack([normals, others])
    bounds, rough = _lower_bounds(points, stretch, tried, *ROUGH)
    found, least = {}, np.inf
    for count, looks in FINER:
        index = int(bounds[: len(normals)].argmin())
        found[index] = exact(normals[index])
        least = min(least, found[index][0])
        hopeful = np.flatnonzero(bounds <= least)
        bounds[hopeful], rough[hopeful] = _lower_bounds(points, stretch, tried[hopeful], count, looks)
    for index in np.argsort(bounds[: len(normals)])[:MAX_EXACT]:
        if bounds[index] > least:
            break
        found[index] = found.get(index) or exact(normals[index])
        least = min(least, found[index][0])
    on_faces = np.array([frame for _, frame in sorted(found.values(), key=lambda each: each[0])])
    if len(points) <= ROUGH[0]:  # a bound may miss the blunt corner of a thin shadow, and rank a poor box first
        bounds = np.ptp(points @ rough.mT, axis=1).prod(axis=1)
    starts = [*on_faces[:RUNNERS_UP]]
    if not is_smooth:
        ranked = np.vstack([_unlike(on_faces, stretch, STARTS // 2), rough[np.argsort(bounds)]])
        starts += [*_unlike(ranked, stretch, STARTS)[1:]]
    turned = [_turned_freely(points, start) for start in starts]
    # Mirror images tie, and rounding must not pick one.
    best = min(turned, key=lambda each: _cost_of(points, each) + WORTH_TURNING * least * np.abs(each @ _ODD_LINE).max())
    turned += [_turned_freely(points, best @ nudge) for nudge in _NUDGES]
    better = [frame for frame in turned if _cost_of(points, frame) < least * (1 - WORTH_TURNING)]
    return np.array([*on_faces[: STARTS * STARTS], *better])


def _cost_of(points: Floats, frame: Floats) -> float:
    return float(cost(np.ptp(frame @ points.T, axis=1)))


def _distinct(normals: Floats, hull: Hull) -> Floats:
    """One for each line, from the largest face that has it."""
    normals = normals[np.argsort(-face_areas(hull.corners, hull.faces))]
    lines = (normals * np.sign(normals @ _ODD_LINE)[:, None]).round(9) + 0.0
    normals = normals[label_rows(lines)[1]]
    half = MAX_NORMALS // 2
    return np.vstack([normals[:half], normals[half :: 2 * (len(normals) // MAX_NORMALS) + 1]])


def _lower_bounds(points: Floats, stretch: Floats, normals: Floats, count: int, looks: int) -> tuple[Floats, Floats]:
    """About each normal, the volume and frame of the least box around a polygon that lies within the shadow."""
    if len(points) > 2 * count:
        directions = spread_directions(count) @ stretch
        outermost = map_blocks(lambda rows: (directions[rows] @ points.T).argmax(axis=1), count, 32)
        points = points[np.unique(np.concatenate(outermost))].copy("F")
    around = np.exp(1j * np.pi * np.arange(2 * looks) / looks)
    frames, volumes, angles = frame_about(normals), np.empty(len(normals)), np.empty(len(normals))
    across, coarse = frames[:, 0] + 1j * frames[:, 1], points.T.astype(np.float32)  # any corners give a bound
    # A side faces between two looks, so the polygon's far corner in each quarter turn from there is one of two.
    far = (np.arange(2 * looks) + np.arange(4)[:, None, None] * looks // 2 + [[0], [1]]) % (2 * looks)

    def bound_block(rows: slice) -> None:
        heights = (across[rows, None] / around[:looks, None]).real.reshape(-1, 3).astype(np.float32) @ coarse
        corners = np.hstack([end(axis=1).reshape(-1, looks) for end in (heights.argmax, heights.argmin)])
        ring = (points.take(corners, axis=0) @ across[rows, :, None])[..., 0].T
        sides = ring[far[0, 1]] - ring
        outward = np.where(np.abs(sides) > 1e-13, -1j * sides, around[:, None])
        turned = ring[far] * (np.abs(outward) / outward)
        areas = (turned[0].real.max(axis=0) - turned[2].real.min(axis=0)) * (
            turned[1].imag.max(axis=0) - turned[3].imag.min(axis=0)
        )
        volumes[rows] = areas.min(axis=0) * np.ptp(normals[rows] @ points.T, axis=1)
        angles[rows] = np.angle(outward[areas.argmin(axis=0), np.arange(areas.shape[1])])

    map_blocks(bound_block, len(normals), (1 << 19) // (looks * len(points)) + 1)
    return volumes, turned_about_third(frames, angles)


def _unlike(frames: Floats, stretch: Floats, count: int) -> Floats:
    """The first few whose boxes differ, as they are or once the body is stretched to equal widths."""
    views = np.array([frames, unit(frames @ np.linalg.inv(stretch))])
    left, kept = np.arange(len(frames)), list[int]()
    while len(left) and len(kept) < count:
        kept.append(left[0])
        cosines = np.abs(views[:, left[0]] @ views[:, left].reshape(2, -1, 3).mT).max(axis=1).reshape(2, -1, 3)
        left = left[np.minimum.reduce([*cosines[0].T, *cosines[1].T]) < APART]
    return frames[kept]


def _turned_freely(points: Floats, frame: Floats) -> Floats:
    """The nearby frame in which the box is least. Only points that have been near its sides are heeded."""
    best, count = frame, min(CONTACTS + len(points) // 300, len(points))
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

    reaches, places = (outward[:, :, None] * points[:, None]).reshape(-1, 9), np.eye(6)[sides]

    def rotation(turn: Floats) -> Floats:
        """That of the quaternion (`half`, 1). SciPy's `Rotation` would take most of the search's time."""
        half = turn * per_turn / 2
        skew = _CROSS.T @ -half
        return np.eye(3) + 2 / (1 + half @ half) * (skew + skew @ skew)

    def room(unknowns: Floats) -> Floats:
        return places @ unknowns[3:] - reaches @ rotation(unknowns[:3]).ravel()

    def room_slopes(unknowns: Floats) -> Floats:
        half = unknowns[:3] * per_turn / 2
        rates = (np.eye(3) - _CROSS.T @ half) / (1 + half @ half) * per_turn  # angular velocity per unknown
        return np.hstack([reaches @ -((_CROSS @ rotation(unknowns[:3])).reshape(3, 9).T @ rates), places])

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
        options={"ftol": 1e-9, "maxiter": 30},
    )
    return rotation(found.x[:3])
