"""A body's numbers, made fit for a simulator, and written as text."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from inertia.base.arrays import Floats
from inertia.base.errors import InertiaError
from inertia.bodies.body import Body, as_body
from inertia.bodies.composite import MassProperties
from inertia.mass.tensors import impossibility

EDITED_DIGITS = 12  # of a number that is edited into a file: short enough to read
ENTRIES = {f"i{'xyz'[i]}{'xyz'[j]}": (i, j) for i in range(3) for j in range(i, 3)}
MOMENTS_FIRST = ("ixx", "iyy", "izz", "ixy", "ixz", "iyz")  # the order of MJCF's fullinertia, and of our tables
TRIANGLE_MARGIN = 1e-12  # of the largest moment: by this much the two smaller ones must exceed it


@dataclass(frozen=True, eq=False)
class Loadable:
    """A body in SI whose moments pass a strict test of the triangle inequality."""

    body: MassProperties
    padding: float  # added to each moment

    @classmethod
    def of(cls, body: Body, purpose: str, *, least: float = 0.0, margin: float = TRIANGLE_MARGIN) -> "Loadable":
        """`least` is the smallest mass or moment that the format's readers accept."""
        properties = as_body(body, f"the {purpose}").mass_properties
        properties.units.require_si(purpose)
        a, b, c = properties.principal_moments
        if properties.symmetry == "point":
            raise InertiaError(
                f"cannot {purpose}: a point mass has no moment of inertia, and simulators divide by it; "
                "give it a size, as with shapes.sphere"
            )
        if properties.symmetry == "linear":
            raise InertiaError(
                f"cannot {purpose}: all the mass lies on a line, so the moment about it is 0, and simulators divide "
                "by it; give it a thickness, as with shapes.cylinder"
            )
        padding = max(margin * c - (a + b - c), 0.0)
        for name, value in (("mass", properties.mass), ("smallest moment", a + padding)):
            if value < least:
                raise InertiaError(
                    f"cannot {purpose}: its {name} is {value:.3g} in SI, and simulators take anything under "
                    f"{least:.2g} for 0; check its unit and mass, or scale the model up"
                )
        return cls(properties, padding)

    @property
    def moments(self) -> Floats:
        return self.body.principal_moments + self.padding

    def entries(self) -> dict[str, str]:
        return entries_of(self.body.tensor + self.padding * np.eye(3))


def entries_of(tensor: Floats) -> dict[str, str]:
    """ixx, ixy and so on."""
    return {name: numbers(tensor[at]) for name, at in ENTRIES.items()}


def numbers(values: ArrayLike, separator: str = " ") -> str:
    """The shortest digits that read back as the same numbers."""
    return separator.join(repr(value + 0).removesuffix(".0") for value in np.ravel(values).tolist())


def rounded(values: Floats, noise: float, old: Floats | None = None, digits: int = EDITED_DIGITS) -> Floats:
    """Those that are the `old` ones, but for their sign, keep every digit."""
    short = [float(f"{value:.{digits}g}") if abs(value) > noise else 0.0 for value in values.flat]
    return np.where(old is not None and np.abs(values) == np.abs(old), values, np.reshape(short, values.shape))


def rounded_tensor(tensor: Floats, old: Floats | None = None, digits: int = EDITED_DIGITS) -> Floats:
    """Never over the triangle inequality."""
    short = rounded(tensor, 10.0**-digits * np.abs(tensor).max(), old, digits)
    return short + rounded_over(short) * np.eye(3)


def rounded_over(tensor: Floats) -> float:
    """What to add to each moment of a flat body that only rounding has put where MuJoCo may refuse it, or else 0."""
    a, b, c = np.linalg.eigvalsh(tensor)
    is_diagonal = np.array_equal(tensor, np.diag(np.diag(tensor)))
    if a + b >= c * (1 if is_diagonal else 1 + TRIANGLE_MARGIN / 2) or impossibility(tensor):
        return 0.0
    return float(TRIANGLE_MARGIN * c - (a + b - c))
