"""What all figures share."""

from collections.abc import Iterable

from matplotlib.figure import Figure

from inertia.files import StrPath, atomic_path, check_figure_name

# One colour for each principal axis, smallest moment first, from Okabe and Ito's palette for colour-blind readers.
AXIS_COLORS = ("#0072B2", "#D55E00", "#009E73")
BODY_COLOR = "#B8BCC4"


def save_figure(figure: Figure, path: StrPath, *, inputs: Iterable[StrPath] = ()) -> None:
    """Write the figure atomically, in the format that the name's suffix gives."""
    check_figure_name(path)
    with atomic_path(path, inputs=inputs) as scratch:
        figure.savefig(scratch, dpi=130)
