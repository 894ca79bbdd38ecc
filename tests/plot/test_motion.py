import numpy as np
import pytest
from matplotlib.figure import Figure
from numpy.testing import assert_allclose

from inertia import InertiaError, MassProperties, spin
from inertia.plot.motion import plot_omega
from inertia.plot.style import AXIS_COLORS

BODY = MassProperties.from_tensor(np.diag([2, 2.5, 1]))


def test_lines_follow_the_principal_axes_in_order_of_time():
    lines = plot_omega(spin(BODY, [1, 2, 3], [5, 0, 1]), Figure().subplots())
    assert tuple(line.get_color() for line in lines) == AXIS_COLORS
    assert_allclose([line.get_xydata()[0] for line in lines], [[0, 3], [0, 1], [0, 2]])


def test_many_motions_are_refused():
    with pytest.raises(InertiaError, match="one motion"):
        plot_omega(spin(BODY, np.eye(3), [0, 1]))
