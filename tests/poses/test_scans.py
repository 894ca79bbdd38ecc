"""Scans are made here with a known pose, noise and number of strays, which align must find again."""

import json

import numpy as np
import pytest
import trimesh
from hypothesis import given, settings
from hypothesis import strategies as st
from manifold3d import Manifold
from numpy.testing import assert_allclose

from inertia import Mesh, PointMasses, align
from tests.motions import SHAPES, random_motion

ROCK = trimesh.Trimesh(*SHAPES["rock"])
NOISE = 1e-3 * ROCK.scale


def scan_of(mesh, seed=0, *, one_side=False, strays=0.1, noise=1e-3, count=1500):
    """Points in a random pose, and that pose."""
    rng = np.random.default_rng(seed)
    points, faces = trimesh.sample.sample_surface(mesh, count, seed=seed)
    if one_side:
        points = points[mesh.face_normals[faces] @ rng.normal(size=3) > 0]
    junk = points.mean(axis=0) + rng.uniform(-1, 1, (int(strays * len(points)), 3)) * mesh.scale
    pose = random_motion(rng, mesh.scale)
    return rng.permutation(pose.apply(np.vstack([rng.normal(points, noise * mesh.scale), junk]))), pose


def shift_of(motion):
    """How far it takes the rock's corners, as a share of the size."""
    return np.abs(motion.apply(np.array(ROCK.vertices)) - ROCK.vertices).max() / ROCK.scale


@settings(max_examples=4)
@given(st.integers(0, 1000), st.booleans(), st.booleans())
def test_a_scan_with_strays_finds_its_place(seed, one_side, scan_moves):
    points, pose = scan_of(ROCK, seed, one_side=one_side)
    found = align(PointMasses(points), ROCK) if scan_moves else align(ROCK, PointMasses(points))
    assert shift_of((found.transform if scan_moves else found.transform.inv()) * pose) < 2e-3
    assert found.verdict == "same"
    assert found.fit_share == pytest.approx(1 / 1.1, abs=0.01)
    assert found.noise == pytest.approx(NOISE, rel=0.2)
    assert (found.covered_share < 0.8) == one_side


def test_noise_past_the_tolerance_is_no_difference():
    found = align(PointMasses(scan_of(ROCK, noise=0.01)[0]), ROCK)
    assert (found.verdict, found.noise) == ("same", pytest.approx(10 * NOISE, rel=0.2))
    assert "no more than this noise gives" in str(found)


def test_a_small_detail_settles_a_nearly_symmetric_part():
    peg = trimesh.creation.box([0.3, 0.3, 0.3]).apply_translation([0.65, 0.5, 1])
    part = trimesh.util.concatenate(trimesh.creation.box([1, 2, 3]), peg)
    for seed in range(2):
        points, pose = scan_of(part, seed)
        assert (align(PointMasses(points), part).transform * pose).rotation.magnitude() < 0.01


@pytest.mark.parametrize(("scale", "verdict"), [([1, 1, -1], "mirrored"), ([1.15, 1, 1], "different")])
def test_a_scan_of_something_else_is_no_match(scale, verdict):
    assert align(PointMasses(scan_of(ROCK, count=800)[0] * scale), ROCK).verdict == verdict


def test_a_tiny_scan_lies_on_any_surface_and_is_no_match():
    found = align(PointMasses(scan_of(ROCK, count=500)[0] / 1000), ROCK)
    assert (found.verdict, "check the units" in str(found)) == ("different", True)


def test_another_cross_section_is_not_taken_for_noise():
    points, _ = scan_of(trimesh.creation.cylinder(5, 300), strays=0, noise=0, count=2500)
    assert align(PointMasses(points), trimesh.creation.box([10, 10, 300])).verdict != "same"


def test_a_scan_finds_its_place_on_another():
    (part, first), (whole, second) = scan_of(ROCK, 1, one_side=True), scan_of(ROCK, 2, count=3000)
    found = align(PointMasses(whole), PointMasses(part))
    assert shift_of(first.inv() * found.transform * second) < 5e-3
    assert found.verdict == "similar"


@pytest.mark.parametrize("on_surface", [True, False])
def test_among_point_masses_a_stray_counts_but_does_not_move_the_fit(on_surface):
    rng = np.random.default_rng(0)
    points = scan_of(ROCK, strays=0, count=400)[0] if on_surface else rng.normal(size=(400, 3)) * [3, 2, 1]
    changed, pose = np.vstack([points[0] + 100, points[1:]]), random_motion(rng)
    found = align(PointMasses(pose.apply(changed)), PointMasses(points))
    assert_allclose((found.transform * pose).as_matrix(), np.eye(4), atol=1e-6)
    assert (found.verdict, found.fit_share) == ("different", None)
    assert found.max_distance == pytest.approx(np.linalg.norm(points - changed[0], axis=1).min())


def test_the_command_reports_the_share_and_the_noise(cli):
    ROCK.export("rock.stl")
    np.savetxt("scan.csv", scan_of(ROCK, count=1000)[0], delimiter=",", header="x,y,z", comments="")
    report = cli("align", "scan.csv", "rock.stl")[1]
    values = json.loads(cli("align", "scan.csv", "rock.stl", "--json")[1])
    assert (values["fit_share"], values["noise"]) == pytest.approx((1 / 1.1, NOISE), rel=0.15)
    assert f"points that fit   {100 * values['fit_share']:.3g}%" in report
    assert f"noise             {values['noise']:.3g}" in report


def test_a_solid_is_not_the_same_as_its_shell():
    found = align(Mesh(*SHAPES["cube"]), Mesh(*SHAPES["cube"], model="shell"))
    assert (found.verdict, "thin shell" in str(found)) == ("similar", True)


def test_rounding_in_the_matrix_shows_as_zero():
    moving = trimesh.creation.box([1, 2, 3]).apply_translation([0.1, 0.7, 0.3])
    fixed = trimesh.creation.box([2, 1, 3]).subdivide().apply_translation([0.7, -0.1, 0.3])
    assert "e-1" not in str(align(moving, fixed))


def test_a_shallow_patch_with_a_peak_past_the_tolerance_is_a_difference():
    box = trimesh.creation.box([1, 2, 3])
    points, _ = trimesh.sample.sample_surface(box, 3000, seed=0)
    spot = np.linalg.norm(points - [0.5, 0, 0], axis=1).argsort()[:20]
    points[spot, 0] += 0.008 * box.scale
    points[spot[0], 0] += 0.006 * box.scale
    found = align(PointMasses(np.random.default_rng(0).normal(points, 1e-3)), box)
    assert (found.verdict, found.max_distance / found.size) == ("similar", pytest.approx(0.014, abs=0.001))


@pytest.mark.parametrize(("scale", "shift"), [(1, 5), (1, 5000), (1.2, 0), (25.4, 0), (1e-3, 0)])
@pytest.mark.parametrize("depth", [0, 1])
def test_units_are_doubted_only_where_the_whole_is_scaled(scale, shift, depth):
    points = np.random.default_rng(0).uniform(-1, 1, (12, 3)) * [3, 2, depth]
    changed = scale * points
    changed[0, 0] += shift
    assert ("check the units" in str(align(PointMasses(changed), PointMasses(points)))) == (scale != 1)


def plate_with(size=None, at=(0, 0)):
    """An angle bracket as one solid, with a block of this size standing on its base."""
    solid = Manifold.cube([80, 50, 6]) + Manifold.cube([6, 40, 30])
    mesh = (solid + Manifold.cube(size).translate([*at, 6]) if size else solid).to_mesh64()
    return trimesh.Trimesh(np.array(mesh.vert_properties), np.array(mesh.tri_verts), process=False)


def seen_from(mesh, view, seed):
    """Noisy points on the faces that look toward the view, or on all of them."""
    points, faces = trimesh.sample.sample_surface(mesh, 6000, seed=seed)
    points = points if view is None else points[mesh.face_normals[faces] @ view > 0.1]
    return PointMasses(np.random.default_rng(seed).normal(points, 0.1))


@pytest.mark.parametrize(
    ("size", "at", "view"),
    [([60, 0.6, 20], (6, 25), None), ([2, 2, 20], (40, 20), None), ([60, 2, 20], (6, 25), [1, 1, 1]),
     ([60, 2, 20], (6, 25), [0, 0, 1])],
)  # fmt: skip
def test_a_scan_must_show_what_stands_on_the_surface_that_it_shows(size, at, view):
    model = plate_with(size, at)
    found = align(seen_from(plate_with(), view, 1), model)
    assert (found.verdict, "lacks a piece" in str(found)) == ("similar", True)
    assert found.max_distance == pytest.approx(size[2], rel=0.15)
    assert align(seen_from(model, view, 2), model).verdict == "same"


def test_a_rib_on_the_side_that_was_not_scanned_is_not_missing():
    model = plate_with([60, 2, 20], (6, 25))
    assert align(seen_from(model, [-1, 0, -1], 3), model).verdict == "same"


def test_a_missing_rib_has_its_full_height_where_its_foot_is_off_too():
    found = align(seen_from(plate_with(), None, 1), plate_with([30, 5, 20], (20, 20)))
    assert (found.verdict, found.max_distance) == ("similar", pytest.approx(20, rel=0.15))


def test_two_scans_of_a_part_with_sharp_edges_are_the_same_unless_a_piece_or_a_stray_differs():
    first, second = seen_from(plate_with(), None, 1), seen_from(plate_with(), None, 2)
    assert align(first, second).verdict == "same"
    assert align(first, seen_from(plate_with([8, 8, 3], (40, 20)), None, 2)).verdict != "same"
    assert align(first, PointMasses([*second.positions, [40, 20, 12]])).verdict == "similar"


def test_the_side_that_only_a_second_scan_shows_is_not_called_a_missing_piece():
    model = plate_with([20, 20, 12], (60, 0))
    found = align(seen_from(model, [-1, 0.5, 0.6], 1), seen_from(model, None, 2))
    assert "lacks a piece" not in found.remark
    assert found.max_distance < 2  # the points are about 1.5 apart, and the plate is 6 thick
    assert (
        "lacks a piece"
        in align(seen_from(plate_with(), None, 1), seen_from(plate_with([2, 20, 12], (40, 15)), None, 2)).remark
    )


def test_a_small_boss_settles_the_turn_of_a_flange():
    boss = Manifold.cylinder(9, 3, 3, 16).translate([28, 0, 0])
    mesh = (Manifold.cylinder(6, 40, 40, 48) + Manifold.cylinder(25, 15, 15, 48) + boss).to_mesh64()
    flange = trimesh.Trimesh(np.array(mesh.vert_properties), np.array(mesh.tri_verts), process=False)
    points, pose = scan_of(flange, 4, strays=0, noise=3e-4, count=6000)
    found = align(PointMasses(points), flange)
    assert found.verdict == "same"
    assert (found.transform * pose).rotation.magnitude() < 0.02
