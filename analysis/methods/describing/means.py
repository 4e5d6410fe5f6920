"""Each measure's mean with its interval, and ROIs against chance and against each other."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any

import numpy as np

from analysis._base.arrays import Floats
from analysis._base.progress import Progress, Reporter
from analysis._base.words import counted
from analysis.inference.pooled import people_means
from analysis.inference.pvalues import holm
from analysis.inference.shuffles import DEFAULT_SHUFFLES
from analysis.methods.describing.chance import Chance, Chances, paths_a_trial
from analysis.methods.describing.estimates import MeanModels
from analysis.methods.describing.result import Baseline, Mean, Means
from analysis.methods.measures.areas import Areas
from analysis.methods.measures.asked import OnMeasures
from analysis.methods.measures.definitions import ROI_MEASURES
from analysis.methods.measures.result import Key, Wait
from analysis.methods.measures.scan import Scan
from analysis.methods.similarity.sharing import SHARING_STEP, as_tested, shares_its_reference
from analysis.pipeline.modelled import bounded, bounds_of
from analysis.pipeline.request import NoShuffles
from analysis.question.comparison import Comparison
from analysis.question.design import design_of
from analysis.question.selection import select
from analysis.study.model import Study
from analysis.study.rois.shapes import Roi

# Pairs grow with the square of this.
_MOST_PAIRED = 6
# With fewer trials that reach an ROI, or of either answer to a yes or no, a mean is far from normal.
_FEWEST_EVENTS = 10


def means(
    study: Study,
    comparison: Comparison,
    rois: Sequence[Roi] | None = None,
    *,
    names: Sequence[str] = (),
    only: Sequence[str] = (),
    versus: Sequence[str] = (),
    union: bool = False,
    margin_px: float = 0,
    seed: int = 0,
    report: Reporter | None = None,
) -> Means:
    """Describe a study without comparing levels: each measure's mean, and each ROI against chance and the others.

    Parameters
    ----------
    {MeansRequest}
    comparison
        Only its filters count, so `Comparison()` takes all the gaze.
    versus
        The ROIs whose mean each of the others is compared with. By default all pairs are compared.

    Returns
    -------
    Means
        The means with their intervals, and the tests of the ROIs.

    Examples
    --------
    >>> result = means(study, Comparison(), only=["fixation_share"])
    >>> result.table["roi"].tolist()
    ['target', 'other', 'elsewhere']
    """
    settings: dict[str, Any] = {"rois": rois, "names": names, "only": only, "versus": versus, "union": union}
    settings["margin_px"] = margin_px
    return MeansRequest(comparison=comparison, seed=seed, **settings).run(study, report)


@dataclass(frozen=True, kw_only=True, repr=False)
class MeansRequest(OnMeasures[Means]):
    """The settings of one run of `means`.

    Parameters
    ----------
    {MeansRequest}

    Examples
    --------
    >>> len(MeansRequest(comparison=Comparison(), only=["fixation_share"]).run(study).pairs)
    1
    """

    shuffles: NoShuffles = DEFAULT_SHUFFLES

    name = "means"
    title = "Means"
    result_type = Means
    takes_term = "never"

    def compute(self, study: Study, report: Reporter) -> Means:
        design, areas = design_of(select(study, self.comparison), True), self.areas(study)
        scan, models = Scan.of_design(design, areas), MeanModels(design)
        # With every ROI as a `versus`, waits get one limit, and no difference is taken yet.
        columns, waits = self.columns(design, areas, areas.names, scan)
        pairs, notes = self._pairs(columns, areas)
        report(Progress("Finding chance"))
        against = _AgainstChance(scan, areas, columns, waits, self.draws.generator("chance"), models)
        columns |= pairs
        found = []
        for done, (key, values) in enumerate(columns.items()):
            report(Progress("Fitting the models", done, len(columns)))
            own = models.estimate(as_tested(design, scan, key.measure, values))
            if not key.versus:
                own = replace(own, ci=bounded(own.value, own.ci, bounds_of(values)))
            found.append(Mean(key=key, estimate=own, **against.baselines(key, values)))
        found = _corrected(found)
        people, own_means = people_means(design, np.column_stack(list(columns.values())))
        return Means(
            means=tuple(each for each in found if not each.key.versus),
            pairs=tuple(each for each in found if each.key.versus),
            participants=tuple(people),
            values=own_means[:, 0],
            waits=tuple(each for each in waits if each.key in columns),
            steps=(
                *[SHARING_STEP] * any(shares_its_reference(scan, key.measure) for key in columns),
                *models.steps,
            ),
            paths=paths_a_trial(scan),
            others="trials" if areas.vary_by_trial else "pictures",
            allows_for_length=against.allows_for_length,
            fixations=design.selection.counts(),
            notes=(*design.selection.notes, *notes),
        )

    def _pairs(self, columns: Mapping[Key, Floats], areas: Areas) -> tuple[dict[Key, Floats], list[str]]:
        """Each trial's differences between ROIs, and a note of any ROIs that have none."""
        paired = areas.commonest(_MOST_PAIRED).names if len(areas.names) > _MOST_PAIRED else areas.names
        sides: list[tuple[str, tuple[str, ...]]] = [(one, (other,)) for one, other in combinations(paired, 2)]
        if self.versus:
            paired, sides = areas.names, [(roi, self.versus) for roi in areas.names if roi not in self.versus]
        pairs = {}
        for roi, versus in sides:
            for name in [key.measure for key in columns if key.roi == roi]:
                if all(Key(name, each) in columns for each in versus):
                    others = np.mean([columns[Key(name, each)] for each in versus], axis=0)
                    pairs[Key(name, roi, versus)] = columns[Key(name, roi)] - others
        pairs = {key: values for key, values in pairs.items() if not np.isnan(values).all()}
        self.require_differences(pairs)
        note = f"Of {counted(len(areas.names), 'ROI')}, the {len(paired)} on the most pictures were compared in pairs."
        return pairs, [note] * (len(paired) < len(areas.names))


class _AgainstChance:
    def __init__(
        self,
        scan: Scan,
        areas: Areas,
        columns: Mapping[Key, Floats],
        waits: Sequence[Wait],
        rng: np.random.Generator,
        models: MeanModels,
    ) -> None:
        self._names, self._models, self._columns = areas.names, models, columns
        self._chances: dict[str, Chance] = {}
        if measures := list(dict.fromkeys(key.measure for key in columns if key.roi)):
            chances = Chances(scan, areas, measures, {each.key.measure: each.limit for each in waits})
            self._chances = {"by_area": chances.by_area(rng), "by_others": chances.by_other_pictures(rng)}
            self._reached = chances.reached

    @property
    def allows_for_length(self) -> bool:
        return any(each.allows_for_length for each in self._chances.values())

    def baselines(self, key: Key, values: Floats) -> dict[str, Any]:
        """An ROI's chance levels, by their fields' names in `Mean`. Whole trials and 'elsewhere' have none."""
        return dict(self._baselines(key, values)) if key.roi in self._names else {}

    def _baselines(self, key: Key, values: Floats) -> Iterator[tuple[str, Baseline]]:
        own, *others = rois = [self._names.index(each) for each in (key.roi or "", *key.versus)]
        for name, chance in self._chances.items():
            by_roi = chance.values[key.measure]
            expected = by_roi[:, own] - (by_roi[:, others].mean(axis=1) if others else 0)
            if (has_both := ~np.isnan(values - expected)).any():
                events = [(self._reached[has_both][:, rois], chance.reached[has_both][:, rois])]
                if ROI_MEASURES[key.measure].is_yes_or_no:
                    real = np.column_stack(
                        [self._columns[Key(key.measure, self._names[each])] for each in rois]
                    )
                    yes = real[has_both], by_roi[has_both][:, rois]
                    events += [yes, (1 - yes[0], 1 - yes[1])]
                is_testable = all(max(real.sum(), drawn.sum()) >= _FEWEST_EVENTS for real, drawn in events)
                excess = self._models.estimate(values - expected) if is_testable else None
                yield name, Baseline(float(expected[has_both].mean()), excess)


def _corrected(found: Sequence[Mean]) -> list[Mean]:
    """Apply Holm's correction to all tests against chance together, and separately to all differences between ROIs."""
    beyond = _holm([each.p_chance_unadjusted for each in found])
    plain = _holm([each.estimate.p if each.key.versus else None for each in found])
    return [
        replace(each, p_chance=p, p_adjusted=own) for each, p, own in zip(found, beyond, plain, strict=True)
    ]


def _holm(p_values: Sequence[float | None]) -> list[float | None]:
    adjusted = iter(holm(np.array([p for p in p_values if p is not None])).tolist())
    return [None if p is None else next(adjusted) for p in p_values]
