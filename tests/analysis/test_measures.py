import json

import numpy as np
import pytest
import trimesh
from numpy.testing import assert_allclose
from scipy.spatial.transform import Rotation

from inertia import Mesh, PointMasses, shapes
from inertia.analysis import measures
from inertia.analysis.measures import measures_of
from inertia.formats import catalogue

TILT = Rotation.from_rotvec([0.3, -1.1, 0.7])
BRICK = trimesh.creation.box([10, 30, 20])


def test_analyze_measures_a_tilted_brick(cli, tmp_path):
    unused = [[500, 0, 0]]
    trimesh.Trimesh(TILT.apply([*BRICK.vertices, *unused]), BRICK.faces, process=False).export(tmp_path / "brick.off")
    found = json.loads(cli("analyze", tmp_path / "brick.off", "--units", "mm", "--density", "steel", "--json")[1])
    assert_allclose([found["volume"], found["area"], *found["extents"]], [6e-6, 2.2e-3, 0.03, 0.02, 0.01])


@pytest.mark.parametrize(
    "body",
    [
        Mesh(BRICK.vertices, BRICK.faces, model="shell"),
        PointMasses(BRICK.vertices * 100, units="cm"),
        shapes.ellipsoid([5, 15, 10]) + shapes.point(),
    ],
)
def test_extents_follow_a_moved_body(body):
    body = body.transformed(TILT).translated([100, 0, 0])
    found = measures_of(body, body.principal_axes)
    assert_allclose(found.extents, [30, 20, 10])
    assert found.volume is None


@pytest.mark.parametrize("second_density", [2, 5])
def test_an_overlap_has_its_volume_once(second_density):
    scene = trimesh.Scene({"a": BRICK, "b": BRICK.copy().apply_translation([5, 1, 1])})
    body = Mesh.from_trimesh(scene, density={"a": 2, "b": second_density})
    assert measures_of(body, np.eye(3)).volume == pytest.approx(12_000 - 5 * 29 * 19, rel=2e-3)


@pytest.mark.parametrize(("limit", "extents"), [(8, [30, 20, 10]), (7, None)])
def test_only_a_short_streamed_table_is_read_again(cli, tmp_path, monkeypatch, limit, extents):
    monkeypatch.setattr(catalogue, "STREAMED_BYTES", 0)
    monkeypatch.setattr(measures, "MOST_READ_TWICE", limit)
    np.savetxt(tmp_path / "corners.csv", BRICK.vertices, delimiter=",", header="x,y,z", comments="")
    assert json.loads(cli("analyze", tmp_path / "corners.csv", "--json")[1])["extents"] == extents


def test_a_cut_shape_has_the_volume_that_is_left():
    body = (
        shapes.box([2, 2, 2], density=3) - shapes.sphere(0.5, density=1) - shapes.box([1, 1, 1]).translated([1, 1, 1])
    )
    assert measures_of(body, np.eye(3)).volume == pytest.approx(8 - 1 / 8)


def uneven(x, y, z):
    return 100 + x + z


@pytest.mark.parametrize(
    ("make", "volume"),
    [
        (lambda: shapes.cone(2, 3, density=uneven, mass=1), 4 * np.pi),
        (lambda: shapes.revolution(lambda z: z, 0, 3, density=uneven), 9 * np.pi),
        (lambda: Mesh(BRICK.vertices, BRICK.faces, density=uneven), 6000),
        (
            lambda: Mesh.from_trimesh(
                trimesh.Scene({"a": BRICK, "b": BRICK.copy().apply_translation([50, 0, 0])}), density={"a": 2, "b": 5}
            ),
            12_000,
        ),
        (lambda: shapes.disc(1, density=uneven), None),
        (lambda: Mesh(BRICK.vertices, BRICK.faces, density=uneven, model="shell"), None),
    ],
)
def test_volume_does_not_depend_on_the_density(make, volume):
    body = make()
    for each in (body, body.named("it").transformed(TILT).with_mass(3)):
        assert each.volume == pytest.approx(volume)
