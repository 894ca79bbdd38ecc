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
from inertia.geometry.topology import Mask
from inertia.geometry.triangles import Triangles, sample_cells

LEEWAY = 0.02  # where only moments are subtracted: for the facets of curved surfaces, and for rounded masses
ON_MATERIAL = 1e-3  # of a tool's size: it may lie this far off the body, as its place may have been rounded
TOOL_POINTS = 2000  # so that some lie on any part of a tool that is as large as that
FINE_SEGMENTS = 2048, 128  # in a circle, for a wire and for a surface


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
            f"can; {_remedy(piece)}"
        )
    return inside > 0


def _remedy(piece: Part) -> str:
    """What to do about a piece that cannot be cut."""
    if piece.sign < 0 or piece.dimension == 3:
        return "make this cut first, and take away or print the rest afterwards"
    return (
        "leave out the points that it meets, or add them after the cut",
        "build what is left from `shapes.arc` or `shapes.rod`, or cut a thin `shapes.torus` or `shapes.cylinder` "
        "of the same mass",
        "give it a thickness, as `inner_radius=` does for a tube or a spherical shell, and cut that solid",
    )[piece.dimension]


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


def _samples(piece: Part) -> Floats:
    """A piece's points, or some on every one of its segments or triangles."""
    cells = piece.cells()
    shares = np.ones(len(cells.faces))
    return sample_cells(cells, shares, 100_000 + len(shares))[0] if piece.dimension else cells.vertices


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
        if not tool.bare:  # a bare tensor's centre may lie in a hollow
            _refuse_negative_density(body, tool)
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


def _refuse_negative_density(body: list[Part], tool: Part) -> None:
    """Refuse a tool that takes more than the body has, at points spread over the tool."""
    cells = _fine_cells(tool)
    points = cells.vertices
    if tool.dimension:
        arms = cells.corners[:, 1:] - cells.corners[:, :1]
        sizes = np.linalg.norm(arms[:, 0] if tool.dimension == 1 else np.cross(arms[:, 0], arms[:, 1]), axis=1)
        points = sample_cells(cells, sizes, TOOL_POINTS)[0]
    near = ON_MATERIAL * (np.linalg.norm(np.ptp(points, axis=0)) or np.ptp(box_of(body[0]), axis=0).max())
    available = np.zeros(len(points))
    for piece in body:
        comparable = piece.dimension == tool.dimension and piece.density > 0
        if comparable or (piece.sign > 0 and piece.dimension >= tool.dimension):
            held = _holds(piece, points, near)
            available[held] += piece.sign * piece.density if comparable else np.inf
    taken = f"the {tool.name} that is taken away"
    if np.mean(available <= LEEWAY * tool.density) > 2 * ON_MATERIAL:
        raise InertiaError(
            f"{taken} does not lie on the body's material everywhere, which would leave negative mass; check its "
            "place and its size"
        )
    if tool.density > (1 + LEEWAY) * (least := np.sort(available)[int(2 * ON_MATERIAL * len(points))]):
        raise InertiaError(
            f"{taken} has a density of {tool.density:.4g}, and the body only {least:.4g}, which would leave "
            "negative mass there; give both the same `density=`"
        )


def _fine_cells(piece: Part) -> Triangles:
    return piece.geometry.facets(FINE_SEGMENTS[piece.dimension > 1]).compact().placed(piece.pose)


def _holds(piece: Part, points: Floats, near: float) -> Mask:
    """Whether each point lies in the piece, or this near to it."""
    from inertia.geometry.nearest import TriangleTree, lengths

    vertices, faces = _fine_cells(piece)
    vertices, points = vertices - piece.center_of_mass, points - piece.center_of_mass
    held = np.zeros(len(points), bool)
    if piece.dimension == 3:
        held = np.array(as_manifold(vertices, faces).winding_number(points)) != 0
    if not held.all():
        sag = 2 * piece.geometry.radius * (1 - np.cos(np.pi / FINE_SEGMENTS[piece.dimension > 1]))
        near += sag * (piece.geometry.curved > 0)
        triangles = np.pad(faces, ((0, 0), (0, 3 - faces.shape[1])), mode="edge")
        held[~held] = lengths(TriangleTree(vertices, triangles).steps(points[~held], near)) <= near
    return held
