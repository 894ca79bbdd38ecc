"""Sphinx's settings. Formulas become MathML, which browsers draw themselves, so the site needs no network."""

from docutils import nodes
from latex2mathml.converter import convert

import inertia

project = html_title = "inertia"
release = inertia.__version__
extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.autosummary", "numpydoc"]

myst_enable_extensions = ["colon_fence", "dollarmath"]
myst_heading_anchors = 4
myst_url_schemes = ["http", "https", "mailto", "data"]

default_role = "py:obj"
# In reStructuredText, bars mark a substitution. In a docstring these two are lengths.
rst_epilog = "\n".join(rf".. |{vector}| replace:: \|{vector}\|" for vector in "Lω")
autodoc_typehints = "none"
autosummary_generate = False
numpydoc_show_class_members = False
toc_object_entries_show_parents = "hide"

html_theme = "pydata_sphinx_theme"
html_theme_options = {"header_links_before_dropdown": 7, "footer_start": [], "navbar_align": "left"}
html_sidebars = {page: [] for page in ("index", "lab", "CHANGELOG", "CONTRIBUTING")}
html_static_path = ["site.css"]
html_css_files = ["site.css"]
html_copy_source = False
html_show_search_summary = False  # a browser cannot fetch the summaries from a folder on disk
html_math_renderer = "mathml"


def write_mathml(writer, node):
    writer.body.append(convert(node.astext(), display="block" if isinstance(node, nodes.math_block) else "inline"))
    raise nodes.SkipNode


def setup(app):
    app.add_html_math_renderer("mathml", (write_mathml, None), (write_mathml, None))
