"""An animation, and the files that it makes."""

import base64
import contextlib
import importlib.util
import io
import shutil
import subprocess
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

import numpy as np
from matplotlib.animation import FuncAnimation
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from PIL import Image

from inertia.base.arrays import Floats
from inertia.base.errors import InertiaError
from inertia.base.progress import progress
from inertia.formats.files import ANIMATION, StrPath, writing
from inertia.plot.style import BODY_COLOR

FRAME_RATE = 25  # a GIF counts time in hundredths of a second
MOST_FRAMES = 5_000


def check_frames(frames: int | None) -> None:
    if frames is not None and not (isinstance(frames, int | np.integer) and 2 <= frames <= MOST_FRAMES):
        raise InertiaError(f"`frames=` must be a whole number from 2 to {MOST_FRAMES:,}, not {frames}")


def find_ffmpeg() -> str:
    if found := shutil.which("ffmpeg"):
        return found
    if importlib.util.find_spec("imageio_ffmpeg") is None:
        raise InertiaError('MP4 needs ffmpeg: put it on PATH, or run pip install ".[mp4]" in the clone; or save a .gif')
    import imageio_ffmpeg

    return str(imageio_ffmpeg.get_ffmpeg_exe())


def _palette(pixels: np.ndarray) -> Image.Image:
    """The page's colour, every shade of the body, the commonest colours, and a spread of the rest."""
    page = pixels[0].astype(np.int16)
    # Pillow looks colours up coarsely, which would tint the page if a colour near its own were on offer.
    inked = Image.fromarray(pixels[None, np.abs(pixels - page).max(axis=1) > 8][:, ::3].copy())
    colors = [*page.tolist(), *np.outer(np.linspace(50, 290, 47), to_rgb(BODY_COLOR)).astype(int).ravel().tolist()]
    for method in (Image.Quantize.MEDIANCUT, Image.Quantize.MAXCOVERAGE):
        colors += (inked.quantize(104, method).getpalette() or [])[: 3 * 104]  # Pillow 10.0 pads it to 256
    palette = Image.new("P", (1, 1))
    palette.putpalette(colors)
    return palette


@dataclass(frozen=True, eq=False, repr=False)
class Animation:
    """A figure that moves, as the ``animate_`` functions return it.

    It plays when it is the last line of a notebook cell.

    Attributes
    ----------
    figure : matplotlib.figure.Figure
        The figure, which shows one frame at a time.
    times : ndarray
        The time of each frame, in seconds.
    show_frame : callable
        ``show_frame(i)`` sets the figure to frame i. Then `save_figure` can write it as a still picture.
    artists : sequence of Artist
        The parts of the figure that move.

    Examples
    --------
    >>> from inertia import plot
    >>> points = [[0, 0], [1, 2], [2, 1], [3, 3]]
    >>> animation = plot.animate_turning_line(points, frames=26)
    >>> animation
    Animation of 26 frames, from 0 to 1 s
    >>> changed = animation.show_frame(10)
    """

    figure: Figure
    times: Floats
    show_frame: Callable[[int], Any]
    artists: Sequence[Artist]  # those that move

    def __repr__(self) -> str:
        return f"Animation of {len(self.times)} frames, from {self.times[0]:g} to {self.times[-1]:g} s"

    def save(self, path: StrPath, *, dpi: float = 100, inputs: Iterable[StrPath] = (), overwrite: bool = False) -> None:
        """Write the animation as a GIF or an MP4, at 25 frames a second.

        Parameters
        ----------
        path : str or path
            A name that ends in ``.gif`` or ``.mp4``. An MP4 is much smaller. It needs ``ffmpeg`` on the PATH, or ``pip
            install ".[mp4]"`` in a clone.
        dpi : float, optional
            The resolution, in pixels per inch.
        inputs : iterable of paths, optional
            Files that must never be replaced.
        overwrite : bool, optional
            Replace any other file. By default, only a picture or an animation is replaced.

        Examples
        --------
        >>> from inertia import plot
        >>> points = [[0, 0], [1, 2], [2, 1], [3, 3]]
        >>> animation = plot.animate_turning_line(points, frames=26)
        >>> animation.save("line.gif")  # doctest: +SKIP
        """
        with writing(path, ANIMATION, inputs=inputs, overwrite=overwrite) as scratch:
            (self._write_gif if scratch.suffix.lower() == ".gif" else self._write_mp4)(scratch, dpi)

    def to_matplotlib(self) -> FuncAnimation:
        """Convert the animation to Matplotlib's own kind.

        To play it in a window, give pyplot's axes to the ``animate_`` function, keep this result in a variable, and
        call ``plt.show()``.

        Returns
        -------
        matplotlib.animation.FuncAnimation
            Its ``to_jshtml()`` gives a player with buttons for a web page.

        Examples
        --------
        >>> from inertia import plot
        >>> points = [[0, 0], [1, 2], [2, 1], [3, 3]]
        >>> animation = plot.animate_turning_line(points, frames=26)
        >>> player = animation.to_matplotlib().to_jshtml()  # doctest: +SKIP
        """
        return FuncAnimation(self.figure, self.show_frame, len(self.times), interval=1000 / FRAME_RATE)

    def _repr_html_(self) -> str:
        gif = io.BytesIO()
        self._write_gif(gif, 70)
        return f'<img alt="{self!r}" src="data:image/gif;base64,{base64.b64encode(gif.getvalue()).decode()}">'

    def _images(self, dpi: float, frames: Sequence[int]) -> Iterator[Image.Image]:
        """Draw what stands still once, and the rest over it for each frame."""
        figure = self.figure
        own_canvas, own_dpi = figure.canvas, figure.dpi
        canvas: Any = FigureCanvasAgg(figure)
        try:
            figure.set_dpi(dpi)
            for artist in self.artists:
                artist.set_animated(True)
            canvas.draw()
            still = canvas.copy_from_bbox(figure.bbox)
            with progress("Drawing frames", len(frames)) as done:
                for count, frame in enumerate(frames):
                    self.show_frame(frame)
                    canvas.restore_region(still)
                    for artist in sorted(self.artists, key=Artist.get_zorder):
                        figure.draw_artist(artist)
                    yield Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")
                    done(count + 1)
        finally:
            for artist in self.artists:
                artist.set_animated(False)
            figure.set_dpi(own_dpi)
            figure.set_canvas(own_canvas)

    def _write_gif(self, file: Path | IO[bytes], dpi: float) -> None:
        # One palette for all the frames keeps the colours from flickering.
        samples = np.array(list(self._images(dpi, range(0, len(self.times), len(self.times) // 4 + 1))))
        palette = _palette(samples.reshape(-1, 3))
        images = self._images(dpi, range(len(self.times)))
        frames = (image.quantize(palette=palette, dither=Image.Dither.NONE) for image in images)
        next(frames).save(
            file, "GIF", save_all=True, append_images=frames, duration=1000 // FRAME_RATE, loop=0, optimize=False
        )

    def _write_mp4(self, path: Path, dpi: float) -> None:
        source = ["-f", "image2pipe", "-vcodec", "ppm", "-framerate", str(FRAME_RATE), "-i", "-"]
        # Players need this pixel format, and it needs even sides.
        target = ["-vf", "pad=ceil(iw/2)*2:ceil(ih/2)*2:color=white", "-pix_fmt", "yuv420p", "-movflags", "+faststart"]
        command = [find_ffmpeg(), "-y", "-loglevel", "fatal", *source, *target, f"file:{path}"]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE) as encoder:
            assert encoder.stdin is not None
            with contextlib.suppress(BrokenPipeError):  # its own complaint says more
                for image in self._images(dpi, range(len(self.times))):
                    encoder.stdin.write(b"P6 %d %d 255\n" % image.size + image.tobytes())
            complaint = encoder.communicate()[1].decode(errors="replace").strip()
        if encoder.returncode:
            raise InertiaError(f"ffmpeg failed ({complaint or encoder.returncode}); save a .gif, or use another ffmpeg")
