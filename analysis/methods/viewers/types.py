"""The matrix of people, and whether they fall into types."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pandas as pd

from analysis._base.arrays import Floats, Ints, group_means, group_rows, group_sums, share
from analysis._base.errors import GazediffError
from analysis._base.progress import Progress, Reporter
from analysis._base.words import ALPHA, joined
from analysis.inference.shuffles import DEFAULT_SHUFFLES
from analysis.methods.measures.scan import Scan
from analysis.methods.similarity.maps import density_maps, fisher_z, to_unit_length, unit_maps
from analysis.methods.viewers.clustering import Partition, centred, find_types, leading_axis
from analysis.methods.viewers.links import links_of
from analysis.methods.viewers.matrix import (
    FEWEST_PICTURES,
    MOST_OTHER_PICTURES,
    PairScores,
    baseline_pictures,
    comparable,
    matrices_of,
)
from analysis.methods.viewers.types_result import CountCheck, ViewerTypes
from analysis.pipeline.request import Request
from analysis.question.comparison import Comparison
from analysis.question.design import design_of
from analysis.question.selection import select
from analysis.study.model import Study


def viewer_types(
    study: Study,
    comparison: Comparison | None = None,
    *,
    shuffles: int = DEFAULT_SHUFFLES,
    seed: int = 0,
    report: Reporter | None = None,
) -> ViewerTypes:
    """Find how alike each pair of people look, and test whether they fall into types that hold on other pictures.

    Parameters
    ----------
    {ViewerTypesRequest}
    comparison
        It only chooses the trials and fixations. Nobody's level is used to find the types.

    Returns
    -------
    ViewerTypes
        The matrix of people, and each one's type.

    Examples
    --------
    >>> viewer_types(study, shuffles=199).matrix.shape
    (10, 10)
    """
    request = ViewerTypesRequest(comparison=comparison or Comparison(), shuffles=shuffles, seed=seed)
    return request.run(study, report)


@dataclass(frozen=True, kw_only=True, repr=False)
class ViewerTypesRequest(Request[ViewerTypes]):
    """The settings of one run of `viewer_types`.

    Parameters
    ----------
    {ViewerTypesRequest}

    Examples
    --------
    >>> ViewerTypesRequest(comparison=Comparison(), shuffles=199).run(study).pictures
    4
    """

    name = "types"
    title = "Types of viewer"
    result_type = ViewerTypes
    is_symmetric = True

    def suits(self, study: Study) -> bool:
        return False

    def compute(self, study: Study, report: Reporter) -> ViewerTypes:
        design = design_of(select(study, self.comparison), False)
        person, names = pd.factorize(design.trials["participant"], sort=True)
        scan, rng = Scan.of_design(design), self.draws.generator("halves")
        pictures, picture = np.unique(scan.picture, return_inverse=True)
        if len(names) < 2 or len(pictures) < 2:
            raise GazediffError(
                "A matrix of people takes at least two participants, and two pictures: one for the other's baseline."
            )
        baselines = baseline_pictures(study, pictures, rng)
        matrices = matrices_of(map_scores(scan, person, picture), len(names), baselines, rng, report)
        is_kept = comparable(matrices.whole)
        if is_kept.sum() < 2:
            raise GazediffError(
                "A matrix of people takes participants who saw the same pictures, and too few did."
            )
        matrices, is_used = matrices.among(is_kept), is_kept[person]
        shared = _shared_pictures(person[is_used], picture[is_used])
        report(Progress("Testing for types"))
        untested: tuple[Ints, list[Partition]] = np.zeros(is_kept.sum(), int), []
        type_of, cuts = (
            find_types(matrices.levelled, matrices.halves, self.draws)
            if shared >= FEWEST_PICTURES
            else untested
        )
        type_of_trial = type_of[np.cumsum(is_kept)[person[is_used]] - 1]
        counts, count_check = _counts(scan, person)[is_kept], None
        if type_of.any() and _differ(counts, type_of):
            scores = map_scores(scan, person, picture, is_covariance=True)
            again = matrices_of(scores, len(names), baselines, rng, report).among(is_kept)
            found, found_cuts = find_types(again.levelled, again.halves, self.draws)
            by_type = tuple(group_means(counts[:, None], type_of)[:, 0].tolist())
            count_check = CountCheck(by_type, int(found.max()) + 1, found_cuts[0].p)
        notes = list(design.selection.notes)
        if not is_kept.all():
            left_out = joined(list(names[~is_kept]), 12)
            notes.append(f"Left out, for sharing too few pictures with most of the others: {left_out}.")
        used = design.selection.fixations["trial_id"].isin(design.trial_id[is_used]).sum()
        return ViewerTypes(
            participants=tuple(names[is_kept]),
            type_of=tuple(type_of.tolist()),
            matrix=matrices.whole.astype(np.float32),
            order=tuple(np.lexsort([leading_axis(centred(matrices.levelled)), type_of]).tolist()),
            cuts=tuple(cuts),
            links=links_of(study, design.trial_id[is_used], type_of_trial) if type_of.any() else (),
            count_check=count_check,
            pictures=shared,
            has_repeats=bool(design.trials[is_used].duplicated(["participant", "stimulus"]).any()),
            fixations=design.selection.counts().of_which_tested(int(used)),
            notes=tuple(notes),
        )


def _counts(scan: Scan, person: Ints) -> Floats:
    """(people,) each one's mean number of fixations on a picture, over all its viewings."""
    viewed = pd.Series(scan.picture).groupby(person).nunique().to_numpy()
    return share(np.bincount(person, scan.total(scan.on_picture)), viewed)


def _differ(counts: Floats, type_of: Ints) -> bool:
    from scipy.stats import kruskal

    by_type = [counts[own] for own in group_rows(type_of).values()]
    return bool(np.ptp(counts) > 0 and kruskal(*by_type).pvalue <= ALPHA)


def _shared_pictures(person: Ints, picture: Ints) -> int:
    """How many pictures were seen by at least two people."""
    return int((pd.Series(person).groupby(picture).nunique() > 1).sum())


def map_scores(scan: Scan, person: Ints, picture: Ints, is_covariance: bool = False) -> PairScores:
    """Fisher's z of the correlation of people's maps. Someone's viewings of one picture make one map.

    is_covariance: gives instead the covariance of their densities, which more fixations do not raise.
    """
    trials_on, people = group_rows(picture), person.max() + 1

    # The ring of pictures comes back only to those it began with, so few maps need be held at once.
    @lru_cache(maxsize=MOST_OTHER_PICTURES + 2)
    def maps_on(picture: int) -> Floats:
        """(people, waves), NaN for those without gaze on it."""
        trials = trials_on[picture]
        own, viewer = scan.only(trials), person[trials]
        if is_covariance:
            maps = group_sums(density_maps(own), viewer, 1 / np.bincount(viewer)[viewer], people)
        else:
            maps = to_unit_length(group_sums(unit_maps(own), viewer, groups=people))
        return np.where(maps.any(axis=1, keepdims=True), maps, np.nan)

    def scores(first: int, second: int) -> Floats:
        products = maps_on(first) @ maps_on(second).T
        return products if is_covariance else fisher_z(products)

    return scores
