"""The record of one thing done to a surface, and the refusal of a surface that does not say where its solid is."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NoReturn

from inertia.base.errors import InertiaError
from inertia.base.results import Result, Table, counted, percent

_WORDING = {
    "seams": ("joined seams at {}", "vertex", "vertices", ""),
    "duplicates": ("dropped {}", "repeated triangle", "", "area"),
    "winding": ("turned {}", "wrongly wound triangle", "", "area"),
    "inside-out": ("turned {}", "inside-out shell", "", "area"),
    "holes": ("closed {}", "hole", "", "area"),
    "sheets": ("left out surfaces that bound no volume", "", "", "area"),
    "overlap": ("counted overlapping parts or cavities once", "", "", "mass"),
}

NO_SOLID = "the surface does not determine a solid"
MAX_AT_STAKE = 0.05  # of the mass, that may depend on a guess


@dataclass(frozen=True, repr=False)
class Repair(Result):
    """One kind of defect that was mended in a mesh. See `Mesh.repairs`.

    Attributes
    ----------
    kind : str
        One of "seams", "duplicates", "winding", "inside-out", "holes", "sheets" and "overlap".
    count : int or None
        How many vertices, triangles, shells or holes were mended.
    share : float or None
        Their fraction of the area, or for "overlap" of the mass.
    mass_at_stake : float or None
        For "holes", the mass that depends on how they were closed, as a fraction of the rest. It is at most 1.

    Examples
    --------
    >>> import trimesh
    >>> from inertia import Mesh
    >>> box = trimesh.creation.box()
    >>> [(each.kind, each.count) for each in Mesh(box.vertices, box.faces[1:]).repairs]
    [('holes', 1)]
    """

    kind: str
    count: int | None = None
    share: float | None = None
    mass_at_stake: float | None = None

    json_attributes = ("kind", "count", "share", "mass_at_stake", "description")

    @property
    def description(self) -> str:
        """The repair in words, as the report shows it."""
        action, noun, plural, whole = _WORDING[self.kind]
        size = "" if self.share is None else f", {percent(self.share)} of the {whole}"
        if self.kind == "holes" and self.share == 0:
            size = ", none of them exposed"
        if self.mass_at_stake is not None:
            size += f", with {percent(self.mass_at_stake)} of the mass at stake"
        return action.format(counted(self.count or 0, noun, plural)) + size

    def tables(self) -> list[Table]:
        return [Table(self.description)]

    def __repr__(self) -> str:
        return self.description


def merged_repairs(repairs: Iterable[Repair]) -> list[Repair]:
    """One record of each kind. The shares must be of one whole."""
    kinds: dict[str, Repair] = {}
    for repair in repairs:
        earlier = kinds.get(repair.kind)
        sizes = {name: size for name, size in vars(repair).items() if name != "kind" and size is not None}
        kinds[repair.kind] = replace(repair, **{name: size + getattr(earlier, name, 0) for name, size in sizes.items()})
    return list(kinds.values())


def refuse(reason: str) -> NoReturn:
    raise InertiaError(
        f'{NO_SOLID}: {reason}; use `model="shell"` for a thin wall, `model="hull"` '
        'for the convex hull, or `model="capped"` to close it anyway'
    )
