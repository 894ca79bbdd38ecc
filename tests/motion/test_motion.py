import json

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.transform import Rotation

from inertia import InertiaError, MassProperties, Motion, spin

BOOK = MassProperties.from_tensor(np.diag([1, 2, 2.5]))


@pytest.mark.parametrize("omega", [[0.01, 1, 0.02], [0.01, 1, -0.02], [0.3, -1, 0.01]])
def test_flips_are_where_the_middle_component_changes_sign(omega):
    times = np.linspace(-70, 130, 20_001)
    motion = spin(BOOK, omega, times)
    crossings = times[np.flatnonzero(np.diff(np.sign(motion.omega[:, 1])))]
    assert_allclose(motion.flip_times, crossings, atol=0.01)
    assert motion.flip_count == len(crossings) > 3
    assert motion.first_flip == pytest.approx(crossings[crossings > 0][0], abs=0.01)


def test_a_wobble_is_no_flip():
    motion = spin(BOOK, [0.01, 0.01, 1], [100])
    assert (motion.first_flip, len(motion.flip_times)) == (np.inf, 0)


def test_a_far_time_is_reported_without_listing_its_flips():
    motion = spin(BOOK, [0.3, 1, 0.5], [1e15])
    assert motion.flip_count == pytest.approx(2e15 / motion.period)
    assert "…" in repr(motion)
    assert motion.as_dict()["flip_times"] is None
    with pytest.raises(InertiaError, match="too many"):
        _ = motion.flip_times


def test_a_tiny_angle_between_omega_and_momentum():
    assert spin(BOOK, [1e-200, 1, 0], 0).omega_momentum_angle == pytest.approx(0.5e-200, rel=1e-9, abs=0)
    assert spin(BOOK, [0, 0, 0], 0).omega_momentum_angle == 0


def test_a_motion_needs_no_periods_and_conserves_nothing_by_itself():
    quaternions = Rotation.from_rotvec([[0, 0, 0], [0, 0, np.pi / 2]]).as_quat()
    motion = Motion(BOOK, np.array([0.0, 1]), np.array([[1.0, 0, 0], [0, 2, 0]]), quaternions)
    assert_allclose(motion.energy, [0.5, 4])
    assert_allclose(motion.world_angular_momentum, [[1, 0, 0], [-4, 0, 0]], atol=1e-14)
    assert motion.period is motion.flip_times is motion.first_flip is motion.as_dict()["flip_count"] is None
    assert "0.5 to 4" in repr(motion)


@pytest.mark.parametrize("omega", [[0, 0, 0], [0.3, 1, 0.5], [[0.3, 1, 0.5], [0, 1, 0]], np.empty((0, 3))])
@pytest.mark.parametrize("times", [[], 4.0, [0, 50]])
def test_every_shape_prints_and_is_strict_json(omega, times):
    motion = spin(BOOK, omega, times)
    assert "motion" in repr(motion).lower()
    assert "<table>" in motion._repr_html_()
    assert json.loads(json.dumps(motion.as_dict(), allow_nan=False))["omega"] == motion.omega.tolist()
