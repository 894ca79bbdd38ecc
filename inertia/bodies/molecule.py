"""A molecule: point masses, reported in a spectroscopist's units as well."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import ClassVar

import numpy as np
from numpy.typing import ArrayLike

from inertia.base.arrays import Floats
from inertia.base.errors import InertiaError
from inertia.base.results import counted, number, vector
from inertia.base.units import DALTON, Units
from inertia.bodies.points import PointMasses, Scaling

ANGSTROM = 1e-10  # m
PLANCK = 6.62607015e-34  # J·s
LIGHT_SPEED = 299_792_458.0  # m/s


class Molecule(PointMasses):
    """The atoms of a molecule as point masses. `load` gives one for an XYZ file. The results are in SI units.

    Parameters
    ----------
    atoms : sequence of str
        The symbol of each atom's element.
    positions : array_like of shape (n, 3)
        The positions, in ångströms by default.
    masses : array_like of shape (n,)
        The mass of each atom, in u.
    metres_per_unit : float, optional
        The size of the positions' unit, if it is not the ångström.
    notes : sequence of str, optional
        Sentences to show in the report.

    Examples
    --------
    >>> hydrogen = Molecule(["H", "H"], [[0, 0, 0], [0, 0, 0.74]], [1.008, 1.008])
    >>> hydrogen.formula, hydrogen.moments_u_angstrom2.round(3)
    ('H2', array([0.   , 0.276, 0.276]))
    """

    json_attributes: ClassVar[tuple[str, ...]] = (
        *PointMasses.json_attributes,
        "formula",
        "moments_u_angstrom2",
        "rotational_constants",
    )

    def __init__(
        self,
        atoms: Sequence[str],
        positions: ArrayLike,
        masses: ArrayLike | None,
        metres_per_unit: float | None = None,
        notes: Sequence[str] = (),
    ) -> None:
        scaling = Scaling(Units("m", "kg"), metres_per_unit or ANGSTROM, DALTON, notes=notes)
        super().__init__(positions, masses, units=scaling)
        self._atoms = tuple(atoms)
        if len(self._atoms) != len(self):
            raise InertiaError(f"give one atom for each position, not {len(self._atoms)} for {len(self)}")

    @property
    def atoms(self) -> tuple[str, ...]:
        """The symbol of each atom's element."""
        return self._atoms

    @property
    def formula(self) -> str:
        """The formula in Hill order, which is alphabetical, except that a carbon compound starts with C and H."""
        counts = Counter(self.atoms)
        first = ("C", "H") if "C" in counts else ()
        order = sorted(counts, key=lambda atom: (atom not in first, atom))
        return "".join(atom + (str(counts[atom]) if counts[atom] > 1 else "") for atom in order)

    @property
    def description(self) -> str:
        return f"{self.formula}, {counted(len(self), 'atom')}"

    @property
    def moments_u_angstrom2(self) -> Floats:
        """The principal moments in u·Å², ascending."""
        moments = self.principal_moments / (DALTON * ANGSTROM**2)
        if self.symmetry == "linear":
            moments[0] = 0
        return moments

    @property
    def rotational_constants(self) -> Floats:
        """A, B and C = h / (8π² I), in Hz. About the axis of a linear molecule it is infinite."""
        with np.errstate(divide="ignore", over="ignore"):
            return PLANCK / (8 * math.pi**2 * DALTON * ANGSTROM**2) / self.moments_u_angstrom2

    def source_rows(self) -> list[tuple[str, str]]:
        constants = self.rotational_constants
        rows = [
            ("molecular mass", number(self.mass / DALTON, "u")),
            ("principal moments", vector(self.moments_u_angstrom2, "u·Å²")),
        ]
        for name, hertz in zip("ABC", constants, strict=True):
            both = f"{number(hertz / 1e9, 'GHz')} = {number(hertz / (100 * LIGHT_SPEED), 'cm⁻¹')}"
            rows.append((f"rotational constant {name}", both if np.isfinite(hertz) else "none: the moment is 0"))
        return super().source_rows() + rows
