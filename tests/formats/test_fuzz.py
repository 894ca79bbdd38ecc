"""Whatever is done to a file, it gives a body or one line of InertiaError."""

import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from inertia import InertiaError, load
from inertia.formats.catalogue import format_of
from inertia.formats.read import read_surface
from tests.formats import samples

SEEDS = {
    "binary.stl": samples.binary_stl(),
    "text.stl": samples.text_stl(),
    "parts.obj": "o a\ng b\n" + samples.obj("{}/1") + "f 1 2 4 8 7 5\nf -1 -2 -3\n",
    "box.off": samples.off(),
    "text.ply": samples.ply(),
    "mixed.ply": samples.ply("binary_little_endian"),
    "quads.ply": samples.ply("binary_big_endian", samples.QUADS),
    "named.csv": "Title\nid,x (cm),y (cm),z (cm),m\n" + samples.table('"a",{},{},{},{}'),
    "european.csv": "x;y;z;m\n" + samples.table("{};{};{};{}").replace(".", ","),
    "bare.txt": "# comment\n" + samples.table("{} {}\t{}"),
    "water.xyz": samples.WATER,
    "points.npy": samples.npy(samples.POINTS[:, :3]),
    "book.xlsx": samples.xlsx(data=[["x", "y", "z", "m"], *samples.POINTS.tolist()]),
}
PIECES = [
    *(bytes([byte]) for byte in b'\n\r\t ,;"#/\\.-0(\0\xff\x85\x1c'),
    *b"nan 1e999 1e308 -1 99999999999999999999 1,234 x mass total list face vertex solid f \xc2\xb2 \xd9\xa3".split(
        b" "
    ),
    b"",
    b"\xff\xff\xff\x7f",
]
EDITS = st.lists(
    st.tuples(
        st.integers(0, 9999), st.sampled_from([0, 1, 1, 2, 9, 9999]), st.sampled_from(PIECES) | st.binary(max_size=3)
    ),
    min_size=1,
    max_size=4,
)


def damaged(content, edits):
    """Each edit replaces some words or separators with a piece."""
    parts = re.split(rb"([\s,;\0])", content.encode() if isinstance(content, str) else content)
    for place, length, piece in edits:
        start = place % len(parts)
        parts[start : start + length] = [piece]
    return b"".join(parts)


def check(path):
    try:
        if format_of(path).holds == "mesh":
            surface = read_surface(path)
            assert np.isfinite(surface.vertices.reshape(-1, 3)[surface.faces]).all()
            assert surface.faces.min(initial=0) >= 0
        else:
            assert load(path).mass_properties.mass > 0
    except InertiaError as error:
        assert str(error).startswith(f"{path}: ")
        assert str(error).isprintable()


@pytest.mark.parametrize("name", SEEDS)
@given(edits=EDITS)
def test_damage_never_crashes_a_reader(name, edits, tmp_path_factory):
    check(samples.write(tmp_path_factory.getbasetemp(), name, damaged(SEEDS[name], edits)))
