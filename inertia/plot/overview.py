"""One picture of the main job: the axes, and a spin about each."""

from collections.abc import Sequence

from matplotlib.figure import Figure

from inertia.analysis.compare import Comparison
from inertia.motion.motion import Motion
from inertia.motion.stability import Stability
from inertia.plot.body import plot_comparison
from inertia.plot.motion import plot_omega
from inertia.plot.style import new_figure


def overview_figure(comparison: Comparison, verdicts: Stability, motions: Sequence[Motion]) -> Figure:
    """The body with both sets of axes, beside ω(t) for a nudged spin about each principal axis."""
    figure = new_figure(12, 5.8)
    left, right = figure.subfigures(1, 2, width_ratios=(1, 1.1))
    plot_comparison(comparison, left.add_subplot(projection="3d"))
    panels = right.subplots(3, sharex=True, sharey=True)
    for ax, verdict, label, motion in zip(panels, verdicts, verdicts.labels, motions, strict=True):
        plot_omega(motion, ax, legend=False)
        outcome = "stable" if verdict.stable else "unstable"
        ax.set(ylabel="", title=f"Spin about the axis of {label} moment: {outcome}")
        ax.label_outer()
    right.supylabel("ω along each principal axis [rad/s]", fontsize="medium")
    return figure
