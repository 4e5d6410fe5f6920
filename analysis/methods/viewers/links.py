"""Which of a study's factors the types go with. People who had one task, or one list of conditions, look alike."""

from dataclasses import dataclass

import pandas as pd

from analysis._base.arrays import Ints
from analysis.question.term import MOST_LEVELS
from analysis.study.model import Study

# By this much, people of one type must share a level more often than people of two.
_CLEAR_GAP = 0.25


@dataclass(frozen=True)
class Link:
    """How often two people had the same level of a factor on a picture."""

    factor: str
    within_types: float
    between_types: float


def links_of(study: Study, trial_id: Ints, type_of_trial: Ints) -> tuple[Link, ...]:
    """The factors that the types clearly go with, the closest first."""
    labels = study.trial_labels.iloc[trial_id]
    factors = [name for name in study.factors if name in labels and len(study.levels(name)) <= MOST_LEVELS]
    links = [_link(name, labels, type_of_trial) for name in factors]
    clear = [each for each in links if each.within_types - each.between_types >= _CLEAR_GAP]
    return tuple(sorted(clear, key=lambda each: each.between_types - each.within_types))


def _link(factor: str, labels: pd.DataFrame, type_of_trial: Ints) -> Link:
    codes = {
        name: labels[name].cat.codes.to_numpy().astype(int) for name in ("participant", "stimulus", factor)
    }
    # Someone may see a picture in several levels, so each level is a bit, and their sum names the set.
    bits = {"type": type_of_trial, "levels": 2 ** codes.pop(factor).clip(0, MOST_LEVELS)}
    viewings = pd.DataFrame(codes | bits).drop_duplicates().groupby(["stimulus", "participant", "type"]).sum()

    def pairs(*alike_in: str) -> int:
        people = viewings.groupby(["stimulus", *alike_in]).size()
        return int((people * (people - 1)).sum())

    within, agreeing_within = pairs("type"), pairs("type", "levels")
    between, agreeing_between = pairs() - within, pairs("levels") - agreeing_within
    return Link(factor, agreeing_within / max(within, 1), agreeing_between / max(between, 1))
