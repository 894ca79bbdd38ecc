"""Shapes in random poses, and as `orient` leaves them. Writes a figure."""

from gallery import SHAPES
from matplotlib.figure import Figure
from scipy.spatial.transform import Rotation

import inertia
from inertia.plot import plot_pose, save_figure

names = list(SHAPES)[:7]
figure = Figure(figsize=(10.5, 3.5), layout="constrained")
panels = figure.subplots(2, len(names), subplot_kw={"projection": "3d"})
for name, turn, (before, after) in zip(names, Rotation.random(len(names), rng=4), panels.T, strict=True):
    vertices, faces = SHAPES[name]()
    body = inertia.Mesh(turn.apply(vertices), faces)
    found = inertia.orientation(body)
    plot_pose(body, before)
    plot_pose(body, after, transform=found.transform)
    before.set_title(name, fontsize="medium")
    print(f"{name:16} equivalent poses: {found.equivalent_poses:2}   free axes: {' '.join(found.free_axes) or 'none'}")
for label, height in (("before", 0.7), ("after", 0.23)):
    figure.text(0.002, height, label, rotation=90, va="center")
save_figure(figure, "orient_gallery.png")
print("Wrote orient_gallery.png.")
