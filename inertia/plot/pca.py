"""Figures of a PCA."""

import re
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter
from numpy.typing import ArrayLike

from inertia.analysis.pca.decompose import PCA, wanted_components
from inertia.analysis.pca.samples import in_fitted_order, weighted_rows
from inertia.base.arrays import Ints
from inertia.base.errors import InertiaError
from inertia.base.results import counted, percent, printable
from inertia.plot.style import AXIS_COLORS, axes_or_new, ink, new_figure

MOST_DRAWN_SAMPLES = 20_000
_MOST_CLASSES = 20
_MOST_ARROWS = 15
_SHORTEST_ARROW = 0.03  # of the longest; a shorter one is all head


def thinned(count: int, most: int = MOST_DRAWN_SAMPLES) -> Ints:
    """The rows to draw: all of them, or a fixed random choice."""
    return np.arange(count) if count <= most else np.sort(np.random.default_rng(0).choice(count, most, replace=False))


def plot_spectrum(result: PCA, ax: Axes | None = None, *, cutoff: float | None = None) -> Axes:
    """Draw each component's fraction of the variance, and their running total.

    To see the components beyond a cutoff, give a result that still has them.

    Parameters
    ----------
    result : PCA
        The result of `pca`.
    ax : matplotlib.axes.Axes, optional
        The axes to draw in. By default a new pyplot figure is made.
    cutoff : int or float, optional
        A number of components, or a fraction of the variance, to mark with a line. By default the line is where
        `result` was cut.

    Returns
    -------
    matplotlib.axes.Axes
        The axes that were drawn in.

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> from inertia import pca, plot
    >>> rows = [[-2, 0], [2, 0], [0, -1], [0, 1]]
    >>> ax = Figure().add_subplot()
    >>> plot.plot_spectrum(pca(rows), ax, cutoff=0.75).get_legend_handles_labels()[1][-1]
    'cutoff: 1 component, 80%'
    """
    shares = result.variance_ratio
    numbers, cumulative = np.arange(1, len(shares) + 1), np.cumsum(shares)
    kept = wanted_components(cutoff, len(shares), len(result.mean)).among(shares, 1.0)
    ax = axes_or_new(ax)
    edges = np.arange(len(shares) + 1) + 0.5
    ax.stairs(shares[:kept], edges[: kept + 1], fill=True, color=AXIS_COLORS[0], label="each component")
    if kept < len(shares):
        ax.stairs(shares[kept:], edges[kept:], fill=True, color="0.7")
    ax.plot(
        numbers, cumulative, color=AXIS_COLORS[1], marker="o" if len(shares) <= 40 else "", ms=4, label="cumulative"
    )
    if cutoff is not None or result.loss:
        label = f"cutoff: {counted(kept, 'component')}, {percent(cumulative[kept - 1])}"
        ax.axvline(kept + 0.5, color=ink(1), linestyle="--", linewidth=1, label=label)
    ax.set(xlabel="component", ylabel="share of the variance", ylim=(0, 1.03))
    ax.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    ax.legend(loc="center right", framealpha=0.9)
    return ax


def plot_projection(
    result: PCA, data: Any, ax: Axes | None = None, *, labels: ArrayLike | None = None, dimensions: int = 2
) -> Axes:
    """Draw the rows of a table on its first two or three principal components.

    Parameters
    ----------
    result : PCA
        The result of `pca`.
    data : array_like or DataFrame
        The rows to draw, with the columns that `result` was fitted to. Of more than 20,000 rows, a random sample is
        drawn.
    ax : matplotlib.axes.Axes, optional
        The axes to draw in, which must be 3-D for three components. By default a new pyplot figure is made.
    labels : array_like, optional
        A class or a number for each row, which gives the row its colour.
    dimensions : {2, 3}, optional
        The number of components to draw the rows on.

    Returns
    -------
    matplotlib.axes.Axes
        The axes that were drawn in.

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> from inertia import pca, plot
    >>> rows = [[-2, 0], [2, 0], [0, -1], [0, 1]]
    >>> ax = Figure().add_subplot()
    >>> plot.plot_projection(pca(rows), rows, ax, labels=["a", "a", "b", "b"]).get_xlabel()
    'PC1 (80%)'
    """
    if dimensions not in (2, 3) or dimensions > result.n_components:
        raise InertiaError(
            f"a projection has 2 or 3 dimensions and needs as many components; this has {result.n_components} "
            f"for {dimensions}"
        )
    rows = weighted_rows(in_fitted_order(data, result.columns), None)[0]
    ax = axes_or_new(ax, (6.5, 5), solid=dimensions == 3)
    _scatter(ax, result.transform(rows[thinned(len(rows))])[:, :dimensions], labels, len(rows))
    for axis, name, share in zip("xyz"[:dimensions], result.component_labels, result.variance_ratio, strict=False):
        ax.set(**{f"{axis}label": f"{name} ({percent(share)})"})
    ax.set_aspect("equal", adjustable="datalim")
    return ax


def plot_biplot(result: PCA, data: Any, ax: Axes | None = None, *, labels: ArrayLike | None = None) -> Axes:
    """Draw the rows on the first two components, with an arrow for each column.

    An arrow is the column's loadings times the components' standard deviations. If the table was standardised, these
    are its correlations with the components. The scales at the top and on the right measure the arrows. At most the 15
    longest arrows are drawn, and very short ones are left out.

    Parameters
    ----------
    result : PCA
        The result of `pca`.
    data : array_like or DataFrame
        The rows to draw, with the columns that `result` was fitted to. Of more than 20,000 rows, a random sample is
        drawn.
    ax : matplotlib.axes.Axes, optional
        The axes to draw in. By default a new pyplot figure is made.
    labels : array_like, optional
        A class or a number for each row, which gives the row its colour.

    Returns
    -------
    matplotlib.axes.Axes
        The axes that were drawn in.

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> from inertia import pca, plot
    >>> rows = [[-2, 0], [2, 0], [0, -1], [0, 1]]
    >>> ax = Figure().add_subplot()
    >>> [text.get_text() for text in plot.plot_biplot(pca(rows), rows, ax).texts if text.get_text()]
    ['column 1', 'column 2']
    """
    ax = plot_projection(result, data, ax, labels=labels)
    arrows = result.axes[:2].T * np.sqrt(result.variances[:2])
    lengths = np.hypot(*arrows.T)
    shown = np.argsort(-lengths, kind="stable")[:_MOST_ARROWS]
    shown = shown[lengths[shown] >= _SHORTEST_ARROW * lengths.max()]
    reach = float(np.abs(ax.dataLim.get_points()).max()) or 1.0
    stretch = 0.8 * reach / (lengths.max() or 1.0)
    tips = stretch * arrows[shown]
    names = [_literal(name) for name in np.array(result.column_labels)[shown].tolist()]
    places = _name_places(tips / reach, names) * reach
    for name, tip, place in zip(names, tips, places, strict=True):
        ax.annotate(
            "", tuple(tip), (0, 0), arrowprops={"arrowstyle": "-|>", "color": ink(), "shrinkA": 0, "shrinkB": 0}
        )
        leader = {"arrowstyle": "-", "color": "0.5", "linewidth": 0.5, "shrinkA": 0, "shrinkB": 0}
        box = {"color": ink(0), "alpha": 0.7, "pad": 0}
        ax.annotate(name, tuple(tip), tuple(place), ha="center", va="center", size="small", bbox=box, arrowprops=leader)
    room = reach * np.array([_name_size(name) for name in names])
    ax.update_datalim(np.vstack([places - room, places + room]))
    ax.autoscale_view()
    scales = (lambda score: score / stretch, lambda loading: loading * stretch)
    meaning = "loading × standard deviation" if result.scale is None else "correlation"
    meaning += f" (the {len(shown)} longest of {len(arrows):,})" if len(shown) < len(arrows) else ""
    top, right = ax.secondary_xaxis("top", functions=scales), ax.secondary_yaxis("right", functions=scales)
    top.set_xlabel(f"arrows: {meaning}")
    for axis in (ax.xaxis, ax.yaxis, top.xaxis, right.yaxis):  # a shared power of ten would overprint the next scale
        axis.set_major_formatter(lambda value, _: re.sub(r"e\+?(-?)0*", r"e\1", f"{value + 0.0:g}").replace("-", "−"))
    if legend := ax.get_legend():
        legend.set_bbox_to_anchor((1.13, 0.5))
    return ax


def _name_size(name: str) -> tuple[float, float]:
    """About half the width and height of a name, where the points reach to 1."""
    return 0.02 * len(name) + 0.02, 0.045


def _name_places(tips: np.ndarray, names: list[str]) -> np.ndarray:
    """The middle of each name: beyond its arrow's tip, or as near to that as the earlier names allow."""
    sizes, places = np.array([_name_size(name) for name in names]), np.empty_like(tips)
    for index, (tip, size) in enumerate(zip(tips, sizes, strict=True)):
        outward = np.where(tip < 0, -1, 1)
        for step in sorted(range(-40, 41), key=lambda step: abs(step - 0.25)):
            places[index] = tip + outward * size * (1, 0.5 + step / 2)
            if not (np.abs(places[:index] - places[index]) < sizes[:index] + size).all(axis=1).any():
                break
    return places


def plot_cloud(result: PCA, data: Any, ax: Axes | None = None, *, labels: ArrayLike | None = None) -> Axes:
    """Draw a table of two columns with its principal axes, each two standard deviations long.

    Parameters
    ----------
    result : PCA
        The result of `pca`.
    data : array_like or DataFrame
        The rows to draw, with the columns that `result` was fitted to. Of more than 20,000 rows, a random sample is
        drawn.
    ax : matplotlib.axes.Axes, optional
        The axes to draw in. By default a new pyplot figure is made.
    labels : array_like, optional
        A class or a number for each row, which gives the row its colour.

    Returns
    -------
    matplotlib.axes.Axes
        The axes that were drawn in.

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> from inertia import pca, plot
    >>> rows = [[-2, 0], [2, 0], [0, -1], [0, 1]]
    >>> ax = Figure().add_subplot()
    >>> [text.get_text() for text in plot.plot_cloud(pca(rows), rows, ax).texts]
    ['PC1 (80%)', 'PC2 (20%)']
    """
    rows = weighted_rows(in_fitted_order(data, result.columns), None)[0]
    if rows.shape[1] != 2 or len(result.mean) != 2:
        raise InertiaError("this figure shows a table of two columns and its PCA; use plot_projection for more")
    ax = axes_or_new(ax)
    _scatter(ax, rows[thinned(len(rows))], labels, len(rows))
    arms = 2 * np.sqrt(result.variances)[:, None] * result.axes * (1 if result.scale is None else result.scale)
    for arm, name, share in zip(arms, result.component_labels, result.variance_ratio, strict=True):
        tip = result.mean + arm
        ax.plot(*np.transpose([result.mean, tip]), color=ink(1), linewidth=2, marker="o", markevery=[1], ms=4)
        box = {"color": ink(0), "alpha": 0.75, "pad": 0}
        ax.annotate(f"{name} ({percent(share)})", tuple(tip), (7, 0), textcoords="offset points", va="center", bbox=box)
    across, up = map(_literal, result.column_labels)
    ax.set(xlabel=across, ylabel=up)
    ax.set_aspect(1 if result.scale is None else result.scale[0] / result.scale[1], adjustable="datalim")
    return ax


def pca_figure(
    result: PCA,
    data: Any,
    *,
    labels: ArrayLike | None = None,
    cutoff: float | None = None,
    dimensions: int = 2,
    biplot: bool = False,
) -> Figure:
    """Make a whole figure of a PCA.

    `plot_spectrum` is on the left. On the right is `plot_projection` or, for a table of two columns, `plot_cloud`.

    Parameters
    ----------
    result : PCA
        The result of `pca`.
    data : array_like or DataFrame
        The rows to draw, with the columns that `result` was fitted to. Of more than 20,000 rows, a random sample is
        drawn.
    labels : array_like, optional
        A class or a number for each row, which gives the row its colour.
    cutoff : int or float, optional
        A number of components, or a fraction of the variance, to mark with a line. By default the line is where
        `result` was cut.
    dimensions : {2, 3}, optional
        The number of components to draw the rows on.
    biplot : bool, optional
        Draw `plot_biplot` on the right. It needs ``dimensions=2``.

    Returns
    -------
    matplotlib.figure.Figure
        A notebook shows it, and `save_figure` writes it.

    Examples
    --------
    >>> from inertia import pca, plot
    >>> rows = [[-2, 0], [2, 0], [0, -1], [0, 1]]
    >>> [ax.get_xlabel() for ax in plot.pca_figure(pca(rows), rows).axes]
    ['component', 'column 1']
    """
    if biplot and dimensions != 2:
        raise InertiaError("a biplot is drawn in two dimensions; ask for it or for three, not both")
    alone = result.n_components == 1 and len(result.mean) != 2 and dimensions == 2 and not biplot
    figure = new_figure(*((13, 5.6) if biplot else (5.5 if alone else 11, 4.4)))
    plot_spectrum(result, figure.add_subplot(1, 1 if alone else 2, 1), cutoff=cutoff)
    if biplot:
        plot_biplot(result, data, figure.add_subplot(1, 2, 2), labels=labels)
    elif len(result.mean) == dimensions == 2:
        plot_cloud(result, data, figure.add_subplot(1, 2, 2), labels=labels)
    elif not alone:
        ax = figure.add_subplot(1, 2, 2, projection="3d" if dimensions == 3 else None)
        plot_projection(result, data, ax, labels=labels, dimensions=dimensions)
    return figure


def _scatter(ax: Axes, points: np.ndarray, labels: ArrayLike | None, count: int) -> None:
    """Draw the thinned points of `count` rows. Few labels get a legend, and many numbers a colour bar."""
    style: dict[str, Any] = {"s": float(np.clip(12_000 / len(points), 3, 25)), "linewidths": 0, "alpha": 0.8}
    if len(points) < count:
        ax.set_title(f"{len(points):,} of {count:,} rows", fontsize="medium")
    if labels is None:
        ax.scatter(*points.T, color=AXIS_COLORS[0], **style)
        return
    if np.shape(labels) != (count,):
        raise InertiaError(f"{counted(count, 'row')} need one label each, not the shape {np.shape(labels)}")
    texts = np.asarray(labels)[thinned(count)].astype(str)
    classes = list(dict.fromkeys(texts.tolist()))
    try:
        values = texts.astype(float)
        classes.sort(key=float)
    except ValueError:
        values = None
    if len(classes) > _MOST_CLASSES and values is not None:
        style["c"] = values
        ax.figure.colorbar(ax.scatter(*points.T, **style), ax=ax)
        return
    handles = []
    if len(classes) > _MOST_CLASSES:
        classes = sorted(classes, key=lambda name: -np.count_nonzero(texts == name))[:9]
        handles = [ax.scatter(*points[~np.isin(texts, classes)].T, color="0.8", **style)]
    names = ["(others)"] * len(handles) + [_literal(name) or "(none)" for name in classes]
    palette = colormaps["tab10" if len(classes) <= 10 else "tab20"]
    handles += [ax.scatter(*points[texts == name].T, color=palette(i), **style) for i, name in enumerate(classes)]
    place = (1.15 if ax.name == "3d" else 1, 0.5)
    ax.legend(handles, names, loc="center left", bbox_to_anchor=place, frameon=False, markerscale=5 / style["s"] ** 0.5)


def _literal(text: str) -> str:
    """Users' text, short enough to fit, and never read as mathtext."""
    return printable(text if len(text) <= 40 else text[:39] + "…").replace("$", r"\$")
