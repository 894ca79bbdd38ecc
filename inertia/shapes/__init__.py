"""The textbook's bodies in closed form. They move, turn, add and subtract, and keep a table of their parts.

Each takes a `mass` or a `density`: per length, area or volume, as a number or a function of x, y and z; for a solid
also a material's name, with lengths in metres. Its axis is z and it is centred on the origin, but a cone or hemisphere
stands on z = 0, and a shape from an outline lies where that does.

>>> hammer = rod(length=0.3, mass=0.1) + box([0.1, 0.03, 0.03], mass=0.5).translated([0, 0, 0.15])
>>> hammer.center_of_mass
array([0.   , 0.   , 0.125])
"""

from inertia.shapes.drawn import extrusion, polygon, revolution
from inertia.shapes.printed import printed
from inertia.shapes.shape import Shape, composite, part
from inertia.shapes.solids import box, capsule, cone, cylinder, ellipsoid, hemisphere, sphere, torus, tube
from inertia.shapes.thin import arc, conical_shell, disc, hemispherical_shell, plate, point, ring, rod, spherical_shell

__all__ = [
    "Shape", "arc", "box", "capsule", "composite", "cone", "conical_shell", "cylinder", "disc", "ellipsoid",
    "extrusion", "hemisphere", "hemispherical_shell", "part", "plate", "point", "polygon", "printed", "revolution",
    "ring", "rod", "sphere", "spherical_shell", "torus", "tube",
]  # fmt: skip
