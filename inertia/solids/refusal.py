"""Refusing a surface that does not say where its solid is."""

from typing import NoReturn

from inertia.base.errors import InertiaError

MAX_AT_STAKE = 0.05  # of the mass, that may depend on a guess


def refuse(reason: str) -> NoReturn:
    raise InertiaError(
        f'the surface does not determine a solid: {reason}; use `model="shell"` for a thin wall, `model="hull"` '
        'for the convex hull, or `model="capped"` to close it anyway'
    )
