"""Conversion keeps the geometry and its size, and says what else it leaves."""

import numpy as np
import pytest
import trimesh
from numpy.testing import assert_allclose, assert_array_equal

from inertia.formats.meshes.gltf.data import unpack_gltf
from inertia.formats.read import read_surface
from inertia.formats.write import write_moved
from tests.formats import samples
from tests.formats.samples import CORNERS, MIXED, TRIANGLES, lines
from tests.formats.writers.poses import POSE, assert_same_points, flattened, rewritten
from tests.formats.writers.test_scenes import dae

SOURCES = {
    "a.stl": samples.binary_stl(),
    "a.obj": samples.obj(first=-8),
    "a.ply": samples.ply(),
    "a.off": samples.off(),
}
TARGETS = [".stl", ".obj", ".ply", ".off", ".glb", ".gltf", ".3mf"]


@pytest.mark.parametrize("name", SOURCES)
@pytest.mark.parametrize("suffix", TARGETS)
def test_every_pair(tmp_path, name, suffix):
    target, _ = rewritten(tmp_path, name, SOURCES[name], suffix, units="cm")
    scale = 0.01 if "gl" in suffix else 1
    surface = read_surface(target)
    # trimesh does not read a binary PLY with polygons of several sizes.
    is_mixed_ply = suffix == ".ply" and name != "a.stl"
    mesh = trimesh.Trimesh(surface.vertices, surface.faces) if is_mixed_ply else flattened(target)
    assert_same_points(mesh.vertices / scale, POSE.apply(CORNERS))
    assert mesh.volume == pytest.approx(6 * scale**3, rel=1e-6)
    assert mesh.is_watertight or suffix == ".stl"
    assert surface.metres_per_unit == {".glb": 1, ".gltf": 1, ".3mf": 0.01}.get(suffix)


def test_polygons_pass_between_obj_ply_and_off(tmp_path):
    name, content = "a.obj", samples.obj()
    for suffix in (".ply", ".off", ".obj"):
        target, notes = rewritten(tmp_path, name, content, suffix)
        name, content = target.name, target.read_bytes()
        assert not notes
    rows = [line.split() for line in content.decode().splitlines()]
    assert [[int(word) - 1 for word in row[1:]] for row in rows[8:]] == MIXED
    assert_allclose(np.array(rows[:8])[:, 1:].astype(float), (POSE * POSE * POSE).apply(CORNERS), atol=1e-13)
    assert rewritten(tmp_path, name, content, ".stl")[1] == "STL cannot hold: polygons (they were split into triangles)"


@pytest.mark.parametrize(("suffix", "colour"), [(".ply", (255, 128, 0)), (".glb", (255, 55, 0)), (".off", None)])
def test_vertex_colours_pass(tmp_path, suffix, colour):
    content = lines("v {} {} {} 1 0.502 0", CORNERS) + lines("f {} {} {}", np.add(TRIANGLES, 1))
    target, notes = rewritten(tmp_path, "a.obj", content, suffix, units="m")
    assert "colours" not in notes
    if colour is None:  # trimesh drops the colours of OFF
        target, colour = rewritten(tmp_path, "b.off", target.read_bytes(), ".obj")[0], (255, 128, 0)
    assert_array_equal(flattened(target).visual.vertex_colors[:, :3], [colour] * 8)


def test_notes_tell_the_format_s_limits_from_ours(tmp_path):
    content = "g lid\nusemtl red\nvt 0 0\n" + samples.obj("{}/1")
    assert rewritten(tmp_path, "a.obj", content, ".off")[1].splitlines() == [
        "OFF cannot hold: parts and their names, materials",
        "not carried over to OFF: texture coordinates",
    ]


def test_a_declared_unit_is_kept_or_named_and_the_option_wins(tmp_path):
    assert "OBJ has no length unit: the numbers are in inches" in rewritten(tmp_path, "a.dae", dae(), ".obj")[1]
    assert read_surface(rewritten(tmp_path, "a.dae", dae(), ".3mf")[0]).metres_per_unit == 0.0254
    yards = read_surface(rewritten(tmp_path, "a.dae", dae(scene=False), ".3mf", units="yd")[0])
    assert_same_points(yards.vertices * yards.metres_per_unit, POSE.apply(CORNERS) * 0.9144, 1e-12)


def test_glb_keeps_a_small_shape_far_from_the_origin(tmp_path):
    far = POSE.as_matrix()
    far[:3, 3] += 1e7
    target, _ = rewritten(tmp_path, "a.obj", samples.obj(), ".glb", matrix=far, units="m")
    assert_same_points(flattened(target).vertices - 1e7, POSE.apply(CORNERS))


def test_3mf_objects_are_whole_solids(tmp_path):
    faces = np.add(TRIANGLES, 1)
    halves = "g a\n" + lines("f {} {} {}", faces[:6]) + "g b\n" + lines("f {} {} {}", faces[6:]) + "f 1 1 2\n"
    target, notes = rewritten(tmp_path, "a.obj", lines("v {} {} {}", CORNERS) + halves, ".3mf", units="mm")
    (mesh,) = trimesh.load_scene(target, process=False).geometry.values()
    assert mesh.is_volume
    assert "were merged" in notes and "1 triangle with two corners" in notes


@pytest.mark.parametrize("suffix", [".obj", ".ply", ".off", ".3mf"])
def test_doubles_come_back_exactly(tmp_path, suffix):
    corners = np.array(CORNERS) * 1e-9 / 3
    content = lines("v {} {} {}", corners) + lines("f {} {} {}", np.add(TRIANGLES, 1))
    source = tmp_path / "a.obj"
    source.write_text(content)
    write_moved(source, tmp_path / f"b{suffix}", np.eye(4), units="m")
    assert_array_equal(read_surface(tmp_path / f"b{suffix}").corners, corners[TRIANGLES])


def test_glb_keeps_dark_colours_and_parts_that_share_a_name(tmp_path):
    faces = np.add(TRIANGLES, 1)
    parts = "".join(f"o {owner}\ng bolt\n" + lines("f {} {} {}", faces[half::2]) for half, owner in enumerate("ab"))
    target, _ = rewritten(tmp_path, "a.obj", lines("v {} {} {} 0.01 0.02 1", CORNERS) + parts, ".glb", units="m")
    document, binary = unpack_gltf(target.read_bytes())
    assert [node["name"] for node in document["nodes"]] == ["bolt", "bolt"]
    accessor = document["accessors"][document["meshes"][0]["primitives"][0]["attributes"]["COLOR_0"]]
    start = document["bufferViews"][accessor["bufferView"]]["byteOffset"]
    assert_allclose(np.frombuffer(binary, "<f4", 3, start), [0.01 / 12.92, 0.02 / 12.92, 1], rtol=1e-6)
