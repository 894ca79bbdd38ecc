"""URDF text with known inertials."""

import numpy as np
import trimesh
from scipy.spatial.transform import Rotation

SIZE = np.array([0.3, 0.1, 0.05])
UPRIGHT = np.diag([0.0125, 0.0925, 0.1]) * 2 / 12  # of that box, at 2 kg
RPY = (0.2, -0.3, 0.5)
TURN = Rotation.from_euler("z", RPY[2]) * Rotation.from_euler("y", RPY[1]) * Rotation.from_euler("x", RPY[0])
RIGHT = TURN.as_matrix() @ UPRIGHT @ TURN.as_matrix().T
CENTER = (0.1, 0.2, -0.05)
MESH = '<mesh filename="part.stl" scale="0.001 0.001 0.001"/>'
BOX = '<box size="0.3 0.1 0.05"/>'


def words(values):
    return " ".join(map(str, values))


def inertial(tensor=RIGHT, center=CENTER, mass=2, rpy=(0, 0, 0), style=".9g"):
    entries = " ".join(f'i{"xyz"[i]}{"xyz"[j]}="{tensor[i, j]:{style}}"' for i in range(3) for j in range(i, 3))
    origin = f'<origin xyz="{words(center)}" rpy="{words(rpy)}"/>'
    return f'<inertial>{origin}<mass value="{mass}"/><inertia {entries}/></inertial>'


def shape(geometry=MESH, role="collision", center=CENTER):
    return f'<{role}><origin xyz="{words(center)}" rpy="{words(RPY)}"/><geometry>{geometry}</geometry></{role}>'


def robot(folder, *links, extra=""):
    """Links named a, b, …, each on a hinge from a massless base, beside the box as part.stl in millimetres."""
    trimesh.creation.box(1000 * SIZE).export(folder / "part.stl")
    text = "".join(
        f'<link name="{name}">{link}</link>\n'
        f'<joint name="to_{name}" type="continuous"><parent link="base"/><child link="{name}"/></joint>\n'
        for name, link in zip("abcdefgh", links, strict=False)
    )
    (folder / "robot.urdf").write_text(f'<robot name="r">\n<link name="base"/>\n{text}{extra}</robot>\n')
    return folder / "robot.urdf"
