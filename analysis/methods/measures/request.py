"""Every standard measure tested under the same shuffles, and corrected together."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from analysis._base.progress import Reporter
from analysis._base.words import joined
from analysis.inference.pooled import (
    people_means,
)
from analysis.inference.shuffles import DEFAULT_SHUFFLES
from analysis.inference.verdicts import FEWEST_PEOPLE, any_of
from analysis.methods.measures.asked import OnMeasures
from analysis.methods.measures.result import Key, MeasureFinding, Measures, Preference
from analysis.methods.measures.scan import Scan
from analysis.methods.similarity.sharing import SHARING_STEP, as_tested, shares_its_reference
from analysis.pipeline.driver import TestRequest
from analysis.pipeline.finding import Finding
from analysis.pipeline.numbers import Numbers
from analysis.pipeline.run import Run
from analysis.question.comparison import Comparison
from analysis.question.design import Design, design_of, with_every_picture
from analysis.question.selection import Selection
from analysis.study.model import Study
from analysis.study.rois.shapes import Roi


def measures(
    study: Study,
    comparison: Comparison,
    rois: Sequence[Roi] | None = None,
    *,
    names: Sequence[str] = (),
    only: Sequence[str] = (),
    versus: Sequence[str] = (),
    union: bool = False,
    margin_px: float = 0,
    shuffles: int = DEFAULT_SHUFFLES,
    seed: int = 0,
    report: Reporter | None = None,
) -> Measures:
    """Test whether the standard measures differ between the levels, in whole trials and in each ROI.

    All the measures are corrected together, so naming fewer of them gives each more power.

    Parameters
    ----------
    {MeasuresRequest}

    Returns
    -------
    Measures
        The means, the difference and the test of each measure.

    Examples
    --------
    >>> result = measures(study, comparison, names=["target"], only=["fixation_share"])
    >>> print(result.headline.verdict)
    Differs
    """
    settings: dict[str, Any] = {"rois": rois, "names": names, "only": only, "versus": versus, "union": union}
    settings["margin_px"] = margin_px
    return MeasuresRequest(comparison=comparison, shuffles=shuffles, seed=seed, **settings).run(study, report)


@dataclass(frozen=True, kw_only=True, repr=False)
class MeasuresRequest(OnMeasures[Measures], TestRequest[Measures]):
    """The settings of one run of `measures`.

    Parameters
    ----------
    {MeasuresRequest}

    Examples
    --------
    >>> request = MeasuresRequest(comparison=comparison, names=["target"], only=["fixation_share"])
    >>> print(request.run(study).headline.verdict)
    Differs
    """

    name = "measures"
    title = "Measures"
    result_type = Measures
    matches = "nothing"  # The model gives each group its own variances.

    def design(self, selection: Selection) -> Design:
        return with_every_picture(design_of(selection, True))

    def tested(self, run: Run) -> Measures:
        design = run.design
        areas = self.areas(design.selection.study)
        scan = Scan.of_design(design, areas)
        columns, waits = self.columns(design, areas, self.versus, scan)
        self.require_differences(columns)
        keys, values = list(columns), np.column_stack(list(columns.values()))
        tested = np.column_stack([as_tested(design, scan, key.measure, columns[key]) for key in keys])
        run.record(*[SHARING_STEP] * any(shares_its_reference(scan, key.measure) for key in keys))
        numbers = Numbers(run, tested, shuffles_trials=design.people < FEWEST_PEOPLE)
        findings = numbers.findings("measures")
        run.measured(tested[:, numbers.estimated])
        follow_ups, behind_them = numbers.followed_up()
        compared = [column for column in findings if keys[column].versus and run.in_full]
        people, means = people_means(design, values[:, numbers.estimated])
        lacking = [key.title for column, key in enumerate(keys) if column not in findings]
        notes = [f"Not tested, since a level has no trial with it: {joined(lacking, 12)}."] if lacking else []
        notes += self.absence_notes(design.selection.study, keys)
        return run.result(
            self.result_type,
            any_of(list(findings.values())),
            notes,
            findings=tuple(_named(keys[column], each) for column, each in findings.items()),
            follow_ups=follow_ups,
            follow_up_findings=tuple(_named(keys[column], each) for column, each in behind_them),
            preferences=tuple(
                Preference(
                    key=keys[column],
                    level=design.term.cells[cell],
                    mean=findings[column].means[cell] or 0,
                    **test.values,
                )
                for (column, cell), test in numbers.against_zero("preferences", compared).items()
            ),
            participants=tuple(people),
            values=means,
            waits=tuple(each for each in waits if each.key in {keys[column] for column in findings}),
        )


def _named(key: Key, finding: Finding) -> MeasureFinding:
    return MeasureFinding(key=key, **vars(finding))
