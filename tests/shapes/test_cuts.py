import operator
import pickle
from functools import reduce
from math import pi

import numpy as np
import pytest
from hypothesis import given, settings
from scipy.spatial.transform import RigidTransform, Rotation

from inertia import InertiaError, MassProperties, Mesh, PointMasses, shapes
from inertia.geometry.surface import Surface
from inertia.geometry.topology import ring_bands
from tests.solids import TURN, assert_measures, box, painted_boxes, seeds, together

DENSITY_RULES = {operator.sub: lambda a, b: np.maximum(a - b, 0), operator.or_: np.maximum, operator.and_: np.minimum}
DENSITY_RULES[operator.add] = np.add


def block(low, high, density=None):
    return shapes.box(np.subtract(high, low), density=density).translated(np.add(low, high) / 2)


def chord(kind, size, pose, starts):
    """Where each line along z enters and leaves a convex body, from its implicit functions."""
    start, step = pose.inv().apply(starts) / size, pose.rotation.inv().apply([0, 0, 1]) / size
    groups = {"ellipsoid": [[0, 1, 2]], "cylinder": [[0, 1], [2]], "box": [[0], [1], [2]]}[kind]
    low, high = np.full(len(starts), -9.0), np.full(len(starts), 9.0)
    for axes in groups:
        a, b, c = step[axes] @ step[axes], start[:, axes] @ step[axes], (start[:, axes] ** 2).sum(axis=1) - 1
        root = np.sqrt(np.maximum(b * b - a * c, 0))
        low, high = np.maximum(low, (-b - root) / a), np.minimum(high, (-b + root) / a)
    return low, np.maximum(low, high)


def by_quadrature(steps, reach, count=121393, stride=75025):
    """Mass, centre and tensor: exact along lines that stand on a Fibonacci lattice."""
    index = np.arange(count)
    starts = reach * np.column_stack(
        [2 * (index + 0.5) / count - 1, 2 * (index * stride % count) / count - 1, 0 * index]
    )
    chords = np.array([chord(kind, size, pose, starts) for _, kind, size, pose, _ in steps])
    hit = (chords[:, 1] > chords[:, 0]).any(axis=0)
    starts, chords = starts[hit], chords[..., hit]
    ends = np.sort(chords.reshape(-1, len(starts)), axis=0)
    middles, lengths = (ends[1:] + ends[:-1]) / 2, np.diff(ends, axis=0)
    density = 0
    for (join, *_, own), (low, high) in zip(steps, chords, strict=True):
        density = DENSITY_RULES[join](density, own * ((low < middles) & (middles < high)))
    masses = density * lengths * 4 * reach**2 / count
    gap, line = np.nonzero(masses)
    points, masses = np.column_stack([starts[line, :2], middles[gap, line]]), masses[gap, line]
    center = masses @ points / masses.sum()
    second = (masses * (points - center).T) @ (points - center) + np.diag([0, 0, masses @ lengths[gap, line] ** 2 / 12])
    return masses.sum(), center, np.trace(second) * np.eye(3) - second


def random_chain(rng, length):
    steps, body = [], None
    for index in range(length):
        join = list(DENSITY_RULES)[rng.integers(4) if index else 3]
        kind, size = rng.choice(["ellipsoid", "cylinder", "box"]), rng.uniform(0.5, 1, 3)
        if join is operator.sub:
            size *= [0.4, 0.4, 1.2]
        size[1] = size[0] if kind == "cylinder" else size[1]
        pose = RigidTransform.from_components(rng.uniform(-0.25, 0.25, 3), Rotation.random(rng=rng))
        density = float(rng.integers(1, 4))
        sizes = {"ellipsoid": [size], "cylinder": [size[0], 2 * size[2]], "box": [2 * size]}[kind]
        part = getattr(shapes, kind)(*sizes, density=density).transformed(pose)
        steps.append((join, kind, size, pose, density))
        body = join(body, part) if index else part
    return body, steps


@settings(max_examples=3)
@given(seeds)
def test_random_cuts_of_curved_solids(seed):
    body, steps = random_chain(np.random.default_rng(seed), 3)
    assert_measures(body, by_quadrature(steps, 2), 3e-4)


@settings(max_examples=20)
@given(seeds)
def test_random_cuts_of_boxes_that_are_often_flush(seed):
    rng = np.random.default_rng(seed)
    grid = np.zeros((5, 5, 5))
    grid[:4, :4, :4] = 2
    pose = RigidTransform.from_components(rng.normal(size=3) * 100, Rotation.random(rng=rng))
    body = block((0, 0, 0), (4, 4, 4), 2).transformed(pose)
    for _ in range(4):
        low, density, join = rng.integers(0, 3, 3), int(rng.integers(1, 4)), list(DENSITY_RULES)[rng.integers(4)]
        high, other = low + rng.integers(1, 4, 3), np.zeros_like(grid)
        other[tuple(map(slice, low, high))] = density
        part = (
            Mesh(*box(low, high), density=density) if rng.random() < 0.5 else block(low, high, density)
        ).transformed(pose)
        after = DENSITY_RULES[join](grid, other)
        if not after.any() or (join is operator.sub and (after == grid).all()):
            with pytest.raises(InertiaError, match="nothing"):
                join(body, part)
        else:
            body, grid = join(body, part), after
    mass, center, tensor = painted_boxes(*((cell, cell + 1, grid[tuple(cell)]) for cell in np.argwhere(grid)))
    turn = pose.rotation.as_matrix()
    assert_measures(body, (mass, pose.apply(center), turn @ tensor @ turn.T), 1e-9)
    assert sum(part.mass for part in body.parts) == pytest.approx(mass)


def cap(depth, radius=1.0):
    return pi * depth**2 * (radius - depth / 3)


def above(height):
    return block((-3, -3, height), (3, 3, 3)).transformed(TURN)


@pytest.mark.parametrize(
    ("make", "mass"),
    [
        (lambda: shapes.sphere(1) - shapes.cylinder(0.95, 3), 4 * pi / 3 * (1 - 0.95**2) ** 1.5),
        (lambda: shapes.sphere(1) & shapes.sphere(1e-4).translated(TURN.apply([1, 0, 0])), cap(1e-4, 1e-4)),
        (lambda: shapes.spherical_shell(1, inner_radius=0.999) - above(0.3), cap(1.3) - cap(1.299, 0.999)),
        (lambda: shapes.cylinder(1, 1) - shapes.cylinder(0.9999, 2), pi * (1 - 0.9999**2)),
        (lambda: shapes.cylinder(1, 3) & shapes.cylinder(1, 3).transformed(Rotation.from_euler("x", pi / 2)), 16 / 3),
        (lambda: shapes.disc(1) & shapes.disc(1).translated([1, 0, 0]), 2 * pi / 3 - 3**0.5 / 2),
        (lambda: shapes.disc(1) | shapes.plate([2, 2]).translated([1, 1, 0]), 4 + 0.75 * pi),
        (lambda: shapes.plate([3, 3], density=5) - shapes.sphere(1).translated([0, 0, 0.6]), 5 * (9 - 0.64 * pi)),
        (lambda: shapes.plate([2, 2], density=5) - shapes.disc(1).translated([1, 1, 0]), 5 * (4 - pi / 4)),
    ],
    ids=["ring", "speck", "thin-shell", "thin-pipe", "steinmetz", "vesica", "flat-union", "ball-in-plate", "corner"],
)
def test_closed_forms(make, mass):
    assert make().mass == pytest.approx(mass, rel=1e-4, abs=0)


@pytest.mark.parametrize(("size", "offset"), [(1e-9, 0), (1e9, 0), (0.01, 5e6)])
def test_size_and_place_do_not_matter(size, offset):
    place = RigidTransform.from_components([offset] * 3, TURN)
    cone = shapes.cone(size, size).transformed(place) - shapes.cylinder(size / 2, 3 * size).transformed(place)
    assert cone.mass / size**3 == pytest.approx(pi / 6, rel=1e-6)


def test_a_long_chain_keeps_its_accuracy():
    body = shapes.cylinder(1, 1, density=1).translated([0, 0, 0.5])
    for step in range(1, 16):
        body -= block((-2, -2, 0.6**step), (2, 2, 2))
    assert body.mass == pytest.approx(pi * 0.6**15, rel=1e-4)


def test_a_hole_in_material_is_exact_also_across_parts():
    halves = block((-1, -1, -1), (0.1, 1, 1), 7) + block((0.1, -1, -1), (1, 1, 1), 7)
    body = halves - shapes.sphere(1).transformed(TURN)
    assert body.mass == pytest.approx(7 * (8 - 4 * pi / 3), rel=1e-13)
    assert (body.parts[-1].name, body.parts[-1].mass) == ("sphere", pytest.approx(-28 * pi / 3, rel=1e-13))


def test_a_tool_given_a_mass_takes_no_more_from_an_earlier_hole():
    holed = shapes.disc(1, mass=1) - shapes.disc(0.5, mass=0.25)
    with pytest.raises(InertiaError, match="only"):
        holed - shapes.disc(0.5, mass=0.25).translated([0.3, 0, 0])
    with pytest.raises(InertiaError, match="only"):
        shapes.box([1, 1, 1], mass=1) - Mesh(*box((0, 0, 0), (1, 1, 1)), mass=0.1)


def test_a_mesh_of_overlapping_parts_and_two_densities():
    boxes = ((0, 0, 0), (4, 2, 2)), ((3, 1, 1), (6, 3, 3)), ((0, 1, 1), (2, 4, 4))
    vertices, faces = together(*(box(*each) for each in boxes))
    surface = Surface(vertices, faces, None, (("a",), ("a",), ("b",)), np.repeat(np.arange(3), 12))
    slot = (1, 1.5, -1), (3.5, 2.5, 5)
    body = Mesh.from_surface(surface, density={"a": 2, "b": 5}, from_file=False) - block(*slot)
    assert_measures(body, painted_boxes((*boxes[0], 2), (*boxes[1], 2), (*boxes[2], 5), (*slot, 0)), 1e-9)


def test_cavities_that_overlap_are_cut_as_one():
    cavities = ((1, 1, 1), (5, 5, 5)), ((3, 3, 3), (7, 7, 7))
    inward = [(vertices, faces[:, ::-1]) for vertices, faces in (box(*each) for each in cavities)]
    top = (-1, -1, 4), (10, 10, 10)
    body = Mesh(*together(box((0, 0, 0), (9, 9, 9)), *inward)) - block(*top)
    assert_measures(body, painted_boxes(((0, 0, 0), (9, 9, 9), 1), *((*each, 0) for each in (*cavities, top))), 1e-9)


def test_a_surface_that_passes_through_itself_counts_once():
    """A square bar bent through more than a full turn fills a ring."""
    turns = np.arange(161) * 2 * pi / 128
    square = np.array([(1, 0), (2, 0), (2, 1), (1, 1)])
    rings = np.array([(r * np.cos(turn), r * np.sin(turn), z + 1e-6 * turn) for turn in turns for r, z in square])
    ends = [[0, 1, 2], [0, 2, 3], [640, 642, 641], [640, 643, 642]]
    bar = Mesh(rings, np.vstack([ring_bands(len(rings), 4)[:, ::-1], ends]))
    assert (bar - block((-3, -3, 0.5), (3, 3, 3))).mass == pytest.approx(96 * np.sin(pi / 64), rel=3e-4)


def test_a_flat_mesh_is_cut_like_a_plate():
    sheet = Mesh(
        TURN.apply([[0, 0, 0], [2, 0, 0], [2, 2, 0], [0, 2, 0]]), [[0, 1, 2], [0, 3, 2]], model="shell", mass=4
    )
    assert (sheet - shapes.cylinder(1, 1).transformed(TURN)).mass == pytest.approx(4 - pi / 4, rel=1e-6)


def test_a_drill_needs_no_material():
    body = shapes.box([1, 1, 1], density="steel") - shapes.cylinder(0.2, 3)
    assert body.mass / shapes.box([1, 1, 1], density="steel").mass == pytest.approx(1 - 0.04 * pi, rel=1e-8)
    assert body.units.mass == "kg"


def test_a_drill_takes_the_points_that_it_meets():
    body = (
        shapes.box([1, 1, 1], density=1)
        + shapes.point([0, 0, 0.7], mass=3)
        + shapes.rod(1, mass=2).translated([1, 0, 0])
    )
    assert (body - shapes.box([0.5, 0.5, 3])).mass == pytest.approx(2.75)


def test_the_picture_shows_the_cut():
    body = shapes.box([2, 2, 1]).transformed(TURN) - shapes.box([1, 1, 1]).transformed(TURN)
    ((vertices, faces, sign),) = pickle.loads(pickle.dumps(body)).drawing()
    area = np.linalg.norm(np.cross(*np.diff(vertices[faces], axis=1).transpose(1, 0, 2)), axis=1).sum() / 2
    assert (sign, area) == (1, pytest.approx(18, rel=1e-5))


def test_the_working_says_where_parts_overlap():
    head, handle = block((0, 0, 0), (2, 2, 2), 1).named("head"), block((1, 1, 1), (2, 2, 9), 1).named("handle")
    assert "head and handle share a volume of about 1" in " ".join(str(head + handle).split())
    assert "share" not in str(head + handle.translated([0, 0, 1])) + str(head | handle)


@pytest.mark.parametrize(
    ("join", "bodies", "words"),
    [
        (operator.or_, (shapes.box([1, 1, 1]), shapes.disc(1)), "two solids"),
        (operator.or_, (shapes.disc(1), shapes.disc(1).transformed(TURN)), "one plane"),
        (operator.and_, (MassProperties.from_tensor(np.eye(3)), shapes.sphere(1)), "two solids"),
        (operator.and_, (PointMasses(np.eye(3)), shapes.sphere(1)), "two solids"),
        (operator.and_, (shapes.disc(1), shapes.disc(1).translated([2, 0, 0])), "share nothing"),
        (operator.sub, (shapes.disc(1), shapes.disc(0.5).translated([0, 0, 0.01])), "meets nothing"),
        (operator.sub, (shapes.disc(1), shapes.sphere(0.5, density=1)), "no mass or density"),
        (operator.sub, (shapes.disc(1), shapes.disc(1).transformed(Rotation.from_euler("z", 1))), "nothing would be"),
        (operator.sub, (shapes.rod(2), shapes.rod(1), shapes.rod(0.5)), "does not lie on"),
        (operator.sub, (shapes.rod(2), shapes.rod(1).translated([0, 0, 0.51])), "does not lie on"),
        (operator.sub, (shapes.tube(1, 2, inner_radius=0.5, mass=1), shapes.rod(1, mass=0.01)), "does not lie on"),
        (operator.sub, (shapes.ring(1), shapes.box([3, 1, 1])), "cannot be cut.*shapes.arc"),
        (operator.sub, (shapes.printed(shapes.box([3, 3, 3]), wall=0.1, infill=0.2), shapes.sphere(1)), "cut first"),
    ],
)
def test_refusals(join, bodies, words):
    with pytest.raises(InertiaError, match=words):
        reduce(join, bodies)
