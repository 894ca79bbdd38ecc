"""What is exported is read back by the programs that it is for."""

from xml.etree import ElementTree

import mujoco
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from pxr import Usd, UsdGeom, UsdPhysics
from scipy.spatial.transform import Rotation

from inertia import InertiaError, MassProperties, Mesh, PointMasses, shapes, spin, to_mjcf, to_sdf, to_urdf, to_usd
from inertia.geometry.surface import Surface
from tests.solids import TURN, centred_box, seeds

WRITERS = [to_urdf, to_sdf, to_mjcf, to_usd]
CENTER = [0.1, -2e-7, 3]
moments = st.sampled_from([(1, 2, 2.5), (1, 2, 3), (1, 1, 2), (1, 1, 1), (0.01, 1, 1.01)])
sizes = st.sampled_from([1e-11, 1e-6, 1, 1e7])


def sample(seed, moments, size):
    axes = Rotation.random(rng=seed).as_matrix()
    tensor = axes @ np.diag(moments) @ axes.T * size
    return MassProperties.from_tensor(tensor, 1 / 3, CENTER), tensor


def assert_same(mass, center, found, tensor, tolerance=1e-11):
    assert_allclose([mass, *center], [1 / 3, *CENTER], rtol=tolerance)
    assert_allclose(found, tensor, rtol=0, atol=tolerance * np.abs(tensor).max())


def from_principal(quaternion, moments):
    axes = Rotation.from_quat(quaternion, scalar_first=True).as_matrix()
    return axes @ np.diag(moments) @ axes.T


@given(seeds, moments, sizes, st.sampled_from([to_urdf, to_mjcf]))
def test_mujoco_reads_it(seed, moments, size, write):
    body, tensor = sample(seed, moments, size)
    model = mujoco.MjModel.from_xml_string(write(body, whole=True))
    part = model.body("body")
    assert model.nv == 6
    assert_same(part.mass[0], part.ipos, from_principal(part.iquat, part.inertia), tensor, 1e-6)


@given(seeds, moments, sizes)
def test_pinocchio_reads_it(seed, moments, size):
    pinocchio = pytest.importorskip("pinocchio")  # it has no build for Windows
    body, tensor = sample(seed, moments, size)
    read = pinocchio.buildModelFromXML(to_urdf(body, whole=True)).inertias[1]
    assert_same(read.mass, read.lever, read.inertia, tensor)


@given(seeds, moments, sizes)
def test_usd_reads_it(seed, moments, size):
    body, tensor = sample(seed, moments, size)
    stage = usd_stage(to_usd(body, whole=True, name="3 parts"))
    assert stage.GetDefaultPrim().HasAPI(UsdPhysics.RigidBodyAPI)
    assert (UsdGeom.GetStageMetersPerUnit(stage), UsdPhysics.GetStageKilogramsPerUnit(stage)) == (1, 1)
    read = UsdPhysics.MassAPI(stage.GetDefaultPrim())
    turn, (a, b, c) = read.GetPrincipalAxesAttr().Get(), read.GetDiagonalInertiaAttr().Get()
    assert a + b >= c
    found = from_principal([turn.real, *turn.imaginary], [a, b, c])
    assert_same(read.GetMassAttr().Get(), read.GetCenterOfMassAttr().Get(), found, tensor, 2e-6)


def usd_stage(text):
    stage = Usd.Stage.CreateInMemory()
    assert stage.GetRootLayer().ImportFromString(text)
    return stage


def test_sdf_has_the_elements_of_its_specification():
    body, tensor = sample(0, (1, 2, 2.5), 1e-11)
    read = ElementTree.fromstring(to_sdf(body, whole=True)).find("model/link/inertial")
    pose = [float(word) for word in read.findtext("pose").split()]
    found = [[float(read.findtext(f"inertia/i{min(i, j)}{max(i, j)}")) for j in "xyz"] for i in "xyz"]
    assert pose[3:] == [0, 0, 0]
    assert_same(float(read.findtext("mass")), pose[:3], found, tensor, 1e-15)


@pytest.mark.parametrize("write", [to_urdf, to_mjcf])
def test_a_free_spin_in_mujoco_is_ours(write):
    body, omega = shapes.box([0.3, 0.2, 0.1], mass=2).transformed(TURN), TURN.apply([0.05, 5, 0.02])
    model = mujoco.MjModel.from_xml_string(write(body, whole=True))
    model.opt.integrator, model.opt.timestep, model.opt.gravity = mujoco.mjtIntegrator.mjINT_RK4, 2e-4, (0, 0, 0)
    data = mujoco.MjData(model)
    data.qvel[3:] = omega
    mujoco.mj_step(model, data, 20_000)
    ours = spin(body, omega, [4.0])
    assert ours.omega[0] @ omega < 0  # it has flipped
    assert_allclose(data.qvel[3:], ours.omega[0], atol=1e-6)
    assert (Rotation.from_quat(data.qpos[3:], scalar_first=True).inv() * ours.attitude[0]).magnitude() < 1e-5


@pytest.mark.parametrize(
    ("body", "surfaces"),
    [
        (shapes.sphere(0.1, mass=1) + shapes.cone(0.1, 0.3, mass=1) + shapes.point([1, 0, 0]), 2),
        (shapes.box([3, 2, 1], density=1) - shapes.sphere(0.3, density=1), 1),
        (shapes.printed(shapes.box([3, 2, 1]), wall=0.1, infill=0.2, mass=1), 1),
        (Mesh(*centred_box((1, 1, 2)), units="mm", density="pla"), 1),
        (shapes.disc(1, mass=1).transformed(TURN), 0),
        (PointMasses(np.eye(3)), 0),
    ],
    ids=["sum", "difference", "printed", "speck", "flat", "points"],
)
def test_a_whole_model_holds_its_surfaces(body, surfaces):
    model = mujoco.MjModel.from_xml_string(to_mjcf(body, whole=True))
    assert (model.nmesh, model.ngeom) == (surfaces, max(surfaces, 1))
    stage = usd_stage(to_usd(body, whole=True))
    assert sum(prim.HasAPI(UsdPhysics.CollisionAPI) for prim in stage.Traverse()) == surfaces


def test_names_stay_text():
    name = 'a"/><b & c'
    assert mujoco.MjModel.from_xml_string(to_urdf(shapes.sphere(1, mass=1), whole=True, name=name)).body(1).name == name
    for bad in ("world", "", "a\0"):
        with pytest.raises(InertiaError, match="name"):
            to_mjcf(shapes.sphere(1, mass=1), whole=True, name=bad)


@pytest.mark.parametrize("write", WRITERS)
@pytest.mark.parametrize(
    ("body", "words"),
    [
        (shapes.point(), "point mass"),
        (shapes.rod(1, mass=1).transformed(TURN), "on a line"),
        (Mesh.from_surface(Surface(*centred_box((1, 2, 3))), mass=1), "units="),
        (Mesh.from_surface(Surface(*centred_box((1, 2, 3))), units="mm"), "density="),
    ],
    ids=["point", "rod", "no unit", "no mass"],
)
def test_refusals(write, body, words):
    with pytest.raises(InertiaError, match=words):
        write(body)


@pytest.mark.parametrize(("write", "least"), [(to_urdf, 1e-14), (to_mjcf, 1e-15)])
def test_the_smallest_body_that_is_written_loads(write, least):
    assert mujoco.MjModel.from_xml_string(write(sample(0, (1, 2, 3), 1.02 * least)[0], whole=True)).nv == 6
    with pytest.raises(InertiaError, match="for 0"):
        write(sample(0, (1, 2, 3), 0.99 * least)[0])
