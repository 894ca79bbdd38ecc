import numpy as np
import pytest
from numpy.testing import assert_allclose

from inertia import InertiaError, MassProperties, PointMasses, spin, stability


def body(moments):
    return MassProperties.from_tensor(np.diag(moments))


@pytest.mark.parametrize(
    ("moments", "behaviors", "stable"),
    [
        ([2.5, 1, 2], ["wobble", "flip", "wobble"], [True, False, True]),
        ([1, 1 + 1e-8, 2], ["drift", "drift", "wobble"], [False, False, True]),
        ([1, 2, 2], ["wobble", "drift", "drift"], [True, False, False]),
        ([1, 1, 1], ["neutral"] * 3, [True] * 3),
        ([0, 1, 1], ["no moment", "neutral", "neutral"], [False, True, True]),
    ],
)
def test_verdicts(moments, behaviors, stable):
    axes = stability(body(moments))
    assert [axis.behavior for axis in axes] == behaviors
    assert [axis["stable"] for axis in axes.as_dict()["axes"]] == stable
    assert "L is parallel to ω" in repr(axes)


@pytest.mark.parametrize("size", [1e-47, 1, 1e38])
def test_rates_are_the_eigenvalues_of_the_linearised_equations(size):
    moments = np.array([1, 1.7, 2.4])
    for index, axis in enumerate(stability(body(size * moments), rate=-3)):
        omega = -3 * np.eye(3)[index]
        jacobian = (np.cross(moments * omega, np.eye(3)) + np.cross(np.diag(moments), omega)) / moments
        values = np.linalg.eigvals(jacobian)
        assert_allclose([axis.growth_rate, axis.wobble_frequency], [values.real.max(), values.imag.max()], atol=1e-13)


def test_a_tied_axis_drifts_at_its_stated_rate():
    plate = body([1, 1, 1.6])
    x, y, _ = spin(plate, [2, 0, 2e-3], 100).omega
    assert np.arctan2(y, x) == pytest.approx(1e-3 * stability(plate, 2)["smallest"].drift_rate * 100)


def test_refusals():
    with pytest.raises(InertiaError, match="one point"):
        stability(PointMasses([[0, 0, 1]]))
    with pytest.raises(InertiaError, match="at rest"):
        stability(body([1, 2, 3]), 0)
