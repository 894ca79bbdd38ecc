"""Short pieces of exact spin, and how they change with their start and with the body.

Time is counted in links, so that one call of `spin` serves pieces of any duration. Each is taken at a few Chebyshev
nodes from −1 to 1, and a polynomial gives it between them.
"""

import numpy as np
from numpy.polynomial.chebyshev import chebint, chebpts2, chebval, chebvander

from inertia.base.arrays import Floats
from inertia.bodies.composite import MassProperties
from inertia.motion.spin import spin

_NODES = chebpts2(9)
_TO_CHEBYSHEV = np.linalg.inv(chebvander(_NODES, len(_NODES) - 1))
_INTEGRALS = chebval(_NODES, chebint(_TO_CHEBYSHEV)).T  # from 0 to each node
_NEXT, _LAST = [1, 2, 0], [2, 0, 1]


def body_of(spreads: Floats) -> MassProperties:
    """With these second moments along x, y and z."""
    return MassProperties.from_tensor(np.diag(spreads.sum() - spreads))


def node_weights(times: Floats) -> Floats:
    """A row for each time, which interpolates from the nodes."""
    return chebvander(times, len(_NODES) - 1) @ _TO_CHEBYSHEV


def spins_through(spreads: Floats, knots: Floats, links: Floats) -> Floats:
    """The spin through each ω, for links of these durations, of shape (knots, 6, nodes, 3).

    Along the second axis are ω itself, then its slopes by the knot's three parts and by the last two second moments.
    """
    omega = spin(body_of(spreads), knots * links[:, None], _NODES).omega
    count, size = len(knots), 3 * len(_NODES)
    # Euler's equations are dω₁/dt = c₁ ω₂ ω₃, and so on. The slopes obey their linearised form.
    moments, unit = spreads.sum() - spreads, np.eye(3)
    factors = (spreads[_LAST] - spreads[_NEXT]) / moments
    factor_slopes = (unit[:, _LAST] - unit[:, _NEXT] - factors * (1 - unit))[1:] / moments
    jacobians = factors[:, None] * (omega[..., _LAST, None] * unit[_NEXT] + omega[..., _NEXT, None] * unit[_LAST])
    system = np.eye(size) - np.einsum("mn,knij->kminj", _INTEGRALS, jacobians).reshape(count, size, size)
    by_start = np.broadcast_to(unit[:, None], (count, 3, len(_NODES), 3))
    by_body = (_INTEGRALS @ (omega[..., _NEXT] * omega[..., _LAST]))[:, None] * factor_slopes[:, None]
    sources = np.concatenate([by_start, by_body / links[:, None, None, None]], axis=1).reshape(count, 5, size)
    slopes = np.linalg.solve(system, sources.mT).mT.reshape(count, 5, -1, 3)
    return np.concatenate([(omega / links[:, None, None])[:, None], slopes], axis=1)
