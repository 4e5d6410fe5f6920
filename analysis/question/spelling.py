"""One question can be spelt in several ways: with all levels or with their names, and in any order."""

from contextlib import suppress
from dataclasses import replace

from analysis._base.errors import GazediffError
from analysis.question.comparison import Comparison
from analysis.question.selection import select
from analysis.study.model import Study


def spelt_one_way(study: Study, comparison: Comparison, *, in_any_order: bool = False) -> Comparison:
    """Without the levels' names if those are all that there are.

    in_any_order: first puts them in the study's order, for what does not depend on which comes first.
    """
    if comparison.factor not in study.factors or not comparison.levels:
        return comparison
    known = study.levels(comparison.factor)
    if in_any_order and {*comparison.levels, *comparison.against} <= {*known}:
        sides = [sorted(side, key=known.index) for side in (comparison.levels, comparison.against)]
        levels, against = sorted(sides, key=lambda side: known.index(side[0]) if side else len(known))
        comparison = replace(comparison, levels=tuple(levels), against=tuple(against))
    if not comparison.against:
        of_all = replace(comparison, levels=())
        with suppress(GazediffError):  # There may be too many to compare at once.
            if comparison.levels == (select(study, of_all).term.levels if comparison.where else tuple(known)):
                return of_all
    return comparison
