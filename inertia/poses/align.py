"""The rigid motion between two copies of a shape."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.spatial.transform import RigidTransform, Rotation

from inertia.base.arrays import EPSILON, Floats, positive_number
from inertia.base.errors import InertiaError
from inertia.base.results import Result, Table, number, percent
from inertia.bodies.body import Body, as_held, with_geometry
from inertia.bodies.composite import MassProperties, Shape
from inertia.bodies.points import PointMasses
from inertia.poses.orient import matrix_table
from inertia.poses.scans.judging import FRAGMENT, PART, ScanPair
from inertia.poses.scans.patches import are_paired
from inertia.poses.scans.strays import may_be_scan
from inertia.poses.scans.targets import Scan
from inertia.poses.search.fitting import EXACT_FIT
from inertia.poses.search.matching import Search, enclosed_volume, is_solid_and_shell, judged
from inertia.poses.search.unit_parts import unit_shape
from inertia.poses.search.unit_shape import UnitShape

TOLERANCE = 0.01
OTHER_SIZE = 1.05  # past this ratio of sizes, the report suggests a wrong unit
LEAST_WIDTH = 1e-3  # of the radius; a smaller width says nothing of the scale
FIT_RESIDUE, FAR_RESIDUE = 1e-12, 8 * EPSILON  # what a fit leaves of a 0: in sizes, and in distances from the origin
SCAN_POINTS, CLOUD_POINTS = 3000, 8000  # that stand for a scan in the search; more where they are the only surface
COPY_SPREAD = 0.003  # two samplings of one surface seldom have variances this close, and two copies do

UNITS_REMARK = "The first is {:.4g} times the size of the second. Nothing is scaled: check the units."

VERDICTS = {
    "same": "the same shape",
    "similar": "nearly the same shape, but some detail differs",
    "mirrored": "mirror images, which no rigid motion matches; this is the nearest one",
    "different": "different shapes; this is the nearest fit that was found",
}


@dataclass(frozen=True, eq=False, repr=False)
class Alignment(Result):
    """The transform that lays one body on another, and the distances that remain between them.

    `align` returns it. Distances are in the coordinates of the fixed body, which are metres if the unit is known.

    Attributes
    ----------
    transform : scipy.spatial.transform.RigidTransform
        The best rotation and translation that was found, whatever the verdict. It never mirrors or scales.
    verdict : {"same", "similar", "mirrored", "different"}
        With "same", no distance exceeds the tolerance or, for a noisy scan, four times the noise. With "similar",
        the shapes differ in some detail. With "mirrored", the mirror image fits much better.
    rms_distance, max_distance : float
        The root mean square distance between the surfaces, and the largest. Both leave out a scan's stray points.
    size : float
        Twice the distance from the fixed body's centre of mass to its farthest point. With a scan, it is the size of
        the model, or of the scan that shows more.
    size_ratio : float
        The size of the moving body, divided by that of the fixed body.
    unit : str
        The unit of the distances. It is empty if the unit is unknown.
    volume_ratio : float or None
        The moving body's volume divided by the fixed body's, for two solids or two closed shells.
    fit_share : float or None
        The fraction of a scan's points that are within the tolerance of the surface, or within four times the noise.
        This and the next two are None if neither body is a scan.
    noise : float or None
        The standard deviation of the scan's points about the surface.
    covered_share : float or None
        The fraction of the surface that has points of the scan near it.
    remark : str
        A sentence that explains the verdict, if one is needed.

    Examples
    --------
    >>> from inertia import shapes
    >>> found = align(shapes.box([1, 2, 3]), shapes.box([6, 4, 2]))
    >>> found.verdict, round(found.size_ratio, 3)
    ('different', 0.5)
    """

    transform: RigidTransform
    verdict: str
    rms_distance: float
    max_distance: float
    size: float
    size_ratio: float
    unit: str = ""
    volume_ratio: float | None = None
    fit_share: float | None = None
    noise: float | None = None
    covered_share: float | None = None
    remark: str = ""

    json_attributes = (
        "matrix", "verdict", "rms_distance", "max_distance", "size", "size_ratio", "volume_ratio",
        "fit_share", "noise", "covered_share",
    )  # fmt: skip

    @property
    def matrix(self) -> Floats:
        """The same as `transform`, as a 4 × 4 matrix."""
        return self.transform.as_matrix()

    def tables(self) -> list[Table]:
        rows = [("the two are", VERDICTS[self.verdict])]
        if self.fit_share is not None and self.covered_share is not None:
            rows.append(
                ("points that fit", f"{percent(self.fit_share)}, covering {self.covered_share:.0%} of the surface")
            )
        distances = {"noise": self.noise, "RMS distance": self.rms_distance, "largest distance": self.max_distance}
        for name, distance in distances.items():
            if distance is not None:
                shown = distance if distance > FIT_RESIDUE * self.size else 0
                rows.append((name, f"{number(shown, self.unit, 3)} ({percent(shown / self.size)} of the size)"))
        if self.volume_ratio and abs(self.volume_ratio - 1) > TOLERANCE:
            rows.append(("volume", f"the first has {number(self.volume_ratio, digits=3)} times that of the second"))
        rows.append(("turn", f"{np.degrees(self.transform.rotation.magnitude()):.3f}°"))
        return [matrix_table(self.matrix, "in the bodies' coordinates"), Table("Fit", rows=rows, note=self.remark)]


def align(moving: Body, fixed: Body, *, tolerance: float = TOLERANCE) -> Alignment:
    """Find the rotation and translation that lay one body on another, and judge whether they are the same shape.

    The vertices need not correspond. Two meshes must both be whole. A set of 100 or more points of equal mass is taken
    as a scan, which may be noisy, show only one side, and have stray points. Nothing is mirrored or scaled, so two
    tables of x and y are turned within their plane.

    Parameters
    ----------
    moving : body
        The body to move: a mesh, point masses, a shape, a sum or cut of them, or a trimesh ``Trimesh`` or ``Scene``.
        A bare tensor is refused, because it has no surface.
    fixed : body
        The body that stays. If one of the two has a known length unit, the other needs one too.
    tolerance : float, default 0.01
        The largest distance between two surfaces that count as the same, as a fraction of the size. It also scales
        how much a thin part may differ in volume and width.

    Returns
    -------
    Alignment
        The ``transform``, which acts on the coordinates of `moving`, the ``verdict``, and the distances.

    See Also
    --------
    align_files : Does the same for two files, and writes the one that moves.

    Notes
    -----
    Surfaces are compared, not densities, and faces where two solid parts touch do not count. A solid and a thin shell
    with the same surface are only "similar". Between two sets of points, the masses must match too. Between a mesh and
    points that are not a scan, distances are measured only from the points.

    Examples
    --------
    >>> from inertia import t_handle
    >>> found = align(t_handle(tilted=True), t_handle())
    >>> found.verdict, found.max_distance < 1e-12
    ('same', True)
    """
    tolerance, held = positive_number(tolerance, "tolerance"), (moving, fixed)
    moving, fixed = with_geometry(moving, "align"), with_geometry(fixed, "align")
    if any(isinstance(body, Shape) and all(piece.bare for piece in body.pieces) for body in (moving, fixed)):
        raise InertiaError("align needs geometry to fit, which bare tensors lack; use orient on each of the two")
    lengths = moving.units.length, fixed.units.length
    # Bare arrays beside a body in metres are in metres too, but a trimesh object's numbers come from some file.
    unsaid = [
        length == "unknown" or (length == "given" and not isinstance(given, MassProperties))
        for length, given in zip(lengths, held, strict=True)
    ]
    if "m" in lengths and any(unsaid):
        which = "first" if unsaid[0] else "second"
        raise InertiaError(f'only one body has a known length unit; give that of the {which}, as in `units="mm"`')
    found = _fit_scans(moving, fixed, tolerance) or _fit_whole(moving, fixed, tolerance)
    transform = _without_rounding(found.transform, found.size, moving.center_of_mass)
    return replace(found, transform=as_held(transform, held[0]), unit=fixed.units.label(length=1))


def _fit_whole(
    moving: MassProperties, fixed: MassProperties, tolerance: float, given: RigidTransform | None = None
) -> Alignment:
    """Every point of both counts. The motion is searched for, unless it is given."""
    first, second = shapes = unit_shape(moving), unit_shape(fixed)
    in_plane = all(isinstance(body, PointMasses) and body.dimensions == 2 for body in (moving, fixed))
    volumes = [enclosed_volume(shape) for shape in shapes]
    volume_ratio = volumes[0] / volumes[1] if all(volumes) and first.dimension == second.dimension else None
    radius, motion = second.radius, None
    if given is not None:
        motion = np.column_stack([given.rotation.as_matrix(), (given.apply(first.center) - second.center) / radius])
    fit, verdict = judged(Search(*shapes, tolerance, in_plane), tolerance, volume_ratio, motion)
    size_ratio, remark = first.radius / radius, ""
    if verdict == "different" and _is_scaled(moving, fixed, first.radius, radius):
        remark = UNITS_REMARK.format(size_ratio)
    elif verdict == "similar" and is_solid_and_shell(*shapes):
        remark = "One is solid and the other a thin shell, so their masses lie differently."
    sizes = fit.rms * radius, fit.worst * radius, 2 * radius, size_ratio
    return Alignment(_transform(fit.motion, *shapes), verdict, *sizes, volume_ratio=volume_ratio, remark=remark)


def _is_scaled(moving: MassProperties, fixed: MassProperties, *radii: float) -> bool:
    """Whether the size differs along every axis. One far point also changes the radius, but not the widths."""
    first, second = (
        np.linalg.eigvalsh(body.second_moment / body.mass / radius**2).clip(LEAST_WIDTH**2) ** 0.5
        for body, radius in zip((moving, fixed), radii, strict=True)
    )
    growth = abs(np.log(radii[0] / radii[1]))
    return bool(growth > np.log(OTHER_SIZE) and np.abs(np.log(first / second)).max() < growth / 3)


def _fit_scans(moving: MassProperties, fixed: MassProperties, tolerance: float) -> Alignment | None:
    """None unless one is a scan, and the other a surface or a scan."""
    scans = [body if isinstance(body, PointMasses) and may_be_scan(body) else None for body in (moving, fixed)]
    if scans[0] is not None and scans[1] is not None:
        return _fit_clouds(scans[0], scans[1], tolerance)
    for scan, other, moves in ((scans[0], fixed, True), (scans[1], moving, False)):
        if scan is not None and not isinstance(other, PointMasses) and (shape := unit_shape(other)).dimension > 1:
            sample = Scan.of(scan.positions, SCAN_POINTS)
            return None if sample is None else _fit_scan(ScanPair(sample, shape, tolerance), moves)
    return None


def _fit_clouds(moving: PointMasses, fixed: PointMasses, tolerance: float) -> Alignment | None:
    """Two sets of equal masses are copies point for point, or scans. Strays may mislead the fit of neither."""
    spreads = [np.linalg.eigvalsh(body.second_moment / body.mass) for body in (moving, fixed)]
    whole = None
    if len(moving) == len(fixed) and np.allclose(
        spreads[0], spreads[1], rtol=COPY_SPREAD, atol=EPSILON * spreads[0][2]
    ):
        whole = _fit_whole(moving, fixed, tolerance)
    if whole is not None and whole.verdict != "different":
        return whole
    first, second = (Scan.of(body.positions, CLOUD_POINTS) for body in (moving, fixed))
    if first is None or second is None:
        return whole
    moves = first.area <= second.area
    found = _fit_scan(ScanPair(first, second, tolerance) if moves else ScanPair(second, first, tolerance), moves)
    paired = are_paired(found.transform.apply(first.positions), second.positions)
    surfaces = first.is_surface or second.is_surface
    clean = found.verdict == "same" or (found.noise or 0) < EXACT_FIT * found.size
    if paired and (not surfaces or (clean and len(moving) == len(fixed))):
        return _fit_whole(moving, fixed, tolerance, found.transform)
    if paired and found.verdict == "same":
        return replace(found, verdict="similar", remark="The points match, but one set lacks some of them.")
    return found if surfaces else whole


def _fit_scan(pair: ScanPair, scan_moves: bool) -> Alignment:
    fit, verdict = pair.judged()
    transform, radius = _transform(fit.motion, pair.scan, pair.other), pair.other.radius
    size_ratio = (pair.scan.radius / radius) ** (1 if scan_moves else -1)
    remark = ""
    if verdict == "different" and not FRAGMENT < pair.scan.radius / radius < 1 / PART:
        remark = UNITS_REMARK.format(size_ratio) + " A scan must span half of the shape."
    elif fit.may_be_hidden:
        remark = (
            "The scan shows only a part of the other. The rest may be hidden or missing: "
            "to tell which, align the scan with a solid model."
        )
    elif fit.missing:
        remark = "The scan lacks a piece, such as a rib or a boss, that stands on a surface which the scan does show."
    elif verdict != "same" and isinstance(pair.other, Scan):
        remark = (
            "Between two scans, stray points count as differences. So does a side that only the smaller scan shows."
        )
    elif verdict == "same" and fit.worst > 2 * pair.tolerance:
        remark = "The largest distance is past the tolerance, but no more than this noise gives."
    elif verdict == "similar" and pair.scan.radius / radius <= PART:
        remark = "The scan spans too little of the shape to show that it is the same."
    return Alignment(
        transform if scan_moves else transform.inv(),
        verdict,
        fit.rms * radius,
        fit.worst * radius,
        2 * radius,
        size_ratio,
        fit_share=fit.fit_share,
        noise=fit.noise * radius,
        covered_share=fit.covered_share,
        remark=remark,
    )


def _transform(motion: Floats, moving: UnitShape | Scan, fixed: UnitShape | Scan) -> RigidTransform:
    """From a motion between the two centres, whose shift is in radii of the fixed one."""
    rotation = Rotation.from_matrix(motion[:, :3])
    shift = fixed.center + fixed.radius * motion[:, 3] - rotation.apply(moving.center)
    return RigidTransform.from_components(shift, rotation)


def _without_rounding(transform: RigidTransform, size: float, center: Floats) -> RigidTransform:
    """Entries that are 0 but for rounding become 0, and the centre still lands where it did."""
    turn, end = transform.rotation.as_matrix(), transform.apply(center)
    rotation = Rotation.from_matrix(np.where(np.abs(turn) < FIT_RESIDUE, 0, turn))
    shift = end - rotation.apply(center)
    shift[np.abs(shift) < FIT_RESIDUE * size + FAR_RESIDUE * np.abs([center, end]).max()] = 0
    return RigidTransform.from_components(shift, rotation)
