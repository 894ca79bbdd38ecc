"""Whole robots, against Pinocchio, MuJoCo and sums on paper."""

import mujoco
import numpy as np
import pytest
from hypothesis import given, settings
from numpy.testing import assert_allclose

import inertia
from inertia import InertiaError, load
from tests.robots.models import BOX, RIGHT, inertial, robot, shape, words
from tests.solids import seeds

pinocchio = pytest.importorskip("pinocchio")


@settings(max_examples=10)
@given(seeds)
def test_any_tree_in_any_pose_is_as_in_pinocchio(tmp_path_factory, seed):
    rng, text = np.random.default_rng(seed), f'<link name="0">{inertial()}</link>'
    for index, kind in enumerate(rng.permutation(["revolute", "revolute", "prismatic", "fixed"]), 1):
        center, rpy, position, turn, axis = rng.normal(size=(5, 3))
        text += f"""<link name="{index}">{inertial(center=center, rpy=rpy, mass=index)}</link>
            <joint name="j{index}" type="{kind}"><parent link="{rng.integers(index)}"/><child link="{index}"/>
            <origin xyz="{words(position)}" rpy="{words(turn)}"/><axis xyz="{words(axis)}"/>
            <limit lower="-9" upper="9" effort="1" velocity="1"/></joint>"""
    path = tmp_path_factory.mktemp("robot") / "robot.urdf"
    path.write_text(f'<robot name="r">{text}</robot>')
    model = pinocchio.buildModelFromUrdf(str(path), pinocchio.JointModelFreeFlyer())
    state, data = pinocchio.neutral(model), model.createData()
    state[7:] = rng.normal(size=3)
    pinocchio.ccrba(model, data, state, np.zeros(model.nv))
    body = load(path, joints=dict(zip(list(model.names)[2:], state[7:], strict=True)))
    assert_allclose(body.center_of_mass, data.com[0], atol=1e-12)
    assert_allclose(body.tensor, data.Ig.inertia, atol=1e-10)


def test_a_mimic_joint_follows_unless_it_is_given(tmp_path):
    path = robot(tmp_path, *[inertial(center=(0, 0, 0))] * 2)
    text = path.read_text().replace("continuous", "prismatic")
    path.write_text(
        text.replace('<child link="b"/>', '<child link="b"/><mimic joint="to_a" multiplier="-3" offset="1"/>')
    )
    assert_allclose(load(path, joints={"to_a": 2}).center_of_mass, [(2 - 5) / 2, 0, 0])
    assert_allclose(load(path, joints={"to_a": 2, "to_b": 0}).center_of_mass, [1, 0, 0])


def test_an_sdf_mimic_joint_is_measured_from_its_reference(tmp_path):
    """SDFormat defines follower = multiplier · (leader − reference) + offset."""
    mimic = '<mimic joint="lead"><multiplier>3</multiplier><offset>1</offset><reference>0.5</reference></mimic>'
    path = tmp_path / "pair.sdf"
    path.write_text(f"""<sdf version="1.11"><model name="pair"><link name="a"/><link name="b"/>
        <joint name="lead" type="prismatic"><parent>world</parent><child>a</child></joint>
        <joint name="follow" type="prismatic"><parent>world</parent><child>b</child>
        <axis><xyz>1 0 0</xyz>{mimic}</axis></joint></model></sdf>""")
    body, follower = load(path, joints={"lead": 2}), 3 * (2 - 0.5) + 1
    assert body.joints == {"lead": 2, "follow": follower}
    assert_allclose(body.center_of_mass, [follower / 2, 0, 2 / 2])


def test_it_is_a_body_like_any_other(tmp_path):
    body = load(robot(tmp_path, inertial() + shape(BOX)), joints={"to_a": np.pi})
    moved = body.translated([0, 0, 1]).with_mass(4)
    assert (type(moved), [part.name for part in moved.parts], moved.joints) == (inertia.Robot, ["a"], {"to_a": np.pi})
    assert_allclose(moved.drawing()[0][0].mean(axis=0), [0.1, -0.2, 1.05])
    assert inertia.compare(moved).coincide
    assert (moved + inertia.shapes.point(mass=1)).mass == 5
    flip = np.diag([1, -1, -1])
    momentum = inertia.spin(body, [1, 0, 0], [0, 1]).angular_momentum
    assert_allclose(np.linalg.norm(momentum, axis=-1), np.linalg.norm(flip @ RIGHT[0]), 1e-7)


@pytest.mark.parametrize(
    ("link", "options", "words"),
    [
        (inertial(), {"joints": {"to_b": 1}}, "those to set are: to_a"),
        (inertial(), {"joints": {"to_a": np.nan}}, "to_a"),
        (inertial(), {"units": "mm"}, "leave out `units=`"),
        (inertial(mass=-1), {}, "negative"),
        (inertial(np.diag([1, 1, 5])), {}, "no body has"),
        (shape(BOX), {}, "inertia fill"),
    ],
    ids=range(6),
)
def test_refusals(tmp_path, link, options, words):
    with pytest.raises(InertiaError, match=f"robot.urdf: .*{words}"):
        load(robot(tmp_path, link), **options)


@pytest.mark.parametrize("name", ["arm.xml", "arm.mjcf"])
def test_mjcf_with_defaults_includes_and_a_coupling_is_as_in_mujoco(tmp_path, name):
    (tmp_path / "hand.xml").write_text(
        '<mujoco><body pos="0 .3 0"><joint name="c" axis="0 1 0"/><geom type="box" size=".1 .2 .05" pos=".2 0 0"/>'
        "</body></mujoco>"
    )
    text = """<mujoco><default><geom density="300"/></default><worldbody><frame euler="10 20 30">
        <body pos="0 0 1"><joint name="a" ref="30" pos=".1 0 0"/><joint name="b" type="slide" axis="1 1 0"/>
        <inertial pos=".1 .2 0" euler="40 0 10" mass="3" diaginertia=".2 .3 .4"/><include file="hand.xml"/></body>
        </frame></worldbody><equality><joint joint1="c" joint2="b" polycoef=".1 2 1 0 0"/></equality></mujoco>"""
    for each in ("arm.xml", name):
        (tmp_path / each).write_text(text)
    model = mujoco.MjModel.from_xml_path(str(tmp_path / "arm.xml"))
    data = mujoco.MjData(model)
    data.qpos = 1, 0.5, 0.1 + 2 * 0.5 + 0.25
    mujoco.mj_forward(model, data)
    body = load(tmp_path / name, joints={"a": 1, "b": 0.5})
    assert_allclose(body.center_of_mass, data.subtree_com[1])
    assert_allclose(body.tensor[[0, 1, 2, 0, 0, 1], [0, 1, 2, 1, 2, 2]], data.crb[1, :6])


def sdf(folder, text, version="1.9"):
    (folder / "model.sdf").write_text(f'<sdf version="{version}"><model name="m">{text}</model></sdf>')
    return folder / "model.sdf"


def centers(body):
    return {part.name: (part.center_of_mass.round(9) + 0).tolist() for part in body.parts}


@pytest.mark.parametrize(
    ("version", "axis", "expected"),
    [
        ("1.9", "<xyz>1 0 0</xyz>", [1, 2, 0]),
        ("1.4", "<xyz>1 0 0</xyz>", [3, 0, 0]),
        ("1.6", "<xyz>1 0 0</xyz><use_parent_model_frame>true</use_parent_model_frame>", [3, 0, 0]),
        ("1.9", '<xyz expressed_in="__model__">1 0 0</xyz>', [3, 0, 0]),
        ("1.9", "", [1, 0, 2]),
    ],
)
def test_the_frame_of_an_sdf_axis(tmp_path, version, axis, expected):
    text = f"""<pose>9 9 9 0 0 0</pose><link name="a"/><link name="b"><pose>1 0 0 0 0 {np.pi / 2}</pose></link>
        <joint name="j" type="prismatic"><parent>a</parent><child>b</child><axis>{axis}</axis></joint>"""
    assert centers(load(sdf(tmp_path, text, version), joints={"j": 2})) == {"a": [0, 0, 0], "b": expected}


def test_sdf_frames_and_includes(tmp_path):
    for folder in ("hand", "arm"):
        (tmp_path / folder).mkdir()
    sdf(tmp_path / "hand", '<link name="palm"/><frame name="mount"><pose>-1 0 0 0 0 0</pose></frame>')
    text = """<link name="arm"><pose degrees="true">0 0 1 0 0 90</pose></link>
        <frame name="tip" attached_to="arm"><pose rotation_format="quat_xyzw">2 0 0 0 0 0 1</pose></frame>
        <include><uri>model://hand</uri><name>left</name><placement_frame>mount</placement_frame>
          <pose relative_to="tip"/></include>
        <include merge="true"><uri>../hand/model.sdf</uri><pose>5 0 0 0 0 0</pose></include>
        <joint name="wrist" type="revolute"><parent>tip</parent><child>left::mount</child></joint>"""
    path = sdf(tmp_path / "arm", text)
    assert centers(load(path)) == {"arm": [0, 0, 1], "left::palm": [0, 3, 1], "palm": [5, 0, 0]}
    assert centers(load(path, joints={"wrist": np.pi / 2}))["left::palm"] == [-1, 2, 1]


def test_an_automatic_sdf_inertial(tmp_path):
    box = "<collision name='c'><density>500</density><geometry><box><size>1 2 3</size></box></geometry></collision>"
    body = load(sdf(tmp_path, f'<link name="a"><inertial auto="true"/>{box}</link>'))
    assert_allclose(body.tensor, np.diag([13, 10, 5]) * 3000 / 12)


HINGE = '<joint name="{}" type="revolute"><pose>{} 0 0 0 0 0</pose><parent>a</parent><child>b</child></joint>'


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('<link name="a"><pose relative_to="a"/></link>', "relative to itself"),
        ('<link name="a"><pose relative_to="z"/></link>', "no link or frame named 'z'"),
        ("<include><uri>model.sdf</uri></include>", "includes itself"),
        ("<include><uri>https://example.org/arm</uri></include>", "not fetched"),
        ('<link name="a"/><link name="b"/>' + HINGE.format("j", 0).replace("revolute", "ball"), "ball joint"),
        ('<link name="a"/><link name="b"/>' + HINGE.format("j", 0) + HINGE.format("k", 1), "pulls the joint k apart"),
    ],
    ids=range(6),
)
def test_sdf_refusals(tmp_path, text, words):
    with pytest.raises(InertiaError, match=words):
        load(sdf(tmp_path, text), joints={"j": 1})
