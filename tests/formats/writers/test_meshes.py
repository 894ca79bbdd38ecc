"""STL, OBJ, PLY and OFF change in pose and in nothing else."""

import io
import struct

import numpy as np
import pytest
import trimesh
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from inertia.formats.read import read_surface
from tests.formats import samples
from tests.formats.samples import CORNERS, TRIANGLES, write
from tests.formats.writers.poses import POSE, QUARTER, RED, assert_same_points, flattened, png, rewritten
from tests.solids import TURN

BOXES = [
    ("a.stl", samples.binary_stl()),
    ("a.stl", samples.text_stl().replace("nan", "1")),
    ("a.obj", samples.obj()),
    ("a.off", samples.off()),
    *(("a.ply", samples.ply(kind, TRIANGLES)) for kind in ("ascii", "binary_little_endian", "binary_big_endian")),
]


@pytest.mark.parametrize(("name", "content"), BOXES, ids=range(len(BOXES)))
def test_trimesh_reads_the_moved_box(tmp_path, name, content):
    target, notes = rewritten(tmp_path, name, content)
    mesh = flattened(target)
    assert_same_points(mesh.vertices, POSE.apply(CORNERS))
    assert mesh.volume == pytest.approx(6, rel=1e-6)
    assert not notes


def test_binary_stl_keeps_its_header_and_colours_and_its_open_side(tmp_path):
    header = b"solid COLOR=\x01\x02\x03\xff".ljust(80) + struct.pack("<I", 11)
    records = (
        struct.pack("<12fH", 0, 0, 1, *CORNERS[face].ravel(), 0x8000 + n) for n, face in enumerate(TRIANGLES[1:])
    )
    data = rewritten(tmp_path, "a.stl", header + b"".join(records))[0].read_bytes()
    rows = np.array(list(struct.iter_unpack("<12fH", data[84:])))
    assert data[:84] == header
    assert_array_equal(rows[:, 12], 0x8000 + np.arange(11))
    assert_allclose(rows[:, :3], [TURN.apply([0, 0, 1])] * 11, atol=1e-7)
    assert_allclose(rows[:, 3:12].reshape(-1, 3), POSE.apply(CORNERS[TRIANGLES[1:]].reshape(-1, 3)), atol=1e-6)


def test_float32_far_from_the_origin_is_noted(tmp_path):
    far = np.eye(4)
    far[0, 3] = 1e6 + 0.01
    assert "round the shape" in rewritten(tmp_path, "a.stl", samples.binary_stl(), matrix=far)[1]


def test_text_stl_keeps_names_and_layout(tmp_path):
    template = (
        "solid vertex 1 2 3\r\n FACET NORMAL {}\r\n outer loop\r\n\tvertex {}\r\n\tvertex {}\r\n\tvertex {}\r\n"
        " endloop\r\n endfacet\r\nendsolid vertex 1 2 3\r\n"
    )
    old = template.format("1 0 0", "0 0 0", "0 1 0", "0 0 1") * 2
    new = template.format("0.0 1.0 0.0", "10.0 0.0 0.0", "9.0 0.0 0.0", "10.0 0.0 1.0") * 2
    assert rewritten(tmp_path, "a.stl", old, matrix=QUARTER)[0].read_bytes() == new.encode()


@pytest.mark.parametrize("encoding", ["utf_8", "utf_8_sig", "utf_16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_obj_changes_only_positions_and_normals(tmp_path, encoding, newline):
    template = (
        "# v 1 2 3 für\no Gehäuse\nv {} 0.5 0.25 1\n  v\t{}# apex\nv {}\nv {}\nvt 0.5 0.5\nvn {}\nvn nan nan nan\n"
        "g left arm\nusemtl steel\ns 1\nf 1/1/1 2/1/1 3/1/1 -1/1/1\nl 1 2"
    ).replace("\n", newline)
    old = template.format("0 0 0", "1 0 0", "1 1 0", "0 1 0", "1 0 0")
    new = template.format("10.0 0.0 0.0", "10.0 1.0 0.0", "9.0 1.0 0.0", "9.0 0.0 0.0", "0.0 1.0 0.0")
    assert rewritten(tmp_path, "a.obj", old.encode(encoding), matrix=QUARTER)[0].read_bytes() == new.encode(encoding)


def test_obj_keeps_continued_lines(tmp_path):
    target, _ = rewritten(tmp_path, "a.obj", "v 1 \\\n 2 3\nv 0 0 0\nv 1 0 0\nf 1 2 \\\n3\n", matrix=QUARTER)
    assert target.read_text() == "v 8.0 \\\n 1.0 3.0\nv 10.0 0.0 0.0\nv 10.0 1.0 0.0\nf 1 2 \\\n3\n"


@given(st.lists(st.tuples(*[st.floats(-1e300, 1e300)] * 3), min_size=3, max_size=12))
def test_text_loses_no_digit(tmp_path, points):
    text = samples.lines("v {!r} {!r} {!r}", points) + "f 1 2 3\n"
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("inertia.formats.meshes.editing.BLOCK_WORDS", 4)
        lines = rewritten(tmp_path, "a.obj", text, matrix=np.eye(4))[0].read_text().splitlines()
    assert [tuple(map(float, line.split()[1:])) for line in lines[:-1]] == points


def textured_obj(folder, library="my materials.mtl", texture="maps\\oak grain.png"):
    (folder / "maps").mkdir()
    write(folder, "maps/oak grain.png", png())
    write(folder, "my materials.mtl", f"newmtl oak\nKd 1 1 1\nmap_Kd {texture}\n")
    return f"mtllib {library}\nusemtl oak\nvt 0.25 0.75\n" + samples.obj("{}/1")


def test_obj_finds_its_texture_from_another_folder(tmp_path):
    target, _ = rewritten(tmp_path, "a.obj", textured_obj(tmp_path))
    (tmp_path / "maps/oak grain.png").unlink()
    visual = trimesh.load_mesh(target, process=False).visual
    assert visual.material.image.getpixel((0, 0)) == RED
    assert_allclose(visual.uv, [[0.25, 0.75]] * 8)


def test_side_files_never_replace_other_files(tmp_path):
    content = textured_obj(tmp_path, "my materials.mtl second.mtl", "-s 1 1 1 -clamp on maps/oak grain.png # wood")
    write(tmp_path, "second.mtl", "newmtl pine\n")
    (tmp_path / "out").mkdir()
    theirs = [write(tmp_path, f"out/{name}", "theirs") for name in ("my materials.mtl", "oak grain.png")]
    for _ in range(2):  # the second time reuses the copies
        target, _ = rewritten(tmp_path, "a.obj", content)
    assert [path.read_text() for path in theirs] == ["theirs"] * 2
    assert target.read_text().startswith("mtllib my materials-2.mtl second.mtl\n")
    assert (target.parent / "my materials-2.mtl").read_text().endswith("-s 1 1 1 -clamp on oak grain-2.png # wood\n")
    assert (target.parent / "oak grain-2.png").read_bytes() == png()
    assert len(list(target.parent.iterdir())) == 6


def test_only_images_are_copied_and_missing_ones_are_noted(tmp_path):
    write(tmp_path, "diary.txt", "private")
    target, notes = rewritten(tmp_path, "a.obj", textured_obj(tmp_path, texture="diary.txt\nbump gone.png"))
    assert (target.parent / "my materials.mtl").read_text().endswith("map_Kd ../diary.txt\nbump gone.png\n")
    assert not (target.parent / "diary.txt").exists()
    assert "'gone.png', which the source names, was not found" in notes


@pytest.mark.parametrize("encoding", ["ascii", "binary_little_endian", "binary_big_endian"])
@pytest.mark.parametrize(("kind", "code"), [("short", "h"), ("float", "f"), ("double", "d")])
def test_ply_keeps_colours_and_turns_normals(tmp_path, encoding, kind, code):
    write(tmp_path, "skin.png", png())
    properties = [f"{kind} {axis}" for axis in "xyz"] + [f"float n{axis}" for axis in "xyz"]
    properties += ["uchar red", "uchar green", "uchar blue", "float quality"]
    header = (
        f"ply\nformat {encoding} 1.0\ncomment TextureFile skin.png\nelement vertex 8\n"
        + "".join(f"property {item}\n" for item in properties)
        + "element face 12\nproperty list uchar int vertex_indices\nend_header\n"
    )
    rows = [[*map(int, 2 * corner), 0, 0, 1, 10 * n, 7, 9, n / 4] for n, corner in enumerate(CORNERS)]
    order = ">" if "big" in encoding else "<"
    if encoding == "ascii":
        body = (samples.lines("{} " * 10, rows) + samples.lines("3 {} {} {}", TRIANGLES)).encode()
    else:
        body = b"".join(struct.pack(f"{order}3{code}3f3Bf", *row) for row in rows)
        body += b"".join(struct.pack(f"{order}B3i", 3, *face) for face in TRIANGLES)
    target, notes = rewritten(tmp_path, "a.ply", header.encode() + body)
    data = target.read_bytes()
    read = trimesh.exchange.ply.load_ply(io.BytesIO(data), skip_materials=True)
    assert data.startswith(header.replace("short", "double").encode())
    assert ("double" in notes) == (kind == "short")
    assert_allclose(read["vertices"], POSE.apply(2 * CORNERS), atol=1e-6 if kind == "float" else 1e-14)
    assert_allclose(read["vertex_normals"], [TURN.apply([0, 0, 1])] * 8, atol=1e-7)
    assert_array_equal(read["vertex_colors"], np.array(rows)[:, 6:9])
    assert_array_equal(read["metadata"]["_ply_raw"]["vertex"]["data"]["quality"].ravel(), np.arange(8) / 4)
    assert_array_equal(read["faces"], TRIANGLES)
    assert (target.parent / "skin.png").read_bytes() == png()


def test_whole_ply_coordinates_stay_whole_where_they_can(tmp_path):
    header = (
        "ply\nformat ascii 1.0\nelement vertex 1\nproperty uchar x\nproperty uchar y\nproperty uchar z\nend_header\n"
    )
    assert rewritten(tmp_path, "a.ply", header + "1 2 3\n", matrix=QUARTER)[0].read_text() == header + "8 1 3\n"
    below_zero = rewritten(tmp_path, "a.ply", header + "1 12 3\n", matrix=QUARTER)[0]
    assert below_zero.read_text() == header.replace("uchar", "double") + "-2.0 1.0 3.0\n"


def test_binary_ply_keeps_mixed_polygons(tmp_path):
    old = samples.ply("binary_big_endian")
    target, _ = rewritten(tmp_path, "a.ply", old)
    assert target.read_bytes()[-125:] == old[-125:]
    assert_allclose(read_surface(target).vertices, POSE.apply(CORNERS), atol=1e-6)


def test_off_keeps_colours_and_turns_normals(tmp_path):
    template = "# part\nCNOFF\n3 1 0\n" + "{} {normal} 255 0 0 255\n" * 3 + "3 0 1 2 0.5 0.5 0.5\n"
    old = template.format("0 0 0", "0 1 0", "0 0 1", normal="1 0 0")
    new = template.format("10.0 0.0 0.0", "9.0 0.0 0.0", "10.0 0.0 1.0", normal="0.0 1.0 0.0")
    assert rewritten(tmp_path, "a.off", old, matrix=QUARTER)[0].read_text() == new
