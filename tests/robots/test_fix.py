import json
import re
from pathlib import Path

import mujoco
import numpy as np
import pytest
import trimesh
from hypothesis import given, settings
from numpy.testing import assert_allclose
from scipy.spatial.transform import Rotation

from inertia import audit
from inertia.robots.fix import fix
from tests.robots.models import BOX, CENTER, MESH, RIGHT, TURN, UPRIGHT, inertial, robot, shape, words
from tests.solids import seeds

pinocchio = pytest.importorskip("pinocchio")

IMPOSSIBLE = np.full((3, 3), 0.001)  # a placeholder


def test_every_link_of_a_robot_is_mended(tmp_path):
    path = robot(
        tmp_path,
        inertial(IMPOSSIBLE, rpy=(1, 2, 3)) + shape(),
        inertial(RIGHT * 1e6) + shape(BOX),
        inertial(np.eye(3), center=(9, 9, 9)) + shape('<sphere radius="0.05"/>') + shape(role="visual"),
        inertial(2 * np.diag(np.diag(RIGHT)) - RIGHT) + shape() + shape(),
        '<inertial><mass value="2"/></inertial>' + shape(),
    )
    result = fix(path, tmp_path / "fixed.urdf")
    assert (list(result.fixed), result.ok, result.notes) == (list("abcde"), True, ())
    inertias = list(pinocchio.buildModelFromUrdf(str(tmp_path / "fixed.urdf")).inertias)[1:]
    assert [read.mass for read in inertias] == [2] * 5
    for read in inertias:
        assert_allclose(read.lever, CENTER, atol=1e-9)
        assert_allclose(read.inertia, RIGHT, atol=1e-9)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
def test_all_else_stays_byte_for_byte(tmp_path, encoding):
    text = """
<!-- Gelenk für den Arm -- not <inertial> -->
<?xml version="1.0"?>
<robot name='r' xmlns:xacro="x">\r
\t<link name="a &amp; b"><inertial>\r
\t\t<origin rpy = '0 0 0'  xyz="0 0 0"></origin> <!-- größer -->\r
\t\t<mass value="12.00"/>\r
\t\t<inertia note="a > b" ixx='{}' ixy="0" ixz="0"\r\n iyy="{}" iyz="0" izz="{}" />\r
\t</inertial><visual><geometry><box size="3 6 1.5"/></geometry></visual></link>
<gazebo><![CDATA[ <!-- ]]></gazebo></robot>"""
    (tmp_path / "a.urdf").write_bytes(text.format(38250, 11250, 45000).encode(encoding))
    fix(tmp_path / "a.urdf", tmp_path / "b.urdf")
    assert (tmp_path / "b.urdf").read_bytes() == text.format(38.25, 11.25, 45).encode(encoding)


def test_what_cannot_be_fixed_is_left_and_said(tmp_path):
    geometries = "", shape(MESH.replace("0.001", "1")), shape(BOX) + shape(MESH.replace("part", "gone"), "visual")
    path = robot(tmp_path, *(inertial(IMPOSSIBLE) + geometry for geometry in geometries))
    result = fix(path, tmp_path / "fixed.urdf")
    assert (tmp_path / "fixed.urdf").read_bytes() == path.read_bytes()
    assert not result.ok
    assert re.search("a is left.*no geometry.*b is left.*scale.*c is left.*cannot be read", " ".join(result.notes))


def test_the_command_fixes_into_another_folder(cli):
    for folder in ("arm", "out"):
        Path(folder).mkdir()
    path = robot(Path("arm"), inertial(IMPOSSIBLE) + shape())
    status, text, _ = cli("audit", path, "--json")
    assert (status, json.loads(text)["findings"][0]["code"]) == (1, "impossible-tensor")
    with pytest.raises(ValueError, match="inertia"):
        mujoco.MjModel.from_xml_path(str(path))
    status, text, _ = cli("audit", path, "--fix", "-o", "out/robot.urdf")
    assert (status, "1 relative path changed" in text) == (0, True)
    assert mujoco.MjModel.from_xml_path("out/robot.urdf").nmesh == 1
    assert cli("audit", "out/robot.urdf")[:2] == (0, "out/robot.urdf: no findings in 2 links\n")


def test_package_paths_stay_and_the_note_says_how_to_find_them(tmp_path):
    (tmp_path / "src/arm").mkdir(parents=True)
    path = robot(tmp_path / "src/arm", inertial(IMPOSSIBLE) + shape(MESH.replace("part", "package://arm/part")))
    result = fix(path, tmp_path / "fixed.urdf")
    assert result.ok
    assert f"--package arm={path.parent}" in result.notes[0]
    assert audit(tmp_path / "fixed.urdf", packages={"arm": path.parent}).ok


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--fix"], "go together"),
        (["--fix", "-o", "robot.urdf"], "input file"),
        (["--fix", "-o", "part.stl"], "input file"),
        (["--package", "arm"], "a name and a folder"),
        (["--package", "arm=nowhere"], "no folder"),
    ],
)
def test_refusals(cli, arguments, words):
    status, _, message = cli("audit", robot(Path(), inertial(IMPOSSIBLE) + shape()), *arguments)
    assert status == 2
    assert words in message


def test_a_flat_link_rounded_over_the_border_is_made_to_load(tmp_path):
    plate = shape('<box size="1 1 0.001"/>').replace("0.2 -0.3 0.5", "0 0 0")
    path = robot(tmp_path, *(inertial(np.diag([1, 1, 2]) / 12, mass=1, style=style) + plate for style in (".3g", "")))
    assert (audit(path).ok, audit(path).borderline) == (True, ("a",))
    with pytest.raises(ValueError, match="A \\+ B >= C"):
        mujoco.MjModel.from_xml_path(str(path))
    assert fix(path, tmp_path / "fixed.urdf").after.borderline == ()
    loaded = mujoco.MjModel.from_xml_path(str(tmp_path / "fixed.urdf")).body("a")
    assert_allclose(np.sort(loaded.inertia), [0.0837, 0.0837, 0.1674])


# Not uniform, so that a uniform solid's values would show.
OFF_CENTER = CENTER + TURN.apply([0.04, 0.01, 0])
MOMENTS = [0.00211, 0.01412, 0.01534]
UNEVEN = TURN.as_matrix() @ np.diag(MOMENTS) @ TURN.as_matrix().T
MISTAKES = {
    "kg·cm²": (UNEVEN * 1e4, OFF_CENTER),
    "g·mm²": (UNEVEN * 1e9, OFF_CENTER),
    "converted twice": (UNEVEN * 1e-6, OFF_CENTER),
    "signs": (2 * np.diag(np.diag(UNEVEN)) - UNEVEN, OFF_CENTER),
    "signs and unit": (1e6 * (2 * np.diag(np.diag(UNEVEN)) - UNEVEN), OFF_CENTER),
    "about the origin": (
        UNEVEN + 2 * (OFF_CENTER @ OFF_CENTER * np.eye(3) - np.outer(OFF_CENTER, OFF_CENTER)),
        OFF_CENTER,
    ),
    "centre in mm": (UNEVEN, 1000 * OFF_CENTER),
    "centre mirrored": (UNEVEN, OFF_CENTER * [1, -1, 1]),
}


def fixed_inertial(path, **options):
    result = fix(path, path.with_name("fixed.urdf"), **options)
    return result, pinocchio.buildModelFromUrdf(result.after.path).inertias[1]


@pytest.mark.parametrize("mistake", MISTAKES)
def test_a_mistake_is_undone_and_nothing_else(tmp_path, mistake):
    result, read = fixed_inertial(robot(tmp_path, inertial(*MISTAKES[mistake]) + shape(BOX, "visual")))
    assert (result.ok, read.mass) == (True, 2)
    assert_allclose(read.lever, OFF_CENTER, atol=1e-12)
    assert_allclose(read.inertia, UNEVEN, atol=1e-8)


def bracket(folder, rng):
    """A part with no symmetry, and a true centre and tensor that are a few percent off those of its mesh."""
    x, y, z = rng.permutation([0.08, 0.13, 0.2])
    foot = trimesh.creation.box(bounds=[[-x / 2, -y / 2, 0], [x / 2, y / 2, 0.02]])
    part = trimesh.util.concatenate([foot, trimesh.creation.box(bounds=[[x / 4, 0, 0.02], [x / 2, y / 2, z]])])
    part.export(folder / "bracket.obj", digits=12)
    return part.center_mass * rng.uniform(0.96, 1.04), part.moment_inertia * rng.uniform(0.95, 1.05) * 2 / part.mass


@settings(max_examples=12)
@given(seeds)
def test_a_whole_inertial_is_turned_back(tmp_path_factory, seed):
    rng, folder = np.random.default_rng(seed), tmp_path_factory.mktemp("robot")
    center, tensor = bracket(folder, rng)
    turn = Rotation.from_rotvec(np.eye(3)[rng.integers(3)] * rng.choice([90, 180, 270]), degrees=True).as_matrix()
    mesh = '<visual><geometry><mesh filename="bracket.obj"/></geometry></visual>'
    result, read = fixed_inertial(robot(folder, inertial(turn @ tensor @ turn.T, turn @ center) + mesh))
    assert (result.fixed, result.ok) == ({"a": "centre and tensor turned"}, True)
    assert_allclose(read.lever, center, atol=1e-9)
    assert_allclose(read.inertia, tensor, atol=1e-9)


def test_a_mended_unit_does_not_hide_a_turn(tmp_path):
    """Link a is turned by 180°, which breaks no bound. Neither link is uniform, so the audit cannot tell."""
    box = shape(BOX, center=(0.04, 0, 0)).replace("0.2 -0.3 0.5", "0 0 0")
    path = robot(tmp_path, *(inertial(0.8e6 * UPRIGHT, (x, 0, 0)) + box for x in (-0.04, 0.04)))
    result, read = fixed_inertial(path)
    assert_allclose(read.inertia, 0.8 * UPRIGHT, atol=1e-9)
    assert [(each.link, each.code) for each in result.after.findings] == [("a", "unconfirmed-fix")]
    assert "no findings" not in str(result)


def test_two_turns_that_fit_equally_well_are_not_chosen_between(tmp_path):
    """The box looks the same from both ends, so nothing tells at which of them its motor is."""
    turn = Rotation.from_euler("z", 90, degrees=True)
    link = inertial(np.diag(MOMENTS)[[1, 0, 2]][:, [1, 0, 2]], turn.apply([0.01, 0, 0]))
    path = robot(tmp_path, link + f"<visual><geometry>{BOX}</geometry></visual>")
    result = fix(path, tmp_path / "left.urdf")
    assert (result.fixed, result.ok, "wrong frame" in result.findings[0].cause) == ({}, False, True)


@pytest.mark.parametrize(("center", "expected"), [((0, 0, 0), (0.02, 0, 0)), ((0.05, 0, 0), (0.05, 0, 0))])
def test_a_placeholder_keeps_only_a_centre_that_was_given(tmp_path, center, expected):
    read = fixed_inertial(robot(tmp_path, inertial(np.eye(3), center) + shape(BOX, center=(0.02, 0, 0))))[1]
    assert_allclose(read.lever, expected, atol=1e-12)
    assert_allclose(read.inertia, RIGHT, atol=1e-9)


def test_a_quaternion_stays(tmp_path):
    link = inertial(np.diag(MOMENTS) * 1e6, OFF_CENTER)
    path = robot(tmp_path, link.replace('rpy="0 0 0"', f'quat_xyzw="{words(TURN.as_quat())}"') + shape(BOX))
    path.write_text(path.read_text().replace('name="r"', 'name="r" version="1.1"'))
    assert_allclose(fixed_inertial(path)[1].inertia, UNEVEN, atol=1e-12)


@pytest.mark.parametrize(
    ("options", "left"),
    [
        ({"links": ["b"]}, ["a", "a"]),
        ({"codes": "center-outside-geometry"}, ["a", "b"]),
        ({"ignore": "b:exceeds-geometry"}, ["b"]),
    ],
)
def test_links_and_codes_are_chosen(tmp_path, options, left):
    path = robot(tmp_path, *[inertial(UNEVEN * 1e6, OFF_CENTER * 1000) + shape(BOX)] * 2)
    fix(path, tmp_path / "fixed.urdf", **options)
    assert [finding.link for finding in audit(tmp_path / "fixed.urdf").findings] == left


def test_a_mass_in_grams_does_not_spoil_its_tensor(tmp_path):
    result, read = fixed_inertial(robot(tmp_path, inertial(mass=2000) + shape(BOX)))
    assert "in grams" in result.notes[0]
    assert_allclose(read.inertia, RIGHT, atol=1e-9)


def test_mirror_images_are_mended_together(tmp_path):
    """The second link has the first one's tensor unmirrored, so that only its ixz is wrong."""
    negated, mirror = 2 * np.diag(np.diag(RIGHT)) - RIGHT, np.diag([1, -1, 1])
    right_side = shape(BOX, center=(0, 0, 0)).replace("0.2 -0.3 0.5", "-0.2 -0.3 -0.5")
    path = robot(tmp_path, inertial(negated) + shape(BOX), inertial(negated, (0, 0, 0)) + right_side)
    result = fix(path, tmp_path / "fixed.urdf")
    assert_allclose(pinocchio.buildModelFromUrdf(result.after.path).inertias[2].inertia, mirror @ RIGHT @ mirror, 1e-7)
    assert list(result.fixed) == ["a", "b"]


def about_origin(tensor, center):
    return tensor + 2 * (np.dot(center, center) * np.eye(3) - np.outer(center, center))


@pytest.mark.parametrize("center", [(0.1, 0.05, 0), (0.15, 0, 0), (0, 0, 0.04), (3, 0, 2)])
@pytest.mark.parametrize("geometry", [(BOX, "collision"), (MESH, "visual")])
def test_a_tensor_about_the_origin_is_not_taken_for_a_wrong_frame_or_unit(tmp_path, center, geometry):
    path = robot(tmp_path, inertial(about_origin(RIGHT, center), center) + shape(*geometry, center))
    result, read = fixed_inertial(path)
    assert result.fixed == {"a": "tensor moved to the centre of mass"}
    assert_allclose(read.inertia, RIGHT, atol=1e-6)


@pytest.mark.parametrize(
    ("size", "center", "wrong"),
    [
        ((0.3, 0.2, 0.005), (0, 0, 0), lambda right: right[[1, 0, 2]]),
        ((0.3, 0.05, 0.04), (0.15, 0, 0), lambda right: right + np.array([0, 0.045, 0.045])),
    ],
)
def test_a_mistake_that_breaks_no_bound_is_a_warning(tmp_path, size, center, wrong):
    right = (np.dot(size, size) - np.square(size)) / 6
    box = shape(f'<box size="{words(size)}"/>', "visual", center).replace("0.2 -0.3 0.5", "0 0 0")
    links = (inertial(np.diag(moments), center) + box for moments in (wrong(right), right, 1.5 * right))
    uneven = inertial(np.diag(wrong(right)), np.add(center, [0.06, 0, 0])) + box
    result, read = fixed_inertial(robot(tmp_path, *links, uneven))
    assert [(each.link, each.code, each.severity) for each in result.findings] == [("a", "misplaced-tensor", "warning")]
    assert_allclose(read.inertia, np.diag(right), atol=1e-9)


@pytest.mark.parametrize(
    ("tensor", "center", "mass"),
    [
        (5 * RIGHT, CENTER, 2),
        (RIGHT, CENTER + TURN.apply([0.25, 0, 0]), 2),
        (2.8 * np.diag(MOMENTS)[::-1, ::-1], CENTER, 2),  # no turn makes up for its size
        (300 * RIGHT, CENTER, 20),  # too heavy for what is drawn
        (np.diag([0.001, 0.001, 0.005]), CENTER, 2),
        (1e6 * np.diag([0.011, 0.011, 0.012]), CENTER, 2),  # the right size in kg·mm², but another body's shape
    ],
)
def test_a_fault_that_no_usual_mistake_explains_is_left(tmp_path, tensor, center, mass):
    path = robot(tmp_path, inertial(tensor, center, mass) + shape(MESH, "visual"))
    result = fix(path, tmp_path / "left.urdf", links="a")
    assert (tmp_path / "left.urdf").read_bytes() == path.read_bytes()
    assert (result.ok, "--replace a" in result.notes[0]) == (False, True)


@pytest.mark.parametrize(("degrees", "is_fixed"), [(90, True), (83, False), (98, False), (173, False)])
def test_a_turn_by_an_odd_angle_is_not_taken_for_a_quarter_turn(tmp_path, degrees, is_fixed):
    turn = Rotation.from_euler("z", degrees, degrees=True).as_matrix()
    path = robot(tmp_path, inertial(turn @ RIGHT @ turn.T, turn @ CENTER) + shape())
    result = fix(path, tmp_path / "fixed.urdf")
    assert (bool(result.changes), result.ok) == (is_fixed, is_fixed)


def test_a_tensor_of_0_with_rounding_in_a_product_is_one_of_0(tmp_path):
    path = robot(tmp_path, inertial(1e-20 * (1 - np.eye(3))) + shape())
    result = fix(path, tmp_path / "fixed.urdf")
    assert all("left at 0" in finding.cause for finding in result.before.findings)
    assert_allclose(pinocchio.buildModelFromUrdf(str(tmp_path / "fixed.urdf")).inertias[1].inertia, RIGHT, atol=1e-9)


@pytest.mark.parametrize(
    ("moments", "reason"),
    [
        ((0.0425, 0.0409, 0.0034), "do not single out one correction"),  # swapped, and two are only 4% apart
        (37 * np.array([0.0034, 0.0409, 0.0425]), "no common mistake explains"),
    ],
)
def test_a_declined_fix_tells_an_unclear_mistake_from_an_unknown_one(tmp_path, moments, reason):
    bar = '<collision><geometry><box size="0.2 0.05 0.03"/></geometry></collision>'
    result = fix(robot(tmp_path, inertial(np.diag(moments) * 2 / 12, (0, 0, 0)) + bar), tmp_path / "fixed.urdf")
    assert not result.changes
    assert reason in result.notes[0]
