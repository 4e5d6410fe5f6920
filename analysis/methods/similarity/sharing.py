"""Scores against other people are not independent: each trial is also part of the others' reference."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from analysis._base.arrays import Floats, Ints, group_means, orthonormal, without
from analysis.methods.measures.scan import Scan
from analysis.methods.similarity.offers import SimilarityMeasure, similarity_measures
from analysis.methods.similarity.scores import scores
from analysis.question.covariates import covariate
from analysis.question.design import Design

SHARING_STEP = (
    "Since each trial also serves as other people's reference, it entered the model as a pseudo-observation: its score "
    "plus its influence as a reference, centred within each picture and level. Standard deviations are those of the "
    "pseudo-observations."
)


def shares_its_reference(scan: Scan, name: str) -> bool:
    _, score = similarity_measures(scan.study).get(name, (None, None))
    return (
        isinstance(score, SimilarityMeasure) and not score.reference.is_own and name not in scan.study.trials
    )


def pseudo_observations(
    scan: Scan, name: str, values: Floats, cell: Ints, held: Sequence[pd.Series] = ()
) -> Floats:
    """(trials,) values that have the same means as the scores, and whose spread shows how uncertain those are.

    A trial affects a result twice: by its own score, and as a reference for the others' scores. Means of such scores
    are U-statistics (Hoeffding 1948, Annals of Mathematical Statistics 19, 293). A model of the plain scores sees only
    the first way, so it finds differences that are not there wherever groups look at different places.

    values: the measure's values, with NaN where a trial is not modelled.
    held: the model's slope and covariates.
    """
    score = similarity_measures(scan.study)[name][1]
    has_value = ~np.isnan(values)
    if not (isinstance(score, SimilarityMeasure) and has_value.any()):
        return values
    influence = getattr(scores(scan, score.reference, score.kind, as_reference=True), score.part)
    group = np.unique((scan.picture.astype(int) * (cell.max() + 1) + cell)[has_value], return_inverse=True)[1]
    columns = [np.nan_to_num(influence), *(pd.get_dummies(each.to_frame()).to_numpy(float) for each in held)]
    table = np.column_stack(columns)[has_value]
    table -= group_means(table, group)[group]
    found = values.copy()
    found[has_value] += without(orthonormal(table[:, 1:]), table[:, 0])
    return found


def as_tested(design: Design, scan: Scan, name: str, values: Floats) -> Floats:
    """(the design's trials,) the values that the model is given for a measure of whole trials."""
    if not shares_its_reference(scan, name):
        return values
    held = [covariate(scan.study, each).iloc[design.trial_id] for each in design.term.adjust]
    held += [design.trials["value"]] if design.term.is_slope else []
    return pseudo_observations(scan, name, values, design.cell, held)
