"""Sphinx's settings for `./dev docs`. The modules beside this one fill its empty source folder."""

import sys
from pathlib import Path

import hetra

_HERE = Path(__file__).parent
sys.path += [str(_HERE), str(_HERE.parents[1] / "tools")]

project = "hetra"
release = hetra.__version__
extensions = [
    "breathe",
    "myst_parser",
    "sphinx.ext.napoleon",
    "sphinx_copybutton",
    "guides",
    "header_reference",
    "numpy_reference",
    "python_entries",
    "python_reference",
]

nitpicky = True
# A type in a signature is a link if the reference has it, and otherwise plain text.
nitpick_ignore_regex = [("(c|cpp):identifier", ".*"), ("py:(class|exc)", r"(?!hetra\.).*")]

myst_enable_extensions = ["attrs_block"]
myst_heading_anchors = 6
smartquotes_action = "D"  # Dashes only, since quotes are often code.

default_role = "name"
napoleon_use_rtype = False
strip_signature_backslash = True
python_use_unqualified_type_names = True
maximum_signature_line_length = 88
toc_object_entries_show_parents = "hide"

breathe_domain_by_extension = {"h": "c"}
breathe_show_include = False
c_id_attributes = ["__dpctl_give", "__dpctl_keep", "__dpctl_null", "__dpctl_take"]

html_theme = "furo"
html_title = f"hetra {release}"
html_static_path = ["static"]
html_css_files = ["hetra.css"]
html_js_files = ["search_order.js"]
# A browser cannot fetch the excerpts of a site that it opened from disk.
html_show_search_summary = False
html_copy_source = False
html_domain_indices = False
html_show_copyright = False
copybutton_exclude = ".linenos, .gp, .go"
