import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from inertia import InertiaError, PointMasses, fit_line, mass_properties
from inertia.analysis.ellipse import ellipse_example
from inertia.analysis.lines import sums_of_squares


@given(st.integers(0, 999), st.sampled_from([0, 1e8]))
def test_both_lines_match_numpy(seed, offset):
    rng = np.random.default_rng(seed)
    points, weights = rng.normal(size=(12, 2)) @ rng.normal(size=(2, 2)) + offset, rng.random(12)
    near = points - offset
    (slope, _), (squares,), *_ = np.polyfit(*near.T, 1, w=np.sqrt(weights), full=True)
    vertical = fit_line(points, "vertical", weights=weights)
    assert_allclose([vertical.slope, vertical.sum_of_squares], [slope, squares], rtol=1e-9)
    _, singular, axes = np.linalg.svd((near - np.average(near, 0, weights)) * np.sqrt(weights)[:, None])
    line = fit_line(points, weights=weights)
    assert_allclose([line.slope, line.sum_of_squares], [axes[0, 1] / axes[0, 0], singular[1] ** 2], rtol=1e-9)
    assert_allclose(sums_of_squares(points, vertical.angle, weights=weights)[0], squares, rtol=1e-7)


def test_the_perpendicular_sum_is_the_moment_of_inertia():
    body = PointMasses([[0, 0], [1, 2], [2, 1], [5, 3]], [1, 2, 3, 4])
    axis = np.array([math.cos(1), math.sin(1), 0])
    assert_allclose(sums_of_squares(body, 1)[1], axis @ mass_properties(body).tensor @ axis)
    assert_allclose(fit_line(body).sum_of_squares, mass_properties(body).principal_moments[0])


def test_a_close_fit_keeps_its_sum_and_tiny_units_are_not_vertical():
    x = np.arange(4.0)
    assert_allclose(fit_line(np.c_[x, x + 2.0**-30 * np.array([1, -1, -1, 1])], "vertical").sum_of_squares, 2.0**-58)
    assert_allclose(fit_line(np.c_[x * 1e-19, x], "vertical").slope, 1e19)


def test_a_vertical_cloud_has_only_the_pca_line():
    points = [[0.1, 0], [0.1, 1], [0.1, 7]]
    line = fit_line(points)
    assert (line.slope, line.angle, line.sum_of_squares) == (math.inf, math.pi / 2, 0)
    assert "x = 0.1 (vertical)" in str(line)
    assert line.as_dict()["intercept"] is None
    with pytest.raises(InertiaError, match=r"vertical.*no least-squares line"):
        fit_line(points, "vertical")


@pytest.mark.parametrize(
    ("points", "residuals", "message"),
    [
        ([[1, 1], [1, 1]], "vertical", "two different points"),
        ([[1, 0], [0, 1], [-1, 0], [0, -1]], "perpendicular", "every direction"),
        (np.eye(3), "vertical", "rows of x and y"),
        (np.eye(2), "sideways", "choose"),
        ([[0, 1], [2, np.inf]], "vertical", "row 1, column 1"),
    ],
)
def test_refusals(points, residuals, message):
    with pytest.raises(InertiaError, match=message):
        fit_line(points, residuals)


@pytest.mark.parametrize(("seed", "tolerance"), [(None, 0.003), (1, 0.08)])
def test_the_ellipse(seed, tolerance):
    example = ellipse_example(seed=seed)
    assert example.points.shape == (1024, 2)
    assert_allclose(example.pca.variances, [1 / 4, 1 / 64], rtol=tolerance)
    assert_allclose(example.pca.axes[0], [math.sqrt(3) / 2, 1 / 2], rtol=tolerance)
    assert_allclose([example.least_squares.slope, example.least_squares.intercept], [0.530, 0.235], rtol=tolerance)
    assert_allclose(example.exact_slope, 15 * math.sqrt(3) / 49)
    assert example.least_squares.slope < example.pca_line.slope - 0.03


def test_separate_x_and_y_are_told_to_be_joined():
    with pytest.raises(InertiaError, match="column_stack"):
        fit_line(np.arange(3), np.arange(3))
