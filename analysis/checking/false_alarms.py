"""How often each method finds an effect in a study's own data once its labels mean nothing."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Annotated, Any

import numpy as np
import pandas as pd

from analysis._base.errors import GazediffError
from analysis._base.progress import Progress, Reporter, silent
from analysis._base.words import ALPHA, counted
from analysis.checking.leaks import THROUGH, WHOLE, LeakyGroupSplit, split_accuracies
from analysis.checking.runs import RunCount, interval_of
from analysis.checking.scrambling import scrambled
from analysis.inference.shuffles import Shuffles
from analysis.methods.compare.request import CompareRequest, decoded
from analysis.methods.maps.request import MapsRequest
from analysis.methods.measures.areas import NO_MARGIN, OnRois
from analysis.methods.measures.request import MeasuresRequest
from analysis.methods.roi.sweep import RoiRequest
from analysis.pipeline.driver import TestRequest
from analysis.pipeline.request import ShuffleCount
from analysis.pipeline.result import Result
from analysis.question.comparison import Comparison
from analysis.question.design import Design, work_out_design
from analysis.question.selection import select
from analysis.study.model import Study
from analysis.study.rois.displays import displays_of
from analysis.study.rois.shapes import Roi

DEFAULT_RUNS = 100
SHUFFLES_A_RUN = 199
_OVERALL, _SWEEP, _BOOTSTRAP = "The overall answer", "ROI sweep", "Prosser et al.'s bootstrap"


@dataclass(frozen=True)
class AlarmRate:
    """Runs in which a method found anything, anywhere in the study."""

    method: str
    is_ours: bool
    alarms: int
    runs: int

    @property
    def rate(self) -> float:
        return self.alarms / self.runs

    @property
    def ci(self) -> tuple[float, float]:
        return interval_of(self.alarms, self.runs)


@dataclass(frozen=True)
class SplitAccuracy:
    """The kernel decoder's mean accuracy under one way of holding data out."""

    split: str
    real: float
    shuffled: float


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class FalseAlarms(Result["AlarmsRequest"]):
    """What `false_alarms` returns. It has all that a `Result` has, and its `table` has a row for each method.

    Attributes
    ----------
    rates
        For each `method`, the number of `alarms` in so many `runs`.
    splits
        The decoder's accuracy with the `real` and with `shuffled` labels, for each way of holding data out.
    chance
        The accuracy of guessing.

    Examples
    --------
    >>> [rate.method for rate in false_alarms(study, comparison, runs=2).rates if rate.is_ours]
    ['The overall answer', 'Map tests', 'Measures']
    """

    rates: tuple[AlarmRate, ...]
    splits: tuple[SplitAccuracy, ...]
    chance: float

    @property
    def table(self) -> pd.DataFrame:
        return pd.DataFrame(
            {
                "method": each.method,
                "ours": each.is_ours,
                "rate": each.rate,
                "ci_low": each.ci[0],
                "ci_high": each.ci[1],
                "runs": each.runs,
            }
            for each in self.rates
        )

    @property
    def more_tables(self) -> Mapping[str, pd.DataFrame]:
        rows = [asdict(each) | {"chance": self.chance} for each in self.splits]
        return {"splits": pd.DataFrame(rows)} if rows else {}

    @property
    def answer(self) -> str:
        ours = self.rates[0]
        published = "".join(
            f", and the published bootstrap in {each.rate:.0%}"
            for each in self.rates
            if each.method == _BOOTSTRAP
        )
        return (
            f"With labels shuffled, the overall answer is a false alarm in {ours.rate:.0%} "
            f"of {counted(ours.runs, 'run')}{published}."
        )

    @property
    def detail(self) -> str:
        if not (shuffled := {each.split: each.shuffled for each in self.splits}):
            return ""
        return (
            f"With labels that mean nothing, a split through trials gives {shuffled[THROUGH]:.1%}, and whole "
            "trials held out "
            f"give {shuffled[WHOLE]:.1%}. Chance is {self.chance:.0%}."
        )

    def methods(self) -> str:
        return (
            f"We shuffled the labels {counted(self.rates[0].runs, 'time')}, and counted how often each method claimed "
            f"an effect, with {counted(self.request.shuffles, 'permutation')} each."
        )

    def numbers(self) -> dict[str, Any]:
        return {
            "false_alarms": self.table.to_dict("records"),
            "splits": [asdict(each) for each in self.splits],
        }


def false_alarms(
    study: Study,
    comparison: Comparison,
    rois: Sequence[Roi] = (),
    *,
    names: Sequence[str] = (),
    union: bool = False,
    runs: int = DEFAULT_RUNS,
    shuffles: int = SHUFFLES_A_RUN,
    seed: int = 0,
    report: Reporter | None = None,
) -> FalseAlarms:
    """Count how often each method finds an effect in your own data once the labels are shuffled, so that there is none.

    Parameters
    ----------
    {AlarmsRequest}
    rois
        The ROIs whose sweep is checked too. By default none is.

    Returns
    -------
    FalseAlarms
        Each method's rate of false alarms.

    Examples
    --------
    >>> false_alarms(study, comparison, runs=2).rates[0].runs
    2
    """
    settings: dict[str, Any] = {"rois": rois, "names": names, "union": union, "runs": runs}
    request = AlarmsRequest(comparison=comparison, shuffles=shuffles, seed=seed, **settings)
    return request.run(study, report)


@dataclass(frozen=True, kw_only=True, repr=False)
class AlarmsRequest(OnRois[FalseAlarms]):
    """The settings of one run of `false_alarms`.

    Parameters
    ----------
    {AlarmsRequest}

    Examples
    --------
    >>> AlarmsRequest(comparison=comparison, rois=(), runs=2).run(study).chance
    0.5
    """

    runs: RunCount = DEFAULT_RUNS
    shuffles: ShuffleCount = SHUFFLES_A_RUN
    margin_px: Annotated[float, NO_MARGIN] = 0

    name = "false_alarms"
    title = "False alarms"
    result_type = FalseAlarms
    takes_term = "always"
    is_slow = True
    is_symmetric = True
    needs_rois = False

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "margin_px", 0)

    def suits(self, study: Study) -> bool:
        return False

    def compute(self, study: Study, report: Reporter) -> FalseAlarms:
        return _counted(self, study, report)


def _counted(request: AlarmsRequest, study: Study, report: Reporter) -> FalseAlarms:
    design = work_out_design(select(study, request.comparison))
    methods = _our_methods(design, request.chosen(study))
    groups = LeakyGroupSplit.of(design.selection, design)
    seeds = request.draws.generator("runs").integers(2**62, size=request.runs).tolist()
    alarms, accuracies = [], []
    for run, seed in enumerate(seeds):
        report(Progress("Testing shuffled labels", run, request.runs))
        shuffled = scrambled(design, np.random.default_rng(seed))
        draws = Shuffles(request.shuffles, seed + 1)
        try:
            results = {name: each.test(shuffled, draws, silent) for name, each in methods.items()}
        except GazediffError:  # These labels happen to leave nothing to test.
            continue
        found = {(name, True): each.headline.passes for name, each in results.items()}
        if sweep := results.get(_SWEEP):
            anovas = [area.main for area in sweep.areas]
            found["ROI ANOVA at the best margin", False] = any(each.p.min() <= ALPHA for each in anovas)
        if design.can_decode:
            images = decoded(results[_OVERALL], work_out_design(shuffled), silent).stimuli
            found[_BOOTSTRAP, False] = any(each.published and each.published.significant for each in images)
            accuracies.append(split_accuracies(work_out_design(shuffled), seed))
        if groups:
            ours, as_published = groups.alarms(draws)
            found["Observers, participants shuffled", True] = ours
            found["Lee et al.'s 70/30 split", False] = as_published
        alarms.append(found)
    if not alarms:
        raise GazediffError("With shuffled labels, no image can be tested.")
    counts = pd.DataFrame(alarms).sum()
    rates = [AlarmRate(name, is_ours, int(count), len(alarms)) for (name, is_ours), count in counts.items()]
    real = pd.DataFrame(split_accuracies(design, each) for each in seeds[:10] if design.can_decode).mean()
    return FalseAlarms(
        rates=tuple(sorted(rates, key=lambda each: not each.is_ours)),
        splits=tuple(
            SplitAccuracy(name, real[name], mean) for name, mean in pd.DataFrame(accuracies).mean().items()
        ),
        chance=1 / len(design.term.levels),
    )


def _our_methods(design: Design, rois: tuple[Roi, ...]) -> dict[str, TestRequest[Any]]:
    comparison = design.selection.comparison
    methods: dict[str, TestRequest[Any]] = {
        _OVERALL: CompareRequest(comparison=comparison),
        "Map tests": MapsRequest(comparison=comparison),
        "Measures": MeasuresRequest(comparison=comparison, rois=rois),
    }
    if (displays_of(design.selection.study, rois)[1][design.trial_id[design.is_tested]] >= 0).any():
        methods[_SWEEP] = RoiRequest(comparison=comparison, rois=rois)
    return methods
