"""The other way round: the parts of a target that a scan should show, and does not.

A scanner cannot see a surface without seeing what stands on it. So a piece of the target is missing if the scan lies
all around its foot, the piece stands in front of that, and it faces a way that the scan shows elsewhere. A side that
the scan never saw is behind the scan, or beyond its edge.
"""

import numpy as np
from scipy.spatial import KDTree

from inertia.base.arrays import TINY, Floats, Ints
from inertia.geometry.nearest import lengths
from inertia.poses.scans.patches import in_blocks, point_tree
from inertia.poses.scans.targets import Surfels

FOOT_POINTS = 24  # the scan's points that are nearest to a place of the target
FACING = 0.5  # a cosine: a surface faces what is within 60° of its normal
WITNESSES = 0.4  # of those points must face the place; on a thin plate, half of them are on its other side
OFF_CENTRE = 0.35  # of their RMS radius: chance moves their middle by 0.14 each way, and the scan's edge by 0.75
BURIED = 5  # median distances, or 3.4 σ: a point that is deeper in the target may lie under a missing piece
SAME_WAY, SEEN = 0.45, 0.25  # a way is seen if faces within 26° of it have this share of the usual density of points
PIECE_RADIUS = 5  # spacings of the scan
EXPECTED_POINTS = 12  # a piece that should have this many points has none by chance once in 160,000 times


def missing_height(points: Floats, steps: Floats, spacing: float, target: Surfels, allowed: float) -> float:
    """How far the tallest missing piece stands above the scan, or 0 if none is taller than `allowed`.

    `points` are the scan's, laid on the target, and `steps` lead from them to it.
    """
    normals, distances = target.normals_at(points + steps), lengths(steps)
    is_off = distances > BURIED * np.median(distances)
    is_buried = is_off & (target.outward(np.vecdot(steps, normals)) > 0)
    kept = ~is_off | is_buried | (distances <= allowed)  # the others are strays
    points, normals, is_buried = points[kept], normals[kept], is_buried[kept]
    tree = point_tree(points)

    def standing(rows: Ints) -> tuple[Ints, Floats]:
        """Those of the target's places that stand on the scan, and their heights."""
        rows = rows[np.isinf(tree.query(target.points[rows], distance_upper_bound=max(allowed, spacing))[0])]
        near = tree.query(target.points[rows], FOOT_POINTS)[1]
        arms = target.points[rows, None] - points.take(near, axis=0)
        cosines = target.outward(np.einsum("nki,nki->nk", arms, normals.take(near, axis=0)) / lengths(arms))
        # The normal of a buried point is that of the missing piece's wall, so it only must not face away.
        witnesses = cosines > np.where(is_buried, -FACING, FACING)[near]
        seen = witnesses.mean(axis=1) >= WITNESSES
        # Half as many will do on the piece's footprint, which is enough at the scan's edge too.
        on_footprint = (witnesses & is_buried[near])[seen].mean(axis=1) >= WITNESSES / 2
        rows, arms, weights = rows[seen], arms[seen], witnesses[seen] / witnesses[seen].sum(axis=1, keepdims=True)

        middles = np.einsum("nk,nki->ni", weights, arms)
        spread = arms - middles[:, None]
        variances, axes = np.linalg.eigh((weights[..., None] * spread).mT @ spread)
        ups = axes[..., 0] * np.sign(np.vecdot(axes[..., 0], middles))[:, None]
        heights = np.vecdot(arms, ups[:, None]).min(axis=1)
        aside = lengths(np.cross(middles, ups)) / np.sqrt(variances.sum(axis=1) + TINY)
        overhangs = target.outward(-np.vecdot(target.normals[rows], ups)) > FACING  # there is air under these
        stands = (heights > allowed) & ((aside < OFF_CENTRE) | on_footprint) & ~overhangs
        return rows[stands], heights[stands]

    points_each = (target.spacing / spacing) ** 2  # of the scan, for each place of the target
    every = np.arange(len(target.points))
    # The places are in random order, so the first ones are a sample that is as dense as the scan. A piece that counts
    # should have EXPECTED_POINTS in that sample too, and is as unlikely to have none. If none stands, we skip the rest.
    first, rest = np.split(every, [int(np.ceil(points_each * len(every)))])
    rows, heights = in_blocks(standing, first)
    if len(rows):
        rows, heights = map(np.append, (rows, heights), in_blocks(standing, rest))
    if len(rows) * points_each < EXPECTED_POINTS:
        return 0.0
    ways = target.normals[rows]
    found, places = (_facing_alike(target, each, ways) for each in (normals, np.delete(target.normals, rows, axis=0)))
    in_view = found >= SEEN * points_each * places.clip(1)
    lacking = target.points[rows[in_view]]
    counts = KDTree(lacking).query_ball_point(lacking, PIECE_RADIUS * spacing, return_length=True)
    return float(heights[in_view][counts * points_each >= EXPECTED_POINTS].max(initial=0))


def _facing_alike(target: Surfels, normals: Floats, ways: Floats) -> np.ndarray:
    """For each of the ways, how many of the normals are near it."""
    tree = KDTree(normals if target.has_outside else np.vstack([normals, -normals]))
    return np.asarray(tree.query_ball_point(ways, SAME_WAY, return_length=True))
