import importlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from inertia import InertiaError, PointMasses, load, read_surface, write_moved
from inertia.formats.meshes import plates
from tests.formats.samples import CORNERS, QUADS, TRIANGLES, lines, obj, off, ply, text_stl, write

FACES = np.array(TRIANGLES)
VERTICES, FROM_0, FROM_1 = lines("{} {} {}", CORNERS), lines("{} {} {}", FACES), lines("{} {} {}", FACES + 1)


def numbered(text):
    return "".join(f"{number} {line}\n" for number, line in enumerate(text.splitlines(), 1))


LISTINGS = {
    "marked": lines("v {:e} {:e} {:e}", CORNERS) + lines("f {:9} {:9} {:9}", FACES + 1),
    "counts on top": f"8 12\n{VERTICES}{FROM_1}",
    "from 0, with edges counted": f"8 12 0\n{VERTICES}{FROM_0}",
    "numbered, with a count above each": f"8\n{numbered(VERTICES)}12\n{numbered(FROM_1)}",
    "titled, with corners counted": f"A box\n8 12\nvertices\n{VERTICES}faces\n" + lines("3 {} {} {}", FACES),
    "commas": f"8,12\n{VERTICES}{FROM_1}".replace(" ", ","),
    "decimal commas": f"8;12\n{VERTICES}{FROM_1}".replace(" ", ";").replace(".", ","),
}


@pytest.mark.parametrize("name", LISTINGS)
@pytest.mark.parametrize("is_large", [False, True])
def test_a_listing_is_a_mesh(name, is_large, tmp_path, monkeypatch):
    if is_large:
        monkeypatch.setattr(importlib.import_module("inertia.formats.catalogue"), "STREAMED_BYTES", 10)
        monkeypatch.setattr(plates, "SAMPLE", 140)
    body = load(write(tmp_path, "box.tab", LISTINGS[name]))
    assert_allclose(body.principal_moments, [2.5, 5, 6.5])


@pytest.mark.parametrize("name", LISTINGS)
@pytest.mark.parametrize("target", ["out.tab", "out.stl"])
def test_it_is_moved_with_its_faces(name, target, tmp_path):
    lift = np.eye(4)
    lift[2, 3] = 0.25
    write_moved(write(tmp_path, "box.tab", LISTINGS[name]), tmp_path / target, lift)
    surface = read_surface(tmp_path / target)
    assert_array_equal(surface.vertices[surface.faces], CORNERS[FACES] + (0, 0, 0.25))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (VERTICES + FROM_1, "seem to be faces"),
        (VERTICES + lines("{:e} {:e} {:e}", FACES * 1.0), "seem to be faces"),
        ("x y z\n" + lines("{:g} {:g} {:g}", CORNERS * 2 + 3) + FROM_0, "seem to be faces"),
        (VERTICES + lines("{} {} {} {}", QUADS), "seem to be faces"),
        (numbered(VERTICES) + numbered(FROM_1), "seem to be faces"),
        (f"8 12\n{VERTICES}", "truncated"),
        (f"8 12\n{VERTICES}{FROM_1}1 2 3\n", "truncated"),
        (f"8 12\n{VERTICES}{FROM_1.replace('8', '9')}", "uses vertex 9"),
        (f"8 6\n{VERTICES}" + lines("{} {} {} {}", QUADS), "line 10.*not three numbers"),
        (obj().replace(" ", ","), "vertices and faces"),
        ("".join(f"v {row}\n" for row in numbered(VERTICES).splitlines()) + "f 1 1 2 3\n", "row numbers"),
        (off(), r"\.off"),
        (ply(), r"\.ply"),
        (text_stl(), r"\.stl"),
    ],
)
def test_other_listings_are_refused(text, cause, tmp_path):
    with pytest.raises(InertiaError, match=cause):
        load(write(tmp_path, "box.txt", text))


@given(seed=st.integers(0, 2**32), count=st.integers(2, 30))
def test_whole_coordinates_are_still_points(seed, count, tmp_path_factory):
    rows = np.random.default_rng(seed).integers(0, 9, (count, 3))
    body = load(write(tmp_path_factory.getbasetemp(), "grid.txt", lines("{} {} {}", rows)))
    assert isinstance(body, PointMasses)
    assert_array_equal(body.positions, rows)
