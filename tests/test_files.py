import pytest

from inertia import InertiaError
from inertia.base.results import Table, as_html, as_text
from inertia.formats.files import UNMARKED, atomic_path, writing
from tests.windows import needs_symlinks


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    target = tmp_path / "out.txt"
    target.write_text("old")
    with pytest.raises(KeyboardInterrupt), atomic_path(target) as scratch:
        scratch.write_text("half")
        raise KeyboardInterrupt
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@needs_symlinks
def test_an_input_is_not_overwritten_under_another_name(tmp_path):
    (tmp_path / "in.csv").write_text("data")
    (tmp_path / "link.csv").symlink_to(tmp_path / "in.csv")
    link = writing(tmp_path / "link.csv", UNMARKED, inputs=[tmp_path / "in.csv"], overwrite=True)
    with pytest.raises(InertiaError, match="input"), link:
        pass


def test_a_users_text_stays_text():
    tables = [Table("<b>", ["[red]x"], [["<script>:smile:\x1b[2J"]])]
    assert "<script>" not in as_html(tables) and "<b>" not in as_html(tables)
    assert "[red]x" in as_text(tables) and ":smile:\\x1b[2J" in as_text(tables)
