import json
from pathlib import Path

import numpy as np
import pytest
import trimesh
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import inertia
from inertia import Mesh


def box(size=1.0, x=0.0):
    return trimesh.creation.box([size] * 3).apply_translation([x, 0, 0])


def assembly(parts, **options):
    return Mesh.from_trimesh(trimesh.Scene(parts), **options)


def masses(mesh):
    """Each row's mass, after a check that the rows add up to the whole."""
    rows = mesh.as_dict()["parts"]
    assert sum(row["fraction"] for row in rows) == pytest.approx(1)
    assert_allclose(
        sum(row["fraction"] * np.array(row["center_of_mass"]) for row in rows), mesh.center_of_mass, atol=1e-9
    )
    assert_allclose(sum(np.add(row["tensor"], row["parallel_axis_term"]) for row in rows), mesh.tensor, atol=1e-8)
    return {row["name"]: row["mass"] for row in rows}


@settings(max_examples=10, deadline=None, derandomize=True)
@given(st.lists(st.tuples(st.floats(0.2, 2), st.sampled_from([1, 2.5, 8])), min_size=2, max_size=4))
def test_each_cube_has_its_own_mass_after_a_move_and_a_new_total(cubes):
    parts = {f"cube {i}": box(size, 3 * i) for i, (size, _) in enumerate(cubes)}
    mesh = assembly(parts, density={name: cube[1] for name, cube in zip(parts, cubes, strict=True)})
    expected = {name: 2 * density * size**3 for name, (size, density) in zip(parts, cubes, strict=True)}
    assert masses(mesh.translated([1, 2, 3]).with_mass(2 * mesh.mass)) == pytest.approx(expected)


def test_an_overlap_takes_back_the_lighter_part(cli):
    trimesh.Scene({"head": box(), "handle": box(x=0.75)}).export("a.glb")
    command = "analyze", "a.glb", "--density", "head=8", "--density", 2
    head, handle, overlap = json.loads(cli(*command, "--json")[1])["parts"]
    assert [(row["name"], row["density"]) for row in (head, handle, overlap)] == [
        ("head", 8),
        ("handle", 2),
        ("overlap", None),
    ]
    assert_allclose([overlap["mass"], *overlap["center_of_mass"]], [-0.5, 0.375, 0, 0], atol=1e-3)
    assert "head 8 8 84.2% (0, 0, 0)" in " ".join(cli(*command)[1].split())


def test_a_cavity_is_negative_and_an_inside_out_part_is_not():
    inward = box()
    inward.invert()
    assert masses(assembly({"wall": box(2), "hollow": inward})) == pytest.approx({"wall": 8, "hollow": -1})
    assert masses(assembly({"a": box(2, 5), "b": inward})) == pytest.approx({"a": 8, "b": 1})


def test_a_part_with_a_hole_is_mended():
    ball = trimesh.creation.icosphere(2).apply_translation([5, 0, 0])
    holed = trimesh.Trimesh(ball.vertices, ball.faces[1:])
    assert masses(assembly({"ball": holed, "box": box()})) == pytest.approx({"ball": ball.volume, "box": 1}, rel=1e-3)


def test_the_sides_of_an_object_are_one_part():
    def sides(name, x):
        lines = [f"o {name}", *(f"v {a} {b} {c}" for a, b, c in box(x=x).vertices)]
        return "\n".join(lines + [f"g {name}{i}\nf {a} {b} {c}" for i, (a, b, c) in enumerate(box().faces - 8)]) + "\n"

    Path("two.obj").write_text(sides("left", 0) + sides("right", 2))
    assert masses(inertia.load("two.obj")) == pytest.approx({"left": 1, "right": 1})
    Path("one.obj").write_text(sides("only", 0))
    assert "parts" not in inertia.load("one.obj").as_dict()


def test_a_shell_is_shared_by_area_and_a_hull_has_no_parts():
    parts = {"small": box(), "large": box(2, 5)}
    assert masses(assembly(parts, model="shell", mass=5)) == pytest.approx({"small": 1, "large": 4})
    assert "parts" not in assembly(parts, model="hull").as_dict()
