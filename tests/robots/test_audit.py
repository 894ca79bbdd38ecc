from contextlib import nullcontext

import mujoco
import numpy as np
import pytest
import trimesh
from hypothesis import given
from scipy.spatial.transform import Rotation

from inertia import InertiaError, audit
from inertia.robots.geometry import distance_outside
from tests.robots.models import BOX, CENTER, MESH, RIGHT, RPY, SIZE, TURN, UPRIGHT, inertial, robot, shape
from tests.solids import centred_box, seeds

NEGATED = 2 * np.diag(np.diag(RIGHT)) - RIGHT
ABOUT_ORIGIN = RIGHT + 2 * (np.dot(CENTER, CENTER) * np.eye(3) - np.outer(CENTER, CENTER))
FLAT = TURN.as_matrix() @ np.diag([0.002, 0.015, 0.017]) @ TURN.as_matrix().T


def codes(path, **options):
    return [finding.code for finding in audit(path, **options).findings]


SOUND = {
    "mesh": inertial() + shape(),
    "primitive": inertial() + shape(BOX, "visual"),
    "turned inertial": inertial(UPRIGHT, rpy=RPY) + shape(),
    "mirrored mesh": inertial() + shape(MESH.replace('"0.001', '"-0.001')),
    "all the mass at the corners": inertial(3 * RIGHT) + shape(role="visual"),
    "a heavy motor at one end": inertial(RIGHT / 10, CENTER + TURN.apply([0.12, 0, 0])) + shape(),
    "rounded and flat": inertial(FLAT, style=".3g") + shape(),
    "rounded to decimals": inertial(FLAT, style=".4f") + shape(),
    "a foot for collision": inertial() + shape(role="visual") + shape('<sphere radius="0.01"/>', center=(0.2, 0.25, 0)),
    "a stand-in of half the size": inertial() + shape('<cylinder radius="0.08" length="0.02"/>'),
    "a sphere for a rod": inertial() + shape('<sphere radius="0.2"/>'),
    "a frame": inertial(1e-4 * np.eye(3), mass=0.001) + shape(BOX),
    "a frame with a marker": inertial(np.diag([1e-4, 1e-6, 1e-4]), mass=0.001)
    + shape('<box size="0.001 0.001 0.001"/>'),
    "no geometry": inertial(),
    "a simulator's own shape": inertial() + shape('<plane normal="0 0 1"/>'),
}


@pytest.mark.parametrize("case", SOUND)
def test_a_sound_link_raises_nothing(tmp_path, case):
    assert codes(robot(tmp_path, SOUND[case])) == []


@given(seeds)
def test_no_mass_within_the_geometry_breaks_a_bound(tmp_path_factory, seed):
    rng = np.random.default_rng(seed)
    points, masses = TURN.apply(rng.choice([-0.5, 0.5], (6, 3)) * SIZE) + CENTER, rng.dirichlet(np.ones(6)) * 2
    center = masses @ points / 2
    second = (masses * (points - center).T) @ (points - center)
    link = inertial(np.trace(second) * np.eye(3) - second, center) + shape(role="visual")
    assert set(codes(robot(tmp_path_factory.mktemp("robot"), link))) <= {
        "products-sign",
        "too-small-for-geometry",
        "zero-tensor",
    }


@pytest.mark.parametrize("geometry", [MESH, BOX])
@pytest.mark.parametrize(
    ("fault", "code", "cause"),
    [
        (inertial(np.diag([0.001, 0.001, 0.005])), "impossible-tensor", "mistyped"),
        (inertial(np.full((3, 3), 0.001)), "impossible-tensor", "placeholder"),
        (inertial(RIGHT * 1e6), "exceeds-geometry", "millimetres taken for metres"),
        (inertial(RIGHT * 1e9), "exceeds-geometry", "g·mm²"),
        (inertial(np.eye(3)), "exceeds-geometry", "placeholder"),
        (inertial(ABOUT_ORIGIN), "exceeds-geometry", "about the link's origin"),
        (inertial(RIGHT * 1e-6), "too-small-for-geometry", "twice"),
        (inertial(RIGHT * 0), "zero-tensor", "left at 0"),
        (inertial(center=np.multiply(CENTER, 1000)), "center-outside-geometry", "millimetres"),
        (inertial(center=np.negative(CENTER)), "center-outside-geometry", "wrong sign"),
        (inertial(NEGATED), "products-sign", "CAD"),
        (inertial(mass=-2), "negative-mass", "minus"),
    ],
    ids=lambda value: value[:30],
)
def test_each_fault_is_found_with_its_cause(tmp_path, geometry, fault, code, cause):
    findings = audit(robot(tmp_path, SOUND["mesh"], fault + shape(geometry, "visual"))).findings
    assert {(finding.link, finding.line) for finding in findings} == {("b", 5)}
    assert cause in {finding.code: finding.cause for finding in findings}[code]


def test_the_numbers_of_a_finding(tmp_path):
    (finding,) = audit(robot(tmp_path, inertial(UPRIGHT * 3.3, rpy=RPY) + shape(role="visual"))).findings
    assert finding.values["moment"] / finding.values["limit"] == pytest.approx(1.1)


def test_moments_on_the_wrong_axes(tmp_path):
    (finding,) = audit(robot(tmp_path, inertial(UPRIGHT[::-1, ::-1], rpy=RPY) + shape())).findings
    assert "wrong axes" in finding.cause


@pytest.mark.parametrize(("scale", "cause"), [("1", "needs scale"), ("1e-6", "scaled as if")])
def test_a_mesh_at_the_wrong_scale_is_not_blamed_on_the_inertial(tmp_path, scale, cause):
    (finding,) = audit(robot(tmp_path, inertial() + shape(MESH.replace("0.001", scale)))).findings
    assert (finding.code, cause in finding.cause) == ("geometry-scale", True)


def test_an_open_mesh_still_bounds(tmp_path):
    path = robot(tmp_path, inertial() + shape(), inertial(RIGHT * 10) + shape())
    vertices, faces = centred_box(1000 * SIZE)
    trimesh.Trimesh(vertices, faces[:4]).export(tmp_path / "part.stl")
    assert [(finding.link, finding.code) for finding in audit(path).findings] == [("b", "exceeds-geometry")]


def test_a_link_carries_the_massless_links_fixed_to_it(tmp_path):
    cover = f'<link name="cover">{shape(center=(0, 0, 0))}</link><joint name="j" type="fixed">'
    cover += '<origin xyz="0.1 0.2 -0.05"/><parent link="a"/><child link="cover"/></joint>'
    link = inertial() + shape('<sphere radius="0.01"/>', center=(0, 0, 0))
    assert codes(robot(tmp_path, link, extra=cover)) == []
    assert codes(robot(tmp_path, link, extra=cover.replace("fixed", "continuous"))) != []


def test_a_dae_is_in_its_own_unit_whatever_its_up_axis(tmp_path):
    vertices, faces = centred_box(100 * SIZE)
    (tmp_path / "part.dae").write_text(
        '<COLLADA><asset><unit meter="0.01"/><up_axis>Y_UP</up_axis></asset><library_geometries><geometry id="g"><mesh>'
        f'<source id="s"><float_array id="f" count="24">{" ".join(map(str, vertices.flat))}</float_array>'
        '<technique_common><accessor source="#f" count="8" stride="3"><param name="X"/><param name="Y"/>'
        '<param name="Z"/></accessor></technique_common></source>'
        '<vertices id="v"><input semantic="POSITION" source="#s"/></vertices><triangles count="12">'
        f'<input semantic="VERTEX" source="#v" offset="0"/><p>{" ".join(map(str, faces.flat))}</p></triangles>'
        "</mesh></geometry></library_geometries></COLLADA>"
    )
    assert codes(robot(tmp_path, inertial(2.9 * RIGHT) + shape('<mesh filename="part.dae"/>', "visual"))) == []


def test_what_cannot_be_read_is_a_finding_and_the_rest_is_checked(tmp_path):
    (tmp_path / "bad.stl").write_text("solid nothing")
    path = robot(
        tmp_path,
        inertial(np.diag([1, 1, 5]))
        + shape('<mesh filename="gone.stl"/>')
        + shape('<mesh filename="gone.stl"/>', "visual"),
        inertial(RIGHT * 1e6) + shape('<mesh filename="bad.stl"/>', "visual") + shape(),
        inertial(mass="2,5") + shape('<box size="1 1"/>'),
        inertial(RIGHT * np.nan),
    )
    assert codes(path) == [
        "missing-mesh", "impossible-tensor", "unreadable-mesh", "exceeds-geometry", "invalid-geometry",
        "invalid-inertial", "invalid-inertial",
    ]  # fmt: skip
    assert audit(path).unmeasured == ("a", "c", "d")


@pytest.mark.parametrize("layout", ["parent", "manifest", "sibling", "renamed", "environment", "given"])
def test_package_paths(tmp_path, monkeypatch, layout):
    package = tmp_path / {"manifest": "src", "renamed": "arm-main", "environment": "ros/share/arm", "given": "x"}.get(
        layout, "arm"
    )
    folder = {"parent": package / "a/b", "manifest": package / "a/b", "renamed": package / "urdf"}.get(
        layout, tmp_path / "other/urdf"
    )
    (package / "meshes").mkdir(parents=True)
    folder.mkdir(parents=True)
    path = robot(folder, inertial() + shape(MESH.replace("part", "package://arm/meshes/part")))
    assert codes(path) == ["missing-mesh"]
    (folder / "part.stl").rename(package / "meshes/part.stl")
    if layout == "manifest":
        (package / "package.xml").write_text("<package><name>arm</name></package>")
    monkeypatch.setenv("AMENT_PREFIX_PATH", str(tmp_path / "ros"))
    assert codes(path, packages={"arm": package} if layout == "given" else None) == []


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('<robot>\n<xacro:include filename="a"/></robot>', "line 2: this is a xacro file; expand it"),
        (f'<robot><link name="a">{inertial(mass="${m}")}</link></robot>', "xacro"),
        ('<!DOCTYPE r [<!ENTITY a "b">]><robot><link name="&a;"/></robot>', "entities are not expanded"),
        ("<robot>\n<link></robot>", "line 2: this is not well-formed"),
        ("<sdf/>", "no <model>"),
        ("<robot/>", "no links"),
        ('<robot><link name="a"/><link name="a"/></robot>', "second link"),
        ("", "empty"),
    ],
)
def test_what_is_no_urdf_is_refused(tmp_path, text, words):
    (tmp_path / "robot.urdf").write_text(text)
    with pytest.raises(InertiaError, match=f"robot.urdf: .*{words}"):
        audit(tmp_path / "robot.urdf")


@given(seeds)
def test_the_distance_to_a_hull(seed):
    rng = np.random.default_rng(seed)
    place, turn = rng.normal(size=3) * 0.1, Rotation.random(rng=rng)
    found = distance_outside(turn.apply(centred_box(SIZE)[0]), turn.apply(place))
    assert found == pytest.approx(np.linalg.norm(np.maximum(np.abs(place) - SIZE / 2, 0)), abs=1e-12)


def test_a_centre_half_a_length_beyond_a_collision_box(tmp_path):
    link = inertial(center=CENTER + TURN.apply([0.3, 0, 0])) + shape(BOX)
    assert codes(robot(tmp_path, link)) == ["center-outside-geometry"]


def fixed_to_a(link, name="extra"):
    joint = f'<joint name="{name}" type="fixed"><parent link="a"/><child link="{name}"/></joint>'
    return f'<link name="{name}">{link}</link>{joint}'


@pytest.mark.parametrize(
    ("link", "extra", "expected"),
    [
        (shape(BOX), "", ["missing-inertial"]),
        ("", "", ["missing-inertial"]),
        (inertial(0 * RIGHT, mass=0) + shape(BOX), "", ["zero-mass"]),
        (inertial(0 * RIGHT), "", ["zero-tensor"]),
        (inertial(np.diag([0, 0.02, 0.02])), "", ["zero-tensor"]),
        (shape(BOX), fixed_to_a(inertial()), []),
        (inertial(), fixed_to_a(""), []),
        (inertial(), fixed_to_a(inertial(0 * RIGHT, mass=5)), []),
    ],
    ids=range(8),
)
def test_a_moving_link_is_an_error_just_when_mujoco_refuses_it(tmp_path, link, extra, expected):
    path = robot(tmp_path, link.replace("collision", "visual"), extra=extra)
    assert [finding.code for finding in audit(path).errors] == expected
    with pytest.raises(ValueError, match=r"mjMINVAL|positive eigenvalues") if expected else nullcontext():
        mujoco.MjModel.from_xml_path(str(path))


def test_a_robot_with_no_mass_at_all(tmp_path):
    (tmp_path / "table.urdf").write_text(f'<robot name="r"><link name="top">{shape(BOX)}</link></robot>')
    assert codes(tmp_path / "table.urdf") == ["missing-inertial"]


@pytest.mark.parametrize(
    ("link", "expected"),
    [
        (inertial(np.eye(3)), ["placeholder-tensor"]),
        (inertial(0.001 * np.eye(3)) + shape(BOX), ["placeholder-tensor"]),
        (inertial(0.002 * np.eye(3)) + shape('<sphere radius="0.05"/>'), []),  # 2/5 m r²
    ],
    ids=range(3),
)
def test_placeholders(tmp_path, link, expected):
    assert codes(robot(tmp_path, link)) == expected


def test_the_mass_may_lie_in_a_link_that_is_fixed_to_it(tmp_path):
    column = fixed_to_a(inertial(RIGHT / 100, mass=0.02) + shape(BOX))
    link = inertial() + shape('<sphere radius="0.01"/>', center=(0, 0, 0))
    assert codes(robot(tmp_path, link, extra=column)) == []
    assert "exceeds-geometry" in codes(robot(tmp_path, link, extra=column.replace("fixed", "continuous")))


@pytest.mark.parametrize(("axis", "expected"), [(1, []), (2, []), (0, ["center-outside-geometry", "exceeds-geometry"])])
def test_a_gltf_may_be_either_way_up(tmp_path, axis, expected):
    trimesh.creation.box([0.06, 0.6, 0.06]).apply_translation([0, 0.3, 0]).export(tmp_path / "rod.glb")
    along = np.eye(3)[axis]
    link = inertial(np.diag(0.0606 - 0.0594 * along), 0.3 * along)
    link += '<visual><geometry><mesh filename="rod.glb"/></geometry></visual>'
    assert codes(robot(tmp_path, link)) == expected


def test_a_file_url(tmp_path):
    (tmp_path / "my meshes").mkdir()
    path = robot(tmp_path, inertial() + shape(MESH.replace("part.stl", (tmp_path / "my meshes/part.stl").as_uri())))
    (tmp_path / "part.stl").rename(tmp_path / "my meshes/part.stl")
    assert codes(path) == []


@pytest.mark.parametrize("extra", [fixed_to_a("").replace('parent link="a"', 'parent link="z"'), '<link name="z"/>'])
def test_links_that_form_no_tree(tmp_path, extra):
    assert codes(robot(tmp_path, inertial(), extra=extra)) == ["invalid-joint"]
