import re

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from inertia.formats.meshes.words import NUMBER, SLASHED, WORD, packed, read_words

pytestmark = pytest.mark.usefixtures("backend")

SPELLINGS = st.builds(
    format, st.floats(allow_nan=False, allow_infinity=False), st.sampled_from(["", "e", ".9f", ".18e"])
)
DIGITS = st.from_regex(r"[-+]?[0-9]{1,20}(\.[0-9]{0,20})?([eE][-+]?[0-9]{1,2})?", fullmatch=True)


@settings(max_examples=100)
@given(st.lists(SPELLINGS | DIGITS))
@example(["9007199254740993", "9007199254740991e22", "1e23", "0.1", ".5", "5.", "4.9e-324"])
@example(["1e18446744073709551617", "1e-18446744073709551617"])
@example(["-0.25", "+12", "1.2345678901234567e-5"])
def test_numbers_are_rounded_as_python_rounds_them(numbers):
    assert read_words(" ".join(numbers).encode()).values.tolist() == [float(number) for number in numbers]


@given(st.lists(st.text("01.e+-x", min_size=1, max_size=5), max_size=30))
def test_only_numbers_are_taken_for_numbers(texts):
    def is_float(text):
        try:
            float(text)
        except ValueError:
            return False
        return True

    assert (read_words("\n".join(texts).encode()).kinds == NUMBER).tolist() == [is_float(text) for text in texts]


@given(st.lists(st.text("12-./eXq", min_size=1, max_size=8), max_size=30))
@example(["12/3", "-1//2", "/1", "-/1", "1./2", "1e2/2", "EndFacet"])
def test_a_corner_gives_its_vertex_and_a_word_its_first_letters(texts):
    found = read_words(" ".join(texts).encode())
    for text, kind, value in zip(texts, found.kinds, found.values, strict=True):
        if corner := re.match(r"(-?\d+)/", text):
            assert (kind, value) == (SLASHED, int(corner[1]))
        elif kind != NUMBER:
            assert (kind, value) == (WORD, packed(text.lower()))


PIECES = st.sampled_from([*"0019..,eE+-/#xV \t\f\n\r\x1c\xa0", "\r\n", "EndFacet", "9007199254740992", "nan", "1_0"])


@settings(max_examples=200)
@given(st.lists(PIECES | SPELLINGS | DIGITS, max_size=30))
def test_lines_and_words_are_split_as_python_splits_them(pieces):
    text = "".join(pieces).encode("latin-1")
    lines = [words for line in text.splitlines() if (words := line.split(b"#")[0].split())]
    found = read_words(text)
    assert found.sizes.tolist() == [len(words) for words in lines]
    assert all(text.startswith(words[0], at) for words, at in zip(lines, found.offsets, strict=True))
