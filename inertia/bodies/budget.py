"""The mass budget of a mesh: a row for each named part, and one for what the whole differs from their sum."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from inertia.base.arrays import Ints
from inertia.base.errors import InertiaError
from inertia.base.results import Table, number, percent, vector
from inertia.bodies.filling import Filling
from inertia.bodies.parts import Part
from inertia.geometry.integrals import extent_of, integrate
from inertia.geometry.topology import grouped, is_closed
from inertia.mass.moments import Moments
from inertia.mass.properties import RawProperties
from inertia.solids.solid import solid_of

ROUNDING = 1e-10  # of the whole mass; a row with less is what rounding leaves in a sum
MOST_MENDED = 200  # parts that are mended one by one, as each can take a tenth of a second
SHOWN_NAMES = 3  # of the parts that share a row


def budget(filling: Filling) -> tuple[Part, ...]:
    """Rows that add up to the mesh as it was filled. There are none unless it has several parts."""
    (names, of_face, given), matter = filling.parts, filling.matter
    if len(names) < 2 or of_face is None or filling.grading or filling.model == "hull":
        return ()
    densities = given / np.nanmax(given) * max(layer.density for layer in matter.layers)  # a total mass scales them
    whole, units = matter.moments(), filling.total.units
    is_mended = any(repair.kind != "overlap" for repair in filling.repairs)

    def row(name: str, moments: Moments, density: float = 0.0) -> list[Part]:
        sign = 1 if moments.weight > 0 else -1
        if abs(moments.weight) <= ROUNDING * whole.weight:
            return []
        return [Part(name, RawProperties.from_moments(moments.scaled(weight=sign), units), sign, density=density)]

    counts = np.bincount(of_face, minlength=len(names))
    faces = np.split(filling.given.faces[grouped(of_face)], np.cumsum(counts)[:-1])
    waiting, rows = np.flatnonzero(counts).tolist(), []
    # A part that is no solid by itself, such as one side of a box, is tried again with those that share its next name.
    for level in range(max(map(len, names)) + 1):
        groups = defaultdict(list)
        for part in waiting:
            groups[names[part][level : level + 1], float(densities[part])].append(part)
        if level == 0 and len(groups) == 1:
            return ()
        waiting, may_mend = [], is_mended and len(groups) <= MOST_MENDED
        for (name, density), members in groups.items():
            if moments := _moments(filling, np.concatenate([faces[part] for part in members]), may_mend):
                label = name[0] if name else _joined([names[part] for part in members])
                rows += row(label, moments.scaled(weight=density), density)
            else:
                waiting += members
    rest = Moments.merge([whole, *(part.moments().scaled(weight=-1) for part in rows)])
    cause = "the other parts" if waiting else "overlap and repairs" if is_mended else "overlap"
    return (*rows, *row(cause, rest)) if len(rows) + bool(waiting) > 1 else ()


def _moments(filling: Filling, faces: Ints, may_mend: bool) -> Moments | None:
    """Those of one part at density 1, if it is a body by itself. A part that is a cavity has a negative weight."""
    vertices, solid = filling.given.vertices, filling.matter.solid
    try:
        if not solid or is_closed(vertices, faces):
            moments = integrate(vertices, faces, extent_of(vertices, faces), solid=solid)[0]
            is_turned = any(repair.kind in ("inside-out", "winding") for repair in filling.repairs)
            if not (solid and is_turned and may_mend):
                return moments
        if may_mend:
            any_holes = filling.model == "capped"
            return solid_of(vertices, [(faces, 1.0)], resolution=filling.resolution, any_holes=any_holes)[0].moments()
    except InertiaError:
        pass
    return None


def _joined(names: Sequence[tuple[str, ...]]) -> str:
    own = list(dict.fromkeys(each[0] if each else "no name" for each in names))
    return ", ".join(own[:SHOWN_NAMES]) + (f" and {len(own) - SHOWN_NAMES:,} more" if len(own) > SHOWN_NAMES else "")


def budget_table(body: RawProperties, parts: Sequence[Part], *, solid: bool) -> Table:
    units, noise = body.units, 1e-7 * body.radii_of_gyration[2]  # most files hold single precision
    density = f"density [kg/m{'³' if solid else '²'}]" if units.label(mass=1, length=1) == "kg·m" else "density"
    header = "part", density, units.heading("mass", mass=1), "fraction", units.heading("centre", length=1)
    named = [(part.name, number(part.density) if part.density else "", part) for part in parts]
    rows = [
        (name, shown, number(each.mass), _fraction(each.mass / body.mass), vector(each.center_of_mass, noise=noise))
        for name, shown, each in [*named, ("total", "", body)]
    ]
    has_overlap = not parts[-1].density and parts[-1].name.startswith("overlap")
    note = "Where parts overlap, only the densest counts. The overlap's row takes back the rest."
    return Table("Mass budget", header, rows, note * has_overlap, key="budget")


def _fraction(share: float) -> str:
    return "-" * (share < 0) + percent(abs(share))
