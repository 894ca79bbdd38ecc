"""Lengths, masses and materials, and what is known of a body's units."""

import re
from dataclasses import asdict, dataclass
from typing import Any, Literal

from inertia.base.arrays import positive_number
from inertia.base.errors import InertiaError

DALTON = 1.66053906892e-27  # kg, CODATA 2022


def _spellings(sizes: dict[str, float]) -> dict[str, float]:
    return {name.casefold(): size for names, size in sizes.items() for name in names.split()}


METRES_PER_UNIT = _spellings({
    "m meter metre": 1.0,
    "km kilometer kilometre": 1e3,
    "dm decimeter decimetre": 0.1,
    "cm centimeter centimetre": 0.01,
    "mm millimeter millimetre": 1e-3,
    "um µm micron micrometer micrometre": 1e-6,
    "nm nanometer nanometre": 1e-9,
    "å angstrom ångström": 1e-10,
    "pm picometer picometre": 1e-12,
    "bohr": 5.29177210544e-11,
    "in inch inches": 0.0254,
    "ft foot feet": 0.3048,
    "yd yard": 0.9144,
})  # fmt: skip
KILOGRAMS_PER_UNIT = _spellings({
    "kg kilogram": 1.0,
    "g gram": 1e-3,
    "mg milligram": 1e-6,
    "t tonne": 1e3,
    "lb lbm pound": 0.45359237,
    "oz ounce": 0.45359237 / 16,
    "slug": 0.45359237 * 9.80665 / 0.3048,
    "u amu da dalton": DALTON,
})  # fmt: skip

# Typical densities in kg/m³. Alloys and plastics vary by a few percent, woods by much more.
MATERIALS = {
    "abs": 1040.0, "acrylic": 1190.0, "aluminium": 2700.0, "aluminum": 2700.0, "brass": 8500.0, "bronze": 8800.0,
    "cast iron": 7200.0, "concrete": 2400.0, "copper": 8960.0, "glass": 2500.0, "gold": 19300.0, "ice": 917.0,
    "iron": 7870.0, "lead": 11340.0, "nylon": 1140.0, "oak": 750.0, "petg": 1270.0, "pine": 500.0, "pla": 1240.0,
    "polycarbonate": 1200.0, "stainless steel": 8000.0, "steel": 7850.0, "titanium": 4510.0, "tpu": 1210.0,
    "tungsten": 19250.0, "water": 1000.0,
}  # fmt: skip


def unit_size(name: str, sizes: dict[str, float]) -> float | None:
    """The SI size of the unit with this name, in any letter case and singular or plural."""
    name = name.strip()
    if name in ("Mm", "Mg"):  # mega, which must not pass for milli
        return None
    key = name.casefold()
    return sizes.get(key) or (sizes.get(key.removesuffix("s")) if len(key) > 2 else None)


def unit_name(size: float | None, sizes: dict[str, float] = METRES_PER_UNIT) -> str:
    """The unit's short name, or "" if it has none. Files store a unit's size in single precision."""
    return next((name for name, known in sizes.items() if size and abs(size / known - 1) < 1e-7), "")


def parse_units(units: str | None) -> tuple[float | None, float | None]:
    """Metres and kilograms per unit, from "mm" or "cm,g". Each is None where the text names none."""
    if units is None:
        return None, None
    length, *mass = re.split(r"[\s,]+", str(units).strip(), maxsplit=1)
    metres = unit_size(length, METRES_PER_UNIT)
    kilograms = unit_size(mass[0], KILOGRAMS_PER_UNIT) if mass else None
    if metres is None or (mass and kilograms is None):
        raise InertiaError(
            f"unknown units {units!r}; give a length (m, cm, mm, um, nm, km, in, ft, angstrom, bohr), "
            'and if need be a mass (kg, g, mg, lb, oz, u), as in `units="cm,g"`'
        )
    return metres, kilograms


def parse_density(density: Any, *, length_known: bool, per_area: bool = False) -> float:
    """A density from a number or a material's name."""
    if not isinstance(density, str):
        return positive_number(density, "density")
    material = re.sub(r"[\s_-]+", " ", density.strip().casefold())
    if material not in MATERIALS:
        raise InertiaError(f"unknown material {density!r}; give a number, or one of: {', '.join(MATERIALS)}")
    if per_area:
        raise InertiaError(
            f"a shell's density is per area: multiply {MATERIALS[material]:g} kg/m³ by its thickness in metres, "
            "or give `mass=`"
        )
    if not length_known:
        raise InertiaError(f'the density of {material} is in kg/m³, so the lengths need a unit, such as `units="mm"`')
    return MATERIALS[material]


@dataclass(frozen=True)
class Units:
    """What a body's numbers mean.

    "given" numbers came from code and are taken at their word. "unknown" ones came from a file that did not say.
    With `per_unit_density`, nobody gave a mass or a density, and the density is 1.
    """

    length: Literal["m", "given", "unknown"] = "given"
    mass: Literal["kg", "given", "unknown"] = "given"
    per_unit_density: bool = False

    def label(self, *, mass: int = 0, length: int = 0, time: int = 0) -> str:
        """The unit of a quantity with these powers, such as "kg·m²", or "" where it is not known."""
        if mass and self.per_unit_density:
            return "per unit density, lengths in m" if self.length == "m" else "per unit density"
        if (mass and self.mass != "kg") or (length and self.length != "m"):
            return ""
        powers = {1: "", 2: "²", 3: "³"}
        above = "·".join(name + powers[power] for name, power in (("kg", mass), ("m", length)) if power)
        return above + (f"/s{powers[-time]}" if time else "")

    def heading(self, name: str, **powers: int) -> str:
        """The name with its unit, as in "tensor [kg·m²]", or alone where the unit is not known."""
        return f"{name} [{unit}]" if (unit := self.label(**powers)) else name

    def require_si(self, purpose: str) -> None:
        """Refuse, naming the option to give, unless the numbers are SI or were given in code."""
        remedies = []
        if self.length == "unknown":
            remedies.append('its length unit is unknown: give `units="mm"` (or m, cm, in)')
        if self.per_unit_density:
            remedies.append("it has no mass yet: give `mass=` or `density=`")
        elif self.mass == "unknown":
            remedies.append('its mass in kg is unknown: give `mass=`, or the unit of its masses as in `units="cm,g"`')
        if remedies:
            raise InertiaError(f"cannot {purpose}, as " + "; and ".join(remedies))

    def weighed(self) -> "Units":
        """The units once the body is given a mass."""
        return Units(self.length, "kg" if self.length == "m" or self.mass == "kg" else "given")

    def combined(self, other: "Units") -> "Units":
        """The units of a sum of two bodies."""
        if self == other:
            return self
        for units in (self, other):
            si_beside_no_mass = units.per_unit_density and "kg" in (self.mass, other.mass)
            if "unknown" in (units.length, units.mass) or si_beside_no_mass:
                units.require_si("add this body to one in other units")
        return Units(
            "m" if "m" in (self.length, other.length) else "given",
            "kg" if "kg" in (self.mass, other.mass) else "given",
            self.per_unit_density and other.per_unit_density,
        )

    def as_dict(self) -> dict[str, Any]:
        return asdict(self)
