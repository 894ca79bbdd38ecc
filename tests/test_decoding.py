import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from inertia import InertiaError
from inertia.formats.decoding import SAMPLE_BYTES, editable, open_text

FORMS = [
    ("", "utf-8"),
    ("", "cp1252"),
    *(("\ufeff", f"utf-{kind}") for kind in ("8", "16-le", "16-be", "32-le", "32-be")),
]


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.text("µÅé°–ö€", max_size=1), st.integers(1, 30), st.sampled_from(FORMS))
def test_one_odd_letter_is_read_and_an_edit_keeps_the_form(letter, rows, form):
    mark, encoding = form
    table = f"x ({letter}m),y\r\n" + "1,2\r\n" * rows
    text, restore = editable((mark + table).encode(encoding))
    assert text.decode() == table
    # With a mark, either byte order is the same encoding.
    assert restore(text.replace(b"2", b"3")) == (mark + table.replace("2", "3")).encode(encoding.replace("-be", "-le"))


@pytest.mark.parametrize("shift", range(3))
def test_the_sample_may_end_inside_a_minus_sign(tmp_path, shift):
    text = "1 2\n" * (SAMPLE_BYTES // 4 - 1) + " " * (1 + shift) + "−1 −2\n"
    (tmp_path / "t.txt").write_text(text, "utf-8")
    with open_text(tmp_path / "t.txt") as file:
        assert file.read().endswith(" −1 −2\n")


def test_letters_of_another_code_page_survive_an_edit():
    data = "# 立方体、。\nv 1 2 3\n".encode("shift_jis")
    text, restore = editable(data)
    assert restore(text) == data


def test_binary_data_is_refused():
    with pytest.raises(InertiaError, match="not text"):
        editable(b"PK\x03\x04" + bytes(range(32)))


def test_half_a_character_is_refused():
    with pytest.raises(InertiaError, match="damaged"):
        editable("v 1 2 3\n".encode("utf-16")[:-3])
