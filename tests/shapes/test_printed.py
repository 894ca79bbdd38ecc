import numpy as np
import pytest
import trimesh
from numpy.testing import assert_allclose
from scipy.spatial.transform import Rotation

from inertia import InertiaError, Mesh, shapes
from tests.solids import assert_measures, box, painted_boxes, scrambled, together

BLOCK = (0, 0, 0), (60, 40, 20)
PRINTED_BLOCK = painted_boxes((*BLOCK, 1), ((1.2, 1.2, 1.2), (58.8, 38.8, 18.8), 0.15))


def test_a_box_is_exact():
    block = shapes.box(BLOCK[1]).translated([30, 20, 10])
    assert_measures(shapes.printed(block, wall=1.2, infill=0.15), PRINTED_BLOCK)
    mass, center, tensor = PRINTED_BLOCK
    assert_measures(shapes.printed(block, wall=1.2, infill=0.15, mass=2), (2, center, tensor * 2 / mass))
    assert_measures(shapes.printed(block, wall=11, infill=0), painted_boxes((*BLOCK, 1)))


def test_a_mesh_has_no_wall_where_its_parts_meet():
    halves = together(box((0, 0, 0), (25, 40, 20)), box((25, 0, 0), (60, 40, 20)))
    mesh, expected = scrambled(halves, PRINTED_BLOCK, seed=1)
    assert_measures(shapes.printed(Mesh(*mesh), wall=1.2, infill=0.15), expected, 0.005)


@pytest.mark.parametrize(
    "tube",
    [trimesh.creation.annulus(10, 20, 30, sections=500), shapes.cylinder(20, 30) - shapes.cylinder(10, 50)],
    ids=["mesh", "composite"],
)
def test_an_empty_tube(tube):
    def textbook(outer, inner, height):
        mass, squares = np.pi * (outer**2 - inner**2) * height, outer**2 + inner**2
        return mass * np.array([1, squares / 4 + height**2 / 12, squares / 2])

    body = shapes.printed(tube, wall=0.8, infill=0)
    assert_allclose(
        [body.mass, *body.tensor.diagonal()[1:]], textbook(20, 10, 30) - textbook(19.2, 10.8, 28.4), rtol=0.005
    )


def test_parts_that_overlap_are_printed_as_their_union():
    left, right = (shapes.box([40, 40, 20]).translated([x, 20, 10]) for x in (20, 40))
    assert_measures(shapes.printed(left + right, wall=1.2, infill=0.15), PRINTED_BLOCK, 0.005)
    rod = shapes.cylinder(10, 20)
    joined = shapes.printed(rod | rod.transformed(Rotation.from_euler("z", 1)).translated([0, 0, 5]), wall=1, infill=0)
    assert joined.mass == pytest.approx(np.pi * (100 * 25 - 81 * 23), rel=0.005)


def test_a_mesh_thinner_than_two_walls_is_solid():
    sheet = (0, 0, 0), (30, 20, 1.5)
    assert_measures(shapes.printed(Mesh(*box(*sheet)), wall=0.8, infill=0.1), painted_boxes((*sheet, 1)))


@pytest.mark.parametrize(
    ("body", "options", "words"),
    [
        (shapes.box([1, 1, 1]), {"infill": 20}, "infill=0.2"),
        (Mesh(*box(*BLOCK), units="mm"), {"wall": 1.2}, "metres"),
        (trimesh.creation.box([60, 40, 20]), {"density": "pla"}, "need a unit"),
        (shapes.disc(1), {}, "solid of one density"),
        (shapes.sphere(1, density=1) + shapes.sphere(1, density=2), {}, "solid of one density"),
    ],
)
def test_refusals(body, options, words):
    with pytest.raises(InertiaError, match=words):
        shapes.printed(body, **{"wall": 0.1, "infill": 0.2} | options)
