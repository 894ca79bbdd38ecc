"""Taking one body's pieces from another's. Union and intersection follow from what each side has left."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from inertia.base.arrays import Floats
from inertia.base.errors import InertiaError
from inertia.bodies.cutting.pieces import (
    can_be_cut,
    coplanar,
    remainder,
    shared,
    uniform_pieces,
    with_density,
)
from inertia.bodies.cutting.regions import SETTLED, as_manifold, box_of, boxes_meet, seen_from
from inertia.bodies.grading import Graded
from inertia.bodies.parts import Part
from inertia.mass.moments import Moments

ACCURACY = 3e-4  # a cut whose mass or moments may be further off is refused
SAME_DENSITY = 1e-9  # densities that differ by a smaller share are equal
LEEWAY = 0.02  # where only moments are subtracted: for the facets of curved surfaces, and for rounded masses


@dataclass
class Overlay:
    """With densities a and b at each point, the pieces of max(0, a − b), of min(a, b) and of max(0, b − a)."""

    left: list[Part]
    apart: bool = False  # no two pieces of a overlap, so b need not be used up; `spare` then means nothing
    only_common: bool = False  # so it is measured to its own size, however small beside the rest
    thinned: bool = False  # a is the denser somewhere
    common: list[Part] = field(default_factory=list)
    spare: list[Part] = field(default_factory=list)

    def take(self, tool: Part, *, everything: bool = False) -> None:
        """Take one more piece of b. With `everything`, its density has no limit."""
        waiting, self.left, tools = self.left, [], [tool]
        for piece in waiting:
            pieces, unused, tools = [piece], tools, []
            for each in unused:
                pieces, rest = self._take_from(pieces, each, everything)
                tools += rest
            self.left += pieces
        self.spare += tools

    def _take_from(self, pieces: list[Part], tool: Part, everything: bool) -> tuple[list[Part], list[Part]]:
        """What is left of pieces that do not overlap each other, and of the tool."""
        left, spent = [], []
        outside: Part | None = tool
        for piece in pieces:
            alike = piece.dimension == tool.dimension
            common = None
            if outside and can_be_cut(piece) and (alike or everything):
                smaller = min(piece.measure, outside.measure if alike else np.inf)
                common = shared(piece, outside, 0 if self.only_common else SETTLED * smaller / 10)
            if common is None or outside is None:
                left.append(piece)
                continue
            density, cutting = piece.density, outside
            beyond: Part | None = cutting
            if alike and (not (everything or self.apart) or common.measure > 0.99 * cutting.measure):
                beyond = remainder(cutting, piece, common, SETTLED * common.measure / 4)
            if beyond is None:  # a hole wholly in material keeps its own moments
                common = replace(with_density(cutting, density), name=piece.name)
            rest = remainder(piece, cutting, common)
            common = common if rest else piece
            outside = cutting if everything or self.apart else beyond
            excess = 0.0 if everything else density - tool.density
            left += [rest] if rest else []
            if excess > SAME_DENSITY * density:
                left.append(with_density(common, excess))
                density, self.thinned = tool.density, True
            elif excess < -SAME_DENSITY * density and not self.apart:
                spent.append(replace(with_density(common, -excess), name=tool.name))
            self.common.append(replace(with_density(common, density), name=tool.name))
        return left, spent + ([outside] if outside else [])


def all_uniform(parts: Sequence[Part]) -> list[Part]:
    return [piece for part in parts for piece in uniform_pieces(part)]


def total_of(pieces: Sequence[Part]) -> Moments:
    return Moments.merge([piece.moments() for piece in pieces])


def settled_total(pieces: Sequence[Part]) -> Moments:
    total = total_of(pieces)
    if sum(piece.geometry.error * piece.body.mass for piece in pieces) > ACCURACY * total.weight:
        raise InertiaError(
            "what this leaves is too thin, between curved surfaces, to be measured to 3e-4; "
            "give it as a shell, or as a shape with an `inner_radius`"
        )
    return total


def overlay(
    first: Sequence[Part], second: Sequence[Part], operator: str, *, apart: bool, everything: bool = False
) -> Overlay:
    """Of two bodies that are both solid, or both in one plane."""
    result, tools = Overlay(all_uniform(first), apart, operator == "&"), all_uniform(second)
    pieces = result.left + tools
    if not all(map(can_be_cut, pieces)) or not (
        all(piece.dimension == 3 for piece in pieces)
        or all(piece.dimension == 2 and coplanar(pieces[0], piece) for piece in pieces)
    ):
        raise InertiaError(
            f"`{operator}` needs two solids, or two flat shapes in one plane; join points, wires, curved sheets, "
            "uneven or printed parts and bare tensors with `+` afterwards"
        )
    for tool in tools:
        result.take(tool, everything=everything)
    return result


def subtract(body: Sequence[Part], tools: Sequence[Part], *, apart: bool) -> Overlay:
    """The pieces that are left, and those that were taken. Where only moments are taken, a negative piece is left."""
    tools = all_uniform(tools)
    cut = Overlay(all_uniform(body) if any(map(can_be_cut, tools)) else list(body), apart)
    for tool in tools:
        _check_even(cut.left, tool)
        if not (can_be_cut(tool) and all(each.sign > 0 for each in tools) and _cut_with(cut, tool)):
            if tool.sign > 0:
                _check_moments_only(cut.left, tool)
            cut.left.append(replace(tool, sign=-tool.sign))
            cut.common.append(tool)
    if not cut.common:
        raise _meets_nothing(cut.left, tools[0])
    return cut


def _check_even(body: Sequence[Part], tool: Part) -> None:
    """Refuse a cut with, or into, a part whose density varies."""
    for piece in (tool, *(each for each in body if can_be_cut(tool))):
        if isinstance(piece.geometry, Graded) and boxes_meet(box_of(piece), box_of(tool)):
            raise InertiaError(
                f"the {piece.name} has a density that varies, and only uniform parts can cut or be cut; give the "
                "outline that is left as a polygon, an extrusion, a revolution or a mesh, with that density"
            )


def _cut_with(cut: Overlay, tool: Part) -> bool:
    """Cut with the tool, unless it is to be taken from something that has no geometry to cut."""
    given, trial = tool.given, Overlay([], cut.apart and tool.given != "mass")
    # A bare tensor may hold the tool anywhere, and a solid may hold a flat one.
    elsewhere = any(piece.sign > 0 and piece.dimension > tool.dimension for piece in cut.left)
    if elsewhere and not any(map(can_be_cut, cut.left)):
        return False
    for piece in cut.left:
        exposed = given is None or piece.dimension == 3 or (piece.sign < 0 and given == "density")
        inside = _share_inside(piece, tool) if exposed and not (can_be_cut(piece) or tool.geometry.flat) else 0.0
        if inside and (inside < 1 or given):
            raise InertiaError(
                f"the {tool.name} meets the {piece.name}, which cannot be cut: only uniform solids and flat shapes "
                "can; make this cut first, and add, take away or print the rest afterwards"
            )
        (trial.common if inside else trial.left).append(piece)
    trial.take(tool, everything=given is None)
    falls_short = given == "mass" and bool(trial.spare)
    if elsewhere and (falls_short or (not trial.common and (given or tool.geometry.flat))):
        return False
    if falls_short and trial.common:
        raise InertiaError(
            f"the {tool.name} that is taken away has a mass of {tool.mass:.6g}, but only "
            f"{total_of(trial.common).weight:.6g} of that is there, as it sticks out of the material or is denser; "
            "give it no mass, and it removes all that it meets"
        )
    if falls_short:
        raise _meets_nothing(cut.left, tool)
    cut.left = trial.left
    cut.common += trial.common
    return True


def _meets_nothing(body: Sequence[Part], tool: Part) -> InertiaError:
    thin = tool.given and any(piece.dimension < tool.dimension for piece in body)
    return InertiaError(
        f"the {tool.name} that is taken away meets nothing of the body; check its place and its size"
        + (", and give it no mass or density if it is to cut what has no volume" if thin else "")
    )


def _share_inside(piece: Part, tool: Part) -> float:
    """Roughly how much of a piece that cannot be cut lies within a solid tool: exactly 0 or 1 for none or all."""
    seen = seen_from(tool, piece)
    if piece.bare or not boxes_meet(box_of(seen), tool.geometry.box):
        return 0.0
    solid = as_manifold(*tool.geometry.facets())
    if piece.dimension == 3:
        whole = as_manifold(*seen.cells())
        return float(round((whole ^ solid).volume() / whole.volume(), 9))
    return float(np.mean(np.array(solid.winding_number(_samples(seen))) != 0))


def _samples(piece: Part, count: int = 100_000) -> Floats:
    """A piece's points, or some spread at random over each of its segments or triangles."""
    vertices, cells = piece.cells()
    each = 1 + count // len(cells) if cells.shape[1] > 1 else 1
    weights = np.random.default_rng(0).dirichlet(np.ones(cells.shape[1]), (len(cells), each))
    return (weights @ vertices[cells]).reshape(-1, 3)


def _check_lies_on(body: Sequence[Part], tool: Part) -> None:
    """Refuse a wire or a curved sheet where it is not on one of the body's, or is on one that was taken away."""
    from scipy.spatial import KDTree

    points = _samples(tool, 2000)
    near = LEEWAY * np.linalg.norm(np.ptp(points, axis=0))
    density = np.zeros(len(points))
    for piece in body:
        if piece.dimension == tool.dimension:
            tree = KDTree(_samples(piece))
            spacing = tree.query(tree.data[::100], 8)[0][:, -1].mean()
            reach = spacing + (near / 2 if piece.sign > 0 else 0)
            density += piece.sign * (tree.query(points, distance_upper_bound=reach)[0] < np.inf)
    if np.mean(density <= 0) > 5 * LEEWAY:
        raise InertiaError(
            f"the {tool.name} that is taken away does not lie on the body's material, which would leave negative mass"
        )


def _check_moments_only(body: Sequence[Part], tool: Part) -> None:
    """Refuse a tool that reaches out of the body's convex hull, or is denser than all its parts together."""
    filled = [piece for piece in body if piece.sign > 0]
    if not filled or any(piece.bare for piece in filled):
        return
    around = np.concatenate([vertices for vertices, _ in map(Part.cells, filled)]) - tool.center_of_mass
    inside, _ = tool.cells()
    inside = inside - tool.center_of_mass
    size = np.linalg.norm(np.ptp(around, axis=0))
    frames = [frame for part in (*filled[:8], tool) for frame in (part.pose[:3, :3].T, part.body.principal_axes)]
    outward = tool.center_of_mass - filled[0].center_of_mass
    for along in np.vstack([*frames, outward / (np.linalg.norm(outward) or 1)]):
        body_depths, tool_depths = around @ along, inside @ along
        overhang = max(tool_depths.max() - body_depths.max(), body_depths.min() - tool_depths.min())
        if overhang > LEEWAY * np.ptp(body_depths) + 1e-6 * size + 1e-14 * np.abs(tool.center_of_mass).max():
            raise InertiaError(
                f"the {tool.name} that is taken away sticks out of the body by {overhang:.3g}, which would leave "
                "negative mass there; size and place it so that it lies within the body"
            )
    if 3 > tool.dimension >= max(1, *(piece.dimension for piece in filled)):
        if not tool.given and any(piece.given for piece in filled):
            raise InertiaError(
                f"the {tool.name} cuts nothing, and takes only its own mass; give it the body's `density=`"
            )
        _check_lies_on(body, tool)
    if all(each.density and each.dimension == tool.dimension for each in (tool, *filled)):
        available = sum(piece.density for piece in filled)
        if tool.density > (1 + LEEWAY) * available:
            raise InertiaError(
                f"the {tool.name} that is taken away has a density of {tool.density:.4g}, and the body at most "
                f"{available:.4g}, which would leave negative mass there; give both the same `density=`"
            )
