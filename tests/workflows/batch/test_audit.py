import csv
from pathlib import Path

import numpy as np
from numpy.testing import assert_allclose

from inertia.plot.robot import audit_figure, box_corners
from inertia.robots.accepting import Accepted
from inertia.robots.audit import Auditor
from inertia.robots.formats.read import read_model
from inertia.workflows.auditing import audit_files


def robot(path, scale=1, name="arm"):
    """A box of 1 × 2 × 3 m, turned so that it spans 2 × 1 × 3 around (5, 1, 0). Its tensor is times `scale`."""
    tensor = f'ixx="{13 * scale}" iyy="{10 * scale}" izz="{5 * scale}" ixy="0" ixz="0" iyz="0"'
    Path(path).write_text(
        f'<robot name="r"><link name="base"/><link name="{name}"><inertial><origin xyz="1 0 0"/><mass value="12"/>'
        f'<inertia {tensor}/></inertial><collision><origin xyz="1 0 0"/><geometry><box size="1 2 3"/></geometry>'
        f'</collision></link><joint name="j" type="fixed"><parent link="base"/><child link="{name}"/>'
        f'<origin xyz="5 0 0" rpy="0 0 {np.pi / 2}"/></joint></robot>'
    )
    return path


def test_a_folder_gets_rows_in_order(cli):
    robot("a.urdf", 1000), robot("c.urdf")
    Path("b.urdf").write_text("<robot")
    assert cli("audit", ".", "--rows", "rows.csv", "--jobs", 2)[0] == 2
    rows = [
        (row["file"], row["status"], row["findings"])
        for row in csv.DictReader(Path("rows.csv").read_text().splitlines())
    ]
    assert rows == [("a.urdf", "ok", "arm:exceeds-geometry"), ("b.urdf", "refused", ""), ("c.urdf", "ok", "")]


def test_a_result_comes_before_the_last_file_is_read():
    robot("a.urdf"), robot("b.urdf"), robot("c.urdf")
    results = audit_files([Path()], Accepted(), None, None, jobs=1, scheduler=None)
    assert next(results).ok
    robot("c.urdf", 1000)
    assert [result.ok for result in results] == [True, False]


def test_the_box_of_a_uniform_box_is_itself():
    corners = box_corners(read_model(robot("a.urdf")).links[1])
    assert_allclose([corners.min(axis=0), corners.max(axis=0)], [[4, 0.5, -1.5], [6, 1.5, 1.5]])


def test_the_figure_names_the_faulty_link(cli):
    auditor = Auditor(read_model(robot("a.urdf", 1000, name=r"$\arm$")))
    labels = [text.get_text() for text in audit_figure(auditor, auditor.audit()).legends[0].get_texts()]
    assert labels[1:] == ["1. $\\arm$\nexceeds-geometry (error)"]
    assert cli("audit", "a.urdf", "--plot", "a.png")[0] == 1
    assert Path("a.png").read_bytes().startswith(b"\x89PNG")
    assert "for one file" in cli("audit", ".", "--plot", "a.png")[2]


def test_a_token_inertial_gets_no_box():
    token = '<inertial><mass value="1e-6"/><inertia ixx="{0}" iyy="{0}" izz="{0}" ixy="0" ixz="0" iyz="0"/></inertial>'
    path = Path(robot("a.urdf"))
    path.write_text(path.read_text().replace('<link name="base"/>', f'<link name="base">{token.format(1e-4)}</link>'))
    auditor = Auditor(read_model(path))
    assert len(audit_figure(auditor, auditor.audit()).axes[1].lines) == 1  # the centre of the arm's box
