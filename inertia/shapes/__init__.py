"""The textbook's bodies in closed form. They move, turn, add and subtract, and keep a table of their parts.

Give each shape a ``mass`` or a ``density``. With neither, its density is 1: it can cut other shapes, but it cannot be
exported. The units are stated as SI, but any consistent units will do. Only a material's name needs lengths in metres.

A density may be a function of arrays of x, y and z, which are the shape's coordinates before any move. If you give a
``mass`` too, the function is scaled to that mass.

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
