"""A simulated recording, for trying the fit without a phone."""

import numpy as np

from inertia.base.arrays import Floats
from inertia.gyroscope.recording import Recording

_RATIOS = np.array([0.79, 0.22, 1])  # about x, y and z, before the tilt
_SENSOR_TILT = (0.01, -0.02, 0.03)  # as a rotation vector
_THROWS = ((19, 2.5, 1.5), (-14, 9, 4), (21, -3, -5))  # rad/s
_RELEASE, _FLIGHT, _EACH = 1.5, 0.9, 4.0  # s
_DRAG = 0.001  # the torque is −this × |ω| ω
_NOISE, _BIAS = 0.03, (0.02, -0.01, 0.015)  # rad/s


def simulated_toss(seed: int = 0) -> Recording:
    """Simulate a gyroscope's log of three tosses of a phone, to try `fit_spin` on. No sensor measured them.

    The phone's moments are 0.22 : 0.79 : 1. The log includes the hand, the catch, air drag, noise and bias. The flights
    are integrated numerically, so they do not depend on `spin`.

    Parameters
    ----------
    seed : int, optional
        The seed of the random noise and of the hand's movements.

    Returns
    -------
    Recording
        12 seconds at 100 Hz.

    Examples
    --------
    >>> simulated_toss().omega.shape
    (1200, 3)
    """
    from scipy.integrate import solve_ivp
    from scipy.spatial.transform import Rotation

    def euler(_: float, omega: Floats) -> Floats:
        return (np.cross(_RATIOS * omega, omega) - _DRAG * np.linalg.norm(omega) * omega) / _RATIOS

    random, times = np.random.default_rng(seed), np.arange(0, _EACH, 0.01) - _RELEASE
    held = ((times < 0) | (times > _FLIGHT))[:, None]
    swing = (1 + times / 0.25).clip(0, 1) ** 2 * np.exp(-35 * (times - _FLIGHT).clip(0))
    tosses = []
    for throw in _THROWS:
        free = solve_ivp(euler, (0, _FLIGHT), throw, method="DOP853", rtol=1e-9, dense_output=True).sol
        hand = np.sin(np.outer(times, random.uniform(3, 9, 3)) + random.uniform(0, 6, 3))
        tosses.append(free(times.clip(0, _FLIGHT)).T * swing[:, None] + 0.8 * hand * held)
    omega = Rotation.from_rotvec(_SENSOR_TILT).apply(np.concatenate(tosses))
    omega += random.normal(_BIAS, _NOISE, omega.shape)
    return Recording(np.arange(len(omega)) / 100, omega, "simulated toss")
