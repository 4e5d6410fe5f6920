"""The words that pages use, explained at the foot of each from the manual's glossary."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path

from dash import html

# A wheel carries the glossary beside this file; a checkout has it in the manual.
_IN_WHEEL = Path(__file__).with_name("glossary.md")
_GLOSSARY = _IN_WHEEL if _IN_WHEEL.exists() else Path(__file__).parents[2] / "docs/glossary.md"


@cache
def definitions() -> dict[str, str]:
    """Each heading of the glossary, with the first paragraph below it."""
    entries = _GLOSSARY.read_text(encoding="utf-8").split("\n## ")[1:]
    paragraphs = (entry.split("\n\n") for entry in entries)
    return {name: " ".join(definition.split()) for name, definition, *_ in paragraphs}


def terms(names: Iterable[str]) -> html.Details | None:
    entries = [part for name in names for part in (html.Dt(name), html.Dd(definitions()[name]))]
    if not entries:
        return None
    return html.Details([html.Summary("Terms on this page"), html.Dl(entries)], className="terms")
