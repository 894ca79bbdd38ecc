import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from inertia import InertiaError, MassProperties, spin
from inertia.motion.start import default_times, nudged_omega

TURN = Rotation.from_rotvec([0.3, -1.1, 0.7])


def turned(moments):
    return MassProperties.from_tensor(np.diag(moments)).transformed(TURN)


@pytest.mark.parametrize("moments", [[1, 2, 2.5], [2, 5, 6], [1, 1.01, 2]])
@pytest.mark.parametrize("nudge", [1e-3, 1e-12])
def test_defaults_show_four_flips_about_the_middle_axis_only(moments, nudge):
    body = turned(moments)
    starts = [nudged_omega(body, axis, 7, nudge) for axis in ("smallest", "Middle", 2)]
    assert [spin(body, omega, default_times(body, omega)).flip_count for omega in starts] == [0, 4, 0]


@pytest.mark.parametrize("moments", [[1, 1, 2], [1, 2, 2]])
def test_defaults_show_a_tied_axis_drifting(moments):
    body = turned(moments)
    omega = nudged_omega(body)
    assert spin(body, omega, default_times(body, omega)).principal_omega[:, 1].min() < -0.99


def test_a_nudge_that_rounding_would_erase_is_refused():
    with pytest.raises(InertiaError, match="lost in the rounding"):
        nudged_omega(turned([1, 2, 2.5]), nudge=1e-20)
