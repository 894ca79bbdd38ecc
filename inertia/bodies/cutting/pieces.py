"""Pieces of one density that can be cut, and how two of them divide each other."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import compress, product
from typing import Any

import numpy as np

from inertia.base.errors import InertiaError
from inertia.bodies.cutting import regions
from inertia.bodies.cutting.regions import Region, as_manifold, box_of, boxes_meet, seen_from, sizes, trimmed
from inertia.bodies.geometries import MeshSolid, Polytope
from inertia.bodies.parts import Part
from inertia.geometry.integrals import enclosed_moments
from inertia.geometry.topology import Edges
from inertia.geometry.triangles import Triangles, weld
from inertia.geometry.winding import shells_of
from inertia.mass.moments import Moments
from inertia.mass.properties import RawProperties
from inertia.solids.matter import Layer

INHERITED = 1e-4  # the error up to which a remainder is found by subtracting moments, and not measured afresh
COPLANAR = 1e-6  # of the size; single precision leaves less
RAYS = 0.01  # how far the rays that weigh an overlapping mesh may be off
NEGLIGIBLE = 1e-6  # of a piece's measure: a smaller overlap or remainder may be rounding
LEAST_SURROUNDING = 1e-5  # of a piece's measure: with less around it, the other piece has the same surface
FACET_OVERLAP = 0.05  # of a piece's measure: less may be only the facets of curved surfaces that touch
LEAST_SHELL_VOLUME = 1e-12  # of its size cubed: a shell with less volume is a sheet


def with_density(piece: Part, density: float) -> Part:
    return replace(piece.scaled(density / piece.density), density=density)


def can_be_cut(piece: Part) -> bool:
    return piece.sign > 0 and piece.density > 0 and (piece.dimension == 3 or piece.geometry.flat)


def uniform_pieces(part: Part) -> list[Part]:
    """A solid mesh as one piece for each density, with no overlap left. Any other part is one piece already."""
    if part.sign < 0 or not isinstance(part.geometry, MeshSolid):
        return [part]
    matter = part.geometry.matter
    if not matter.solid:
        return [_in_its_plane(part) if part.body.planar and part.density else part]
    matter = matter.denser(part.mass / matter.moments().weight)  # the part may have been given another mass
    pieces: list[Part] = []
    for layer in sorted(matter.layers, key=lambda layer: -layer.density):
        cells, moments, correction = Triangles(*layer), layer.moments, None
        if len(matter.points):
            cells = _merged_shells(layer)
            moments, correction = enclosed_moments(cells.corners), regions.miscount(cells.corners)
            moments = Moments.merge([moments, correction]) if correction else moments
        moments = moments.scaled(weight=layer.density).moved(part.pose)
        own = Polytope(cells.compact, sampled=bool(correction))
        piece: Part | None = replace(
            part, body=RawProperties.from_moments(moments, part.body.units), geometry=own, density=layer.density
        )
        for denser in list(pieces):
            if piece and (common := shared(piece, denser)):
                piece = remainder(piece, denser, common)
        pieces += [piece] if piece else []
    if abs(sum(piece.mass for piece in pieces) / part.mass - 1) > RAYS:
        raise InertiaError(
            f"the {part.name} cannot be cut, as its crossing surfaces leave no clear inside; remesh it, or give its "
            "overlapping parts as separate closed surfaces"
        )
    return pieces


def _in_its_plane(part: Part) -> Part:
    """A flat shell, with its own coordinates turned so that it lies in z = 0."""
    pose = np.eye(4)
    pose[:3, :3], pose[:3, 3] = part.body.principal_axes.T, part.center_of_mass
    vertices, faces = part.cells()
    cells = Triangles((vertices - pose[:3, 3]) @ pose[:3, :3] * (1, 1, 0), faces).compact
    return replace(part, geometry=Polytope(cells, flat=True), pose=pose)


def _merged_shells(layer: Layer) -> Triangles:
    """One surface around the points that lie in more of a layer's parts than of its cavities, as in `Hits.filled`."""
    from manifold3d import Manifold, OpType

    vertices, faces = weld(*layer)
    proper = (faces != np.roll(faces, 1, axis=1)).all(axis=1)
    faces, center = faces[proper], layer.extent.center
    shell = shells_of(Edges.of(faces))
    groups: dict[int, list[Any]] = {}  # even for a part, and odd for its cavities
    for rows in np.split(np.argsort(shell), np.cumsum(np.bincount(shell))[:-1]):
        points, own = Triangles(vertices, faces[rows]).compact()
        if abs(volume := enclosed_moments(points[own]).weight) > LEAST_SHELL_VOLUME * np.ptp(points, axis=0).max() ** 3:
            group = 2 * len(groups) + (volume < 0) if layer.regions is None else layer.regions[proper][rows[0]]
            groups.setdefault(group, []).append(as_manifold(points - center, own if volume > 0 else own[:, ::-1]))
    solids, cavities = (
        [Manifold.batch_boolean(each, OpType.Add) for group, each in groups.items() if group % 2 == odd]
        for odd in (0, 1)
    )
    depths = [Manifold.batch_boolean(solids, OpType.Add)]  # what lies in at least one, two, ... of them
    if cavities:
        depths = []
        for solid in solids:
            raised = [solid, *(solid ^ each for each in depths)]
            depths = [one + other for one, other in zip(raised, [*depths, Manifold()], strict=True)]
            depths = [each for each in depths if not each.is_empty()]
    for cavity in cavities:
        depths = [(each - cavity) + deeper for each, deeper in zip(depths, [*depths[1:], Manifold()], strict=True)]
    points, faces = regions.cells_of(depths[0])
    return Triangles(points + center, faces)


def coplanar(piece: Part, other: Part) -> bool:
    box = box_of(seen_from(piece, other))
    size = max(np.ptp(box, axis=0).max(), np.ptp(piece.geometry.box, axis=0).max())
    return bool(np.abs(box[:, 2]).max() <= COPLANAR * size)


def _seen_from(piece: Part, other: Part) -> Part:
    """As `seen_from`, with a flat part laid exactly into the piece's plane."""
    seen = seen_from(piece, other)
    if other.geometry.flat:
        seen.pose[2] = 0, 0, np.sign(seen.pose[2, 2]), 0
    return seen


def _within(piece: Part, other: Part) -> Region | None:
    """The region of both, unless they are plainly apart."""
    if other.geometry.flat and not (piece.geometry.flat and coplanar(piece, other)):
        return None
    region, seen = Region.of(piece), _seen_from(piece, other)
    return replace(region, within=(*region.within, seen)) if boxes_meet(piece.geometry.box, box_of(seen)) else None


def shared(piece: Part, other: Part, enough: float = 0.0) -> Part | None:
    """What of the piece lies within the other, if anything does. An error of `enough` in its measure will do."""
    if (region := _within(piece, other)) is None:
        return None
    scale = min(each.measure for each in (piece, other) if each.dimension == piece.dimension)
    found = regions.measured(region, piece.pose, scale=scale, enough=enough)
    return found and trimmed(piece, region, *found)


def remainder(piece: Part, other: Part, common: Part, enough: float = 0.0) -> Part | None:
    """What of the piece lies outside the other, if anything does, given what they have in `common`."""
    region = Region.of(piece)
    region = replace(region, without=(*region.without, _seen_from(piece, other)))
    whole, taken = (each.moments().scaled(weight=1 / each.density) for each in (piece, common))
    rest = Moments.merge([whole, taken.scaled(weight=-1)])
    if rest.weight > NEGLIGIBLE * whole.weight and (left := sizes(rest, rest)).min() > 0:
        doubt = (piece.geometry.error + 1e-14) * sizes(whole, rest) + common.geometry.error * sizes(taken, rest)
        # Errors are estimates, so a small remainder, which may be none at all, is never taken on trust.
        if (error := float((doubt / left).max())) <= INHERITED and (
            not common.geometry.error or left[0] > whole.weight / 100
        ):
            return trimmed(piece, region, rest, error)
    # Where the other leaves only a thin wall around this piece, even a slight overhang counts.
    wall = abs(other.measure - taken.weight) if other.dimension == piece.dimension else 0.0
    scale = min(wall, whole.weight) if wall > LEAST_SURROUNDING * whole.weight else whole.weight
    found = regions.measured(region, piece.pose, scale=scale, enough=enough * scale / whole.weight)
    return found and trimmed(piece, region, *found)


def overlaps(parts: tuple[Part, ...]) -> Iterator[tuple[str, str, float]]:
    """The names of each two solid parts that overlap, and roughly the volume that they share."""
    solids = [part for part in parts if part.sign > 0 and part.dimension == 3]
    boxes = np.array([box_of(part) for part in solids])
    for index, first in enumerate(solids):
        for second in compress(solids[index + 1 :], boxes_meet(boxes[index], boxes[index + 1 :])):
            pairs = product(*(filter(can_be_cut, uniform_pieces(part)) for part in (first, second)))
            if volume := sum(_shared_volume(*pair) for pair in pairs):
                yield first.name, second.name, volume


def _shared_volume(piece: Part, other: Part) -> float:
    region, smaller = _within(piece, other), min(piece.measure, other.measure)
    volume = regions.rough_volume(region) if region else 0.0
    if NEGLIGIBLE * smaller < volume < FACET_OVERLAP * smaller:
        common = shared(piece, other, volume / 100)
        volume = common.measure if common else 0.0
    return volume if volume > NEGLIGIBLE * smaller else 0.0
