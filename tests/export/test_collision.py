"""Exported bodies touch what they should, in the programs that read them."""

from pathlib import Path

import mujoco
import numpy as np
import pytest
import trimesh
from numpy.testing import assert_allclose
from pxr import Usd, UsdGeom, UsdPhysics

from inertia import InertiaError, MassProperties, audit, load, shapes, to_mjcf, to_sdf, to_urdf, to_usd
from tests.solids import TURN

SHIFT = np.array([0.3, -0.2, 0.1])
# An L with legs of 4 and 3, both 1 wide. The probes lie in a leg, in the hull only, in the box only, and outside.
BRACKET = shapes.box([4, 1, 1], density=1).translated([2, 0.5, 0]) + shapes.box([1, 2, 1], density=1).translated(
    [0.5, 2, 0]
)
PROBES = [(3, 0.5, 0.49), (1.8, 1.6, 0.49), (3.5, 2.5, 0.49), (2, 2, 0.7)]
TOUCHED = {"parts": 1, "hull": 2, "box": 3}


def touches(spec, places):
    for index, place in enumerate(places):
        spec.worldbody.add_geom(name=f"probe{index}", size=[0.05, 0, 0], pos=place)
    model = spec.compile()
    data = mujoco.MjData(model)
    mujoco.mj_forward(model, data)
    return [model.geom(f"probe{index}").id in data.contact.geom for index in range(len(places))]


@pytest.mark.parametrize("collision", TOUCHED)
@pytest.mark.parametrize("to", ["mjcf", "urdf"])
def test_what_a_turned_bracket_touches(to, collision):
    body, options = BRACKET.transformed(TURN).translated(SHIFT), {"whole": True, "collision": collision}
    name = "model.xml" if to == "mjcf" else "model.urdf"
    Path(name).write_text(to_mjcf(body, **options) if to == "mjcf" else to_urdf(body, folder=".", **options))
    found = touches(mujoco.MjSpec.from_file(name), TURN.apply(PROBES) + SHIFT)
    assert found == [index < TOUCHED[collision] for index in range(4)]


@pytest.mark.parametrize("collision", TOUCHED)
def test_sdf_and_usd_collide_over_the_whole_body(collision):
    Path("model.sdf").write_text(to_sdf(BRACKET, whole=True, collision=collision, folder="."))
    assert audit("model.sdf").ok
    assert load("model.sdf").mass == pytest.approx(6)
    stage = Usd.Stage.CreateInMemory()
    assert stage.GetRootLayer().ImportFromString(to_usd(BRACKET, whole=True, collision=collision))
    bounds = UsdGeom.BBoxCache(Usd.TimeCode.Default(), ["guide"])
    prims = [prim for prim in stage.Traverse() if prim.HasAPI(UsdPhysics.CollisionAPI)]
    ranges = [bounds.ComputeWorldBound(prim).ComputeAlignedRange() for prim in prims]
    assert len(prims) == Path("model.sdf").read_text().count("<collision ") == (2 if collision == "parts" else 1)
    assert_allclose(np.min([each.min for each in ranges], axis=0), [0, 0, -0.5], atol=1e-5)
    assert_allclose(np.max([each.max for each in ranges], axis=0), [4, 3, 0.5], atol=1e-5)


def test_a_mesh_is_cut_into_convex_parts(cli):
    legs = [trimesh.creation.box(bounds=[[0, 0, -0.5], high]) for high in ([4, 1, 0.5], [1, 3, 0.5])]
    trimesh.boolean.union(legs).export("bracket.stl")
    command = ("export", "bracket.stl", "--units", "m", "--mass", 6, "--whole", "-o", "bracket.urdf")
    assert "33% of this hull is empty" in cli(*command)[2]
    assert "URDF_USE_INERTIA_FROM_FILE" in Path("bracket.urdf").read_text()
    assert cli(*command, "--collision", "parts") == (0, "", "")
    assert touches(mujoco.MjSpec.from_file("bracket.urdf"), PROBES) == [True, False, False, False]


def test_every_object_of_an_obj_reaches_the_simulator(cli):
    boxes = [trimesh.creation.box().apply_translation([x, 0, 0]) for x in (0, 2)]
    trimesh.Scene(boxes).export("two.obj")
    command = ("export", "two.obj", "--units", "m", "--mass", 2, "--whole", "-o", "two.urdf")
    Path("two.urdf").write_text("somebody's robot")
    assert (cli(*command)[0], Path("two_meshes").exists()) == (2, False)
    assert cli(*command, "--force")[0] == cli(*command)[0] == 0
    assert touches(mujoco.MjSpec.from_file("two.urdf"), [(0, 0, 0.5), (2, 0, 0.5)]) == [True, True]


def test_a_flat_body_collides_as_a_box_only():
    plate = shapes.plate([2, 1], mass=1)
    assert touches(mujoco.MjSpec.from_string(to_mjcf(plate, whole=True, collision="box")), [(0.9, 0.4, 0.04)]) == [True]
    with pytest.raises(InertiaError, match="no volume"):
        to_mjcf(plate, whole=True, collision="hull")
    with pytest.raises(InertiaError, match="bare tensor"):
        to_mjcf(MassProperties.from_tensor(np.eye(3)), whole=True, collision="box")
