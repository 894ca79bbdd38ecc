"""The figures of poses take a result or its transform."""

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg

from inertia import InertiaError, align, plot, t_handle


def pixels(figure):
    figure.set_dpi(30)
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    return np.asarray(canvas.buffer_rgba())


def test_an_alignment_draws_as_its_transform_does():
    moving, fixed = t_handle(tilted=True), t_handle()
    fit = align(moving, fixed)
    whole, bare, wrong = (
        pixels(plot.alignment_figure(moving, fixed, pose)) for pose in (fit, fit.transform, fit.transform.inv())
    )
    assert np.array_equal(whole, bare)
    assert not np.array_equal(whole, wrong)


def test_what_is_no_pose_is_refused_with_a_remedy():
    with pytest.raises(InertiaError, match="from_matrix"):
        plot.orientation_figure(t_handle(), np.eye(4))
