"""The lab: one web page on which a student builds a body, spins it, and shares a link to it."""

from collections.abc import Iterable
from dataclasses import dataclass
from html import escape
from string import Template

from inertia import __version__, shapes
from inertia.base.results import printable
from inertia.bodies.body import Body, as_body
from inertia.bodies.composite import MassProperties
from inertia.bodies.mesh import Mesh
from inertia.bodies.points import PointMasses
from inertia.bodies.samples import t_handle
from inertia.formats.files import StrPath, writing
from inertia.plot.page import page_file, page_kind, script_html
from inertia.plot.viewer import COLORS, MOST_MOVABLE, body_data
from inertia.workflows.spinning import MOTION_COLUMNS

_PAGE = page_file("lab.html")
LAB = page_kind("a lab that inertia wrote", _PAGE)


@dataclass(frozen=True, repr=False)
class Lab:
    """The web page that `lab` makes. A notebook shows it, and `save` writes it.

    Attributes
    ----------
    html : str
        The whole text of the page.

    Examples
    --------
    >>> from inertia import plot
    >>> plot.lab().html[:15]
    '<!doctype html>'
    """

    html: str

    def save(self, path: StrPath, *, inputs: Iterable[StrPath] = (), overwrite: bool = False) -> None:
        """Write the page as one file, which needs no server and no network.

        Parameters
        ----------
        path : str or path
            A name that ends in ``.html``.
        inputs : paths, optional
            Files that must never be replaced.
        overwrite : bool, optional
            Replace any other file. By default, only an earlier lab is replaced.

        Examples
        --------
        >>> from inertia import plot
        >>> plot.lab().save("lab.html")  # doctest: +SKIP
        """
        with writing(path, LAB, inputs=inputs, overwrite=overwrite) as scratch:
            scratch.write_text(self.html, encoding="utf-8")

    def __repr__(self) -> str:
        return "<a lab page: show it in a notebook, or call .save('lab.html')>"

    def _repr_html_(self) -> str:
        """A frame keeps the page's styles and names apart from the notebook's."""
        style = "width: 100%; height: 50rem; border: 0"
        return f'<iframe title="Inertia lab" style="{style}" srcdoc="{escape(self.html)}"></iframe>'


def lab(body: Body | None = None, *, title: str = "Inertia lab", name: str = "Your body") -> Lab:
    """Make a web page on which to add masses to a body, watch its axes follow, and spin it.

    Parameters
    ----------
    body : body, optional
        The body that the page starts with. The presets, such as the T-handle, are always offered too.
    title : str, optional
        The page's heading.
    name : str, optional
        What the list of bodies calls `body`.

    Returns
    -------
    Lab
        It shows itself in a notebook, and ``.save(path)`` writes it as one HTML file.

    Examples
    --------
    >>> from inertia import plot, shapes
    >>> page = plot.lab(shapes.box([0.07, 0.15, 0.008], mass=0.19), title="Toss a phone")
    >>> "<h1>Toss a phone</h1>" in page.html
    True
    """
    given = {} if body is None else {"given": (printable(str(name)), as_body(body, "lab"))}
    data = {
        "colors": COLORS,
        "bodies": {key: {"name": shown, **body_data(each)} for key, (shown, each) in (given | presets()).items()},
        "mostMasses": MOST_MOVABLE,
        "motionColumns": MOTION_COLUMNS,
    }
    page = Template(_PAGE).substitute(
        title=escape(printable(str(title))),
        style=page_file("player.css") + page_file("lab.css"),
        player=page_file("player.html"),
        version=__version__,
        script=script_html("lab.js", data),
    )
    return Lab(page)


def presets() -> dict[str, tuple[str, MassProperties]]:
    """The name and the body for each key. People's links hold the keys, so neither they nor the bodies may change."""

    def block(sides: list[float], mass: float) -> Mesh:
        vertices, faces, _ = shapes.box(sides).drawing()[0]
        return Mesh(vertices, faces, units="m", mass=mass)

    corners = [[0.3, 0, 0], [0, 0.2, 0], [-0.2, -0.1, 0.1], [0.1, -0.2, -0.1]]
    return {
        "t-handle": ("T-handle", t_handle()),
        "book": ("Book", block([0.24, 0.16, 0.03], 0.8)),
        "plate": ("Square plate", block([0.2, 0.2, 0.004], 0.4)),
        "cube": ("Cube", block([0.1, 0.1, 0.1], 1.0)),
        "four-masses": ("Four masses", PointMasses(corners, [1, 4, 1, 3], units="m,kg")),
        "dumbbell": ("Dumbbell", PointMasses([[-0.2, 0, 0], [0.2, 0, 0]], [1, 1], units="m,kg")),
        "one-mass": ("One mass", PointMasses([[0, 0, 0]], [1], units="m,kg")),
    }
