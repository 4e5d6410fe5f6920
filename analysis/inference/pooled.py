"""Tests of measures that mean the same on every image, and that some trials lack."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from analysis._base.arrays import Bools, Floats, Ints
from analysis._base.progress import Reporter, silent
from analysis._base.workers import for_images
from analysis.inference.effects import agreement_null, all_z_scores
from analysis.inference.estimates import Estimate
from analysis.inference.pools import Pool
from analysis.inference.pvalues import Null
from analysis.inference.schemes import PermutationScheme, schemes_of
from analysis.inference.shuffles import Shuffles
from analysis.inference.whom import Statistic, Whom, most_general
from analysis.question.design import Design


@dataclass(frozen=True, eq=False)
class Values:
    trial_id: Ints  # (trials,) rising
    values: Floats  # (trials, measures), NaN where a trial has none

    def on(self, trial_id: Ints) -> Floats:
        rows = np.searchsorted(self.trial_id, trial_id).clip(max=len(self.trial_id) - 1)
        return np.where((self.trial_id[rows] == trial_id)[:, None], self.values[rows], np.nan)


@dataclass(frozen=True, eq=False)
class ZScores:
    """One measure's z under each arrangement."""

    z: Floats
    joint_rows: Ints | None

    @property
    def null(self) -> Null:
        return Null(np.abs(self.z), self.joint_rows)


def pools_of(
    scheme: PermutationScheme, measured: Values, report: Reporter = silent
) -> list[tuple[Ints, Pool | None]]:
    """A pool for each set of measures that the same trials have."""
    patterns: dict[bytes, list[int]] = {}
    for index, column in enumerate(np.packbits(np.isnan(measured.values), axis=0).T):
        patterns.setdefault(column.tobytes(), []).append(index)
    sets = [np.array(each) for each in patterns.values()]
    trial_ids = (scheme.trial_id[rows] for rows in scheme.rows.values())
    by_image = (Values(trial_id, measured.on(trial_id)) for trial_id in trial_ids)
    work, names = partial(_parts, scheme, sets), list(scheme.rows)
    pools: dict[int, Pool] = defaultdict(scheme.pool)
    for parts in for_images(work, names, by_image, names=names, verb="Measuring", report=report):
        for index, part in parts.items():
            pools[index].add(part)
    return [(columns, pools.get(index)) for index, columns in enumerate(sets)]


def _parts(scheme: PermutationScheme, sets: Sequence[Ints], image: str, measured: Values) -> dict[int, Any]:
    parts = {}
    for index, columns in enumerate(sets):
        is_known = ~np.isnan(measured.values[:, columns[0]])
        if is_known.all() or (is_known.any() and scheme.can_use(image, measured.trial_id[is_known])):
            parts[index] = scheme.part(
                image, measured.trial_id[is_known], measured.values[np.ix_(is_known, columns)]
            )
    return parts


def shuffled_scores(scheme: PermutationScheme, measured: Values, report: Reporter = silent) -> list[ZScores]:
    """One for each measure. Where no trial has it, nothing ever varies."""
    scores: dict[int, ZScores] = {}
    for columns, pool in pools_of(scheme, measured, report):
        if pool is None:
            scores |= dict.fromkeys(columns, ZScores(np.zeros(scheme.arrangements), None))
            continue
        effects = pool.effects(report)
        for column, z in zip(columns, all_z_scores(effects).T, strict=True):
            scores[column] = ZScores(z, effects.joint_rows)
    return [scores[column] for column in range(len(scores))]


def shuffled_statistics(
    schemes: Mapping[Whom, PermutationScheme], measured: Values, report: Reporter = silent
) -> list[Statistic]:
    """For each measure, of an effect in either direction."""
    scores = {whom: shuffled_scores(scheme, measured, report) for whom, scheme in schemes.items()}
    return [
        {whom: own[column].null for whom, own in scores.items()} for column in range(measured.values.shape[1])
    ]


def pooled_agreement(scheme: PermutationScheme, measured: Values, report: Reporter = silent) -> Null:
    """One test of all the measures together. A trial has all of them, or none."""
    ((_, pool),) = pools_of(scheme, measured, report)
    return agreement_null(pool.effects(report)) if pool else Null(np.zeros(scheme.arrangements))


def estimates_of(design: Design, measured: Values) -> Estimate:
    """With one participant, trials stand in for people."""
    if design.people == 1 and not design.by_pictures:
        design = design.by_trial()
    arrays = {name: np.full(measured.values.shape[1], np.nan) for name in Estimate.__dataclass_fields__}
    for columns, pool in pools_of(most_general(schemes_of(design, Shuffles(1))), measured):
        if pool:
            for name, values in vars(pool.estimate()).items():
                arrays[name][columns] = values
    return Estimate(**arrays)


def people_means(design: Design, values: Floats, totals: Floats | None = None) -> tuple[list[str], Floats]:
    """The participants, and their (people, cells, measures) means: over an image's trials, then over images.

    values: (the design's trials, measures). With `totals` for each trial, they are the amounts of a ratio.
    """
    by_image = cell_means(design, values, totals)
    means = by_image.groupby(["participant", "cell"], observed=True).mean()
    people = list(means.index.unique("participant"))
    cells = range(len(design.term.cells))
    with_gaps = means.reindex(pd.MultiIndex.from_product([people, cells]))
    return people, with_gaps.to_numpy().reshape(len(people), len(cells), -1)


def over_people(means: Floats) -> Floats:
    """(cells, measures) from `people_means`, and NaN where nobody has a value."""
    return np.array([pd.DataFrame(own).mean() for own in means.swapaxes(0, 1)])


def cell_means(design: Design, values: Floats, totals: Floats | None = None) -> pd.DataFrame:
    """By participant, cell and image, of the tested trials."""
    is_tested: Bools = design.is_tested
    keys = [
        design.trials[name][is_tested].reset_index(drop=True) for name in ("participant", "cell", "image")
    ]
    groups = pd.DataFrame(values[is_tested]).groupby(keys, observed=True)
    if totals is None:
        return groups.mean()
    summed_totals = pd.DataFrame(totals[is_tested]).groupby(keys, observed=True).sum()
    return groups.sum() / summed_totals.replace(0, np.nan).to_numpy()
