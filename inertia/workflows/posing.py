"""Orienting and aligning files. Matrices are in the unit of the file that moves."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from numbers import Integral
from pathlib import Path
from typing import Any

from inertia.base.arrays import Floats, positive_number
from inertia.base.errors import InertiaError, naming
from inertia.base.results import Result, Table, counted, number, plain
from inertia.base.units import parse_units
from inertia.bodies.distribution import Distribution
from inertia.formats.catalogue import MESHES, Columns, Content, format_of
from inertia.formats.companions import companion_units, companions_of, name_beside
from inertia.formats.files import InFolder, StrPath, check_outputs
from inertia.formats.load import body_of, load, read_content
from inertia.formats.write import check_writable, write_content
from inertia.poses.align import TOLERANCE, Alignment, align
from inertia.poses.box import BoundingBox, bounding_box
from inertia.poses.orient import Orientation, Up, canonical, matrix_table, read_options, stray_notes
from inertia.poses.resting import RestingPose, RestingPoses, resting_poses

Found = Orientation | Alignment | RestingPose | BoundingBox
Also = StrPath | Iterable[StrPath] | Mapping[StrPath, StrPath | None]


@dataclass(frozen=True, eq=False, repr=False)
class Companion(Result):
    """A file that was given another's motion. `matrix` acts on its own coordinates."""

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
    """`matrix` acts on the file's own coordinates. `found` acts on the body's, which are metres where that is known."""

    file: str
    body: Distribution
    found: Found
    matrix: Floats
    output: str | None
    notes: tuple[str, ...]  # on stray points, and on what the output could not hold
    fixed: Distribution | None = None
    poses: RestingPoses | None = None  # of which `found` is one
    also: tuple[Companion, ...] = ()

    @property
    def metres_per_unit(self) -> float | None:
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
        own = ("file", "matrix", "metres_per_unit", "body", "output", "notes", *["also"] * bool(self.also))
        values = self.found.as_dict() | {name: plain(getattr(self, name)) for name in own}
        if self.poses is not None:
            values["poses"] = plain([replace(p, matrix=_per_unit(p.matrix, self.body.scale)) for p in self.poses])
        return values


def check_pose_options(axes: str, up: Up, rest: int | None, box: bool) -> None:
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
    """Find a file's canonical pose and, given a `target`, write it so. `options` are those of `load`.

    With `rest=1` it is the likeliest resting pose instead, and with `box` that of the tightest box. The files in
    `also` get the same motion, and are written beside the target; a dict gives each its own target.

    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "dumbbell.csv")
    ...     _ = path.write_text("x (cm),y (cm),mass (g)\\n0,0,300\\n40,0,100\\n")
    ...     orient_file(path).matrix[0].round(9) + 0
    array([  1.,   0.,   0., -10.])
    """
    check_pose_options(axes, up, rest, box)
    parse_units(also_units)
    units, pairs = options.get("units"), companion_targets(source, target, also)
    if target is not None:
        check_writable(source, target, units=units, overwrite=overwrite)
    if pairs:
        check_outputs(target, *pairs.values(), inputs=[source, *pairs], overwrite=overwrite)
    body, content = _read(source, target is not None or bool(pairs), **options)
    followers = []
    for file, output in pairs.items():  # all are read before any is written
        assert content is not None
        with naming(file):
            if not Path(file).exists():
                raise InertiaError(f"there is no such file to move with {source}")
            held = read_content(Path(file), None, also_units or units)
            own_units = companion_units(held, content, units, also_units)
        if output is not None:
            check_writable(file, output, units=own_units, overwrite=overwrite)
        followers.append((file, output, held, own_units))

    with naming(source):
        found, poses = _pose(body, axes, up, rest, box)
    companions = []
    for file, output, held, own_units in followers:  # first, as theirs are the names that may yet be refused
        notes: tuple[str, ...] = ()
        if output is not None:
            notes = write_content(held, file, output, found.matrix, units=own_units, columns=None, overwrite=overwrite)
        matrix = _per_unit(found.matrix, parse_units(own_units)[0] or held.metres_per_unit or 1.0)
        companions.append(Companion(str(file), matrix, None if output is None else str(output), notes))
    moved = _moved(source, target, content, body, found, options, overwrite)
    notes = () if options.get("drop_strays") else stray_notes(body)
    return replace(moved, notes=notes + moved.notes, poses=poses, also=tuple(companions))


def companion_targets(source: StrPath, target: StrPath | None, also: Also) -> dict[StrPath, StrPath | None]:
    """The files that move with the source, and where each is written."""
    if isinstance(also, Mapping):
        return dict(also)
    files = companions_of(Path(source), [also] if isinstance(also, str | os.PathLike) else also)
    if target is None:
        return dict.fromkeys(files)
    names: list[Path] = []
    for file in files:
        taken = [Path(source), Path(target), *files, *names]
        names.append(name_beside(Path(target), file, file.suffix + added_suffix(file), taken))
    return {file: InFolder(name) for file, name in zip(files, names, strict=True)}


def added_suffix(file: Path) -> str:
    """A format that is only read is written as another."""
    kind = format_of(file.suffix.lower())
    if kind is None or kind.move:
        return ""
    return ".glb" if file.suffix.lower() in MESHES else ".csv"


def _pose(body: Distribution, axes: str, up: Up, rest: int | None, box: bool) -> tuple[Found, RestingPoses | None]:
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
    """Lay one file on another and, given a `target`, write it so. `options` are those of `load`, for both files.

    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     first, second = pathlib.Path(folder, "first.csv"), pathlib.Path(folder, "second.csv")
    ...     _ = first.write_text("x (cm),y (cm)\\n0,0\\n300,0\\n0,100\\n")
    ...     _ = second.write_text("x (m),y (m)\\n2,0\\n5,0\\n2,1\\n")
    ...     align_files(first, second).matrix[0].round(6) + 0
    array([  1.,   0.,   0., 200.])
    """
    positive_number(tolerance, "tolerance")
    first, second = dict(options), dict(options)
    first["units"], second["units"] = moving_units or options.get("units"), fixed_units or options.get("units")
    if target is not None:
        check_outputs(target, inputs=[moving, fixed])
        check_writable(moving, target, units=first["units"], overwrite=overwrite)
    body, content = _read(moving, target is not None, **first)
    other = load(fixed, **second)
    if body.units.length != other.units.length:
        name, option = (moving, "moving_units") if body.units.length == "unknown" else (fixed, "fixed_units")
        raise InertiaError(f'{name}: it has no length unit, and the other file has; give it, as in `{option}="mm"`')
    found = align(body, other, tolerance=tolerance)
    return _moved(moving, target, content, body, found, first, overwrite, fixed=other)


def _read(
    source: StrPath, keep: bool, *, columns: Columns = None, **options: Any
) -> tuple[Distribution, Content | None]:
    """The body and, to `keep` for writing it, the content that it was made of, so that it is not read again."""
    if not keep:
        return load(source, columns=columns, **options), None
    with naming(source):
        content = read_content(Path(source), columns, options.get("units"))
        return body_of(content, **options), content


def _moved(
    source: StrPath,
    target: StrPath | None,
    content: Content | None,
    body: Distribution,
    found: Found,
    options: dict[str, Any],
    overwrite: bool = False,
    fixed: Distribution | None = None,
) -> MovedFile:
    matrix = _per_unit(found.matrix, body.scale)
    if target is None or content is None:
        return MovedFile(str(source), body, found, matrix, None, (), fixed)
    units, columns = options.get("units"), options.get("columns")
    notes = write_content(content, source, target, found.matrix, units=units, columns=columns, overwrite=overwrite)
    return MovedFile(str(source), body, found, matrix, str(target), notes, fixed)


def _per_unit(matrix: Floats, metres_per_unit: float) -> Floats:
    scaled = matrix.copy()
    scaled[:3, 3] /= metres_per_unit
    return scaled
