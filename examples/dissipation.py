"""Spin about a long axis decays into a tumble when the body can lose energy but not angular momentum."""

import numpy as np

import inertia

pencil = inertia.MassProperties.from_tensor(np.diag([1, 20, 20]))
motion = inertia.integrate_spin(pencil, [10, 0.005, 0], np.linspace(0, 20, 11), dissipation=0.05)

print("time [s]   energy      |L|   long axis from L [°]")
for time, energy, (along, *across) in zip(motion.times, motion.energy, motion.angular_momentum, strict=True):
    tilt = np.degrees(np.arctan2(np.hypot(*across), along))
    print(f"{time:8.0f} {energy:8.3f} {np.hypot.reduce([along, *across]):8.4f} {tilt:10.1f}")
