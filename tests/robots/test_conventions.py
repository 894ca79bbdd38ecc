"""Robots mean what urdfdom and libsdformat take them to mean."""

from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

from inertia import InertiaError, audit, fill, load
from tests.robots.models import inertial

pinocchio = pytest.importorskip("pinocchio")


def urdf(folder, version, *joints):
    """Each joint is its attributes and its content, and joins a link of its own to the root."""
    text = "".join(
        f'<link name="{link}">{inertial()}</link><joint {head}><parent link="a"/><child link="{link}"/>{inside}</joint>'
        for link, (head, inside) in zip("bc", joints, strict=False)
    )
    (folder / "a.urdf").write_text(f'<robot name="r" version="{version}"><link name="a"/>{text}</robot>')
    return folder / "a.urdf"


@pytest.mark.parametrize("version", ["1.0", "1.2"])
@pytest.mark.parametrize("kind", ["revolute", "prismatic", "continuous"])
@pytest.mark.parametrize(
    "limit", ["", '<limit effort="1"/>', '<limit effort="1" velocity="1"/>', '<limit lower="0" upper="1"/>']
)
def test_a_limit_is_an_error_just_when_urdfdom_refuses_it(tmp_path, version, kind, limit):
    path = urdf(tmp_path, version, (f'name="j" type="{kind}"', limit))
    try:
        pinocchio.buildModelFromUrdf(str(path))
    except ValueError:
        assert [each.code for each in audit(path).errors] == ["invalid-joint"]
    else:
        assert audit(path).ok
    assert load(path).mass == 2


@pytest.mark.parametrize("name", ["", 'name="j"'])
def test_each_joint_needs_its_own_name(tmp_path, name):
    path = urdf(tmp_path, "1.0", ('name="j" type="fixed"', ""), (f'{name} type="fixed"', ""))
    assert [(each.link, each.code) for each in audit(path).errors] == [("c", "invalid-joint")]


@pytest.mark.parametrize(("version", "codes"), [("1.0", ["needs-version"]), ("1.1", [])])
def test_a_quaternion_counts_from_version_1_1(tmp_path, version, codes):
    path = urdf(tmp_path, version, ('name="j" type="fixed"', '<origin xyz="1 0 0" quat_xyzw="0 0 1 1"/>'))
    read = pinocchio.buildModelFromUrdf(str(path), pinocchio.JointModelFreeFlyer()).inertias[1]
    assert_allclose(load(path).center_of_mass, read.lever)
    assert [each.code for each in audit(path).findings] == codes


def sdf(path, version, inside):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f'<sdf version="{version}"><model name="m">{inside}</model></sdf>')
    return path


IN_MODEL = '<pose>2 0 0 0 0 0</pose><inertial><pose relative_to="__model__"/></inertial>'
HINGE = """<link name="c"><pose>0 0 0 0 0 1.5707963267948966</pose></link><joint name="j" type="prismatic">
    <parent>world</parent><child>c</child>
    <axis><xyz>1 0 0</xyz><use_parent_model_frame>1</use_parent_model_frame></axis>
    </joint>"""


@pytest.mark.parametrize(
    ("version", "link", "center"),
    [
        ("1.6", '<pose frame="a"/>', [0, 0, 2]),
        ("1.7", '<pose frame="a"/>', [0, 0, 1]),
        ("1.7", IN_MODEL, [0, 0, 1]),
        ("1.8", IN_MODEL, [1, 0, 1]),
    ],
)
def test_a_removed_attribute_does_nothing(tmp_path, version, link, center):
    path = sdf(
        tmp_path / "a.sdf", version, f'<link name="a"><pose>0 0 2 0 0 0</pose></link><link name="b">{link}</link>'
    )
    assert_allclose(load(path).center_of_mass, center)


@pytest.mark.parametrize(("version", "center"), [("1.6", [1, 0, 0]), ("1.7", [0, 1, 0])])
def test_an_axis_is_in_the_model_frame_only_before_1_7(tmp_path, version, center):
    assert_allclose(load(sdf(tmp_path / "a.sdf", version, HINGE), joints={"j": 1}).center_of_mass, center, atol=1e-12)


def test_the_default_cone(tmp_path):
    link = '<link name="a"><inertial auto="true"/><collision name="c"><geometry><cone/></geometry></collision></link>'
    assert load(sdf(tmp_path / "a.sdf", "1.12", link)).mass == pytest.approx(1000 * np.pi * 0.5**2 / 3)


@pytest.mark.parametrize("static", [True, False])
def test_a_static_model_needs_no_sound_inertial(tmp_path, static):
    link = '<link name="a"><inertial><inertia><izz>9</izz></inertia></inertial></link>'
    assert audit(sdf(tmp_path / "a.sdf", "1.6", f"<static>{int(static)}</static>{link}")).ok == static


def test_an_include_by_bare_name_is_on_the_resource_path_and_keeps_its_name(tmp_path, monkeypatch):
    sdf(tmp_path / "models/base/model.sdf", "1.9", '<link name="a"><inertial><mass>3</mass></inertial></link>')
    own = '<link name="b"><collision name="c"><geometry><box/></geometry></collision></link>'
    path = sdf(tmp_path / "work/top/model.sdf", "1.9", f"<include><uri>base</uri></include>{own}")
    with pytest.raises(InertiaError, match="base was not found"):
        load(path)
    monkeypatch.setenv("GZ_SIM_RESOURCE_PATH", str(tmp_path / "models"))
    assert fill(path, tmp_path / "out.sdf", density=2).mass == 5
    assert "<uri>base</uri>" in (tmp_path / "out.sdf").read_text()


def test_an_argument_that_no_input_has_is_refused(cli):
    top = '<robot name="r" xmlns:xacro="http://wiki.ros.org/xacro">{}<link name="a"/></robot>'
    Path("part.xacro").write_text(top.format('<xacro:arg default="1" name="side"/>').replace('<link name="a"/>', ""))
    Path("a.xacro").write_text(top.format('<xacro:include filename="part.xacro"/>'))
    Path("b.xacro").write_text(top.format(""))
    Path("c.urdf").write_text(top.format(""))
    assert cli("audit", "a.xacro", "b.xacro", "c.urdf", "--arg", "side=2")[0] == 0
    assert "choose among side" in cli("audit", "a.xacro", "--arg", "sied=2")[2]
    for files in (["b.xacro"], ["c.urdf"], ["b.xacro", "c.urdf"]):
        status, _, message = cli("audit", *files, "--arg", "side=2")
        assert (status, "has the argument 'side'" in message) == (2, True)
