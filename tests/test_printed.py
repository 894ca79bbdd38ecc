"""The check of the manual's output forgives rounding, and nothing else."""

from pathlib import Path

import pytest

from tests.printed import agree, corrected


@pytest.mark.parametrize(
    ("shown", "printed"),
    [
        ("moment  1.23456", "moment 1.23457"),
        ("2", "1.99999"),
        ("angle 3.18e-14°", "angle 0°"),
        ("[ 0. -0.]", "[0. 0.]"),
        ("0.30000000000000004", "0.2999999999999998"),
        ("a\n...\nd", "a\nb\nd\nc\nd"),
    ],
)
def test_rounding_spacing_and_omissions_are_forgiven(shown, printed):
    assert agree(shown, printed)


@pytest.mark.parametrize(
    ("shown", "printed"),
    [
        ("1.23456", "1.23458"),
        ("0.5", "0.6"),
        ("120 flips", "121 flips"),
        ("4.6e-05", "-4.6e-05"),
        ("stable", "unstable"),
        ("", "a"),
        ("a b", "a"),
        ("b\n...", "a\nb"),
        ("...\na", "a\nb"),
    ],
)
def test_any_other_difference_is_noticed(shown, printed):
    assert not agree(shown, printed)


def test_a_page_is_corrected_and_keeps_its_omissions():
    text = (
        "<!-- file: a.txt -->\n```text\none\nmass 2\nthree\n```\n"
        "```console\n$ cat a.txt\n...\nmass {}\n...\n```\n"
        "```python\nx = 3\n```\n"
        "```pycon\n>>> (x +\n...  4)\n{}\n```\n"
    )
    Path("page.md").write_text(text.format(5, 8))
    assert corrected(Path("page.md")) == text.format(2, 7)


def test_an_omission_does_not_hide_a_refusal():
    Path("page.md").write_text("```console\n$ inertia analyze absent.stl\n...\n```\n")
    assert "\ninertia: " in corrected(Path("page.md"))
