"""Sphinx's settings for the manual. `python3 run.py docs` builds it."""

import inspect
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
smartquotes_action = "D"  # Only the dash after a parameter's name. Quotation marks stay as they are typed.
autodoc_typehints = "none"
napoleon_use_ivar = True
default_role = "code"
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


def add_public_names(app: Sphinx, page: str, source: list[str]) -> None:
    """Puts each public name under the comment of reference.md that names the most of its module."""
    if page != "reference":
        return
    comments = re.findall(r"<!-- names from (.+) -->", source[0])
    comment_of = {f"analysis.{module}": comment for comment in comments for module in comment.split()}
    entries: dict[str, dict[str, str]] = {comment: {} for comment in comments}
    public = {name: own for name in analysis.__all__ if callable(own := getattr(analysis, name))}
    for name, own in sorted(public.items(), key=lambda item: inspect.isclass(item[1])):
        module = max(filter(own.__module__.startswith, comment_of), key=len, default="")
        # Nobody makes a result or a study by hand, so their constructors' arguments are left out.
        signature = (
            "" if "\nParameters\n" in inspect.cleandoc(own.__doc__) or inspect.isfunction(own) else "()"
        )
        kind = "autoclass" if inspect.isclass(own) else "autofunction"
        entries[comment_of.get(module, comments[-1])][name] = f".. {kind}:: analysis.{name}{signature}\n"
    for comment, directives in entries.items():
        links = ", ".join(f":py:obj:`~analysis.{name}`" for name in directives)
        block = f"```{{eval-rst}}\n{links}\n\n{''.join(directives.values())}```"
        source[0] = source[0].replace(f"<!-- names from {comment} -->", block)


def setup(app: Sphinx) -> None:
    app.add_lexer("output", TextLexer)  # What an example prints.
    app.connect("source-read", add_sidebar)
    app.connect("source-read", add_public_names)
