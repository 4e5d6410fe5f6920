"""Sphinx's settings for the manual. `python3 run.py docs` builds it."""

import re

from pygments.lexers.special import TextLexer
from sphinx.application import Sphinx

import analysis

project = html_title = "gazediff"
release = analysis.__version__
extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]
exclude_patterns = ["_build"]
myst_enable_extensions = ["colon_fence"]
myst_heading_anchors = 4
smartquotes = False  # They would turn an option's two hyphens into a dash.
html_theme = "furo"
html_favicon = "../assets/icon.svg"
html_show_copyright = False
html_copy_source = False


def add_sidebar(app: Sphinx, page: str, source: list[str]) -> None:
    """Makes the sidebar from the lists of index.md, which so stays plain Markdown."""
    if page != "index":
        return
    for section in source[0].split("\n## ")[1:]:
        caption = section.partition("\n")[0]
        pages = re.findall(r"^- \[(.+?)\]\(([\w-]+)\.md\)", section, re.MULTILINE)
        entries = "".join(f"{title} <{name}>\n" for title, name in pages)
        source[0] += f"\n```{{toctree}}\n:hidden:\n:caption: {caption}\n\n{entries}```\n"


def setup(app: Sphinx) -> None:
    app.add_lexer("output", TextLexer)  # What an example prints.
    app.connect("source-read", add_sidebar)
