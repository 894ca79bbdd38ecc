"""The bodies of `inertia.shapes` with SymPy's symbols for sizes and masses, and exact answers with their working.

Each function takes the same arguments as the one of the same name in `inertia.shapes`, and puts its body in the same
place. Any number may be a SymPy expression. A symbol that was declared with no assumptions is taken as positive.

>>> import sympy
>>> M, R, h = sympy.symbols("M R h")
>>> cone(R, h, mass=M).about([0, 0, h]).tensor[0, 0]
3*M*(R**2 + 4*h**2)/20
"""

from inertia.base.errors import require_extra

require_extra("sympy", "symbolic", "inertia.symbolic")

from inertia.symbolic.body import SymbolicShape, composite, part  # noqa: E402
from inertia.symbolic.report import SymbolicAbout  # noqa: E402
from inertia.symbolic.shapes import (  # noqa: E402
    arc,
    box,
    capsule,
    cone,
    conical_shell,
    cylinder,
    disc,
    ellipsoid,
    extrusion,
    hemisphere,
    hemispherical_shell,
    plate,
    point,
    polygon,
    revolution,
    ring,
    rod,
    sphere,
    spherical_shell,
    torus,
    tube,
)  # fmt: skip

__all__ = [
    "SymbolicAbout", "SymbolicShape", "arc", "box", "capsule", "composite", "cone", "conical_shell", "cylinder", "disc",
    "ellipsoid", "extrusion", "hemisphere", "hemispherical_shell", "part", "plate", "point", "polygon", "revolution",
    "ring", "rod", "sphere", "spherical_shell", "torus", "tube",
]  # fmt: skip
