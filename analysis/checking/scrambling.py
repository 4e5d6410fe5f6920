"""A study's own gaze under labels that mean nothing."""

from dataclasses import replace

import numpy as np

from analysis._base.arrays import Bools, Ints
from analysis.inference.counterbalancing import two_lists_of
from analysis.question.coding import varying_units
from analysis.question.design import Design
from analysis.question.selection import Selection


def scrambled(design: Design, rng: np.random.Generator) -> Selection:
    """The tested trials, with the compared column shuffled among the trials, people or pictures that it varies over."""
    selection, design = design.selection, design.only(design.is_tested)
    other, level = np.divmod(design.cell, len(design.term.levels))
    trials = design.trials.drop(columns="image")
    if (changes_list := _changing_lists(design, rng)) is not None:
        level = np.where(changes_list, 1 - level, level)
    else:
        source = _sources(design, other, rng)
        level = level[source]
        if design.term.is_slope:
            trials["value"] = trials["value"].to_numpy()[source]
    trials["cell"] = level + len(design.term.levels) * other
    fixations = selection.fixations[selection.fixations["trial_id"].isin(trials.index)]
    return replace(
        selection,
        trials=trials,
        fixations=fixations.assign(cell=trials.loc[fixations["trial_id"], "cell"].to_numpy()),
    )


def _changing_lists(design: Design, rng: np.random.Generator) -> Bools | None:
    """(trials,) whether each trial's person moves to the other counterbalancing list.

    Moving whole people keeps a Latin square of two levels intact. It is None for any other design.
    """
    if design.kind != "counterbalanced" or design.term.is_slope or design.term.other:
        return None
    if (lists := two_lists_of(design.by_people, design.rows.values())) is None:
        return None
    return (rng.permutation(lists) != lists)[design.by_people.unit]


def _sources(design: Design, other: Ints, rng: np.random.Generator) -> Ints:
    """(trials,) the trial whose label each one takes. `other` is its level of an interaction's second factor."""
    person, image = (
        np.unique(design.trials[name].cat.codes, return_inverse=True)[1] for name in ("participant", "image")
    )
    for owner in (person, image):
        if not varying_units(design.factors[0], owner).any():
            return rng.permutation(np.unique(owner, return_index=True)[1])[owner]
    keys = [other, person] if design.kind == "counterbalanced" else [other, person, image]
    source = np.empty(len(person), int)
    source[np.lexsort(keys)] = np.lexsort([rng.random(len(person)), *keys])
    return source
