import base64
import sys

import numpy as np
import pytest
from hypothesis import given
from numpy.testing import assert_allclose
from scipy.spatial.transform import Rotation

from inertia import InertiaError, load
from inertia.formats.meshes.gltf.data import pack_glb, unpack_gltf
from inertia.formats.read import read_surface
from tests.formats.samples import CORNERS, QUADS, TRIANGLES, write
from tests.formats.scenes import Gltf, assert_reads, box_at, draco_gltf, instanced_gltf, posed_gltf
from tests.solids import seeds


@pytest.fixture
def saved(tmp_path):
    return lambda file: write(tmp_path, "a.glb", file.glb())


@given(seed=seeds)
def test_nested_transforms(seed, tmp_path_factory):
    rng = np.random.default_rng(seed)
    turn, (scale, shift), matrix = Rotation.random(rng=rng), rng.normal(size=(2, 3)), np.eye(4)
    matrix[:3] = rng.normal(size=(3, 4))
    inner = {"mesh": 0, "rotation": list(turn.as_quat()), "scale": list(scale), "translation": list(shift)}
    file = Gltf(nodes=[{"matrix": list(matrix.T.flat), "children": [1]}, inner])
    surface = read_surface(write(tmp_path_factory.getbasetemp(), "a.glb", file.glb()))
    assert_allclose(
        surface.vertices, (turn.apply(CORNERS * scale) + shift) @ matrix[:3, :3].T + matrix[:3, 3], atol=1e-12
    )
    assert np.linalg.det(surface.vertices[surface.faces]).sum() > 0  # mirrored or not


@pytest.mark.parametrize(("mode", "order"), [(5, [0, 1, 3, 2]), (6, [0, 1, 2, 3])])
def test_strips_and_fans(saved, mode, order):
    file = Gltf()
    faces = [{"mode": mode, "attributes": {"POSITION": file.accessor(CORNERS[quad][order])}} for quad in QUADS]
    file.document["meshes"][0]["primitives"] = faces
    assert_reads(saved(file), box_at())


def test_quantized_and_interleaved_positions(saved):
    file = Gltf(extensionsRequired=["KHR_mesh_quantization"], nodes=[{"mesh": 0, "scale": [0.5, 1, 1.5]}])
    rows = np.pad(np.where(CORNERS > 0, 32767, -32768), ((0, 0), (2, 1)), constant_values=7).astype("<i2")
    view = file.view(rows.tobytes(), byteStride=12)
    file.primitive["attributes"]["POSITION"] = file.declare(
        8, "VEC3", "int16", bufferView=view, byteOffset=4, normalized=True
    )
    assert_reads(saved(file), box_at())


def test_sparse_positions(saved):
    file = Gltf()
    wrong = CORNERS * (np.arange(8) % 5 > 0)[:, None]
    file.primitive["attributes"]["POSITION"] = file.accessor(wrong, sparse=file.sparse([0, 5], CORNERS[[0, 5]]))
    assert_reads(saved(file), box_at())


def test_gpu_instances(saved):
    assert_reads(saved(instanced_gltf()), box_at(scale=2), box_at(5, scale=2))


def test_morph_then_skin(saved):
    assert_reads(saved(posed_gltf()), (CORNERS[0], (2.5, 1, 1.5), 1))


def test_only_the_default_scene_and_its_triangles(saved):
    file = Gltf(
        scene=1, scenes=[{"nodes": [0]}, {"nodes": [1]}], nodes=[{"mesh": 0}, {"mesh": 0, "translation": [4, 0, 0]}]
    )
    file.document["meshes"][0]["primitives"].append({"mode": 1, "attributes": {"POSITION": file.accessor(CORNERS * 9)}})
    assert_reads(saved(file), box_at(4))
    assert read_surface(saved(file)).notes == ("left out: other scenes (1), sets of lines (1)",)


def test_points_alone_are_point_masses(saved):
    file = Gltf(nodes=[{"mesh": 0, "translation": [4, 0, 0]}])
    file.document["meshes"][0]["primitives"] = [{"mode": 0, "attributes": {"POSITION": 1}}]
    assert_allclose(load(saved(file)).positions, np.add(CORNERS, (4, 0, 0)))


def test_densities_by_node_mesh_material_and_parent(saved):
    nodes = [{"name": "cart", "children": [1, 2]}, {"name": "a", "mesh": 0}, {"mesh": 0, "translation": [3, 0, 0]}]
    file = Gltf(nodes=nodes, materials=[{"name": "oak"}])
    file.primitive["material"], file.document["meshes"][0]["name"] = 0, "box"
    assert read_surface(saved(file)).part_names == (("a", "box", "oak", "cart"), ("box", "oak", "cart"))
    assert_reads(saved(file), box_at(0, 5), box_at(3, 2), density={"a": 5, "cart": 2})


def test_buffers_beside_the_file_and_inside_it(tmp_path):
    file = Gltf()
    write(tmp_path, "my data.bin", file.binary)
    for uri in ("my%20data.bin", "./my data.bin", "data:;base64," + base64.b64encode(file.binary).decode()):
        assert_reads(write(tmp_path, "a.gltf", "\ufeff" + file.text(uri)), box_at())


@pytest.mark.parametrize(
    ("uri", "cause"),
    [
        ("../a.bin", "folder"),
        ("{}/a.bin", "folder"),
        ("file://{}/a.bin", "folder"),
        ("b.bin", "missing"),
        ("c.bin", "LFS"),
    ],
)
def test_other_buffers_are_refused(tmp_path, uri, cause):
    write(tmp_path, "a.bin", Gltf().binary)
    (tmp_path / "in").mkdir()
    write(tmp_path, "in/c.bin", "version https://git-lfs")
    with pytest.raises(InertiaError, match=cause):
        load(write(tmp_path, "in/a.gltf", Gltf().text(uri.format(tmp_path))))


def test_draco(saved, monkeypatch):
    pytest.importorskip("DracoPy")
    path = saved(draco_gltf())
    assert_reads(path, box_at(), tolerance=1e-5)
    monkeypatch.setitem(sys.modules, "DracoPy", None)
    with pytest.raises(InertiaError, match=r'pip install "\.\[draco\]"'):
        load(path)


@pytest.mark.parametrize(
    ("document", "cause"),
    [
        ({"extensionsRequired": ["EXT_meshopt_compression"]}, "EXT_meshopt_compression"),
        ({"asset": {"version": "1.0"}}, "version 2"),
        ({"nodes": [{"mesh": 0, "children": [0]}]}, "cycle"),
        ({"nodes": [{"mesh": -1}]}, r"nodes\[0\] is damaged"),
        ({"nodes": [{"mesh": 0, "scale": [1, np.nan, 1]}]}, "not finite"),
        ({"nodes": [*({"children": [n + 1] * 2} for n in range(60)), {"mesh": 0}]}, "triangles, past the limit"),
        ({"nodes": [*({"children": [n + 1] * 2} for n in range(21)), {"mesh": 0}]}, "parts, past the limit"),
        ({"nodes": [*({"children": [n + 1] * 2} for n in range(60)), {}]}, "no triangles"),
        ({"nodes": [*({"children": [n + 1]} for n in range(2000)), {"mesh": 0}]}, "nested past the limit"),
    ],
)
def test_refusals(saved, document, cause):
    with pytest.raises(InertiaError, match=cause):
        load(saved(Gltf(**document)))


def test_counts_that_the_data_does_not_bear_out(saved, tmp_path):
    file = Gltf()
    with pytest.raises(InertiaError, match="truncated"):
        load(write(tmp_path, "cut.glb", file.glb()[:-9]))
    file.primitive["indices"] = file.accessor(np.ravel(TRIANGLES) + 1, "uint8")
    with pytest.raises(InertiaError, match="vertex 8"):
        load(saved(file))
    file.document["accessors"][1]["count"] = 10**12
    with pytest.raises(InertiaError, match="more than bufferViews"):
        load(saved(file))


def test_packing_gives_the_same_file_back(tmp_path):
    assert_reads(write(tmp_path, "a.glb", pack_glb(*unpack_gltf(Gltf().glb()))), box_at())


def test_what_only_a_viewer_needs_is_passed_over(saved):
    file = Gltf(extensionsRequired=["KHR_technique_webgl", "KHR_materials_pbrSpecularGlossiness"])
    file.document["meshes"][0]["primitives"].append({"attributes": {"NORMAL": 0}})
    assert_reads(saved(file), box_at())
