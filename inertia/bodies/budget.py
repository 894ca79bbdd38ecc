"""The mass budget of a mesh: a row for each named part, and one for what the whole differs from their sum."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import takewhile

import numpy as np

from inertia.base.arrays import Floats
from inertia.base.errors import InertiaError
from inertia.base.results import Table, number, percent, vector
from inertia.bodies.filling import Filling
from inertia.bodies.parts import Part
from inertia.geometry.integrals import extent_of, integrate
from inertia.geometry.topology import grouped, is_closed
from inertia.geometry.triangles import Triangles
from inertia.mass.moments import Moments
from inertia.mass.properties import RawProperties
from inertia.solids.solid import solid_of

ROUNDING = 1e-10  # of the whole mass; a row with less is what rounding leaves in a sum
MOST_MENDED = 20  # open parts that are mended one by one, as each takes tenths of a second
SHOWN_NAMES = 3  # of the parts that share a row


def budget(filling: Filling) -> tuple[Part, ...]:
    """Rows that add up to the mesh as it was filled. There are none unless it has several parts."""
    (names, of_face, given), matter = filling.parts, filling.matter
    if len(names) < 2 or of_face is None or filling.grading or filling.model == "hull":
        return ()
    densities = given / np.nanmax(given) * max(layer.density for layer in matter.layers)  # a total mass scales them
    # The pieces of one object go by the names that tell them apart. Open ones are only patches of colour on it.
    shared = len(list(takewhile(lambda level: len(set(level)) == 1, zip(*names, strict=False))))
    names = tuple(own[shared:] or own or (f"unnamed {count}",) for count, own in enumerate(names, 1))
    whole, units = matter.moments(), filling.total.units
    is_mended = any(repair.kind != "overlap" for repair in filling.repairs)

    def row(name: str, moments: Moments, density: float = 0.0) -> list[Part]:
        sign = 1 if moments.weight > 0 else -1
        if abs(moments.weight) <= ROUNDING * whole.weight:
            return []
        return [Part(name, RawProperties.from_moments(moments.scaled(weight=sign), units), sign, density=density)]

    counts = np.bincount(of_face, minlength=len(names))
    faces = np.split(filling.given.faces[grouped(of_face)], np.cumsum(counts)[:-1])
    mends = iter(range(MOST_MENDED if is_mended and not shared else 0, 0, -1))

    @cache
    def measured(*members: int) -> Moments | None:
        vertices, own = Triangles(filling.given.vertices, np.concatenate([faces[part] for part in members])).compact()
        return _moments(filling, Triangles(vertices, own.astype(np.int32)), mends)

    waiting, rows = np.flatnonzero(counts).tolist(), []
    # A part that is no solid by itself, such as one side of a box, is tried again with those that share its next name.
    for level in range(max(map(len, names)) + 1):
        groups = defaultdict(list)
        for part in waiting:
            groups[names[part][level : level + 1], float(densities[part])].append(part)
        if level == 0 and len(groups) == 1:
            return ()
        waiting = []
        for (name, density), members in groups.items():
            if moments := measured(*sorted(members)):
                label = name[0] if name else _joined([names[part] for part in members])
                rows += row(label, moments.scaled(weight=density), density)
            else:
                waiting += members
    rest = Moments.merge([whole, *(part.moments().scaled(weight=-1) for part in rows)])
    causes = {"open parts": waiting, "overlap": len(matter.points), "repairs": is_mended and not waiting}
    cause = " and ".join(name for name, applies in causes.items() if applies) or "overlap"
    return (*rows, *row(cause, rest)) if len(rows) + bool(waiting) > 1 else ()


def _moments(filling: Filling, part: Triangles, mends: Iterator[int]) -> Moments | None:
    """Those of one part at density 1, if it is a body by itself. A part that is a cavity has a negative weight."""
    solid = filling.matter.solid
    with suppress(InertiaError):
        if not solid or is_closed(*part):
            moments = integrate(part.vertices, part.faces, extent_of(*part), solid=solid)[0]
            is_turned = moments.weight < 0 and any(repair.kind == "inside-out" for repair in filling.repairs)
            return moments.scaled(weight=-1) if is_turned else moments
        if next(mends, 0):
            pieces, any_holes = [(part.faces, 1.0)], filling.model == "capped"
            return solid_of(part.vertices, pieces, resolution=filling.resolution, any_holes=any_holes)[0].moments()
    return None


def _joined(names: Sequence[tuple[str, ...]]) -> str:
    own = list(dict.fromkeys(each[0] for each in names))
    return ", ".join(own[:SHOWN_NAMES]) + (f" and {len(own) - SHOWN_NAMES:,} more" if len(own) > SHOWN_NAMES else "")


def budget_table(body: RawProperties, parts: Sequence[Part], *, solid: bool) -> Table:
    units, noise = body.units, 1e-7 * body.radii_of_gyration[2]  # most files hold single precision
    density = f"density [kg/m{'³' if solid else '²'}]" if units.label(mass=1, length=1) == "kg·m" else "density"
    header = "part", density, units.heading("mass", mass=1), "fraction", units.heading("centre", length=1)

    def row(name: str, density: float, mass: float, center: Floats) -> tuple[str, ...]:
        fraction = "-" * (mass < 0) + percent(abs(mass) / body.mass)
        return name, number(density) if density else "", number(mass), fraction, vector(center, noise=noise)

    rows = [row(part.name, part.density, part.mass, part.center_of_mass) for part in parts]
    rows.append(row("total", 0, body.mass, body.center_of_mass))
    has_overlap = not parts[-1].density and parts[-1].name.startswith("overlap")
    note = "Where parts overlap, only the densest counts. The overlap row subtracts the others."
    return Table("Mass budget", header, rows, note * has_overlap, key="budget")
