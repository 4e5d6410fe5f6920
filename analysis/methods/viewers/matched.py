"""Matched beside mismatched similarity for each person. The test is the one that `measures` and `means` make."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Annotated, Any

import numpy as np

from analysis._base.arrays import Floats
from analysis._base.errors import GazediffError, listed
from analysis._base.progress import Reporter
from analysis._base.setting import Setting
from analysis.inference.pooled import people_means
from analysis.inference.shuffles import DEFAULT_SHUFFLES
from analysis.methods.describing.means import MeansRequest
from analysis.methods.measures.areas import OnRois
from analysis.methods.measures.request import MeasuresRequest
from analysis.methods.measures.scan import Scan
from analysis.methods.similarity.kinds import KINDS
from analysis.methods.similarity.offers import SimilarityMeasure, similarity_measures
from analysis.methods.similarity.scores import scores
from analysis.methods.viewers.matched_result import MeanSimilarity, Similarity
from analysis.pipeline.driver import TestRequest
from analysis.pipeline.request import Answer, NoShuffles
from analysis.pipeline.result import Result
from analysis.pipeline.run import Run
from analysis.question.comparison import Comparison
from analysis.question.design import Design, design_of, with_every_picture
from analysis.question.selection import Selection, select
from analysis.study.model import Study
from analysis.study.rois.shapes import Roi

USUAL_MEASURE = SimilarityMeasure().name


def similarity(
    study: Study,
    comparison: Comparison | None = None,
    rois: Sequence[Roi] | None = None,
    *,
    measure: str = USUAL_MEASURE,
    names: Sequence[str] = (),
    union: bool = False,
    margin_px: float = 0,
    shuffles: int = DEFAULT_SHUFFLES,
    seed: int = 0,
    report: Reporter | None = None,
) -> Similarity | MeanSimilarity:
    """Test whether gaze is more like a reference on the same picture than on other pictures.

    The reference can be a person's own earlier gaze, as in 'similarity_to:phase=study', or other people's, as in
    'multimatch_position_to_others'. Only the 'alignment' of strings reads ROIs.

    Parameters
    ----------
    {SimilarityRequest}
    comparison
        With a factor or a slope, the test asks whether that advantage depends on it. Without one, it asks whether
        there is any.

    Returns
    -------
    Similarity or MeanSimilarity
        The first with a factor or a slope, and the second without.

    Examples
    --------
    >>> similarity(study).estimate.value > 0
    True
    """
    comparison = comparison or Comparison()
    settings: dict[str, Any] = {"rois": rois, "names": names, "union": union, "margin_px": margin_px}
    settings |= {"comparison": comparison, "measure": measure, "shuffles": shuffles, "seed": seed}
    request = SimilarityRequest(**settings) if comparison.has_term else MeanSimilarityRequest(**settings)
    return request.run(study, report)


def similarity_scores(study: Study) -> dict[str, SimilarityMeasure]:
    """The measures that have a matched and a mismatched part, by name."""
    offered = {name: score for name, (_, score) in similarity_measures(study).items()}
    return {
        name: each
        for name, each in offered.items()
        if isinstance(each, SimilarityMeasure) and each.part == "net"
    }


@dataclass(frozen=True, kw_only=True, repr=False)
class OnSimilarity(OnRois[Answer]):
    measure: Annotated[
        str,
        Setting(
            "what is compared with what, such as similarity_to:phase=study", key="like", value_name="NAME"
        ),
    ] = USUAL_MEASURE

    needs_rois = False

    def suits(self, study: Study) -> bool:
        return False

    def score(self, study: Study) -> SimilarityMeasure:
        known = similarity_scores(study)
        if self.measure not in known:
            usual = [name for name in known if similarity_measures(study)[name][0].is_listed]
            raise GazediffError(
                f"'{self.measure}' is no similarity that this study has. It has {listed(usual, 20)}. "
                f"A name may also start with {listed(list(KINDS)[1:])}."
            )
        return known[self.measure]

    def chosen(self, study: Study) -> tuple[Roi, ...]:
        """The ROIs that the score reads. Only alignment reads any, so new ROIs make no other score out of date."""
        return super().chosen(study) if KINDS[self.score(study).kind].method == "alignment" else ()

    def of_measures(self, study: Study) -> dict[str, Any]:
        """The settings with which `measures` or `means` asks the same."""
        own = {each.name: getattr(self, each.name) for each in fields(OnRois)}
        return own | {"rois": self.chosen(study), "names": (), "only": (self.measure,)}

    def parts(self, design: Design) -> Floats:
        """(participants, cells, 2) each one's mean matched and mismatched score."""
        study = design.selection.study
        score = self.score(study)
        own = scores(Scan.of_design(design, self.areas(study)), score.reference, score.kind)
        return people_means(design, np.column_stack([own.matched, own.mismatched]))[1]


def _fields_of(result: Result[Any]) -> dict[str, Any]:
    return {each.name: getattr(result, each.name) for each in fields(result)}


@dataclass(frozen=True, kw_only=True, repr=False)
class SimilarityRequest(OnSimilarity[Similarity], TestRequest[Similarity]):
    """The settings of one run of `similarity` with a factor or a slope.

    Parameters
    ----------
    {SimilarityRequest}

    Examples
    --------
    >>> len(SimilarityRequest(comparison=comparison).run(study).findings)
    1
    """

    name = "similarity"
    title = "Similarity"
    result_type = Similarity
    matches = "nothing"  # As for the measures.

    def design(self, selection: Selection) -> Design:
        return with_every_picture(design_of(selection, True))

    def tested(self, run: Run) -> Similarity:
        tested = MeasuresRequest(**self.of_measures(run.design.selection.study)).tested(run)
        # A run for a confound needs only its verdict.
        return Similarity(**_fields_of(tested), parts=self.parts(run.design) if run.in_full else np.zeros(0))


@dataclass(frozen=True, kw_only=True, repr=False)
class MeanSimilarityRequest(OnSimilarity[MeanSimilarity]):
    """The settings of one run of `similarity` without a factor or a slope.

    Parameters
    ----------
    {MeanSimilarityRequest}

    Examples
    --------
    >>> MeanSimilarityRequest(comparison=Comparison()).run(study).estimate.people
    10
    """

    shuffles: NoShuffles = DEFAULT_SHUFFLES

    name = "mean_similarity"
    title = "Mean similarity"
    result_type = MeanSimilarity
    takes_term = "never"

    def compute(self, study: Study, report: Reporter) -> MeanSimilarity:
        means = MeansRequest(**self.of_measures(study)).compute(study, report)
        return MeanSimilarity(
            **_fields_of(means), parts=self.parts(design_of(select(study, self.comparison), True))
        )
