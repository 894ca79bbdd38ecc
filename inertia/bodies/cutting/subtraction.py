"""Taking tools from a body: by a real cut where there is geometry to cut, and otherwise by their moments alone."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from inertia.base.arrays import Floats
from inertia.base.errors import InertiaError
from inertia.bodies.cutting.overlay import Overlay, all_uniform, total_of
from inertia.bodies.cutting.pieces import can_be_cut
from inertia.bodies.cutting.regions import as_manifold, box_of, boxes_meet, seen_from
from inertia.bodies.grading import Graded
from inertia.bodies.parts import Part
from inertia.geometry.triangles import sample_cells

LEEWAY = 0.02  # where only moments are subtracted: for the facets of curved surfaces, and for rounded masses


def subtract(body: Sequence[Part], tools: Sequence[Part], *, apart: bool) -> tuple[list[Part], list[Part]]:
    """The pieces that are left, and those that were taken. Where only moments are taken, a negative piece is left."""
    tools = all_uniform(tools)
    left, taken = all_uniform(body) if any(map(can_be_cut, tools)) else list(body), []
    may_cut = all(tool.sign > 0 for tool in tools)
    for tool in tools:
        _refuse_varying_density(left, tool)
        cut = (may_cut and _cut(left, tool, apart=apart)) or _take_moments(left, tool)
        left = cut.left
        taken += cut.common
    if not taken:
        raise _meets_nothing(left, tools[0])
    return left, taken


def _refuse_varying_density(body: list[Part], tool: Part) -> None:
    for piece in [tool, *body] if can_be_cut(tool) else [tool]:
        if isinstance(piece.geometry, Graded) and boxes_meet(box_of(piece), box_of(tool)):
            raise InertiaError(
                f"the {piece.name} has a density that varies, and only uniform parts can cut or be cut; give the "
                "outline that is left as a polygon, an extrusion, a revolution or a mesh, with that density"
            )


def _cut(body: list[Part], tool: Part, *, apart: bool) -> Overlay | None:
    """A real cut. None if the tool is to be taken from something that has no geometry to cut."""
    # A bare tensor may hold the tool anywhere, and a solid may hold a flat one.
    may_be_elsewhere = any(piece.sign > 0 and piece.dimension > tool.dimension for piece in body)
    if not can_be_cut(tool) or (may_be_elsewhere and not any(map(can_be_cut, body))):
        return None
    # A tool that was given a mass must take all of it, so it is used up even where the pieces lie apart.
    cut = Overlay([], apart=apart and tool.given != "mass", everything=tool.given is None)
    for piece in body:
        (cut.common if _is_removed_whole(piece, tool) else cut.left).append(piece)
    cut.take(tool)
    if tool.given == "mass" and cut.spare:
        if may_be_elsewhere:
            return None
        raise _falls_short(cut.common, tool) if cut.common else _meets_nothing(body, tool)
    if may_be_elsewhere and not cut.common and (tool.given or tool.geometry.flat):
        return None
    return cut


def _is_removed_whole(piece: Part, tool: Part) -> bool:
    """Whether a piece that cannot be cut, such as a wire, lies within the tool. It may not lie partly within."""
    # A tool that has a density takes only from volumes, and from holes that it might take a second time.
    affected = tool.given is None or piece.dimension == 3 or (piece.sign < 0 and tool.given == "density")
    if can_be_cut(piece) or tool.geometry.flat or not affected:
        return False
    inside = _share_inside(piece, tool)
    if inside and (inside < 1 or tool.given):
        raise InertiaError(
            f"the {tool.name} meets the {piece.name}, which cannot be cut: only uniform solids and flat shapes "
            "can; make this cut first, and add, take away or print the rest afterwards"
        )
    return inside > 0


def _share_inside(piece: Part, tool: Part) -> float:
    """Roughly how much of the piece lies within a solid tool: exactly 0 or 1 for none or all."""
    seen = seen_from(tool, piece)
    if piece.bare or not boxes_meet(box_of(seen), tool.geometry.box):
        return 0.0
    solid = as_manifold(*tool.geometry.facets())
    if piece.dimension == 3:
        whole = as_manifold(*seen.cells())
        return float(round((whole ^ solid).volume() / whole.volume(), 9))
    return float(np.mean(np.array(solid.winding_number(_samples(seen))) != 0))


def _samples(piece: Part, count: int = 100_000) -> Floats:
    """A piece's points, or some on every one of its segments or triangles."""
    cells = piece.cells()
    shares = np.ones(len(cells.faces))
    return sample_cells(cells, shares, count + len(shares))[0] if piece.dimension else cells.vertices


def _falls_short(taken: list[Part], tool: Part) -> InertiaError:
    return InertiaError(
        f"the {tool.name} that is taken away has a mass of {tool.mass:.6g}, but only "
        f"{total_of(taken).weight:.6g} of that is there, as it sticks out of the material or is denser; "
        "give it no mass, and it removes all that it meets"
    )


def _meets_nothing(body: list[Part], tool: Part) -> InertiaError:
    thin = tool.given and any(piece.dimension < tool.dimension for piece in body)
    return InertiaError(
        f"the {tool.name} that is taken away meets nothing of the body; check its place and its size"
        + (", and give it no mass or density if it is to cut what has no volume" if thin else "")
    )


def _take_moments(body: list[Part], tool: Part) -> Overlay:
    """Add the tool as a negative piece, unless that would plainly leave negative mass somewhere."""
    material = [piece for piece in body if piece.sign > 0]
    if tool.sign > 0 and material and not any(piece.bare for piece in material):
        _refuse_overhang(material, tool)
        # A wire or a sheet, with nothing thicker to lie in, can only be taken from others of its kind.
        if tool.dimension in (1, 2) and all(piece.dimension <= tool.dimension for piece in material):
            _refuse_unweighed(material, tool)
            _refuse_off_material(body, tool)
        _refuse_denser(material, tool)
    return Overlay([*body, replace(tool, sign=-tool.sign)], common=[tool])


def _refuse_overhang(material: list[Part], tool: Part) -> None:
    """Refuse a tool that reaches out of the body's convex hull, along some likely directions."""
    center = tool.center_of_mass
    around = np.concatenate([piece.cells().vertices for piece in material]) - center
    inside = tool.cells().vertices - center
    rounding = 1e-6 * np.linalg.norm(np.ptp(around, axis=0)) + 1e-14 * np.abs(center).max()
    frames = [frame for part in (*material[:8], tool) for frame in (part.pose[:3, :3].T, part.body.principal_axes)]
    outward = center - material[0].center_of_mass
    for along in np.vstack([*frames, outward / (np.linalg.norm(outward) or 1)]):
        body_depths, tool_depths = around @ along, inside @ along
        overhang = max(tool_depths.max() - body_depths.max(), body_depths.min() - tool_depths.min())
        if overhang > LEEWAY * np.ptp(body_depths) + rounding:
            raise InertiaError(
                f"the {tool.name} that is taken away sticks out of the body by {overhang:.3g}, which would leave "
                "negative mass there; size and place it so that it lies within the body"
            )


def _refuse_unweighed(material: list[Part], tool: Part) -> None:
    if not tool.given and any(piece.given for piece in material):
        raise InertiaError(f"the {tool.name} cuts nothing, and takes only its own mass; give it the body's `density=`")


def _refuse_off_material(body: list[Part], tool: Part) -> None:
    """Refuse a wire or a sheet where it is not on one of the body's, or is on one that was taken away."""
    from scipy.spatial import KDTree

    points = _samples(tool, 2000)
    near = LEEWAY * np.linalg.norm(np.ptp(points, axis=0))
    layers = np.zeros(len(points))
    for piece in body:
        if piece.dimension == tool.dimension:
            tree = KDTree(_samples(piece))
            spacing = tree.query(tree.data[::100], 8)[0][:, -1].mean()
            reach = spacing + (near / 2 if piece.sign > 0 else 0)
            layers += piece.sign * (tree.query(points, distance_upper_bound=reach)[0] < np.inf)
    if np.mean(layers <= 0) > 5 * LEEWAY:
        raise InertiaError(
            f"the {tool.name} that is taken away does not lie on the body's material, which would leave negative mass"
        )


def _refuse_denser(material: list[Part], tool: Part) -> None:
    """Refuse a tool that is denser than all of the body's pieces together."""
    available = sum(piece.density for piece in material)
    comparable = all(piece.density and piece.dimension == tool.dimension for piece in material)
    if comparable and tool.density > (1 + LEEWAY) * available:
        raise InertiaError(
            f"the {tool.name} that is taken away has a density of {tool.density:.4g}, and the body at most "
            f"{available:.4g}, which would leave negative mass there; give both the same `density=`"
        )
