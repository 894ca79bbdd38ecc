import base64
import io
import sys

import numpy as np
import pytest
from matplotlib.figure import Figure
from numpy.testing import assert_allclose
from PIL import Image

from inertia import InertiaError, MassProperties, integrate_spin, plot, spin
from inertia.plot.track import Track, evenly_timed
from tests.solids import TURN

BOOK = MassProperties.from_tensor(np.diag([1, 2, 2.5]))
FLIP = spin(BOOK, [0.01, 1, 0], [0, 25])


def small(motion=FLIP, frames=3):
    return plot.animate_spin(BOOK, motion, Figure(figsize=(2.01, 2)).add_subplot(projection="3d"), frames=frames)


def test_the_body_turns_over_about_an_upright_momentum():
    track = Track.of(evenly_timed(spin(BOOK, [0.01, 1, 0], [0, 25], attitude=TURN), 0.2))
    assert_allclose(track.momentum[:, :2], 0, atol=1e-12)
    assert_allclose(track.turns[[0, -1], 2, 1], [1, -1], atol=1e-3)
    swept = np.swapaxes(track.turns[:-1], 1, 2) @ track.turns[1:]
    assert np.trace(swept, axis1=1, axis2=2).min() > 1 + 2 * np.cos(0.21)


def test_frames_between_integrated_samples_are_near_the_exact_ones():
    times = np.linspace(3, 9, 80)
    found, exact = (evenly_timed(solve(BOOK, [1, 1, 1], times), 0.2, 7) for solve in (integrate_spin, spin))
    assert_allclose(found.times, np.arange(3, 10))
    assert (found.attitude * exact.attitude.inv()).magnitude().max() < 2e-3


def test_a_long_motion_is_cut_short_and_says_so():
    animation = small(spin(BOOK, [0, 0, 2], [0, 1e6]), None)
    assert animation.times[-1] == pytest.approx(200)
    assert animation.artists[0].get_text().endswith("of 1e+06 s")


def test_a_gif_moves_and_leaves_nothing_behind(tmp_path):
    animation = small()
    animation.save(tmp_path / "spin.GIF")
    with Image.open(tmp_path / "spin.GIF") as gif:
        first = np.asarray(gif.convert("RGB"), float)
        gif.seek(2)
        last = np.asarray(gif.convert("RGB"), float)
        assert (gif.n_frames, gif.info["loop"], last[0, 0].tolist()) == (3, 0, [255] * 3)
    plain = io.BytesIO()
    animation.figure.savefig(plain, dpi=100)
    assert np.abs(np.asarray(Image.open(plain).convert("RGB")) - last).mean() < 1 < np.abs(first - last).mean()


def test_it_plays_in_a_notebook():
    page = plot.animate_poinsot(FLIP, Figure(figsize=(2, 2)).add_subplot(projection="3d"), frames=2)._repr_html_()
    assert Image.open(io.BytesIO(base64.b64decode(page.split("base64,")[1][:-2]))).n_frames == 2


def test_mp4(tmp_path):
    ffmpeg = pytest.importorskip("imageio_ffmpeg")
    small(frames=5).save(tmp_path / "spin.mp4")
    assert ffmpeg.count_frames_and_secs(tmp_path / "spin.mp4")[0] == 5


def test_mp4_without_ffmpeg_names_the_extra(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setitem(sys.modules, "imageio_ffmpeg", None)
    with pytest.raises(InertiaError, match=r'pip install "\.\[mp4\]"'):
        small().save(tmp_path / "spin.mp4")


def test_a_failed_encoder_leaves_no_file(tmp_path, monkeypatch):
    monkeypatch.setattr("shutil.which", lambda name: sys.executable)  # which refuses ffmpeg's options
    with pytest.raises(InertiaError, match="ffmpeg failed"):
        small().save(tmp_path / "spin.mp4")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("motion", "words"),
    [(spin(BOOK, [1, 1, 1], [4]), "two times"), (integrate_spin(BOOK, [1, 1, 1], [0, 5]), "too far")],
)
def test_too_few_samples_are_refused(motion, words):
    with pytest.raises(InertiaError, match=words):
        small(motion)


def test_the_chart_shows_flips_between_the_frames():
    motion = spin(BOOK, [0.01, 1, 0], [0, FLIP.period])
    middle = plot.animate_spin(BOOK, motion, frames=2).figure.axes[1].lines[1]
    assert middle.get_ydata().min() == pytest.approx(-1, abs=1e-3)
