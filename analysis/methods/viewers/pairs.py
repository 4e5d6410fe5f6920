"""Any two trials, and their plain scores."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from analysis._base.errors import GazediffError
from analysis.methods.measures.scan import Scan
from analysis.methods.similarity.kinds import DEFAULT_KIND, KINDS, pair_scores
from analysis.methods.viewers.matched import OnSimilarity
from analysis.question.design import Design, design_of
from analysis.question.selection import select
from analysis.study.model import Study


@dataclass(frozen=True, eq=False)
class Pair:
    design: Design  # of every trial, since a reference need not pass the filters
    choices: tuple[dict[str, int], dict[str, int]]  # for each side, the design's rows on its picture, by name
    names: tuple[str, str]

    @property
    def rows(self) -> list[int]:
        return [choices[name] for choices, name in zip(self.choices, self.names, strict=True)]

    def scores(self, request: OnSimilarity[Any]) -> dict[str, float]:
        """The pair's plain score of each kind, without a baseline.

        Maps get only one width of smoothing. A score is left out if a trial is too short for it.
        """
        design, study = self.design, self.design.selection.study
        areas = replace(request, measure="alignment_to_others").areas(study)
        scan = Scan.of_design(design.only(np.isin(np.arange(len(design.trials)), self.rows)), areas)
        first, second = np.searchsorted(scan.trial_id, design.trial_id[self.rows])[:, None]
        asked = request.score(study).kind
        kinds = [asked if KINDS[asked].method == "maps" else DEFAULT_KIND]
        kinds += [name for name, kind in KINDS.items() if kind.method != "maps" and study.has(kind.needs)]
        found = {name: float(pair_scores(scan, first, second, name)[0]) for name in kinds}
        return {name: score for name, score in found.items() if not np.isnan(score)}


def pair_of(
    study: Study, request: OnSimilarity[Any], pictures: tuple[str, str], names: tuple[str | None, str | None]
) -> Pair:
    """The two trials that are named.

    If the left name is not on its picture, a scored trial takes its place. If the right one is not, that trial's
    reference does.
    """
    design = design_of(select(study, replace(request.comparison.without_term, where=())), False)
    reference, person = request.score(study).reference, design.trials["participant"].cat.codes.to_numpy()
    lefts, rights = (
        _trials_on(design, each, [reference.factor, request.comparison.factor]) for each in pictures
    )
    is_reference = reference.is_at_level(study)[design.trial_id]
    is_scored = np.isin(design.trial_id, select(study, request.comparison).trials.index)
    is_scored &= ~(is_reference & reference.is_own)
    left = names[0] if names[0] in lefts else max(lefts, key=lambda name: is_scored[lefts[name]])
    is_same_person = person == person[lefts[left]]
    fit = 2 * (is_same_person == reference.is_own) + is_reference
    right = names[1] if names[1] in rights else max(rights, key=lambda name: fit[rights[name]])
    return Pair(design, (lefts, rights), (left, right))


def _trials_on(design: Design, picture: str, factors: list[str]) -> dict[str, int]:
    """The trials on a picture, by name. A name is made of the trial's own labels, so that no filter changes it."""
    study = design.selection.study
    rows = design.all_rows.get(study.stimulus(picture).name)
    if rows is None:
        raise GazediffError(f"No scanpath is left on {picture}. Choose another image.")
    labels = study.trial_labels.iloc[design.trial_id[rows]]
    named = dict.fromkeys([*factors, *study.viewing_columns])
    columns = [each for each in named if each in labels and each not in ("participant", "stimulus")]
    return {
        ", ".join([trial["participant"], *(f"{each} {trial[each]}" for each in columns if trial[each])]): int(
            row
        )
        for trial, row in zip(labels.to_dict("records"), rows, strict=True)
    }
