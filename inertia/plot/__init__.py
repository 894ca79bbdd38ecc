"""Figures, animations, web pages and LaTeX.

A function whose name starts with ``plot_`` draws in the Matplotlib axes that you give it. Without them it makes a
pyplot figure, which ``plt.show()`` shows. A function whose name ends in ``_figure`` makes a whole figure outside
pyplot, which a notebook shows and `save_figure` writes. A function whose name starts with ``animate_`` returns an
`Animation`.

The principal axes of smallest, middle and largest moment are blue, vermilion and green, which colour-blind readers can
tell apart. `AXIS_COLORS` holds these three colours. The angular momentum L is black, or yellow on a dark page, and the
angular velocity ω is purple. Equal moments are labelled "first tied" and "second tied".
"""

import lazy_loader

# The public names are listed in __init__.pyi, and each is imported when first used.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
