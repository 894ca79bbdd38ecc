import sys

import pytest

from inertia.base import progress


@pytest.mark.parametrize(("terminal", "patience", "shown"), [(True, 0, True), (False, 0, False), (True, 60, False)])
def test_a_bar_shows_only_for_long_work_on_a_terminal(capsys, monkeypatch, terminal, patience, shown):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys.stderr, "isatty", lambda: terminal)
    monkeypatch.setattr(progress, "PATIENCE", patience)
    with progress.progress("[/part].stl", 4) as done:
        done(3)
    out, error = capsys.readouterr()
    assert not out
    assert ("[/part].stl" in error and "75%" in error) if shown else not error
