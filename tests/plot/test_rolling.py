import numpy as np
import pytest
from numpy.testing import assert_allclose

import inertia
from inertia import InertiaError, plot, shapes
from inertia.plot.pieces import vertices_of


@pytest.mark.parametrize("body", [shapes.sphere(0.5), shapes.sphere(0.5).mass_properties])
@pytest.mark.parametrize("distance", [2, 30])
def test_the_ball_stays_on_the_floor_at_the_end_of_its_track(body, distance):
    motion = inertia.roll(body, [0, 1, 0], np.linspace(0, distance, 61), surface=shapes.sphere(0.5))
    animation = plot.animate_spin(body, motion, frames=3)
    animation.show_frame(2)
    _, _, solid, track, *_ = animation.artists
    points, (x, y, z) = vertices_of(solid.pieces[:-3]), track.get_data_3d()
    assert_allclose(np.linalg.norm(points - [x[-1], y[-1], z[-1] + 1], axis=1), 1)
    assert_allclose(z[-1], 0, atol=1e-12)
    assert x[-1] == pytest.approx(1 if distance == 2 else 0)  # on a long way, the view follows the ball
    animation.figure.draw_without_rendering()


def test_the_potential_meets_the_energy_at_the_turning_angles():
    top = inertia.heavy_top(moments=(2, 1), weight_torque=3, spin=8, tilt=1, precession=-1)
    potential, energy, *_ = plot.heavy_top_figure(top).axes[0].lines
    assert energy.get_xdata()[0] == pytest.approx(np.degrees(1))
    assert_allclose(np.interp(energy.get_xdata(), *potential.get_data()), np.sin(1) ** 2 + 3 * np.cos(1), rtol=1e-4)


def test_each_figure_names_what_it_needs():
    ball = shapes.sphere(1)
    with pytest.raises(InertiaError, match="animate_spin"):
        plot.top_figure(ball, inertia.roll(ball, [0, 1, 0], [0, 1]))
    with pytest.raises(InertiaError, match="result of heavy_top"):
        plot.heavy_top_figure(ball)
