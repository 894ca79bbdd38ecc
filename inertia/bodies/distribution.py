"""Only `workflows.posing` still names this."""

from inertia.bodies.mesh import Mesh
from inertia.bodies.points import PointMasses

Distribution = Mesh | PointMasses
