"""A body in three dimensions, with its axes."""

from typing import Any

import numpy as np
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from mpl_toolkits.mplot3d import Axes3D
from mpl_toolkits.mplot3d.art3d import Poly3DCollection

from inertia.analysis.compare import Comparison
from inertia.bodies.body import Body, with_geometry
from inertia.bodies.integrals import vector_areas
from inertia.bodies.mesh import Mesh
from inertia.bodies.points import PointMasses
from inertia.mass.principal import AXIS_NAMES
from inertia.plot.geometry import drawable_mesh, drawable_points
from inertia.plot.style import AXIS_COLORS, BODY_COLOR

_LIGHT = np.array([0.36, -0.48, 0.8])


def _new_axes() -> Axes3D:
    import matplotlib.pyplot as plt

    return plt.figure(figsize=(7, 6.5), layout="constrained").add_subplot(projection="3d")


def plot_body(body: Body, ax: Axes3D | None = None) -> Any:
    """Draw a mesh or point masses, centred on the centre of mass and at equal aspect. Returns the artist."""
    body = with_geometry(body, "a figure")
    ax = _new_axes() if ax is None else ax
    if isinstance(body, Mesh):
        vertices, faces = drawable_mesh(body)
        normals, points = vector_areas(vertices, faces), vertices[faces.ravel()]
        shade = 0.6 + 0.4 * np.abs(normals @ _LIGHT) / (np.linalg.norm(normals, axis=1) + 1e-300)
        colors = np.outer(shade, to_rgb(BODY_COLOR))
        artist = ax.add_collection3d(Poly3DCollection(vertices[faces], facecolors=colors, edgecolors=colors, lw=0.3))
    else:
        assert isinstance(body, PointMasses)
        points, masses = drawable_points(body)
        sizes = np.clip(3000 / len(points), 4, 200) * (masses / masses.max()) ** (2 / 3) + 1
        artist = ax.scatter(*points.T, s=sizes, color="#555B66", linewidths=0)
    center = body.mass_properties.center_of_mass
    reach = np.abs(points - center).max() or np.abs(center).max() or 1.0
    unit = body.units.label(length=1)
    for name, middle in zip("xyz", center, strict=True):
        ax.set(**{f"{name}lim": (middle - reach, middle + reach), f"{name}label": f"{name} [{unit}]" if unit else name})
        ax.locator_params(axis=name, nbins=4)
    ax.set_box_aspect((1, 1, 1), zoom=0.88)
    return artist


def plot_comparison(comparison: Comparison, ax: Axes3D | None = None) -> dict[str, Any]:
    """Draw the body with its axes of inertia (wide bands) and PCA axes (dashes). Returns "body", "inertia", "pca"."""
    ax = _new_axes() if ax is None else ax
    ax.computed_zorder = False
    drawn = {"body": plot_body(comparison.body, ax)}
    reach = np.ptp(ax.get_xlim()) / 2
    properties, found = comparison.mass_properties, comparison.pca
    styles: dict[str, dict[str, Any]] = {
        "inertia": {"linewidth": 7, "alpha": 0.35, "solid_capstyle": "round"},
        "pca": {"linewidth": 1.8, "linestyle": (0, (4, 2))},
    }
    for side, center, axes in (
        ("inertia", properties.center_of_mass, properties.principal_axes),
        ("pca", found.mean, found.axes),
    ):
        drawn[side] = [
            ax.plot(*(center + np.outer([-1.1, 1.1], reach * axis)).T, color=color, zorder=5, **styles[side])[0]
            for axis, color in zip(axes, AXIS_COLORS, strict=True)
        ]
    handles = [
        Line2D([], [], color=color, linewidth=3, label=f"{name} moment")
        for name, color in zip(AXIS_NAMES, AXIS_COLORS, strict=True)
    ]
    handles.append(Line2D([], [], color="black", label="axes of inertia", **styles["inertia"]))
    handles.append(Line2D([], [], color="black", label=f"PCA of the {comparison.pca_of}", **styles["pca"]))
    ax.legend(handles=handles, loc="upper center", ncols=2, frameon=False, bbox_to_anchor=(0.5, 1.02))
    angle = f"{np.degrees(comparison.angles.max()):.2g}°"
    ax.set_title(f"The axes coincide, within {angle}" if comparison.coincide else f"The axes differ by up to {angle}")
    return drawn


def comparison_figure(comparison: Comparison) -> Figure:
    figure = Figure(figsize=(7, 6.5), layout="constrained")
    plot_comparison(comparison, figure.add_subplot(projection="3d"))
    return figure
