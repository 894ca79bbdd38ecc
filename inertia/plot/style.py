"""What all figures share."""

import io
from collections.abc import Iterable, Sequence
from typing import Any

from matplotlib import rcParams
from matplotlib.artist import Artist
from matplotlib.colors import to_hex, to_rgb
from matplotlib.figure import Figure

from inertia.base.errors import InertiaError
from inertia.formats.files import FIGURE, StrPath, writing

# One colour for each principal axis, smallest moment first, from Okabe and Ito's palette for colour-blind readers.
AXIS_COLORS = ("#0072B2", "#D55E00", "#009E73")
BODY_COLOR = "#B8BCC4"
MOMENTUM_COLOR = "#222222"  # on a light page; figures use `momentum_color`
OMEGA_COLOR = "#A23B96"


class Sheet(Figure):
    """A figure outside pyplot, which a notebook shows even before pyplot has been used."""

    def _repr_png_(self) -> bytes:
        return as_png(self)


def ink(strength: float = 0.87) -> str:
    """The colour of text, thinned with that of the page. It shows in any Matplotlib style. At 0 it is the page's."""
    page, text = to_rgb(rcParams["figure.facecolor"]), to_rgb(rcParams["text.color"])
    if rcParams["figure.facecolor"] == "none":  # a transparent figure will lie on a page on which its text shows
        page = (1 - text[0], 1 - text[1], 1 - text[2])
    red, green, blue = (low + strength * (high - low) for low, high in zip(page, text, strict=True))
    return to_hex((red, green, blue))


def is_dark() -> bool:
    return sum(to_rgb(ink(0))) < sum(to_rgb(ink(1)))


def momentum_color() -> str:
    """On a dark page, white would be lost against the body."""
    return "#F0E442" if is_dark() else MOMENTUM_COLOR


def roomy(width: float, height: float) -> tuple[float, float]:
    """A figure's size in inches. It grows with a font over 10 points, but less, so the text still looks larger."""
    growth = max(rcParams["font.size"] / 10, 1) ** 0.7
    return width * growth, height * growth


def new_figure(width: float, height: float) -> Figure:
    """Of this size in inches, and laid out so that no labels overlap."""
    return Sheet(roomy(width, height), layout="constrained")


def as_png(figure: Figure, dpi: float | None = None) -> bytes:
    image = io.BytesIO()
    figure.savefig(image, format="png", dpi=dpi)
    return image.getvalue()


def axes_or_new(ax: Any, size: tuple[float, float] = (8, 4), *, solid: bool = False) -> Any:
    """The given axes, or those of a new pyplot figure. `solid` ones are three-dimensional."""
    if ax is None:
        import matplotlib.pyplot as plt

        return plt.figure(figsize=roomy(*size), layout="constrained").add_subplot(projection="3d" if solid else None)
    if (getattr(ax, "name", None) == "3d") != solid:
        kind = 'figure.add_subplot(projection="3d")' if solid else "figure.add_subplot()"
        raise InertiaError(f"this figure needs {3 if solid else 2}-D axes; make them with {kind}")
    return ax


def legend_beside(ax: Any, **options: Any) -> None:
    ax.legend(loc="center left", bbox_to_anchor=(1, 0.5), frameon=False, **options)


def label_scene(ax: Any, title: str, handles: Sequence[Artist], columns: int = 1) -> None:
    """A title above a 3-D scene that has no frame, and its legend below."""
    ax.set_title(title, fontsize="x-large")
    if handles:
        ax.legend(
            handles=handles,
            ncols=columns,
            loc="upper center",
            bbox_to_anchor=(0.5, 0.06),
            frameon=False,
            fontsize="large",
        )


def save_figure(figure: Figure, path: StrPath, *, inputs: Iterable[StrPath] = (), overwrite: bool = False) -> None:
    """Write a figure to a file. If that fails, no partial file is left.

    Parameters
    ----------
    figure : matplotlib.figure.Figure
        Any Matplotlib figure.
    path : str or path
        A name that ends in ``.png``, ``.jpg``, ``.pdf`` or ``.svg``. In PDF and SVG, solids are images, while lines and
        text stay vectors.
    inputs : iterable of paths, optional
        Files that must never be replaced.
    overwrite : bool, optional
        Replace any other file. By default, only a picture or a PDF of one Matplotlib figure is replaced.

    Examples
    --------
    >>> from inertia import plot, t_handle
    >>> plot.save_figure(plot.comparison_figure(t_handle()), "axes.png")  # doctest: +SKIP
    """
    with writing(path, FIGURE, inputs=inputs, overwrite=overwrite) as scratch:
        figure.savefig(scratch, dpi=130)
