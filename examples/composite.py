"""A flywheel with six lightening holes: the table of parts, and its inertial for a simulator."""

from scipy.spatial.transform import Rotation

import inertia
from inertia import shapes

wheel = shapes.cylinder(radius=0.1, height=0.02, density="steel").named("wheel")
hole = shapes.cylinder(radius=0.02, height=0.02, density="steel").translated([0.055, 0, 0])
for index in range(6):
    wheel -= hole.transformed(Rotation.from_euler("z", 60 * index, degrees=True)).named(f"hole {index + 1}")
wheel += shapes.cylinder(radius=0.008, height=0.08, density="steel").translated([0, 0, 0.05]).named("shaft")

print(wheel)
print(inertia.to_urdf(wheel))
