"""What the geometry of parts says against a subtraction, beyond what their moments do."""

from collections.abc import Sequence

import numpy as np

from inertia.errors import InertiaError
from inertia.mass.parts import Part

LEEWAY = 0.02  # for the facets of curved surfaces, and for masses that were rounded


def check_removal(body: Sequence[Part], hole: Sequence[Part]) -> None:
    """Refuse a hole that is denser than the body, or reaches out of its convex hull."""
    filled = [part for part in body if part.sign > 0]
    if any(part.form is None for part in filled) or any(part.sign < 0 for part in hole):
        return
    for part in hole:
        _check_reach(filled, part)
        _check_density(filled, part)


def _check_reach(filled: Sequence[Part], hole: Part) -> None:
    around = np.concatenate([part.cells()[0] for part in filled]) - hole.center_of_mass
    inside = hole.cells()[0] - hole.center_of_mass
    size = np.linalg.norm(np.ptp(around, axis=0))
    frames = [frame for part in (*filled[:8], hole) for frame in (part.pose[:3, :3].T, part.body.principal_axes)]
    outward = hole.center_of_mass - filled[0].center_of_mass
    for along in np.vstack([*frames, outward / (np.linalg.norm(outward) or 1)]):
        body_depths, hole_depths = around @ along, inside @ along
        overhang = max(hole_depths.max() - body_depths.max(), body_depths.min() - hole_depths.min())
        if overhang > LEEWAY * np.ptp(body_depths) + 1e-6 * size + 1e-14 * np.abs(hole.center_of_mass).max():
            raise InertiaError(
                f"the {hole.name} that is taken away sticks out of the body by {overhang:.3g}, which would leave "
                "negative mass there; size and place it so that it lies within the body"
            )


def _check_density(filled: Sequence[Part], hole: Part) -> None:
    if hole.form is None or hole.form.density is None:
        return
    available = 0.0  # parts may overlap, and then their densities add
    for part in filled:
        if part.form is None or part.form.density is None or part.form.dimension != hole.form.dimension:
            return
        available += part.form.density
    if hole.form.density > (1 + LEEWAY) * available:
        raise InertiaError(
            f"the {hole.name} that is taken away has a density of {hole.form.density:.4g}, and the body at most "
            f"{available:.4g}, which would leave negative mass there; give both the same `density=`"
        )
