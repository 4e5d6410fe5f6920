"""What a click on a named thing changes in the address. None clears a key, and "page" leads to another page."""

from collections.abc import Sequence
from typing import Any

from analysis.pipeline.tested import Tested
from analysis.question.comparison import Comparison, filter_text
from analysis.question.term import Term

Changes = dict[str, str | list[str] | None]
PAGE_OF_PLACES = "/heatmaps"


def opens_picture(picture: str, page: str | None = None) -> Changes:
    """A place that was clicked on another picture lapses."""
    changes: Changes = {"image": picture, "x": None, "y": None}
    return changes | {"page": page, "show": None} if page else changes


def opens_image(result: Tested[Any], name: str, page: str | None = None) -> Changes:
    """`name` is what was tested: a picture, an item, or the common map."""
    is_picture = name in result.study.stimuli and not result.comparison.item
    return opens_picture(name if is_picture else result.design().picture_for(name), page)


def opens_follow_up(comparison: Comparison, term: Term) -> Changes:
    """A pair is the comparison of its two levels. A simple effect is that within a filter, with no interaction."""
    changes: Changes = {"focus": None}
    if len(term.levels) == 2 and not (comparison.slope or comparison.against):
        changes |= {"by": term.column, "a": term.levels[0], "b": term.levels[1]}
    if term.within:
        others = [each for each in comparison.where if each[0] != comparison.interaction]
        filters = [*others, (comparison.interaction, term.within)]
        changes |= {"interaction": None, "where": [filter_text(*each) for each in filters]}
    return changes


def on_click(opens: Sequence[Changes | None]) -> list[dict[str, Changes] | None]:
    """A trace's `customdata`, from what each of its points opens."""
    return [{"open": each} if each else None for each in opens]
