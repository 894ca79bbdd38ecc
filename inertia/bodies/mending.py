"""Making a solid of an imperfect surface, or refusing where the surface determines none."""

from typing import NoReturn

import numpy as np

from inertia.arrays import Floats, Ints
from inertia.bodies.holes import cap_holes, disagreement
from inertia.bodies.integrals import SEAM, Extent, face_areas, vector_areas
from inertia.bodies.matter import Layer
from inertia.bodies.polygons import cut_alike
from inertia.bodies.rays import FINE, Hits, cast_rays
from inertia.bodies.repair import Repair
from inertia.bodies.seams import join_seams
from inertia.bodies.topology import Edges, flipped, weld, without_collapsed
from inertia.bodies.winding import Mask, inside_out_lobes, shells_of, spare_copies, wrongly_wound
from inertia.errors import InertiaError
from inertia.kernels.enclosure import settle_shells
from inertia.results import percent

CRACK = 1e-3  # of the body's size: a cap that faces material across less than this is not exposed
MAX_CAP_AREA = 0.2  # that exposed caps may add
MAX_SHEET_AREA = 0.5  # of an open surface, that may bound nothing
MAX_TWO_SIDED_AREA = 0.9  # the same for a closed surface, whose sheets were given two sides on purpose
MAX_DISAGREEMENT = 0.05  # in volume, between the caps and the generalized winding number
ENCLOSED = 0.99  # share of a shell's volume that must lie in larger ones, for it to count as inside them
NEARLY_ENCLOSED = 0.9  # from this share, an inward shell may as well be a cavity that pokes through its wall
SMALL_CAPS = 1e-3  # of the area: no way of closing so little changes the volume by that much


def mend(
    vertices: Floats, faces: Ints, extent: Extent, grain: float, *, any_holes: bool
) -> tuple[Layer, Hits, list[Repair]]:
    """A closed surface that faces outward, the rays through it, and what was done. It may still overlap itself."""
    touching = extent.touching(grain)
    vertices, faces = weld(vertices, faces)
    faces, edges, two_sided, repairs = _tidy(vertices, without_collapsed(faces), touching)
    own, area = len(faces), face_areas(vertices, faces).sum()

    boundary, holes = edges.boundary(), 0
    if len(boundary):
        caps = cap_holes(vertices, boundary)
        vertices, faces = np.concatenate([vertices, caps.apexes]), np.concatenate([faces, caps.faces])
        edges, holes = Edges.of(faces), len(caps.apexes)
    areas = face_areas(vertices, faces)

    hits = cast_rays(vertices, faces, extent, FINE)
    shell = shells_of(edges)
    sidedness = np.bincount(shell[:own], areas[:own] * np.where(two_sided, 1, -1), minlength=shell.max() + 1)
    volumes: np.ndarray = np.bincount(
        shell, np.einsum("ij,ij->i", vertices[faces[:, 0]] - extent.center, vector_areas(vertices, faces))
    )
    flips, as_cavities = (
        _shell_flips(hits, shell, volumes, sidedness > 0, share) for share in (ENCLOSED, NEARLY_ENCLOSED)
    )
    if (flips != as_cavities).any():
        full, hollow = (hits.volumes[hits.turned(each[shell]).winding != 0].sum() for each in (flips, as_cavities))
        if abs(full - hollow) > MAX_DISAGREEMENT * full:
            flips = as_cavities
            if not any_holes:
                _refuse("an inward-facing shell pokes through the wall around it, so it may be a cavity or a part")
    turned = flips[shell] < 0
    faces, hits = flipped(faces, turned), hits.turned(flips[shell].astype(np.int8))
    reported = (flips < 0) & (sidedness <= 0) & (np.abs(volumes) > 3 * touching * np.bincount(shell, areas))
    count, shown = int(reported.sum()), reported[shell]
    if (lobes := inside_out_lobes(faces, edges, hits, touching)) is not None:
        faces, hits = flipped(faces, lobes), hits.turned(np.where(lobes, -1, 1).astype(np.int8))
        shown = np.where(np.isin(shell, shell[lobes]), turned ^ lobes, shown)
        count = len(np.unique(shell[shown]))
    if count:
        repairs.append(Repair("inside-out", count, areas[:own][shown[:own]].sum() / area))

    thinnest = max(grain, SEAM * np.sqrt(area)) if holes else grain
    if hits.volumes[hits.winding != 0].sum() <= thinnest * area:
        raise InertiaError(
            'the surface encloses no volume, so it is no solid (nor would `model="capped"` make one); use '
            '`model="shell"` for a thin sheet, or `model="hull"` for the convex hull of a curved one'
        )
    exposed, bare = _exposure(hits, hits.areas(vertices, faces), own, touching, CRACK * extent.size)
    cap_share = exposed * areas[own:].sum() / area
    if not any_holes:
        if bare > (MAX_SHEET_AREA if holes else MAX_TWO_SIDED_AREA):
            _refuse(f"{percent(bare)} of it is sheets that bound no volume")
        if cap_share > MAX_CAP_AREA * (1 + 1e-6):
            _refuse(f"closing its holes would add {percent(cap_share)} to its area")
        if areas[own:].sum() > SMALL_CAPS * area:
            difference = disagreement(vertices, faces[own:], hits)
            if difference > MAX_DISAGREEMENT:
                _refuse(f"two ways of closing its holes differ by {percent(difference)} in volume")
    if holes:
        repairs.append(Repair("holes", holes, cap_share))
    if bare > SMALL_CAPS:
        repairs.append(Repair("sheets", share=bare))
    return Layer.integrated(vertices, faces, extent, solid=True), hits, repairs


def _refuse(reason: str) -> NoReturn:
    raise InertiaError(
        f'the surface does not determine a solid: {reason}; use `model="shell"` for a thin wall, `model="hull"` '
        'for the convex hull, or `model="capped"` to close it anyway'
    )


def _tidy(vertices: Floats, faces: Ints, touching: float) -> tuple[Ints, Edges, Mask, list[Repair]]:
    """Faces without spare copies or seams and wound alike, their edges, and which of them were two-sided."""
    repairs, edges = [], Edges.of(faces)
    if (recut := cut_alike(vertices, faces, edges)) is not None:
        faces, edges = recut, Edges.of(recut)
    area = face_areas(vertices, faces).sum()
    dropped, two_sided_corner = [faces[:0]], np.zeros(len(vertices), bool)
    for either_side in (False, True):
        spare, kept = spare_copies(vertices, faces, edges, either_side=either_side)
        if spare.any():
            two_sided_corner[faces[kept]] = either_side
            dropped.append(faces[spare])
            faces = faces[~spare]
            edges = Edges.of(faces)
    if len(copies := np.concatenate(dropped)):
        repairs.append(Repair("duplicates", len(copies), face_areas(vertices, copies).sum() / area))

    faces, edges, joined = join_seams(vertices, faces, edges, touching)
    if joined:
        repairs.append(Repair("seams", joined))
    if not len(faces):
        _refuse("its triangles are all smaller than the last digit of their coordinates")

    areas, two_sided = face_areas(vertices, faces), np.all(two_sided_corner[faces], axis=1)
    wrong = wrongly_wound(edges, areas)
    if wrong.any():
        faces = flipped(faces, wrong)
        edges = Edges.of(faces)
    if (wrong := wrong & ~two_sided).any():
        repairs.append(Repair("winding", int(wrong.sum()), areas[wrong].sum() / areas.sum()))
    return faces, edges, two_sided, repairs


def _shell_flips(hits: Hits, shell_of_face: Ints, volumes: Floats, two_sided: Mask, enclosed: float) -> Ints:
    """-1 for each shell to turn, and 1 for the others. An outer shell is turned together with what it contains."""
    by_size = np.argsort(-np.abs(volumes), kind="stable")
    signs = np.where(volumes[by_size] < 0, -1, 1)
    flips = np.full(len(volumes), signs[0])  # a shell that no ray finds follows the largest
    if len(volumes) > 1 and ((signs < 0).any() or two_sided.any()):
        rank = np.argsort(by_size)[shell_of_face[hits.face]]
        order = np.argsort(rank, kind="stable")
        inside = np.flatnonzero(np.cumsum(hits.step[order]))
        spans = np.column_stack([order[inside], order[inside + 1]])
        offsets = np.searchsorted(rank[order[inside]], np.arange(len(volumes) + 1))
        scratch = np.full(len(order), -1), np.zeros(len(order), int)
        shares = np.where(two_sided[by_size], ENCLOSED, enclosed)
        settle_shells(spans, offsets, hits.volumes, signs, two_sided[by_size].astype(int), shares, flips, *scratch)
    return flips[np.argsort(by_size)]


def _exposure(hits: Hits, areas: Floats, own: int, touching: float, crack: float) -> tuple[float, float]:
    """The share of the caps that lies between material and open space, and that of the own faces with no material."""
    distances = hits.distances
    apart = distances > touching
    after = np.flatnonzero(apart)  # hits that touch are taken together, between the gaps around them all
    before = np.roll(after, 1)
    cluster: Ints = np.cumsum(apart) - apart
    solid = hits.winding != 0
    open_space = ~solid & (distances > crack)
    exposed = ((solid[before] & open_space[after]) | (open_space[before] & solid[after]))[cluster]
    bare = (~solid[before] & ~solid[after])[cluster]

    def share(chosen: Mask, among: Mask, unseen: float) -> float:
        return float(areas[chosen & among].sum() / areas[among].sum()) if among.any() else unseen

    return share(exposed, hits.face >= own, 1.0), share(bare, hits.face < own, 0.0)
