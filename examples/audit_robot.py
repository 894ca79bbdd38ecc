"""Find and mend a tensor that was pasted into a URDF in kg·mm²."""

import tempfile
from contextlib import chdir
from pathlib import Path

import inertia

URDF = """<robot name="pendulum">
  <link name="arm">
    <inertial>
      <origin xyz="0 0 -0.2"/>
      <mass value="0.6"/>
      <inertia ixx="8060" iyy="8060" izz="120" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 0 -0.2"/><geometry><cylinder radius="0.02" length="0.4"/></geometry></visual>
  </link>
</robot>
"""

with tempfile.TemporaryDirectory() as folder, chdir(folder):
    source, mended = Path("pendulum.urdf"), Path("mended.urdf")
    source.write_text(URDF)
    print(inertia.fix(source, mended))
    print(mended.read_text())
