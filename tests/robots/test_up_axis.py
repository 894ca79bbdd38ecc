"""DAE meshes with y up, which some programs turn and most do not."""

import numpy as np
import pytest
import trimesh

from inertia import audit, fill, fix
from tests.robots.models import inertial, words

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning:collada")


def chain(folder, along, up="Y_UP", count=3):
    """Rods that are drawn along y, while their joints and inertials lie along this axis."""
    rod = trimesh.creation.box(bounds=[[-0.03, 0, -0.03], [0.03, 0.6, 0.03]])
    (folder / "rod.dae").write_bytes(trimesh.exchange.dae.export_collada(rod).replace(b"Y_UP", up.encode()))
    axis = np.eye(3)[along]
    link = inertial(np.diag(0.0606 - 0.0594 * axis), 0.3 * axis)
    link += '<visual><geometry><mesh filename="rod.dae"/></geometry></visual>'
    text = "".join(f'<link name="l{index}">{link}</link>' for index in range(count))
    for index in range(1, count):
        text += f'<joint name="j{index}" type="continuous"><origin xyz="{words(0.6 * axis)}"/>'
        text += f'<parent link="l{index - 1}"/><child link="l{index}"/></joint>'
    (folder / "robot.urdf").write_text(f'<robot name="r">{text}</robot>')
    return folder / "robot.urdf"


@pytest.mark.parametrize(("along", "expected"), [(1, []), (2, ["mesh-up-axis"])])
def test_the_joints_tell_which_way_up_the_meshes_are(tmp_path, along, expected):
    path = chain(tmp_path, along)
    assert [finding.code for finding in audit(path).findings] == expected
    assert not fix(path, tmp_path / "fixed.urdf").changes
    filled = fill(path, tmp_path / "filled.urdf", mass=6, replace=True)
    for change in filled.changes:
        assert change.after["center_of_mass"] == pytest.approx(0.3 * np.eye(3)[along], abs=1e-6)


@pytest.mark.parametrize("options", [{"up": "Z_UP"}, {"count": 2}])
def test_neither_z_up_meshes_nor_one_link_alone_are_turned(tmp_path, options):
    found = {finding.code for finding in audit(chain(tmp_path, 2, **options)).findings}
    assert "center-outside-geometry" in found and "mesh-up-axis" not in found
