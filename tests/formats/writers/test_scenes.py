"""glTF, 3MF and COLLADA keep their nodes, looks and units."""

import io
import json
import zipfile

import collada
import numpy as np
import pytest
import trimesh
from numpy.testing import assert_allclose

from inertia.formats.read import read_surface
from tests.formats.samples import CORNERS, TRIANGLES, lines, write
from tests.formats.writers.poses import POSE, RED, assert_same_points, flattened, png, rewritten

# A quarter turn about x of a box stretched along x, and a second box beside it.
FIRST = CORNERS[:, [0, 2, 1]] * (2, -1, 1) + (0, 0, 5)
SECOND = CORNERS + np.array([7, 0, 0])
BOTH = np.vstack([FIRST, SECOND])


def gltf(folder, **more):
    (folder / "data").mkdir(exist_ok=True)
    arrays = [CORNERS.astype("<f4"), np.array(TRIANGLES, "<u4"), np.zeros((8, 2), "<f4")]
    write(folder, "data/the box.bin", b"".join(array.tobytes() for array in arrays))
    write(folder, "data/red paint.png", png())
    document = {
        "asset": {"version": "2.0", "copyright": "CC0"},
        "scene": 0,
        "scenes": [{"nodes": [0, 1]}],
        "nodes": [
            {
                "name": "arm",
                "mesh": 0,
                "scale": [2, 1, 1],
                "rotation": [0.5**0.5, 0, 0, 0.5**0.5],
                "translation": [0, 0, 5],
            },
            {"name": "base", "children": [2], "matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 3, 0, 0, 1]},
            {"name": "foot", "mesh": 0, "translation": [4, 0, 0]},
        ],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 2}, "indices": 1, "material": 0}]}],
        "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
        "textures": [{"source": 0}],
        "images": [{"uri": "data/red%20paint.png"}],
        "accessors": [
            {"bufferView": view, "componentType": component, "count": count, "type": kind}
            for view, (component, count, kind) in enumerate(
                [(5126, 8, "VEC3"), (5125, 36, "SCALAR"), (5126, 8, "VEC2")]
            )
        ],
        "bufferViews": [
            {"buffer": 0, "byteOffset": at, "byteLength": size} for at, size in [(0, 96), (96, 144), (240, 64)]
        ],
        "buffers": [{"uri": "data/the%20box.bin", "byteLength": 304}],
    }
    return json.dumps(document | more)


def assert_painted_scene(path, points):
    for file in path.parent.glob("* *"):  # trimesh does not decode %20
        write(path.parent, file.name.replace(" ", "%20"), file.read_bytes())
    scene = trimesh.load_scene(path, process=False)
    assert set(scene.graph.nodes) == {"world", "arm", "base", "foot"}
    assert scene.graph.transforms.parents["foot"] == "base"
    (mesh,) = scene.geometry.values()
    assert mesh.visual.material.baseColorTexture.getpixel((0, 0)) == RED
    assert_same_points(scene.to_mesh().vertices, points, 1e-12)
    assert_same_points(read_surface(path).vertices, points, 1e-12)


@pytest.mark.parametrize("first", [".gltf", ".glb"])
@pytest.mark.parametrize("second", [".gltf", ".glb"])
def test_gltf_keeps_nodes_and_textures(tmp_path, first, second):
    once, _ = rewritten(tmp_path, "a.gltf", gltf(tmp_path), first)
    assert (len(list(once.parent.iterdir())) == 1) == (first == ".glb")
    assert_painted_scene(once, POSE.apply(BOTH))
    twice, _ = rewritten(once.parent, once.name, once.read_bytes(), second)
    assert_painted_scene(twice, (POSE * POSE).apply(BOTH))


def test_an_animated_root_gets_a_parent(tmp_path):
    content = gltf(tmp_path, animations=[{"channels": [{"sampler": 0, "target": {"node": 0, "path": "rotation"}}]}])
    target, _ = rewritten(tmp_path, "a.gltf", content)
    assert json.loads(target.read_text())["nodes"][0] == json.loads(content)["nodes"][0]
    assert_same_points(read_surface(target).vertices, POSE.apply(BOTH), 1e-12)


def test_gltf_without_nodes_gets_some(tmp_path):
    target, _ = rewritten(tmp_path, "a.gltf", gltf(tmp_path, nodes=[], scenes=[]), ".glb")
    assert_same_points(flattened(target).vertices, POSE.apply(CORNERS))


def test_gltf_says_what_stl_loses(tmp_path):
    target, notes = rewritten(tmp_path, "a.gltf", gltf(tmp_path, scenes=[{"nodes": [0, 1]}, {}]), ".stl")
    assert_same_points(flattened(target).vertices, POSE.apply(BOTH))
    assert "STL cannot hold: parts and their names, materials, textures, texture coordinates" in notes
    assert "the numbers are in m" in notes
    assert "left out: other scenes" in notes


def threemf():
    vertices, triangles = (
        lines('<vertex x="{}" y="{}" z="{}"/>', CORNERS),
        lines('<triangle v1="{}" v2="{}" v3="{}"/>', TRIANGLES),
    )
    model = f"""<?xml version="1.0"?>
        <model unit="inch" xmlns="http://schemas.microsoft.com/3dmanufacturing/core/2015/02">
        <resources><basematerials id="5"><base name="red" displaycolor="#FF0000"/></basematerials>
        <object id="1" name="A &amp; &lt;B&gt;" pid="5" pindex="0"><mesh><vertices>{vertices}</vertices>
        <triangles>{triangles}</triangles></mesh></object>
        <object id="2"><components><component objectid="1" transform="1 0 0 0 1 0 0 0 1 7 0 0"/></components></object>
        </resources><build><!-- <item objectid="9"/> -->
        <item objectid="1" partnumber="a>b" transform='2 0 0 0 0 1 0 -1 0 0 0 5'/><item objectid="2" />
        </build></model>"""
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("3D/3dmodel.model", model)
        archive.writestr("Metadata/thumbnail.png", png())
    return model, file.getvalue()


def test_3mf_changes_only_its_build(tmp_path):
    model, content = threemf()
    target, notes = rewritten(tmp_path, "a.3mf", content)
    with zipfile.ZipFile(target) as archive:
        assert archive.read("3D/3dmodel.model").decode().startswith(model.partition("transform='")[0])
        assert archive.read("Metadata/thumbnail.png") == png()
    assert_same_points(flattened(target).vertices, POSE.apply(BOTH), 1e-12)
    assert "preview" in notes


def test_inches_become_metres_in_glb_and_parts_keep_their_names(tmp_path):
    target, _ = rewritten(tmp_path, "a.3mf", threemf()[1], ".glb")
    assert_same_points(flattened(target).vertices, POSE.apply(BOTH) * 0.0254, 1e-7)
    back, _ = rewritten(tmp_path, "b.glb", target.read_bytes(), ".3mf", matrix=np.eye(4))
    assert [names[0] for names in read_surface(back).part_names] == ["A & <B>"] * 2
    assert trimesh.load_scene(back).units.startswith("meter")


def dae(scene=True):
    visual = """<library_visual_scenes><visual_scene id="scene">
        <node id="arm"><translate>0 0 5</translate><rotate>1 0 0 90</rotate><scale>2 1 1</scale>
        <instance_geometry url="#box"/></node>
        <node id="base"><matrix>1 0 0 7 0 1 0 0 0 0 1 0 0 0 0 1</matrix><instance_geometry url="#box"/></node>
        </visual_scene></library_visual_scenes><scene><instance_visual_scene url="#scene"/></scene>"""
    return f"""<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1"><!-- for the shop -->
        <asset><unit name="inch" meter="0.0254"/><up_axis>Z_UP</up_axis></asset>
        <library_images><image id="paint"><init_from>maps/red%20paint.png</init_from></image></library_images>
        <library_geometries><geometry id="box"><mesh><source id="p">
        <float_array id="a" count="24">{lines("{} {} {}", CORNERS)}</float_array><technique_common>
        <accessor source="#a" count="8" stride="3">{lines('<param name="{}" type="float"/>', "XYZ")}</accessor>
        </technique_common></source><vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
        <triangles count="12"><input semantic="VERTEX" source="#v" offset="0"/><p>{lines("{} {} {}", TRIANGLES)}</p>
        </triangles></mesh></geometry></library_geometries>{visual * scene}</COLLADA>"""


@pytest.mark.parametrize("scene", [True, False])
def test_dae_keeps_its_unit_and_textures(tmp_path, scene):
    (tmp_path / "maps").mkdir()
    write(tmp_path, "maps/red paint.png", png())
    target, _ = rewritten(tmp_path, "a.dae", dae(scene))
    document = collada.Collada(str(target))
    placed = [part.vertex for geometry in document.scene.objects("geometry") for part in geometry.primitives()]
    assert_same_points(np.vstack(placed), POSE.apply(BOTH if scene else CORNERS), 1e-5)
    assert_same_points(read_surface(target).vertices, POSE.apply(BOTH if scene else CORNERS), 1e-12)
    assert_allclose(document.assetInfo.unitmeter, 0.0254)
    assert (document.assetInfo.upaxis, document.images[0].path) == ("Z_UP", "red%20paint.png")
    assert (target.parent / "red paint.png").read_bytes() == png()
    assert "<!-- for the shop -->" in target.read_text()
