"""Holes, cavities and two-sided parts: the right mass, a stated doubt, or a refusal."""

import copy
import functools
import json

import numpy as np
import pytest
import trimesh
from hypothesis import given, settings
from manifold3d import CrossSection, Manifold
from scipy.spatial.transform import Rotation

from inertia import InertiaError, Mesh, compare
from inertia.solids.guesses import cap_winding
from tests.solids import QUADS, assert_measures, box, inside_out, painted_boxes, scrambled, seeds, together

BLOCK = ((0, 0, 0), (10, 10, 10))


def arrays(solid):
    mesh = solid.to_mesh64()
    return np.array(mesh.vert_properties), np.array(mesh.tri_verts, int)


def measures(mesh):
    oracle = trimesh.Trimesh(*mesh, process=False)
    return oracle.volume, oracle.center_mass, oracle.moment_inertia


def finer(mesh):
    return trimesh.remesh.subdivide(*mesh)


def fanned(corners):
    """A box with a vertex in the middle of each side, and so the same edges as a plain one."""
    vertices, _ = box(*corners)
    fans = [[8 + side, quad[k], quad[(k + 1) % 4]] for side, quad in enumerate(QUADS) for k in range(4)]
    return np.vstack([vertices, vertices[QUADS].mean(axis=1)]), np.array(fans)


def in_pieces(corners):
    vertices, faces = box(*corners)
    return together(finer(finer((vertices, faces[:4]))), finer((vertices, faces[4:])))


@functools.cache
def thin_body(kind, wall):
    """About 2 across, around the origin."""
    if kind == "pipe":
        solid = Manifold.cylinder(3, 1, 1, 32, True) - Manifold.cylinder(4, 1 - wall, 1 - wall, 32, True)
        return arrays(solid.refine_to_length(0.3))
    outer = Manifold.cube([2, 2, 2], True) if kind == "box" else Manifold.sphere(1, 40)
    solid = outer - outer.scale([1 - wall] * 3)
    if kind == "box":
        solid = solid.refine(8)
    return arrays(solid.trim_by_plane([0, 0, -1], 0) if kind == "bowl" else solid)


def holed(mesh, spots, radius, *, inner):
    whole = trimesh.Trimesh(*mesh, process=False)
    centres = whole.triangles_center
    side = (np.vecdot(centres, whole.face_normals) < 0) == inner
    spots = [centres[side][np.linalg.norm(centres[side] - spot, axis=1).argmin()] for spot in np.array(spots)]
    near = np.linalg.norm(centres[:, None] - spots, axis=2).min(axis=1) < radius
    return mesh[0], mesh[1][~(side & near)]


@pytest.mark.parametrize(("kind", "inner"), [("ball", False), ("box", True), ("pipe", False), ("bowl", True)])
def test_a_wide_hole_in_a_thin_wall_is_refused(kind, inner):
    mesh = holed(thin_body(kind, 0.02), [[1, 1, -1]], 0.7, inner=inner)
    with pytest.raises(InertiaError, match=r'% of the mass depends on how its holes are closed.*model="capped"'):
        Mesh(*mesh)


def test_the_mass_at_stake_is_what_the_cone_added():
    whole = thin_body("ball", 0.02)
    body = Mesh(*holed(whole, [[0, 0, 1]], 0.6, inner=True), model="capped")
    stake = json.loads(json.dumps(body.as_dict()))["repairs"][0]["mass_at_stake"]
    assert stake == pytest.approx(body.mass_properties.mass / measures(whole)[0] - 1, rel=0.2)
    assert "of the mass at stake" in str(body)


def test_a_missing_piece_of_a_flat_wall_puts_nothing_at_stake():
    whole = thin_body("box", 0.02)
    body = Mesh(*holed(whole, [[0, 0, 1]], 0.6, inner=True))
    assert_measures(body, measures(whole), 1e-10)
    assert body.repairs[0].mass_at_stake == 0


DRILL = Manifold.cylinder(12, 0.5, 0.5, 12, True)
BORES = {
    "slot": Manifold.cube([1.6, 0.4, 12], True),
    "stepped": DRILL.translate([0, 0, 6]) + DRILL.scale([0.2, 0.2, 1]),
    "slanted": DRILL.scale([0.6, 0.6, 1]).rotate([12, 0, 0]),
    "slanted and tapered": Manifold.cylinder(6, 0.25, 0.4, 12, True).rotate([12, 0, 0]),
}


@pytest.mark.parametrize("kind", BORES)
def test_a_bore_whose_wall_is_missing_is_at_stake(kind):
    vertices, faces = arrays(Manifold.cube([2, 2, 5], True) - BORES[kind])
    outside = (np.abs(vertices[faces].mean(axis=1)) > [0.999, 0.999, 2.499]).any(axis=1)
    with pytest.raises(InertiaError, match="depends on how its holes are closed"):
        Mesh(vertices, faces[outside])


def test_a_bent_pipe_whose_inner_wall_is_missing_is_refused():
    section = (CrossSection.circle(1, 12) - CrossSection.circle(0.8, 12)).translate([5, 0])
    vertices, faces = arrays(Manifold.revolve(section, 12, 180))
    outer = np.hypot(np.hypot(*vertices.T[:2]) - 5, vertices[:, 2]) > 0.9
    with pytest.raises(InertiaError, match="depends on how its holes are closed"):
        Mesh(vertices, faces[outer[faces].any(axis=1)])


@pytest.mark.parametrize("bore", [Manifold(), DRILL.scale([1.6, 1.6, 2])], ids=["rod", "tube"])
def test_a_part_without_its_ends_lacks_no_bore(bore):
    whole = arrays(Manifold.cylinder(8, 1, 1, 12) - bore)
    sides = np.ptp(whole[0][whole[1], 2], axis=1) > 0
    assert_measures(Mesh(whole[0], whole[1][sides]), measures(whole), 1e-10)


@settings(max_examples=6)
@given(seeds)
def test_any_holes_are_refused_or_their_error_is_stated(seed):
    rng = np.random.default_rng(seed)
    whole = thin_body(rng.choice(["ball", "box", "pipe", "bowl"]), rng.choice([0.02, 0.1]))
    mesh = holed(whole, rng.normal(size=(rng.integers(1, 4), 3)), rng.uniform(0.15, 0.7), inner=rng.random() < 0.5)
    (vertices, faces), (mass, _, _) = scrambled(mesh, measures(whole), seed)
    scale = 10 ** rng.uniform(-3, 3)
    try:
        body = Mesh(vertices * scale, faces)
    except InertiaError:
        assert Mesh(vertices * scale, faces, model="capped").mass_properties.mass != pytest.approx(mass * scale**3)
        return
    stake = next(repair.mass_at_stake for repair in body.repairs if repair.kind == "holes")
    assert abs(body.mass_properties.mass / scale**3 / mass - 1) <= min(0.05, 2 * stake + 0.005)


@settings(max_examples=5)
@given(seeds)
def test_any_cavities_are_one(seed):
    rng = np.random.default_rng(seed)
    solid = Manifold.cube([10, 10, 10], True)
    shells = [arrays(solid)]
    for _ in range(rng.integers(2, 6)):
        shape = rng.choice([Manifold.cube([1, 1, 1], True), Manifold.sphere(0.8, 12)])
        cavity = shape.scale(rng.uniform(0.5, 4, 3)).rotate(rng.uniform(0, 90, 3)).translate(rng.uniform(-1.4, 1.4, 3))
        solid, shells = solid - cavity, [*shells, inside_out(arrays(cavity))]
    mesh = together(*shells) if rng.random() < 0.5 else inside_out(together(*shells))
    mesh, expected = scrambled(mesh, measures(arrays(solid)), seed)
    assert_measures(Mesh(*mesh), expected, 1e-4)


LEFT, RIGHT = ((1, 1, 1), (7, 8, 8)), ((3, 2, 2), (9, 9, 9))


@pytest.mark.parametrize(
    ("cavities", "parts"),
    [
        ([LEFT, ((2, 2, 2), (4, 4, 4))], []),
        ([LEFT, ((7, 1, 1), (9, 8, 8))], []),
        ([LEFT, ((1, 1, 1), (7, 8, 3))], []),
        ([LEFT, RIGHT], [((4, 4, 4), (6, 6, 6))]),
        ([LEFT, RIGHT], [((4, 4, 4), (6, 6, 14))]),
    ],
    ids=["nested", "touching", "sharing a floor", "around a core", "around a peg"],
)
def test_cavities(cavities, parts):
    mesh = together(box(*BLOCK), *(inside_out(box(*each)) for each in cavities), *(box(*each) for each in parts))
    expected = painted_boxes((*BLOCK, 1), *((*each, 0) for each in cavities), *((*each, 1) for each in parts))
    mesh, expected = scrambled(mesh, expected, 0)
    body = Mesh(*mesh)
    assert_measures(body, expected, 2e-4)
    assert compare(body).coincide


BACKS = {
    "the same": lambda corners: box(*corners),
    "finer": lambda corners: finer(box(*corners)),
    "fanned": fanned,
    "in pieces": in_pieces,
}


@pytest.mark.parametrize(
    ("back", "size", "distance"), [("the same", 0.2, 12), ("finer", 0.01, 1e5), ("fanned", 5, 12), ("in pieces", 5, 12)]
)
def test_a_two_sided_part_counts_once(back, size, distance):
    part = (distance, 0, 0), (distance + size, size, 2 * size)
    mesh = together(box(*BLOCK), inside_out(BACKS[back](part)), box(*part))
    mesh, expected = scrambled(mesh, painted_boxes((*BLOCK, 1), (*part, 1)), 1)
    assert_measures(Mesh(*mesh), expected, 1e-7)


def test_a_back_with_other_facets_is_no_thin_wall():
    front, back = (arrays(Manifold.sphere(2, segments)) for segments in (24, 32))
    with pytest.raises(InertiaError, match="may be a cavity or a part"):
        Mesh(*together(front, inside_out(back)))


def test_specks_of_any_size_are_turned():
    specks = [((at, 0, 0), (at + size, size, size)) for at, size in ((20, 1e-4), (30, 0.02), (40, 0.02))]
    mesh = together(*(inside_out(box(*each)) for each in specks), box(*BLOCK))
    assert_measures(Mesh(*mesh), painted_boxes((*BLOCK, 1), *((*each, 1) for each in specks)), 1e-10)


def test_a_speck_far_away_is_turned_with_its_cavity():
    speck, hollow = ((1e5, 0, 0), (1e5 + 0.01, 0.01, 0.01)), ((1e5 + 0.002, 0.002, 0.002), (1e5 + 0.008, 0.008, 0.008))
    mesh = together(box(*BLOCK), inside_out(box(*speck)), box(*hollow))
    assert_measures(Mesh(*mesh), painted_boxes((*BLOCK, 1), (*speck, 1), (*hollow, 0)), 1e-6)


@pytest.mark.parametrize(("cells", "twist"), [(2, 0.3), (8, 0.5), (40, 1), (6, 2)])
def test_a_curved_two_sided_sheet_of_quads_is_one_shell(cells, twist):
    x, y = np.mgrid[-1 : 1 : (cells + 1) * 1j, -1 : 1 : (cells + 1) * 1j].reshape(2, -1)
    vertices = Rotation.from_rotvec([1, 2, 3]).apply(np.column_stack([x, y, twist * x * y]))
    grid = np.arange(len(x)).reshape(cells + 1, -1)
    quads = grid[:-1, :-1].reshape(-1, 1) + np.array([0, cells + 1, cells + 2, 1])
    front, back = (each[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3) for each in (quads, quads[:, ::-1]))
    body = Mesh(vertices, np.vstack([front, back]), model="shell")
    assert body.mass_properties.mass == pytest.approx(trimesh.Trimesh(vertices, front).area, rel=1e-12)


@pytest.mark.parametrize("model", ["solid", "shell", "hull"])
def test_no_array_of_a_mesh_can_send_a_kernel_astray(model):
    body = Mesh(*box(*BLOCK), model=model)
    for array in (body.matter.layers[0].faces, body.matter.layers[0].vertices, body.matter.points):
        with pytest.raises(ValueError, match="read-only"):
            array[:] = 2**30
    for index in (2**30, -1):
        copied = copy.deepcopy(body)
        copied.matter.layers[0].faces[:] = index
        with pytest.raises(InertiaError, match="changed after"):
            compare(copied)


@pytest.mark.parametrize(("height", "rtol"), [(0.1, 1e-12), (3, 1e-12), (100, 1e-3)])
def test_a_square_cap_has_the_solid_angle_of_a_pyramid(height, rtol):
    rim, center = np.array([[1, 1, 0], [-1, 1, 0], [-1, -1, 0], [1, -1, 0]]), np.array([2.0, -3, 5])
    corners = np.stack([0 * rim, rim, np.roll(rim, -1, axis=0)], axis=1) + center
    found = cap_winding(center + np.array([[0, 0, -height], [0, 0, height]]), corners, np.array([4]))
    assert found == pytest.approx(np.array([1, -1]) * np.arcsin(1 / (1 + height**2)) / np.pi, rel=rtol)
