from hypothesis import example, given, settings
from hypothesis import strategies as st

from inertia.formats.meshes.words import REAL, read_words

SPELLINGS = st.builds(
    format, st.floats(allow_nan=False, allow_infinity=False), st.sampled_from(["", "e", ".9f", ".18e"])
)
DIGITS = st.from_regex(r"[-+]?[0-9]{1,20}(\.[0-9]{0,20})?([eE][-+]?[0-9]{1,2})?", fullmatch=True)


@settings(max_examples=100)
@given(st.lists(SPELLINGS | DIGITS))
@example(["9007199254740993", "9007199254740991e22", "1e23", "0.1", ".5", "5.", "4.9e-324"])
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

    assert (read_words("\n".join(texts).encode()).kinds <= REAL).tolist() == [is_float(text) for text in texts]


PIECES = st.sampled_from([*"0019..,eE+-/#xV \t\f\n\r\x1c\xa0", "\r\n", "EndFacet", "9007199254740992", "nan", "1_0"])


@settings(max_examples=200)
@given(st.lists(PIECES | SPELLINGS | DIGITS, max_size=30))
def test_lines_and_words_are_split_as_python_splits_them(pieces):
    text = "".join(pieces).encode("latin-1")
    lines = [words for line in text.splitlines() if (words := line.split(b"#")[0].split())]
    found = read_words(text)
    assert found.sizes.tolist() == [len(words) for words in lines]
    assert all(text.startswith(words[0], at) for words, at in zip(lines, found.offsets, strict=True))
