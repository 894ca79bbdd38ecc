"""What the audit prints, against values worked on paper."""

import json
from xml.etree import ElementTree

from tests.reports.reading import assert_holds, lines, saved

# A uniform brick of 12 kg has moments 0.05, 0.1 and 0.13 kg·m². With all of it at the corners, the last would be 0.39.
IN_MILLIMETRES = """<robot name="r">
  <link name="brick">
    <inertial><mass value="12"/><inertia ixx="50000" iyy="100000" izz="130000" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><geometry><box size="0.3 0.2 0.1"/></geometry></visual>
  </link>
</robot>
"""


def test_a_finding(cli):
    status, report, _ = cli("audit", saved("robot.urdf", IN_MILLIMETRES))
    text = " ".join(lines(report))
    assert status == 1
    assert "brick (line 3): exceeds-geometry" in text
    assert "about (0, 0, 1) is 1.3e+05 kg·m², but 12 kg within its geometry can have at most 0.39 kg·m²" in text
    assert "the tensor is in kg·mm² (it is 1e+06 times that of a uniform solid)" in text
    assert "robot.urdf: 1 finding in 1 of 1 link" in text


def test_json(cli):
    values = json.loads(cli("audit", saved("robot.urdf", IN_MILLIMETRES), "--json")[1])
    (finding,) = values["findings"]
    assert_holds(values, ok=False, links=["brick"])
    assert_holds(finding, link="brick", code="exceeds-geometry", line=3)
    assert_holds(finding["values"], moment=130000, limit=0.39, axis=[0, 0, 1], mass=12)


def test_a_fix(cli):
    report = cli("audit", saved("robot.urdf", IN_MILLIMETRES), "--fix", "-o", "fixed.urdf")[1]
    assert "Wrote fixed.urdf, with 1 inertial changed" in report
    assert "brick: tensor multiplied by 1e-06" in report
    written = ElementTree.parse("fixed.urdf").find("link/inertial/inertia").attrib
    assert_holds(written, ixx=0.05, iyy=0.1, izz=0.13, ixy=0, ixz=0, iyz=0)
