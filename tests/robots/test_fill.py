"""Filling in inertials, and editing each format."""

from pathlib import Path
from xml.etree import ElementTree

import mujoco
import numpy as np
import pytest
import trimesh
from numpy.testing import assert_allclose

from inertia import InertiaError, audit, fill, fix
from tests.robots.models import BOX, CENTER, MESH, RIGHT, inertial, robot, shape

pinocchio = pytest.importorskip("pinocchio")

DOUBLE = '<box size="0.6 0.1 0.05"/>'


@pytest.mark.parametrize(
    ("options", "masses"),
    [
        ({"mass": 11}, [2, 3, 6]),
        ({"density": 1000}, [2, 1.5, 3]),
        ({"mass": 8, "replace": True}, [2, 2, 4]),
        ({"mass": 8, "masses": {"c": 1}}, [2, 5, 1]),
        ({"masses": {"a": 4, "b": 5, "c": 6}, "replace": "a"}, [4, 5, 6]),
    ],
)
def test_the_masses_are_shared(tmp_path, options, masses):
    path = robot(tmp_path, inertial(rpy=(0, 0, 0.1)) + shape(BOX), shape(), shape(DOUBLE))
    assert fill(path, tmp_path / "filled.urdf", **options).mass == pytest.approx(sum(masses))
    read = list(pinocchio.buildModelFromUrdf(str(tmp_path / "filled.urdf")).inertias)[1:]
    assert_allclose([each.mass for each in read], masses, 1e-6)
    for each in read[("replace" not in options) : 2]:
        assert_allclose(each.lever, CENTER, atol=1e-9)
        assert_allclose(each.inertia, RIGHT * each.mass / 2, atol=1e-8)


@pytest.mark.parametrize(
    "table",
    ["link,mass\na,1.5\nb,2\n", "a 1.5\nb 2\n", "Masses\n\nLink;Mass (g);Cost\na;1500,0;3\nb;2000;4\n"],
)
def test_a_table_of_masses(tmp_path, table):
    (tmp_path / "masses.csv").write_text(table)
    result = fill(robot(tmp_path, shape(BOX), shape(BOX)), tmp_path / "filled.urdf", masses=tmp_path / "masses.csv")
    assert [change.after["mass"] for change in result.changes] == [1.5, 2]


@pytest.mark.parametrize(
    ("link", "options", "words"),
    [
        (shape(BOX), {}, "give the robot's"),
        (shape(BOX), {"mass": 2}, "already have 2 kg"),
        (shape(BOX), {"masses": {"z": 1}}, "no link"),
        (shape(BOX), {"masses": {"a": 1}}, "a has an inertial"),
        (shape(MESH.replace("part", "gone")), {"mass": 5}, "b cannot be filled: gone.stl"),
        (shape(MESH.replace("0.001", "1")), {"density": 900}, "millimetres"),
        ("", {"mass": 5}, "no link has geometry"),
    ],
    ids=range(7),
)
def test_refusals(tmp_path, link, options, words):
    with pytest.raises(InertiaError, match=words):
        fill(robot(tmp_path, inertial(), link), tmp_path / "filled.urdf", **options)
    assert not (tmp_path / "filled.urdf").exists()


def test_xacro_finds_its_packages_and_arguments(cli):
    for folder in ("src/arm/urdf", "src/others/parts-main"):
        Path(folder).mkdir(parents=True)
    Path("src/others/parts-main/package.xml").write_text("<package><name>parts</name></package>")
    top = '<robot name="r" xmlns:xacro="http://wiki.ros.org/xacro">{}</robot>'
    cube = '<link name="a"><visual><geometry><box size="${2*s} 1 1"/></geometry></visual></link>'
    Path("src/others/parts-main/cube.xacro").write_text(
        top.format(f'<xacro:macro name="cube" params="s">{cube}</xacro:macro>')
    )
    text = top.format('<xacro:include filename="$(find parts)/cube.xacro"/><xacro:cube s="$(arg side)"/>')
    Path("src/arm/urdf/arm.xacro").write_text(text)
    command = "fill", "src/arm/urdf/arm.xacro", "--density", "6", "-o", "arm.urdf"
    assert "--arg NAME=VALUE" in cli(*command)[2]
    assert cli(*command, "--arg", "side:=1")[0] == 0
    assert ElementTree.parse("arm.urdf").find("link/inertial/inertia").get("iyy") == "5"
    Path("src/arm/urdf/arm.xacro").write_text(text.replace("find parts", "find lost"))
    assert "this: the package lost was not found" in cli(*command)[2]


MJCF = """<mujoco>
  <compiler angle="degree"/>{asset}
  <worldbody>
    <body name="a"> <!-- a brick -->{}
      <joint/><geom {geom}/>
    </body>
  </worldbody>
</mujoco>"""
BRICK = {"asset": "", "geom": 'type="box" size=".15 .1 .05"'}


@pytest.mark.parametrize(
    ("wrong", "right"),
    [
        ('euler="0 0 90" diaginertia="1000 500 1300"', 'euler="0 0 90" diaginertia="0.1 0.05 0.13"'),
        ('diaginertia="0.05 0.13 0.1"', 'diaginertia="0.05 0.1 0.13"'),
        ('euler="0 0 30" diaginertia="1 1 1"', 'fullinertia="0.05 0.1 0.13 0 0 0"'),
    ],
)
def test_an_mjcf_is_fixed_in_place(tmp_path, wrong, right):
    element = '\n      <inertial pos="0.0005 0 0" mass="12" {}/>'
    (tmp_path / "a.xml").write_text(MJCF.format(element.format(wrong), **BRICK))
    assert fix(tmp_path / "a.xml", tmp_path / "b.xml").ok
    assert (tmp_path / "b.xml").read_text() == MJCF.format(element.format(right), **BRICK)


def test_an_mjcf_is_filled_into_another_folder(tmp_path):
    robot(tmp_path)
    asset = '<asset><mesh file="part.stl" scale=".001 .001 .001"/></asset>'
    (tmp_path / "a.xml").write_text(MJCF.format("", asset=asset, geom='type="mesh" mesh="part" euler="0 0 30"'))
    (tmp_path / "out").mkdir()
    fill(tmp_path / "a.xml", tmp_path / "out/b.xml", mass=12)
    assert_allclose(
        mujoco.MjModel.from_xml_path(str(tmp_path / "out/b.xml")).body_inertia[1], [0.1, 0.0925, 0.0125], 1e-5
    )


SDF = """<sdf version="1.9"><model name="m">
  <link name="a">{}
    <collision name="c"><geometry><box><size>0.3 0.2 0.1</size></box></geometry></collision>
  </link>
</model></sdf>"""


def test_an_sdf_is_fixed_in_place(tmp_path):
    element = "<inertial><pose>{} 0 0 0 0 0.0</pose><mass>12</mass><inertia><ixx> {} <!-- x --></ixx>"
    element += "<iyy>{}</iyy><izz>{}</izz></inertia></inertial>"
    (tmp_path / "a.sdf").write_text(SDF.format(element.format(10, 400, 900, 1200)))
    assert fix(tmp_path / "a.sdf", tmp_path / "b.sdf").ok
    assert (tmp_path / "b.sdf").read_text() == SDF.format(element.format(0.01, 0.04, 0.09, 0.12))


@pytest.mark.parametrize("element", ["", "<inertial/>", "<inertial><mass>3</mass><inertia/></inertial>"])
def test_sdf_defaults_are_reported_and_filled(tmp_path, element):
    (tmp_path / "a.sdf").write_text(SDF.format(element))
    (finding,) = audit(tmp_path / "a.sdf").findings
    assert "SDF's default" in finding.message + finding.cause
    assert fill(tmp_path / "a.sdf", tmp_path / "b.sdf", mass=12, replace=True).after.ok
    written = ElementTree.parse(tmp_path / "b.sdf").find("model/link/inertial")
    values = [float(written.findtext(tag)) for tag in ("mass", "inertia/ixx", "inertia/iyy", "inertia/izz")]
    assert_allclose(values, np.array([12, 0.05, 0.1, 0.13]))


def test_an_mjcf_that_mujoco_refuses_for_its_rounding_fails_until_it_is_fixed(tmp_path):
    element = '<inertial pos="0 0 0" mass="1" diaginertia="0.0833 0.0833 0.167"/>'
    (tmp_path / "a.xml").write_text(MJCF.format(element, asset="", geom='type="box" size=".5 .5 .001"'))
    result = fix(tmp_path / "a.xml", tmp_path / "b.xml")
    assert ([finding.code for finding in result.before.errors], result.ok) == (["impossible-tensor"], True)
    assert mujoco.MjModel.from_xml_path(str(tmp_path / "b.xml")).body_mass[1] == 1


def test_a_first_mass_that_is_no_number_is_not_taken_for_a_header(tmp_path):
    (tmp_path / "masses.csv").write_text("link,mass\na,#REF!\nb,2\nc,3\n")
    with pytest.raises(InertiaError, match=r"masses\.csv: "):
        fill(robot(tmp_path, *[shape(BOX)] * 3), tmp_path / "filled.urdf", masses=tmp_path / "masses.csv", mass=9)


@pytest.mark.parametrize(
    ("default", "stated", "mass"),
    [("", 'mass="3"', 3), ("", 'density="500"', 4), ("", 'density="1000"', 8), ('density="250"', 'class="c"', 2)],
)
def test_a_mass_on_mjcf_geoms_stays_and_counts(tmp_path, default, stated, mass):
    cube = 'type="box" size=".1 .1 .1"'
    (tmp_path / "a.xml").write_text(f"""<mujoco><default><default class="c"><geom {default}/></default></default>
      <worldbody><body name="a"><joint/><geom {cube} {stated}/>
      <body name="b"><joint/><geom {cube}/><geom {cube} mass="0" contype="0" conaffinity="0"/></body>
      </body></worldbody></mujoco>""")
    for replace, masses in ((False, [mass, 10 - mass]), ("a", [5, 5])):
        fill(tmp_path / "a.xml", tmp_path / "b.xml", mass=10, replace=replace, overwrite=True)
        assert_allclose(mujoco.MjModel.from_xml_path(str(tmp_path / "b.xml")).body_mass[1:], masses)


@pytest.mark.parametrize("output", ["filled.xml", "out/filled.xml"])
def test_bodies_in_mjcf_includes_are_filled(tmp_path, output):
    for folder in ("parts", "out"):
        (tmp_path / folder).mkdir()
    robot(tmp_path / "parts")
    files = {
        "scene.xml": '<mujoco><include file="parts/arm.xml"></include><!-- stays --></mujoco>',
        "parts/arm.xml": """<mujoco><asset><mesh file="part.stl" scale=".001 .001 .001"/></asset><worldbody>
            <body name="a"><joint/><geom type="mesh" mesh="part"/><include file="hand.xml"/></body>
            </worldbody></mujoco>""",
        "parts/hand.xml": """<mujocoinclude>
            <body name="b"><joint/><geom type="box" size=".3 .05 .025"/></body></mujocoinclude>""",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    assert "in place of <include>" in fill(tmp_path / "scene.xml", tmp_path / output, mass=9).notes[-1]
    assert_allclose(mujoco.MjModel.from_xml_path(str(tmp_path / output)).body_mass[1:], [3, 6], 1e-6)
    with pytest.raises(InertiaError, match="input file"):
        fill(tmp_path / "scene.xml", tmp_path / "parts/hand.xml", mass=9, overwrite=True)
    with pytest.raises(InertiaError, match="the model that includes it"):
        fill(tmp_path / "parts/hand.xml", tmp_path / "hand.xml", mass=9)
    assert {name: (tmp_path / name).read_text() for name in files} == files


def test_mjcf_bodies_with_no_name_on_the_same_line_get_their_own(tmp_path):
    body = '<body><joint/><geom type="box" size=".5 .5 {}"/></body>'
    (tmp_path / "b.xml").write_text(f"<mujoco><frame>{body.format(1)}</frame></mujoco>")
    bodies = f'{body.format(0.5)}<include file="b.xml"/>{body.format(2)}'
    (tmp_path / "a.xml").write_text(f"<mujoco><worldbody>{bodies}</worldbody></mujoco>")
    fill(tmp_path / "a.xml", tmp_path / "c.xml", density=3)
    assert_allclose(mujoco.MjModel.from_xml_path(str(tmp_path / "c.xml")).body_mass[1:], [3, 6, 12])


def filled_root(folder, link, **options):
    (folder / "a.urdf").write_text(f'<robot name="r"><link name="a">{link}</link></robot>')
    result = fill(folder / "a.urdf", folder / "b.urdf", **options)
    return result, pinocchio.buildModelFromUrdf(result.after.path, pinocchio.JointModelFreeFlyer()).inertias[1]


def test_a_visual_that_lies_elsewhere_gives_way_to_the_collision(tmp_path):
    robot(tmp_path)
    result, read = filled_root(tmp_path, shape(BOX) + shape(MESH, "visual", (0.1, 0.2, 0.2)), mass=2)
    assert_allclose(read.lever, CENTER)
    assert [(each.code, each.severity) for each in result.after.findings] == [("geometry-apart", "warning")]


@pytest.mark.parametrize(
    ("collision", "visual"),
    [
        ('<mesh filename="cover.stl"/>', '<mesh filename="core.stl"/>'),
        ('<mesh filename="core.stl"/>', '<mesh filename="cover.stl"/>'),
        ('<cylinder radius="0.05" length="0.1"/>', '<mesh filename="cover.stl"/>'),
        ('<box size="0.1 0.1 0.1"/>', '<mesh filename="core.stl"/>'),
    ],
)
def test_neither_a_thin_cover_nor_a_stand_in_is_weighed(tmp_path, collision, visual):
    trimesh.creation.cylinder(0.05, 0.1).export(tmp_path / "core.stl")
    trimesh.creation.annulus(0.05, 0.0515, 0.1).export(tmp_path / "cover.stl")
    read = filled_root(tmp_path, shape(collision) + shape(visual, "visual"), density=1000)[1]
    assert read.mass == pytest.approx(np.pi / 4, rel=0.01)


@pytest.mark.parametrize("collision", ['<box size="0.2 0.2 0.1"/>', '<mesh filename="hull.stl"/>'])
def test_a_bowl_is_not_weighed_as_its_collision(tmp_path, collision):
    hull = trimesh.creation.box([0.2, 0.2, 0.1])
    bowl = hull.difference(trimesh.creation.box(bounds=[[-0.098, -0.098, -0.048], [0.098, 0.098, 0.1]]))
    hull.export(tmp_path / "hull.stl")
    bowl.export(tmp_path / "bowl.stl")
    link = shape(collision) + shape('<mesh filename="bowl.stl"/>', "visual")
    with pytest.raises(InertiaError, match=r"cannot weigh a: .* hollow"):
        filled_root(tmp_path, link, density=1000)
    read = filled_root(tmp_path, link, mass=bowl.mass)[1]
    weighed = bowl if "box" in collision else hull
    assert_allclose(np.trace(read.inertia) / read.mass, np.trace(weighed.moment_inertia) / weighed.mass, 1e-5)


def test_a_root_of_mass_0_stays_fixed_unless_it_is_named(tmp_path):
    table = inertial(0 * RIGHT, mass=0) + shape(BOX)
    with pytest.raises(InertiaError, match="fixes it in PyBullet"):
        filled_root(tmp_path, table, mass=2, replace=True)
    assert audit(tmp_path / "a.urdf").ok
    assert filled_root(tmp_path, table, mass=2, replace="a")[1].mass == 2
    path = robot(tmp_path, shape(BOX))
    path.write_text(path.read_text().replace('<link name="base"/>', f'<link name="base">{table}</link>'))
    assert [each.link for each in fill(path, tmp_path / "c.urdf", mass=2).changes] == ["a"]


@pytest.mark.parametrize(("least", "masses"), [(0, [5.6, 0.7, 0]), (0.45, [5.2, 0.65, 0.45]), (1, None)])
def test_the_total_is_the_one_that_mujoco_finds(tmp_path, least, masses):
    arm = '<body><joint/><geom size=".2"/><body name="tip"><joint/><geom size=".1"/></body></body>'
    bodies = f'<worldbody>{arm}<body mocap="true"><geom size=".3"/></body></worldbody>'
    (tmp_path / "a.xml").write_text(f'<mujoco><compiler boundmass="{least}"/>{bodies}</mujoco>')
    if masses:
        assert fill(tmp_path / "a.xml", tmp_path / "b.xml", mass=6.3).mass == pytest.approx(6.3)
        assert_allclose(mujoco.MjModel.from_xml_path(str(tmp_path / "b.xml")).body_mass[1:], masses)
    else:
        with pytest.raises(InertiaError, match=r"boundmass.* tip to 1 kg"):
            fill(tmp_path / "a.xml", tmp_path / "b.xml", mass=6.3)
        assert not (tmp_path / "b.xml").exists()


def test_a_fault_in_an_included_mjcf_has_its_place_and_is_fixed(tmp_path):
    body = (
        '<body><joint/><geom type="box" size=".15 .1 .05"/>\n<inertial pos="0 0 0" mass="12" diaginertia="{}"/></body>'
    )
    (tmp_path / "part.xml").write_text(f"<mujoco>{body.format('.05 .1 .13')}\n{body.format('500 1000 1300')}</mujoco>")
    (tmp_path / "a.xml").write_text('<mujoco><worldbody><include file="part.xml"/></worldbody></mujoco>')
    result = fix(tmp_path / "a.xml", tmp_path / "b.xml")
    assert [(Path(each.file).name, each.line) for each in result.findings] == [("part.xml", 4)]
    assert_allclose(mujoco.MjModel.from_xml_path(result.after.path).body_inertia[1:], [[0.05, 0.1, 0.13]] * 2)


@pytest.mark.parametrize(("least", "is_noted"), [(0.005, True), (0.003, False)])
def test_moments_that_mujoco_will_raise_are_named(tmp_path, least, is_noted):
    ball = '<worldbody><body><joint/><geom size=".1"/></body></worldbody>'  # with moments of 0.004 at 1 kg
    (tmp_path / "a.xml").write_text(f'<mujoco><compiler boundinertia="{least}"/>{ball}</mujoco>')
    assert ("boundinertia" in str(fill(tmp_path / "a.xml", tmp_path / "b.xml", mass=1).notes)) == is_noted
