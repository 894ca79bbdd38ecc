"""Orienting and aligning files. Matrices are in the unit of the file that moves."""

from dataclasses import dataclass, replace
from numbers import Integral
from pathlib import Path
from typing import Any

from inertia.base.arrays import Floats, positive_number
from inertia.base.errors import InertiaError, naming
from inertia.base.results import Result, Table, counted, number, plain
from inertia.base.units import parse_units
from inertia.bodies.composite import MassProperties
from inertia.formats.catalogue import Content
from inertia.formats.files import StrPath, as_path, check_outputs
from inertia.formats.read import read_content
from inertia.formats.write import check_writable, per_unit, write_content
from inertia.poses.align import TOLERANCE, Alignment, align
from inertia.poses.box import BoundingBox, bounding_box
from inertia.poses.orient import Orientation, Up, canonical, matrix_table, read_options
from inertia.poses.resting import RestingPose, RestingPoses, resting_poses
from inertia.poses.scans.strays import pose_notes
from inertia.solids.repair import NO_SOLID
from inertia.workflows.catalogue import is_robot
from inertia.workflows.companions import Also, companion_targets, companion_units
from inertia.workflows.load import read_body
from inertia.workflows.options import FOR_GEOMETRY, FOR_ROBOTS, LoadOptions

Found = Orientation | Alignment | RestingPose | BoundingBox


@dataclass(frozen=True, eq=False, repr=False)
class Companion(Result):
    """A file that was moved together with another, by the ``also`` option of `orient_file`.

    Attributes
    ----------
    file : str
        The file's path.
    matrix : ndarray of shape (4, 4)
        The rotation and translation, in this file's own length unit.
    output : str or None
        The path that was written, if any.
    notes : tuple of str
        Remarks on anything that the output could not hold.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     first, second = pathlib.Path(folder, "first.csv"), pathlib.Path(folder, "second.csv")
    ...     _ = first.write_text("x (cm),y (cm)\\n0,0\\n40,0\\n")
    ...     _ = second.write_text("x (mm),y (mm)\\n0,0\\n0,5\\n")
    ...     orient_file(first, also=second).also[0].matrix[0].round(6) + 0
    array([   1.,    0.,    0., -200.])
    """

    file: str
    matrix: Floats
    output: str | None
    notes: tuple[str, ...]

    json_attributes = ("file", "matrix", "output", "notes")

    def tables(self) -> list[Table]:
        if self.output is None:
            return [matrix_table(self.matrix, f"in the unit of {self.file}")]
        return [Table(self.file, rows=[("wrote", self.output), *(("note", note) for note in self.notes)])]


@dataclass(frozen=True, eq=False, repr=False)
class MovedFile(Result):
    """The new pose of a file, as `orient_file` and `align_files` return it. It prints as the command's report.

    Attributes
    ----------
    file : str
        The path of the file that moves.
    body : MassProperties
        The body in that file, in its old pose.
    found : Orientation, RestingPose, BoundingBox or Alignment
        The result for `body`. Its lengths are in metres if the unit is known.
    matrix : ndarray of shape (4, 4)
        The rotation and translation, in the file's own length unit.
    output : str or None
        The path that was written, if any.
    notes : tuple of str
        Remarks on stray points, and on anything that the output could not hold.
    fixed : MassProperties or None
        After `align_files`, the body that stayed.
    poses : RestingPoses or None
        With ``rest=``, all the resting poses. `found` is one of them.
    also : tuple of Companion
        The other files that were moved in the same way.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "dumbbell.csv")
    ...     _ = path.write_text("x (cm),y (cm)\\n0,0\\n40,0\\n")
    ...     moved = orient_file(path)
    >>> print(moved.matrix[0, 3].round(6), moved.found.matrix[0, 3].round(6), moved.metres_per_unit)
    -20.0 -0.2 0.01
    """

    file: str
    body: MassProperties
    found: Found
    matrix: Floats
    output: str | None
    notes: tuple[str, ...]
    fixed: MassProperties | None = None
    poses: RestingPoses | None = None
    also: tuple[Companion, ...] = ()

    @property
    def metres_per_unit(self) -> float | None:
        """The file's length unit in metres, or None if it is unknown."""
        return self.body.scale if self.body.units.length == "m" else None

    def tables(self) -> list[Table]:
        rows = self.body.source_rows() + [("wrote", str(self.output))] * (self.output is not None)
        rows += [("note", note) for note in self.notes]
        unit = "in the file's own unit" + (f" ({number(self.metres_per_unit, 'm')})" if self.metres_per_unit else "")
        length = self.body.units.label(length=1)
        if self.poses is not None:
            details = self.poses.tables(self.poses.index(self.found) + 1, length)
        else:
            details = self.found.tables(length) if isinstance(self.found, BoundingBox) else self.found.tables()
        details = [table for table in details if table.key != "matrix"]  # which is shown in the file's unit instead
        others = [table for companion in self.also for table in companion.tables()]
        return [Table(self.file, rows=rows), matrix_table(self.matrix, unit), *details, *others]

    def as_dict(self) -> dict[str, Any]:
        """Return what the command prints with ``--json``, as plain Python values."""
        own = ("file", "matrix", "metres_per_unit", "body", "output", "notes", *["also"] * bool(self.also))
        values = self.found.as_dict() | {name: plain(getattr(self, name)) for name in own}
        if self.poses is not None:
            values["poses"] = plain([replace(p, matrix=per_unit(p.matrix, self.body.scale)) for p in self.poses])
        return values


def check_pose_options(axes: str, up: Up, rest: int | None, box: bool, also_units: str | None) -> None:
    parse_units(also_units)
    read_options(axes, up)
    given = {"`rest=`": rest is not None, "`box=True`": box, "`up=`": up is not None, "`axes=`": rest and axes != "xyz"}
    if len(chosen := [name for name, is_given in given.items() if is_given]) > 1:
        raise InertiaError(f"{chosen[0]} and {chosen[1]} each decide the pose; choose one")
    if rest is not None and not (isinstance(rest, Integral) and rest >= 1):
        raise InertiaError(f"there is no resting pose {rest}; they are numbered from the likeliest, which is `rest=1`")


def orient_file(
    source: StrPath,
    target: StrPath | None = None,
    *,
    axes: str = "xyz",
    up: Up = None,
    rest: int | None = None,
    box: bool = False,
    also: Also = (),
    also_units: str | None = None,
    overwrite: bool = False,
    **options: Any,
) -> MovedFile:
    """Find the standard pose of a file, and write the file in that pose. This is what ``inertia orient`` does.

    Parameters
    ----------
    source : str or Path
        A mesh, a table of points, or a robot. A robot gets a matrix, but cannot be written.
    target : str or Path, optional
        The file to write. Its suffix gives the format. By default nothing is written.
    axes : str, default "xyz"
        Where the long, middle and short axes go, as for `orient`.
    up : str or array_like of shape (3,), optional
        The axis that stays up, or the direction to turn to +z, as for `orient`.
    rest : int, optional
        Use this resting pose in place of the standard pose. The most likely one is number 1.
    box : bool, default False
        Use the pose of the tightest box. A mesh that encloses no solid is then read as a shell.
    also : path, list of paths, or dict, optional
        Other files to move in the same way. Each is a file, a folder that holds files with the source's name, or a
        pattern such as "{stem}_hull.stl". They are written beside `target`. A dict maps each file to its own target.
    also_units : str, optional
        The length unit of those files, such as "mm". By default, one that declares no unit gets ``units``.
    overwrite : bool, default False
        Replace an existing file of any kind, even `source`. Without it, a mesh may still replace another mesh.
    **options
        How to read the file: ``units``, ``density``, ``model``, ``drop_strays`` and the other keywords of `load`.

    Returns
    -------
    MovedFile
        Its ``matrix`` is in the file's own length unit.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "dumbbell.csv")
    ...     _ = path.write_text("x (cm),y (cm),mass (g)\\n0,0,300\\n40,0,100\\n")
    ...     orient_file(path).matrix[0].round(9) + 0
    array([  1.,   0.,   0., -10.])
    """
    check_pose_options(axes, up, rest, box, also_units)
    as_path(source, "orient_file")
    reading, pairs = LoadOptions.of(options, "orient_file"), companion_targets(source, target, also)
    if target is not None:
        check_writable(source, target, units=reading.units, overwrite=overwrite)
    if pairs:
        check_outputs(target, *pairs.values(), inputs=[source, *pairs], overwrite=overwrite)
    try:
        body, content = read_body(source, reading, keep=bool(target or pairs))
    except InertiaError as refusal:
        if not box or reading.model != "solid":
            raise
        try:  # a box needs no solid
            body, content = read_body(source, replace(reading, model="shell"), keep=bool(target or pairs))
        except InertiaError:
            raise refusal from None
    followers = []
    for file, output in pairs.items():  # all are read before any is written
        with naming(file):
            if not Path(file).exists():
                raise InertiaError(f"there is no such file to move with {source}")
            held = read_content(Path(file), None, also_units or reading.units)
            declared = content.metres_per_unit if content else 1.0  # a robot is in metres
            units = companion_units(held.metres_per_unit, declared, reading.units, also_units)
        if output is not None:
            check_writable(file, output, units=units, overwrite=overwrite)
        followers.append((file, output, held, LoadOptions(units), parse_units(units)[0] or held.metres_per_unit or 1.0))

    with naming(source):
        found, poses = _pose(body, axes, up, rest, box)
    # The companions go first, as theirs are the names that may yet be refused.
    others = tuple(Companion(str(each[0]), *_move(*each, found, overwrite)) for each in followers)
    matrix, written, notes = _move(source, target, content, reading, body.scale, found, overwrite)
    doubts = () if reading.drop_strays else pose_notes(body)
    return MovedFile(str(source), body, found, matrix, written, doubts + notes, poses=poses, also=others)


def _pose(body: MassProperties, axes: str, up: Up, rest: int | None, box: bool) -> tuple[Found, RestingPoses | None]:
    if rest is None:
        return bounding_box(body, axes=axes) if box else canonical(body, axes, up), None
    poses = resting_poses(body)
    if rest > len(poses):
        raise InertiaError(f"it has only {counted(len(poses), 'resting pose')}; give `rest={len(poses)}` at most")
    return poses[rest - 1], poses


def align_files(
    moving: StrPath,
    fixed: StrPath,
    target: StrPath | None = None,
    *,
    moving_units: str | None = None,
    fixed_units: str | None = None,
    tolerance: float = TOLERANCE,
    overwrite: bool = False,
    **options: Any,
) -> MovedFile:
    """Lay one file on another, and write it in its new pose. This is what ``inertia align`` does.

    Parameters
    ----------
    moving : str or Path
        The file that moves.
    fixed : str or Path
        The file that stays.
    target : str or Path, optional
        The file to write. Its suffix gives the format. By default nothing is written.
    moving_units, fixed_units : str, optional
        The length unit of each file, such as "mm". If one file has a unit, the other needs one too.
    tolerance : float, default 0.01
        The largest distance between two surfaces that count as the same, as a fraction of the size. The limits on
        the volume and the width of a thin part grow in proportion to it.
    overwrite : bool, default False
        Replace any existing file but the two inputs. Without it, a mesh may still replace another mesh.
    **options
        The keywords of `load`, for both files. If only one file is a robot, each takes those that suit its kind.

    Returns
    -------
    MovedFile
        Its ``matrix`` is in the unit of the file that moves, and its ``found`` is the `Alignment` with the verdict.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     first, second = pathlib.Path(folder, "first.csv"), pathlib.Path(folder, "second.csv")
    ...     _ = first.write_text("x (cm),y (cm)\\n0,0\\n300,0\\n0,100\\n")
    ...     _ = second.write_text("x (m),y (m)\\n2,0\\n5,0\\n2,1\\n")
    ...     align_files(first, second).matrix[0].round(6) + 0
    array([  1.,   0.,   0., 200.])
    """
    positive_number(tolerance, "tolerance")
    for file in (moving, fixed):
        as_path(file, "align_files")
    first = second = LoadOptions.of(options, "align_files")
    if is_robot(moving) != is_robot(fixed):
        first, second = (first.without(FOR_GEOMETRY if is_robot(file) else FOR_ROBOTS) for file in (moving, fixed))
    first = replace(first, units=moving_units or first.units)
    second = replace(second, units=fixed_units or second.units)
    if target is not None:
        check_outputs(target, inputs=[moving, fixed])
        check_writable(moving, target, units=first.units, overwrite=overwrite)
    try:
        body, content = read_body(moving, first, keep=target is not None)
    except InertiaError as refusal:
        if NO_SOLID not in refusal.problem:
            raise
        # As a shell, one side of a part would be compared with the whole, and get a wrong pose.
        remedy = "but if it is a scan of one side, save its vertices as points and align those"
        raise InertiaError(f"{refusal.problem}; {remedy}", refusal.file) from None
    other = read_body(fixed, second)[0]
    if body.units.length != other.units.length:
        name, option = (moving, "moving_units") if body.units.length == "unknown" else (fixed, "fixed_units")
        raise InertiaError(f'it has no length unit, and the other file has; give it, as in `{option}="mm"`', name)
    found = align(body, other, tolerance=tolerance)
    moved = _move(moving, target, content, first, body.scale, found, overwrite)
    return MovedFile(str(moving), body, found, *moved, fixed=other)


def _move(
    source: StrPath,
    target: StrPath | None,
    content: Content | None,
    options: LoadOptions,
    scale: float,
    found: Found,
    overwrite: bool,
) -> tuple[Floats, str | None, tuple[str, ...]]:
    """Write any target. Return the matrix in the source's unit of `scale` metres, the target, and the notes on it."""
    matrix = per_unit(found.matrix, scale)
    if target is None or content is None:
        return matrix, None, ()
    notes = write_content(
        content, source, target, matrix, units=options.units, columns=options.columns, overwrite=overwrite
    )
    return matrix, str(target), notes
