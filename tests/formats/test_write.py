"""What writing refuses, and that it harms no file."""

import os
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

from inertia import load, orient
from inertia.base.errors import InertiaError
from inertia.formats.read import read_surface
from inertia.formats.write import check_writable, write_moved
from tests.formats import samples
from tests.formats.samples import CORNERS, TRIANGLES, write
from tests.formats.writers.poses import MATRIX, POSE
from tests.windows import needs_symlinks


def test_the_source_is_replaced_only_when_asked(tmp_path):
    source = write(tmp_path, "a.stl", samples.binary_stl())
    os.link(source, tmp_path / "twin.stl")
    for target in (source, tmp_path / "twin.stl"):
        with pytest.raises(InertiaError, match="input file"):
            write_moved(source, target, MATRIX)
    assert source.read_bytes() == samples.binary_stl()
    write_moved(source, source, MATRIX, overwrite=True)
    assert_allclose(read_surface(source).vertices, POSE.apply(CORNERS[np.ravel(TRIANGLES)]), atol=1e-6)


def test_an_array_is_moved_in_place_while_its_body_is_held(tmp_path):
    source = tmp_path / "a.npy"
    np.save(source, np.array(CORNERS, float))
    held = load(source)
    write_moved(source, source, MATRIX, overwrite=True)
    assert_allclose(load(source).center_of_mass, POSE.apply(held.center_of_mass.copy()))


@needs_symlinks
def test_a_side_file_is_not_replaced_and_is_shared_in_one_folder(tmp_path):
    source, library = write(tmp_path, "a.obj", "mtllib a.mtl\n" + samples.obj()), write(tmp_path, "a.mtl", "newmtl a\n")
    (tmp_path / "link.obj").symlink_to(library)
    with pytest.raises(InertiaError, match="input file"):
        write_moved(source, tmp_path / "link.obj", MATRIX)
    assert write_moved(source, tmp_path / "b.obj", MATRIX) == ()
    assert (tmp_path / "b.obj").read_text().startswith("mtllib a.mtl\n")
    assert library.read_text() == "newmtl a\n"


def test_a_failed_write_leaves_nothing(tmp_path, monkeypatch):
    source = write(tmp_path, "a.obj", "mtllib a.mtl\n" + samples.obj())
    write(tmp_path, "a.mtl", "newmtl a\n")
    (tmp_path / "out").mkdir()
    target, real = write(tmp_path, "out/a.obj", "earlier"), Path.write_bytes

    def fill_the_disk(path, data):
        if path.suffix == ".mtl":
            raise OSError(28, "No space left on device")
        return real(path, data)

    monkeypatch.setattr(Path, "write_bytes", fill_the_disk)
    with pytest.raises(InertiaError, match="No space"):
        write_moved(source, target, MATRIX)
    assert [path.read_text() for path in target.parent.iterdir()] == ["earlier"]


@pytest.mark.parametrize(
    ("source", "target", "message"),
    [
        ("a.stl", "b.step", "cannot be written"),
        ("a.stl", "b.dae", "from another format"),
        ("a.xlsx", "b.xlsx", r"\.csv"),
        ("a.stl", "b", "no suffix"),
        ("a.csv", "b.stl", "holds points"),
        ("a.obj", "b.3mf", "units="),
        ("a.stl", "gone/b.stl", "folder"),
    ],
)
def test_hopeless_pairs_are_refused_by_name(tmp_path, source, target, message):
    with pytest.raises(InertiaError, match=message):
        check_writable(tmp_path / source, tmp_path / target)


@pytest.mark.parametrize("matrix", [np.eye(2), np.diag([1, 1, -1, 1]), 2 * np.eye(4), MATRIX.T, MATRIX * np.nan, "up"])
def test_only_rigid_motions_are_written(tmp_path, matrix):
    with pytest.raises(InertiaError, match="transform"):
        write_moved(write(tmp_path, "a.obj", samples.obj()), tmp_path / "b.obj", matrix)


@pytest.mark.parametrize("units", [None, "mm", "in"])
def test_the_transform_from_orient_centres_the_file(tmp_path, units):
    source = write(tmp_path, "a.obj", samples.obj())
    write_moved(source, tmp_path / "b.obj", POSE)
    write_moved(tmp_path / "b.obj", tmp_path / "c.obj", orient(load(tmp_path / "b.obj", units=units)), units=units)
    assert_allclose(abs(read_surface(tmp_path / "c.obj").vertices), np.tile([1.5, 1, 0.5], (8, 1)), atol=1e-9)
