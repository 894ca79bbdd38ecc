"""Finding the points of a scan that belong to no surface."""

import numpy as np
from scipy.spatial import KDTree

from inertia.base.arrays import Floats
from inertia.base.errors import InertiaError
from inertia.base.results import counted
from inertia.bodies.composite import MassProperties
from inertia.bodies.molecule import Molecule
from inertia.bodies.points import PointMasses
from inertia.geometry.nearest import lengths
from inertia.poses.scans.patches import LocalPlanes, in_blocks, local_planes, subsample

FEWEST_POINTS = 100  # fewer points outline no surface, so none of them is a stray
REFERENCE_SAMPLE, QUICK_SAMPLE = 50_000, 3000  # points that stand for a large scan: to drop strays, and to suspect any

SPARSE = 3  # times the usual radius of a patch, which is a ninth of the usual density
SPARSER = 2  # times the radius of the neighbours' patches
OFF_PLANE, OFF_RADIUS = 4, 0.15  # a point is off a patch at this many thicknesses, and this share of its radius
MAJORITY = 0.55  # a stray is off more than this share of its neighbours' patches
PASSES = 3  # strays thicken the patches that they are in, and so hide each other
CLUMP_GAP = 1.5  # a clump is this many times as far out as all the rest
MOST_STRAYS = 0.2  # and has at most this share of the points

BOX_MARGIN = 0.1  # of each side of the box around the scan: a point beyond that is far
DECISIVE = 0.01  # of the variance along some axis: far points that add this much may turn a pose

MOLECULE = "a molecule has no stray points, as every atom counts; leave out `drop_strays=True`"


def find_strays(points: Floats) -> np.ndarray:
    """Which of the (n, 3) points are isolated, hover above their neighbours, or form a small clump far from the rest.

    >>> sheet = np.mgrid[:20, :20, :1].reshape(3, -1).T
    >>> np.flatnonzero(find_strays(np.vstack([sheet, [9.0, 9, 5]]))).tolist()
    [400]
    """
    strays = np.zeros(len(points), bool)
    for _ in range(PASSES):
        reference = subsample(points[~strays], REFERENCE_SAMPLE)
        if len(reference) < FEWEST_POINTS:
            return strays
        strays[~strays] = _off_surface(points[~strays], KDTree(reference))
    return with_far_clumps(points, strays)


def _off_surface(points: Floats, tree: KDTree) -> np.ndarray:
    known = local_planes(tree.data, tree)
    allowed = np.maximum(
        OFF_PLANE * np.maximum(known.thicknesses, np.median(known.thicknesses)), OFF_RADIUS * known.radii
    )

    def judge(points: Floats) -> tuple[np.ndarray]:
        patches = local_planes(points, tree)
        near = patches.neighbours
        heights = np.einsum("nki,nki->nk", points[:, None] - known.middles[near], known.normals[near])
        return (isolated(patches, known) | ((np.abs(heights) > allowed[near]).mean(axis=1) > MAJORITY),)

    return in_blocks(judge, points)[0]


def isolated(patches: LocalPlanes, known: LocalPlanes) -> np.ndarray:
    """`known` holds the patches of the points that the neighbours were drawn from."""
    around = np.median(known.radii[patches.neighbours], axis=1)
    sheet = patches.flat & (patches.radii < SPARSER * around)  # a surface that was seen from afar, or at a slant
    return (patches.radii > SPARSE * np.median(known.radii)) & ~sheet


def with_far_clumps(points: Floats, strays: np.ndarray) -> np.ndarray:
    distances = lengths(points - np.median(points[~strays], axis=0))
    outer = np.sort(distances[~strays])[-int(MOST_STRAYS * len(points)) :]
    gaps = np.flatnonzero(outer[1:] > CLUMP_GAP * outer[:-1])
    return strays | (distances > outer[gaps[0]]) if len(gaps) else strays


def without_strays(body: MassProperties) -> MassProperties:
    """Point masses without their strays, in the same coordinates. Any other body has none."""
    if isinstance(body, Molecule):
        raise InertiaError(MOLECULE)
    if not isinstance(body, PointMasses):
        return body
    positions = body.positions
    kept = ~find_strays(positions)
    return PointMasses(positions[kept, : body.dimensions], body.masses[kept])


def may_be_scan(body: MassProperties) -> bool:
    """Whether it is many points of one mass, in space."""
    if not isinstance(body, PointMasses) or isinstance(body, Molecule):
        return False
    return len(body) >= FEWEST_POINTS and body.dimensions == 3 and not np.ptp(body.masses)


def pose_notes(body: MassProperties) -> tuple[str, ...]:
    """A note for the report if a few far points may decide a scan's pose, or else nothing."""
    if not (isinstance(body, PointMasses) and may_be_scan(body)):
        return ()
    local, far = _far_points(body.positions)
    decisive = far.any() and (local.var(axis=0) > (1 + DECISIVE) * local[~far].var(axis=0)).any()
    return _notes(far, "pose") if decisive else ()


def hull_notes(points: Floats) -> tuple[str, ...]:
    """A note for the report if a few far points swell the hull, or else nothing."""
    return _notes(_far_points(points)[1], "hull")


def _notes(far: np.ndarray, answer: str) -> tuple[str, ...]:
    if not 0 < far.mean() <= MOST_STRAYS:
        return ()
    return (
        f"the {answer} depends on {counted(int(far.sum()), 'point')} far from the rest; "
        "for a scan, --drop-strays leaves such points out",
    )


def _far_points(points: Floats) -> tuple[Floats, np.ndarray]:
    """The points along the scan's own axes, and which lie well outside its box. This is quicker than `find_strays`."""
    if len(points) < FEWEST_POINTS:
        return points, np.zeros(len(points), bool)
    sample = subsample(points, QUICK_SAMPLE)
    bulk = sample[~find_strays(sample)]
    center = bulk.mean(axis=0)
    axes = np.linalg.eigh((bulk - center).T @ (bulk - center))[1]
    local, inner = (points - center) @ axes, (bulk - center) @ axes
    sides = np.ptp(inner, axis=0)
    margins = BOX_MARGIN * np.maximum(sides, BOX_MARGIN * sides.max())
    return local, ((local < inner.min(axis=0) - margins) | (local > inner.max(axis=0) + margins)).any(axis=1)
