import json
import re
import sys
import tempfile
import webbrowser
from pathlib import Path

import numpy as np
import pytest

from inertia import InertiaError, MassProperties, PointMasses, plot, shapes


def given_body(page):
    return json.loads(re.search(r'type="application/json">(.*?)</script>', page)[1])["bodies"]["given"]


def test_the_page_starts_from_the_file_and_replaces_only_a_lab(cli):
    Path("masses.csv").write_text("x,y,z,mass\n10,0,0,200\n0,20,0,300\n")
    assert cli("lab", "-o", "lab.html")[0] == 0
    assert cli("lab", "masses.csv", "--units", "cm,g", "--title", "Lab 3", "-o", "lab.html")[0] == 0
    page = Path("lab.html").read_text(encoding="utf-8")
    assert "<h1>Lab 3</h1>" in page
    assert given_body(page)["name"] == "masses.csv"
    np.testing.assert_allclose(given_body(page)["masses"], [[0.1, 0, 0, 0.2], [0, 0.2, 0, 0.3]])
    Path("index.html").write_text("<!doctype html>My course")
    assert cli("lab", "-o", "index.html")[0] == 2
    assert Path("index.html").read_text() == "<!doctype html>My course"


@pytest.mark.parametrize(
    ("arguments", "words"), [("", "add -o lab.html"), ("-o lab.pdf", ".html"), ("--mass 2 -o lab.html", "give a FILE")]
)
def test_a_refusal_names_the_remedy(cli, arguments, words):
    status, _, error = cli("lab", *arguments.split())
    assert status == 2
    assert words in error


def test_at_a_terminal_it_opens_the_browser(cli, monkeypatch, tmp_path):
    opened = []
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setattr(webbrowser, "open", lambda address: opened.append(address) or True)
    assert "Opened" in cli("lab")[1]
    assert opened == [path.as_uri() for path in tmp_path.glob("*/lab.html")] != []


@pytest.mark.parametrize(
    "body",
    [
        shapes.box([1, 2, 3]) - shapes.cylinder(0.2, 4),
        MassProperties.from_tensor(np.diag([2, 3, 4]), 5),
        PointMasses(np.random.default_rng(0).normal(size=(100, 3))),
    ],
)
def test_any_other_body_goes_in_whole(body):
    np.testing.assert_array_equal(given_body(plot.lab(body).html)["solid"]["tensor"], body.tensor)


def test_what_is_no_body_is_refused():
    with pytest.raises(InertiaError, match="lab needs a body"):
        plot.lab("part.stl")
