import subprocess
import sys

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from inertia import InertiaError, load
from inertia.formats.meshes import words
from inertia.formats.read import read_surface
from tests.formats.samples import CORNERS, QUADS, TRIANGLES, binary_stl, lines, obj, off, ply, text_stl, write

BOXES = {
    "binary.STL": binary_stl(),
    "solid_header.stl": binary_stl(b"solid facet normal"),
    "padded.stl": binary_stl(b"solid box") + b"\r\n",
    "uncounted.stl": binary_stl(count=0),
    "text.stl": text_stl("vertex facet"),
    "upper.stl": text_stl().upper().replace("\n", "\r\n"),
    "utf16.stl": text_stl().encode("utf-16"),
    "commas.stl": text_stl().replace(".", ","),
    "one_line_facets.stl": text_stl().replace("\n ", " "),
    "plain.obj": obj(),
    "tabs.obj": "\ufeff" + obj().replace(" ", "\t"),
    "old_mac.obj": obj().replace("\n", " # remark\r"),
    "slashes.obj": "vt 0 0\nvn nan 0 1\nusemtl é\nl 1 2\n".encode("latin-1") + obj("{}/1/1").encode(),
    "relative.obj": "v 9 9 9\n" + obj("{}//1", -8) + "v 7 7 7\n",
    "continued.obj": "# from C:\\models\\\n" + obj().replace("f 1 2", "f 1 \\\n 2"),
    "nan_colours.obj": obj().replace("1.5\n", "1.5 nan -nan(ind) 0\n"),
    "trailer.ply": ply() + b"0 0\n",
    "undeclared.ply": ply().rstrip() + b" 255 0 0\n",
    "plain.off": off(),
    "modelnet.off": off("OFF"),
    "coloured.off": off("# a box\nCOFF\n\n# counts\n"),
    "text.ply": ply(),
    "windows.ply": ply().replace(b"\n", b"\r\n"),
    "little.ply": ply("binary_little_endian"),
    "big.ply": ply("binary_big_endian"),
    "quads.ply": ply("binary_big_endian", QUADS),
    "triangles.ply": ply("binary_little_endian", TRIANGLES),
    "end_solid.stl": text_stl().replace("endsolid", "end solid"),
}

DAMAGED = {
    "empty.obj": (" \n", "empty"),
    "pointer.ply": ("version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 1\n", "LFS"),
    "page.obj": ("\n<!DOCTYPE html>\n<html>", "web page"),
    "box.blend": ("BLENDER", r"\.blend files are not supported"),
    "short.stl": (binary_stl()[:-20], "promises 12 triangles but the file holds 11"),
    "huge.stl": (binary_stl(count=2**32 - 1), "promises 4,294,967,295"),
    "undercounted.stl": (binary_stl(count=10), "has data for 12"),
    "nan.stl": (binary_stl()[:-6] + b"\0\0\xc0\x7f\0\0", "nan|finite"),
    "cut.stl": (text_stl().rpartition("endsolid")[0], "truncated"),
    "lost_vertex.stl": (text_stl().replace("vertex", "", 1), "line 8: expected 'vertex'"),
    "prose.stl": ("Not Found\n", "not an STL"),
    "nan.obj": (obj().replace("1.5", "nan", 1), "line 1: '-nan' is not a finite"),
    "overflow.obj": (obj().replace("1.5", "1e999", 1), "line 1: '-1e999' is not a finite"),
    "zero.obj": (obj(first=0), "line 9: a face uses vertex 0"),
    "beyond.obj": (obj(first=2), "vertex 9"),
    "fused.obj": (obj().replace("\nv", " v", 1), "line 1: 'v'"),
    "no_keyword.obj": (obj().replace("\nv", "\n", 1), "line 2"),
    "cut.obj": (obj()[:-3], "line 15: a face needs three"),
    "no_faces.obj": (lines("v {} {} {}", CORNERS), "no faces.*hull"),
    "nurbs.obj": (obj() + "cstype bspline\nsurf 0 1 0 1 1 2 3 4\n", "NURBS"),
    "short.off": (off().replace("8 7", "8 7000000000000"), "promises"),
    "beyond.off": (off().replace("4 0 1", "4 0 8"), "line 11: a face uses vertex 8"),
    "four.off": (off("4OFF\n"), "not supported"),
    "short.ply": (ply("binary_little_endian")[:-3], "truncated"),
    "huge.ply": (ply("binary_little_endian").replace(b"face 7", b"face 99999999999999"), "promises"),
    "long.ply": (ply().replace(b"face 7", b"face 6"), "line 27: there is more data"),
    "cut.ply": (ply()[:-5], "line 27"),
    "strips.ply": (ply().replace(b"element face", b"element tristrips"), "strips"),
}


@pytest.mark.parametrize("name", BOXES)
def test_every_spelling_gives_the_same_triangles(name, tmp_path):
    surface = read_surface(write(tmp_path, name, BOXES[name]))
    assert_array_equal(surface.vertices[surface.faces], CORNERS[TRIANGLES])


@pytest.mark.parametrize("name", ["binary.STL", "text.stl", "plain.obj", "plain.off", "big.ply"])
def test_load_passes_on_its_options(name, tmp_path):
    properties = load(write(tmp_path, name, BOXES[name]), units="cm", density=1000).mass_properties
    assert_allclose(properties.principal_moments, 0.006 / 12 * np.array([5, 10, 13]) * 1e-4)


@pytest.mark.parametrize("name", DAMAGED)
def test_damage_is_refused_by_name_and_cause(name, tmp_path):
    content, cause = DAMAGED[name]
    with pytest.raises(InertiaError, match=f"{name}: .*({cause})"):
        load(write(tmp_path, name, content))


def test_missing_files_and_folders(tmp_path):
    with pytest.raises(InertiaError, match=r"absent\.stl: No such file"):
        load(tmp_path / "absent.stl")
    with pytest.raises(InertiaError, match="folder"):
        load(tmp_path)


@pytest.mark.parametrize("name", ["text.stl", "relative.obj", "upper.stl", "text.ply"])
def test_blocks_of_text_join_up(name, tmp_path, monkeypatch):
    monkeypatch.setattr(words, "BLOCK_BYTES", 23)
    surface = read_surface(write(tmp_path, name, BOXES[name]))
    assert_array_equal(surface.vertices[surface.faces], CORNERS[TRIANGLES])


def test_part_names(tmp_path):
    text = lines("v {} {} {}", CORNERS) + "f 1 2 3\no robot\ng left arm\nf 1 2 4 3\ng unused\no base\nf 5 6 7\n"
    surface = read_surface(write(tmp_path, "parts.obj", text))
    arm = ("left arm", "left", "arm", "robot")
    assert [surface.part_names[part] for part in surface.part_of_face] == [(), arm, arm, ("base",)]
    surface = read_surface(write(tmp_path, "parts.stl", text_stl("lid") + text_stl("Gehäuse 2")))
    assert [surface.part_names[part] for part in surface.part_of_face] == [("lid",)] * 12 + [("Gehäuse 2",)] * 12


def test_a_ply_without_faces_is_points_or_their_hull(tmp_path):
    path = write(tmp_path, "cloud.ply", ply(faces=[]))
    assert_array_equal(load(path).positions, CORNERS)
    assert load(path, model="hull", density=2).mass_properties.mass == pytest.approx(12)
    weighed = write(tmp_path, "weighed.ply", ply("binary_big_endian", []).replace(b"red", b"mass"))
    assert load(weighed).mass_properties.mass == 72


def test_columns_are_refused_for_a_mesh(tmp_path):
    with pytest.raises(InertiaError, match="for tables"):
        load(write(tmp_path, "box.obj", obj()), columns="x,y,z")


def test_reading_binary_stl_imports_no_heavy_library(tmp_path):
    path = write(tmp_path, "box.stl", binary_stl())
    code = "import sys, inertia.formats.read as f; f.read_surface(sys.argv[1]); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code, path], capture_output=True, text=True, check=True).stdout
    assert not set(modules.split()) & {"scipy", "trimesh", "numba", "llvmlite", "charset_normalizer", "openpyxl"}


def test_a_loose_edge_written_as_an_obj_face_has_no_mass(tmp_path):
    (tmp_path / "sheet.obj").write_text("v 0 0 0\nv 2 0 0\nv 0 3 0\nf 1 2\nf 1 2 3\n")
    assert load(tmp_path / "sheet.obj", model="shell").mass_properties.mass == pytest.approx(3)


def test_obj_materials_name_parts_after_groups(tmp_path):
    text = lines("v {} {} {}", CORNERS) + "usemtl oak\nf 1 2 3\no lid\nf 1 2 4\nusemtl cast iron\nf 5 6 7\n"
    assert read_surface(write(tmp_path, "a.obj", text)).part_names == (("oak",), ("lid", "oak"), ("lid", "cast iron"))
