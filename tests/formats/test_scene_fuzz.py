"""Whatever is done to a scene, inside its container or to it, it gives a surface or one line of InertiaError."""

import contextlib
import copy
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from inertia import InertiaError
from inertia.formats.meshes.step import StepText
from tests.formats import scenes
from tests.formats.samples import write
from tests.formats.test_fuzz import EDITS, check, damaged
from tests.formats.test_step import AXLE, INCH

PLACES = st.integers(0, 9999)
WORDS = [
    "",
    "0",
    "1",
    "2",
    "-1",
    "0 0 0",
    "1e308",
    "nan",
    "9" * 11,
    "9" * 30,
    "²",
    "#box",
    "#morph",
    "#v",
    "#hip",
    "&#10;",
]
WORD_EDITS = st.lists(st.tuples(PLACES, st.sampled_from(WORDS)), min_size=1, max_size=3)
VALUES = [
    None,
    True,
    -1,
    0,
    1,
    2,
    5,
    6,
    0.5,
    1e308,
    10**30,
    float("nan"),
    "",
    "a\n",
    5121,
    5126,
    [],
    [0],
    [[]],
    {},
    ...,
]
VALUE_EDITS = st.lists(st.tuples(PLACES, st.sampled_from(VALUES)), min_size=1, max_size=3)
COLLADA = {
    "posed": scenes.posed_dae(),
    "holes": scenes.frame_dae(),
    "nodes": scenes.dae(
        '<node id="hip"><rotate>0 0 1 9</rotate><lookat>5 0 0 0 0 0 0 0 1</lookat>' + scenes.BOX + "</node>"
        '<node><scale>1 2 1</scale><instance_node url="#hip"/></node>',
        scenes.geometry(
            scenes.primitive("polylist", "<vcount>5 3</vcount><p>0 3 1 7 2 0 1 2</p>")
            + scenes.primitive("tristrips", "<p>0 1 2 3</p>")
            + scenes.primitive("trifans", "<p>0 1 2</p>")
        ),
        '<asset><unit meter="0.1"/></asset>',
    ),
}
PROJECTS = {"prusa": scenes.prusa_parts("SupportBlocker"), "bambu": scenes.bambu_parts("normal_part")}
FILES = {"a.glb": scenes.posed_gltf().glb(), "a.3mf": scenes.package(*PROJECTS["bambu"]), "a.dae": COLLADA["posed"]}


def reworded(text, edits):
    """XML that is still well formed, with other attributes or numbers, or without an element."""
    for place, word in edits:
        spots = list(
            re.finditer(r'(?<==")[^"<>]*(?=")|(?<=[> ])[-\d.]+(?=[ <])|(?<=>)[^<>]+(?=<)|(?=<\w[^<>]*/>)', text)
        )
        spot = spots[place % len(spots)]
        removed = not spot[0] and text[spot.end()] == "<"
        text = text[: spot.start()] + (
            text[text.index(">", spot.end()) + 1 :] if removed else word + text[spot.end() :]
        )
    return text


def slots(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from slots(value[key])


@pytest.mark.parametrize("make", [scenes.posed_gltf, scenes.instanced_gltf])
@given(edits=VALUE_EDITS)
def test_gltf_with_wrong_values(make, edits, tmp_path_factory):
    file = make()
    for place, value in edits:
        found = list(slots(file.document))
        owner, key = found[place % len(found)]
        if value is ...:
            del owner[key]
        else:
            owner[key] = copy.deepcopy(value)
    check(write(tmp_path_factory.getbasetemp(), "a.glb", file.glb()))


@pytest.mark.parametrize("name", COLLADA)
@given(edits=WORD_EDITS)
def test_dae_with_wrong_values(name, edits, tmp_path_factory):
    check(write(tmp_path_factory.getbasetemp(), "a.dae", reworded(COLLADA[name], edits)))


@pytest.mark.parametrize("name", PROJECTS)
@given(edits=WORD_EDITS, part=PLACES)
def test_3mf_with_wrong_values(name, edits, part, tmp_path_factory):
    parts = {"root": PROJECTS[name][0], **PROJECTS[name][1]}
    chosen = list(parts)[part % len(parts)]
    parts[chosen] = reworded(parts[chosen], edits)
    check(write(tmp_path_factory.getbasetemp(), "a.3mf", scenes.package(parts.pop("root"), parts)))


@pytest.mark.parametrize("name", FILES)
@given(edits=EDITS, flips=st.lists(st.tuples(PLACES, st.integers(0, 255)), max_size=3))
def test_damaged_bytes(name, edits, flips, tmp_path_factory):
    content = bytearray(damaged(FILES[name], [] if flips else edits))
    for place, byte in flips:
        content[place % len(content)] = byte
    check(write(tmp_path_factory.getbasetemp(), name, content))


@given(edits=EDITS, text=st.sampled_from([AXLE, INCH]))
def test_damaged_step_text(edits, text):
    with contextlib.suppress(InertiaError):
        metres = StepText(damaged(text, edits)).metres_per_unit()
        assert metres is None or metres > 0
