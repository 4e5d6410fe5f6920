"""From trials to the ANOVA table of an ROI measure."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from analysis._base.words import counted, joined
from analysis.inference.anova import FIRST, SECOND, AnovaCells, AnovaRow, complete_anova
from analysis.inference.incomplete_anova import incomplete_anova
from analysis.inference.shuffles import Shuffles
from analysis.methods.roi.measuring import Measured
from analysis.question.design import Design

_MOST_SPARSE_IMAGES, _LEAST_FILLED = 500, 0.25


@dataclass(frozen=True, eq=False)
class Anova:
    factors: tuple[str, str]
    effects: tuple[AnovaRow, ...]
    description: str
    incomplete: tuple[str, ...] = ()  # participants who lack a cell
    is_of_model: bool = False  # its one row is the mixed model's

    def name_of(self, effect: AnovaRow) -> str:
        return {FIRST: self.factors[0], SECOND: self.factors[1]}.get(effect.term, "interaction")


def is_of_plain_levels(design: Design) -> bool:
    return not (design.term.is_slope or design.term.adjust or design.by_pictures)


def has_anova(measured: Measured) -> bool:
    """Whether an ANOVA can be made.

    It needs plain levels of people's trials, and a measure that a trial has either at all margins or at none.
    """
    is_missing = np.isnan(measured.amounts)
    if not is_of_plain_levels(measured.design) or is_missing.all():
        return False
    return bool((is_missing.any(axis=1) == is_missing.all(axis=1)).all())


def is_sparse(design: Design) -> bool:
    """Whether a table of people by images would be vast and nearly empty, as with random pairs of pictures."""
    images = len(design.all_rows)
    filled = len(design.trials[["participant", "image"]].drop_duplicates()) / (images * design.people)
    return images > _MOST_SPARSE_IMAGES and filled < _LEAST_FILLED


def anova_across(measured: Measured, across: str, shuffles: Shuffles) -> Anova:
    """The compared factor by 'stimulus', or by another column, within which images are averaged."""
    design = measured.design
    if across == "stimulus":
        second = design.trials["image"]
    else:
        second = design.selection.study.trial_labels[across].iloc[design.trial_id]
    return anova_of([measured], [second], across, shuffles)


def anova_of(
    parts: Sequence[Measured], seconds: Sequence[pd.Series], across: str, shuffles: Shuffles
) -> Anova:
    """The ANOVA of the compared factor by a second one. `seconds` gives its level in each part's trials."""
    cells, people = _cells(parts, seconds)
    effects = (
        complete_anova(cells)
        if cells.is_complete
        else incomplete_anova(cells, shuffles, across != "stimulus")
    )
    by_trial = len(set(people)) == 1
    if cells.is_complete and cells.has_groups and not by_trial:
        flipped = {each.term: each.p for each in incomplete_anova(cells, shuffles, True)}
        effects = [replace(each, p_flipped=flipped.get(each.term)) for each in effects]
    lacks_a_cell = cells.present.sum(axis=(1, 2)) < np.prod(cells.present.shape[1:], where=cells.is_within)
    incomplete = [name for name, lacks in zip(people, lacks_a_cell, strict=True) if lacks]
    factors = parts[0].design.term.column, across
    text = _description(cells, factors, by_trial)
    if incomplete:
        text += f" Participants who lack a cell were kept, with their other cells ({joined(incomplete)})."
    if not effects:
        text += " There are too few to test."
    return Anova(factors, tuple(effects), text, tuple(incomplete))


def _cells(parts: Sequence[Measured], seconds: Sequence[pd.Series]) -> tuple[AnovaCells, list[str]]:
    """The ANOVA's cells, and whom each row belongs to. Each image's trials are pooled, and then images are averaged."""
    trials = pd.concat(
        [
            each.design.trials.assign(second=own.astype(str).to_numpy())
            for each, own in zip(parts, seconds, strict=True)
        ]
    )
    amounts = np.vstack([each.amounts[:, :-1] for each in parts])
    totals = np.concatenate(
        [np.ones(len(each.amounts)) if each.totals is None else each.totals for each in parts]
    )
    is_kept = (totals > 0) & ~np.isnan(amounts[:, 0]) & (trials["second"] != "").to_numpy()
    trials, amounts, totals = trials[is_kept], amounts[is_kept], totals[is_kept]
    unit, people = pd.factorize(trials["participant"])
    if len(people) == 1:
        unit = pd.factorize(trials.index)[0]
        people = people.repeat(unit.max() + 1)
    first = np.unique(trials["cell"] % len(parts[0].design.term.levels), return_inverse=True)[1]
    second = pd.factorize(trials["second"])[0]
    shape = len(people), first.max() + 1, second.max() + 1
    keys = [np.ravel_multi_index((unit, first, second), shape), trials["image"].cat.codes.to_numpy()]
    on_images = pd.DataFrame(amounts).groupby(keys).sum().div(pd.Series(totals).groupby(keys).sum(), axis=0)
    means = on_images.groupby(level=0).mean()
    values = means.reindex(range(np.prod(shape)), fill_value=0).to_numpy().reshape(*shape, -1)
    return AnovaCells(values, np.isin(np.arange(np.prod(shape)), means.index).reshape(shape)), list(people)


def _description(cells: AnovaCells, factors: tuple[str, str], by_trial: bool) -> str:
    kinds, crossing = set(), []
    for name, levels, is_within in zip(factors, cells.present.shape[1:], cells.is_within, strict=True):
        if levels > 1:
            kind = "within" if is_within else "between"
            kinds.add(kind)
            crossing.append(f"{name} ({levels} levels)" if by_trial else f"{name} ({levels} levels, {kind})")
    if not cells.is_complete:
        title = "Least squares on incomplete cells, p by sign-flipping shuffles"
    elif by_trial:
        title = "ANOVA over one participant's trials"
    elif "within" in kinds:
        title = "Mixed ANOVA" if "between" in kinds else "Repeated-measures ANOVA"
    else:
        title = "Between-participants ANOVA"
    units = counted(len(cells.values), "trial" if by_trial else "participant")
    return f"{title}: {' by '.join(crossing)}, {units}."
