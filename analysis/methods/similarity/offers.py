"""The similarity measures that a study has, by name: [matched_|mismatched_]KIND_to[_others][:FACTOR=LEVEL]."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from typing import Literal

from analysis._base.arrays import Floats
from analysis._base.words import capitalised
from analysis.methods.measures.measure import Measure
from analysis.methods.measures.scan import Scan
from analysis.methods.similarity.baseline import MOST_PICTURES
from analysis.methods.similarity.kinds import DEFAULT_KIND, KINDS, SimilarityKind
from analysis.methods.similarity.recurrence import RADIUS_DEG, recurrences
from analysis.methods.similarity.references import OTHERS, Reference, sole_grouping
from analysis.methods.similarity.scores import scores
from analysis.methods.similarity.scoring import MOST_OTHERS_PICTURES, MOST_OTHERS_VIEWINGS, MOST_OWN_PICTURES
from analysis.question.covariates import count_at
from analysis.question.term import MOST_LEVELS
from analysis.study.model import Study
from analysis.study.viewings import group_ids, varies_within

ScorePart = Literal["net", "matched", "mismatched"]
PARTS: tuple[ScorePart, ...] = ("net", "matched", "mismatched")
_Offer = dict[str, tuple[Measure, Callable[[Scan], Floats]]]

_RECUR = (
    f"Two fixations recur if they lie within {RADIUS_DEG}° or, where degrees are unknown, within a fifteenth of the "
    "longer side (Anderson et al., 2013)."
)
_RECURRENCES = {
    "recurrence": ("Recurrence", "The share of a trial's pairs of fixations that recur."),
    "recurrence_determinism": (
        "Determinism of recurrences",
        "The share of recurring pairs that belong to a repeated run of at least two fixations. Blank without any.",
    ),
    "recurrence_laminarity": (
        "Laminarity of recurrences",
        "How far places are fixated at least twice running, before or after another look. Blank without any pair.",
    ),
    "recurrence_centre": (
        "Centre of recurrence mass",
        "The mean lag of recurring pairs, as a share of the longest possible. Blank without any.",
    ),
}


@dataclass(frozen=True)
class SimilarityMeasure:
    """What a similarity measure's name stands for. Called with a scan, it gives (trials,) values."""

    reference: Reference = OTHERS
    kind: str = DEFAULT_KIND
    part: ScorePart = "net"

    @property
    def name(self) -> str:
        return f"{self.part}_" * (self.part != "net") + self.kind + self.reference.suffix

    def __call__(self, scan: Scan) -> Floats:
        return getattr(scores(scan, self.reference, self.kind), self.part)


@lru_cache(maxsize=2)
def similarity_measures(study: Study) -> _Offer:
    grouping = sole_grouping(study)
    offer: _Offer = {}
    for reference, is_listed in _references(study):
        for name, kind in KINDS.items():
            for part in PARTS if study.has(kind.needs) else ():
                score = SimilarityMeasure(reference, name, part)
                measure = Measure(
                    _label(kind, reference, part),
                    "",
                    f"{_rule(kind, study)}. {_against(kind, reference, grouping)} {_baseline(kind, reference, part)}",
                    is_signed=True,
                    is_on_request=True,
                    is_listed=is_listed and score == SimilarityMeasure(reference),
                    short_label=kind.label if part == "net" else f"{kind.label}, {part}",
                    reads_rois=kind.method == "alignment",
                    rises_with_count=True,
                    also_rises_with=count_at(reference.factor, reference.level) if reference.is_own else "",
                )
                offer[score.name] = measure, score
                if reference.factor and study.columns[reference.factor].belongs_to == "participant":
                    # Nobody is in two groups, so the shorter name can only mean other people.
                    short = replace(score, reference=replace(reference, is_own=True)).name
                    offer[short] = replace(measure, is_listed=False), score
    for index, (name, (label, rule)) in enumerate(_RECURRENCES.items()):
        offer[name] = Measure(label, "%", f"{rule} {_RECUR}", is_on_request=True), partial(_recurrence, index)
    return offer


def _recurrence(index: int, scan: Scan) -> Floats:
    return recurrences(scan)[index]


def _references(study: Study) -> Iterator[tuple[Reference, bool]]:
    """Each with whether menus show it."""
    yield OTHERS, True
    viewing = group_ids(study.trial_labels, ["participant", "stimulus"])
    for factor in study.factors:
        owner, levels = study.columns[factor].belongs_to, study.levels(factor)
        if owner in ("participant", "trial") and (len(levels) <= MOST_LEVELS or factor == "repetition"):
            labels = study.trial_labels[factor]
            is_named = (labels != "").to_numpy()
            is_revisited = varies_within(labels[is_named], viewing[is_named])
            for level in levels:
                if owner == "trial":
                    yield Reference(factor, level, is_own=True), is_revisited and len(levels) <= MOST_LEVELS
                is_a_group = (
                    owner == "participant" and len(levels) > 1 and not study.columns[factor].is_number
                )
                yield Reference(factor, level), is_a_group


def _label(kind: SimilarityKind, reference: Reference, part: ScorePart) -> str:
    label = f"{kind.label} to {reference.label}"
    return label if part == "net" else capitalised(f"{part} {label[:1].lower()}{label[1:]}")


def _rule(kind: SimilarityKind, study: Study) -> str:
    lacks_degrees = kind.method == "maps" and study.px_per_degree is None
    return kind.rule + ", where a thirtieth of the longer side stood for a degree" * lacks_degrees


def _against(kind: SimilarityKind, reference: Reference, grouping: str) -> str:
    at_level = f" with {reference.factor} = {reference.level}" * bool(reference.factor)
    if reference.is_own:
        several = "pooled into one map" if kind.method == "maps" else "averaged over"
        return f"The reference is the same person's whole viewings{at_level}, {several}."
    how = (
        "correlations are averaged over people before the transform"
        if kind.method == "maps"
        else f"scores are averaged over up to {MOST_OTHERS_VIEWINGS} viewings of each level"
    )
    otherwise = f" or, where none are compared, those of {grouping}" * (
        grouping not in ("", reference.factor)
    )
    which = at_level or ", within any filters of conditions or groups"
    return (
        f"The reference is the other people's viewings{which}; {how}, and the compared levels{otherwise} weigh "
        "equally."
    )


def _baseline(kind: SimilarityKind, reference: Reference, part: ScorePart) -> str:
    most = MOST_OWN_PICTURES if reference.is_own else MOST_OTHERS_PICTURES
    others = (
        f"the mean for up to {MOST_PICTURES if kind.method == 'maps' else most} other pictures of like size, which "
        "shows what the centre and habits give"
    )
    return {
        "net": f"The score is that for the same picture less {others}.",
        "matched": "The score is that for the same picture, so it includes what the centre and habits give.",
        "mismatched": f"The score is {others}.",
    }[part]
