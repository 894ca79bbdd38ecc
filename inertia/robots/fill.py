"""Giving a robot's links the inertials of their geometry."""

import os
import re
from collections.abc import Iterable, Mapping
from functools import partial

import numpy as np

from inertia.base.arrays import positive_number
from inertia.base.errors import InertiaError, naming
from inertia.base.units import KILOGRAMS_PER_UNIT, parse_density, unit_size
from inertia.bodies.filling import check_weighing
from inertia.formats.files import StrPath, check_outputs
from inertia.formats.source import quoted
from inertia.formats.tables.opening import open_table
from inertia.robots.accepting import matching, split_at_commas
from inertia.robots.findings import Change, Fill
from inertia.robots.formats.read import Arguments, Packages, read_model
from inertia.robots.geometry import AS_SHEET, Geometries, LinkGeometry, is_gltf
from inertia.robots.model import Inertial, Link, RobotModel
from inertia.robots.saving import INLINED, change, check_output, save

LARGEST_MESH = 20.0  # m; a link that is larger, and has no mass to match, was drawn in millimetres
AIR = 1.2  # kg/m³


def fill(
    path: StrPath,
    output: StrPath,
    *,
    mass: float | None = None,
    density: float | str | None = None,
    masses: Mapping[str, float] | StrPath | None = None,
    replace: bool | str | Iterable[str] = False,
    packages: Packages = None,
    arguments: Arguments = None,
    overwrite: bool = False,
) -> Fill:
    """Save the robot as `output`, with a uniform solid's inertial for each link that has geometry but no mass.

    Inertials that exist stay, and count toward `mass`. A URDF's root whose mass is written as 0 stays fixed, and
    MJCF's mocap markers get no mass. The file is refused if a simulator would get a different total. A link whose
    visual is a thin wall inside its collision geometry may be hollow or full, so it needs its own mass in `masses`.

    Parameters
    ----------
    path : str or Path
        A URDF, xacro, MJCF or SDF file. It is never changed.
    output : str or Path
        Where the filled robot is saved.
    mass : float, optional
        The whole robot's mass in kg. The links that are filled share one density.
    density : float or str, optional
        The density of the links that are filled, in kg/m³ or as a material's name. Give it in place of `mass`.
    masses : dict, str or Path, optional
        The masses of single links in kg, by their names, or the file of a table that is headed ``link,mass``. Any
        other link needs `mass` or `density`.
    replace : bool, str or list of str
        The links whose inertials are computed anew, or True for all that have geometry.
    packages, arguments : dict, optional
        They are as for `audit`.
    overwrite : bool
        Whether to replace an `output` that exists and differs.

    Returns
    -------
    Fill
        It has the changes, the whole mass, the density, and the audit of the written file.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "robot.urdf")
    ...     _ = path.write_text('''<robot name="r"><link name="cube">
    ...         <collision><geometry><box size="0.5 0.5 0.5"/></geometry></collision></link></robot>''')
    ...     fill(path, path.with_name("filled.urdf"), density=800).mass
    100.0
    """
    check_weighing(mass, density)
    if mass is None and density is None and masses is None:
        raise InertiaError("give the robot's `mass=`, its `density=`, or a table of link masses as `masses=`")
    check_output(path, output)
    model = read_model(path, packages, arguments)
    if isinstance(masses, str | os.PathLike):
        check_outputs(output, inputs=[masses])
        masses = _read_masses(masses, {link.name for link in model.links})
    with naming(path):
        replaced, as_read = ["*"] if replace is True else split_at_commas(replace or None), model
        own = _own_masses(model, masses or {})
        chosen = _chosen(model, own, replaced)
        if model.included and any(link.node is None for link in [*chosen, *_markers(model)]):
            model = model.inlined()
            chosen = _chosen(model, own, replaced)
        markers = _markers(model)
        others = [link for link in model.links if link not in chosen]
        kept = sum(model.least_mass if link in markers else link.simulated_mass for link in others)
        sharing = {link: geometry for link, geometry in chosen.items() if link.name not in own}
        density = _shared_density(sharing, mass, density, kept + sum(own.values()))
        changes = []
        for link, geometry in chosen.items():
            weight = own.get(link.name) or float(f"{(density or 0) * geometry.solid().solid.mass:.14g}")
            _require_metres(link, geometry, weight if link.name in own or mass else 0)
            changes.append(_fill_link(model, link, geometry, weight))
        assumptions = _assumptions(model, chosen, changes)
        total = kept + sum(each.after["mass"] for each in changes)
        for link in markers:  # MuJoCo would count their geometry into the total
            nothing = Inertial(0.0, np.eye(4), np.zeros((3, 3)))
            with naming(link.name):
                changes.append(change(model, link, nothing, "a mocap marker, which takes no share"))
    after, notes = save(model, output, overwrite, partial(_require_total, path, total))
    if model is not as_read:
        notes.append(INLINED)
    return Fill(tuple(changes), total, density, after, (*notes, *assumptions))


def _fill_link(model: RobotModel, link: Link, geometry: LinkGeometry, mass: float) -> Change:
    solid, taken_as = geometry.solid()
    old = link.inertial or link.legible
    inertial = Inertial(mass, old.pose if old and link.source == "file" else np.eye(4), np.eye(3))
    inertial = inertial.with_center(solid.center_of_mass).with_tensor(solid.with_mass(mass).tensor)
    with naming(link.name):
        return change(model, link, inertial, f"from its {geometry.best.role} geometry, as {taken_as}")


def _assumptions(model: RobotModel, chosen: Mapping[Link, LinkGeometry], changes: list[Change]) -> list[str]:
    """Notes on where a simulator may not read the filled links as the user expects."""
    notes = [f"{note}." for note in _anchor_notes(model, chosen)]
    if raised := [each.link for each in changes if np.linalg.eigvalsh(each.after["tensor"])[0] < model.least_moment]:
        notes.append(
            f"MuJoCo will raise the moments of {', '.join(raised)} to at least {model.least_moment:g} kg·m²; "
            "to keep them, lower boundinertia in <compiler>."
        )
    if turned := [link.name for link in chosen if any(map(is_gltf, link.geoms))]:
        notes.append(f"Programs differ on which way up glTF is, so check the centres of {', '.join(turned)}.")
    return notes


def _markers(model: RobotModel) -> list[Link]:
    return [link for link in model.links if link.head.is_mocap and link.mass]


def _anchor_notes(model: RobotModel, chosen: Mapping[Link, LinkGeometry]) -> list[str]:
    return [
        f"{link.name} keeps its mass of 0, which fixes it in PyBullet; to fill it, use --replace {link.name}"
        for link in model.links
        if link.is_anchor and link.geoms and link.source == "file" and link.is_massless and link not in chosen
    ]


def _require_total(path: StrPath, total: float, written: RobotModel) -> None:
    found = sum(link.simulated_mass for link in written.links)
    if not np.isclose(found, total, 1e-6, 0):  # the digits that the total is printed with
        light = ", ".join(link.name for link in written.links if 0 < link.mass < link.simulated_mass)
        raise InertiaError(
            f"{path}: MuJoCo would find {found:g} kg, not {total:g} kg, as boundmass in <compiler> raises the mass of "
            f"{light} to {written.least_mass:g} kg; lower boundmass, or give at least that much in `masses=`"
        )


def _read_masses(path: StrPath, links: set[str]) -> dict[str, float]:
    with naming(path):
        table = open_table(path)
        columns = table.numeric_columns
        if len(columns) > 1:
            columns = [column for column in columns if column.name.lower() in ("mass", "m", "weight")]
        names = [column for column in table.label_columns if column.name.lower() in ("link", "body")]
        if len(columns) != 1 or not table.label_columns:
            raise InertiaError("a table of masses has a column of links' names and one of masses; head them link,mass")
        kilograms = unit_size(columns[0].unit or "kg", KILOGRAMS_PER_UNIT)
        if kilograms is None:
            raise InertiaError(f"{quoted(columns[0].unit)} is no unit of mass; give the masses in kg or g")
        rows, masses = table.read(columns, (names or table.label_columns)[:1]), {}
        for line, (name,), (value,) in zip(rows.lines, rows.labels, rows.values, strict=True):
            if name in masses:
                raise InertiaError(f"{table.row_word} {line} names {quoted(name)} again; give each link one mass")
            masses[name] = float(f"{value * kilograms:.14g}")
        # A first row whose mass is no number would pass for part of the header.
        above = re.split(r"""[\s,;"]+""", " ".join([table.preamble, *(column.title for column in table.columns)]))
        for name in links.intersection(above) - {*masses, "link", "body", "mass"}:
            raise InertiaError(f"{quoted(name)} stands above the rows, or its mass is no number; correct or remove it")
        return masses


def _own_masses(model: RobotModel, masses: Mapping[str, float]) -> dict[str, float]:
    names = [link.name for link in model.links]
    for name in masses.keys() - names:
        raise InertiaError(f"a mass is given for {name!r}, which is no link; choose among {', '.join(names)}")
    return {name: positive_number(value, f"the mass of {name}") for name, value in masses.items()}


def _chosen(model: RobotModel, own: Mapping[str, float], replace: list[str]) -> dict[Link, LinkGeometry]:
    """The links to fill, each with its geometry."""
    if model.overridden:
        raise InertiaError(f"its <compiler> has {model.overridden}, which overrides written masses; remove that first")
    replaced = matching((link.name for link in model.links), replace, "link")
    geometries, chosen = Geometries(model), {}
    # A link that only holds an inertial stands for the geometry of its massless neighbours.
    holders = {link: geometries.carried_by(link) for link in model.links if not link.geoms and link.mass}
    for link in model.links:
        is_written = link.source == "file" or link.is_stated or bool(link.node and link.node.first("inertial"))
        has_one = is_written and not link.is_massless and link.name not in replaced
        if has_one and link.name in own:
            raise InertiaError(f"{link.name} has an inertial; to give it another mass, add `replace={link.name!r}`")
        is_scenery = link.is_anchor and link.name not in replace  # which a pattern does not override
        if link.head.is_mocap and link.name in own:
            raise InertiaError(f"{link.name} is a mocap marker, which needs no mass; leave it out of `masses=`")
        is_carried = any(link in carried for carried in holders.values())
        if has_one or link.head.is_mocap or (link.name not in own and (is_scenery or is_carried)):
            continue
        readings = geometries.readings(link, holders.get(link, [link]))
        errors = [error for geom in link.geoms if (error := geometries.error_of(geom))]
        if errors and not (readings and readings[0].best.has_mesh):
            raise InertiaError(f"{link.name} cannot be filled: {errors[0]}")
        if readings:
            chosen[link] = readings[0]
        elif link.name in own:
            raise InertiaError(f"{link.name} has no geometry to spread its mass through; give it some, or leave it out")
    if not chosen:
        for note in _anchor_notes(model, chosen):
            raise InertiaError(f"there is nothing to fill, as {note}")
        raise InertiaError(
            "no link has geometry, so there is nothing to fill; give the links some"
            if not any(link.geoms for link in model.links)
            else "no link has geometry and lacks an inertial or a stated mass; to compute them anew, use --replace-all"
        )
    return chosen


def _shared_density(
    sharing: Mapping[Link, LinkGeometry], mass: float | None, density: float | str | None, settled: float
) -> float | None:
    """That of the links with no mass of their own. `settled` is the mass of all the others."""
    if not sharing:
        if mass is not None and not np.isclose(mass, settled, 1e-6, 0):
            raise InertiaError(f"every link has its mass, and they add up to {settled:g} kg; leave out `mass=`")
        return None
    if mass is None and density is None:
        names = ", ".join(link.name for link in sharing)
        raise InertiaError(f"no mass is given for {names}; add them, or give `mass=` or `density=` for the rest")
    for link, geometry in sharing.items():
        if geometry.solid().taken_as == AS_SHEET:
            raise InertiaError(f"{link.name} is flat, so it has no volume to fill; give its mass in `masses=`")
    hollow = [link.name for link, geometry in sharing.items() if geometry.may_be_hollow]
    if hollow and (mass is None or len(sharing) > 1):  # a link that is alone gets all the mass either way
        raise InertiaError(
            f"cannot weigh {', '.join(hollow)}: the visual is a thin wall with under a tenth of the collision's "
            "volume, so the link may be hollow like a bowl, or full like a motor's housing; give its mass in `masses=`"
        )
    if mass is None:
        return parse_density(density, length_known=True)
    if positive_number(mass, "mass") <= settled:
        raise InertiaError(
            f"the other links already have {settled:g} kg, so a total of {mass:g} kg leaves none to fill with; "
            "give a larger total, or use --replace-all"
        )
    return (mass - settled) / sum(geometry.solid().solid.mass for geometry in sharing.values())


def _require_metres(link: Link, geometry: LinkGeometry, mass: float) -> None:
    if geometry.best.has_mesh and geometry.best.size > LARGEST_MESH and mass < AIR * geometry.solid().solid.mass:
        raise InertiaError(
            f"the mesh of {link.name} is {geometry.best.size:.3g} m across; if it is in millimetres, give it the "
            "scale 0.001 0.001 0.001, and if it is that large, give its mass"
        )
