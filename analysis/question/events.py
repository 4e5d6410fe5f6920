"""When the event that time counts from came in each trial, such as a word's onset or the response."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from analysis._base.arrays import Floats
from analysis._base.errors import GazediffError, listed
from analysis.importing.clocks import unit_named
from analysis.study.model import Study

TRIAL_END = "end"
# The column of events in a copy whose trials were cut. They were checked in the study itself.
IN_A_COPY = "event of the copy (ms)"

_LEAST_TYPICAL_MS, _LEAST_SHARE_OF_TRIAL = 30, 1 / 300
_LATEST_MS = 10_000  # A response may come long after a brief picture.
_NEARLY_ALL, _FEWEST_STEPS = 0.9, 20
_MOST_SETTINGS, _LEAST_GAP_IN_MEDIANS = 12, 0.05


@dataclass(frozen=True, eq=False)
class Events:
    time_ms: Floats  # (trials,) from the picture's onset. NaN where a trial has none.
    code_for_none: float | None = None


def event_called(time_from: str) -> str:
    return "the trial's end" if time_from == TRIAL_END else f"‘{time_from}’"


def event_columns(study: Study) -> list[str]:
    """The columns of numbers that could be times in the trial."""
    return [
        name
        for name in study.trials
        if name not in ("trial", "repetition", TRIAL_END) and study.columns[name].is_number
    ]


def events_of(study: Study, time_from: str, length_ms: Floats) -> Events:
    """Refuses a column that is not on the trials' own clock. `length_ms` is (trials,)."""
    if time_from == TRIAL_END:
        _require_ends(study)
        return Events(length_ms)
    _require_column(study, time_from)
    values, unit_ms = study.trials[time_from].to_numpy(float), unit_named(time_from)
    if time_from == IN_A_COPY:
        return Events(values)
    code = _code_for_none(values)
    time_ms = np.where(values == code, np.nan, values) * (unit_ms or 1)
    if unit_ms in (None, 1):
        _refuse_thousands(study, time_from)
    if unit_ms is None:
        _refuse_seconds(time_from, time_ms, length_ms)
    _refuse_other_clock(study, time_from, time_ms, length_ms)
    return Events(time_ms.round(6), code)


def _require_ends(study: Study) -> None:
    if TRIAL_END in study.trials:
        raise GazediffError(
            f"'{TRIAL_END}' could mean the trial's end or the column of that name. Import that under another name."
        )
    if not study.has("duration") and np.isnan(study.shown_ms).all():
        raise GazediffError(
            "The trials' ends are unknown, since this study has neither the fixations' durations nor the time at "
            "which each picture went. Count time from a column, such as the response time."
        )


def _require_column(study: Study, name: str) -> None:
    if name in event_columns(study):
        return
    if name not in study.columns or name in ("participant", "stimulus", "trial", "repetition"):
        problem = "no column of the trials has times under that name"
    elif study.columns[name].belongs_to == "fixation":
        problem = "it changes within trials"
    else:
        levels = pd.Series(study.levels(name), dtype=str)
        words = levels[~np.isfinite(pd.to_numeric(levels.str.replace(",", "."), errors="coerce"))]
        problem = (
            f"it holds {listed(list(words), 3) or 'nothing'}, where a trial needs a number or an empty cell"
        )
    raise GazediffError(
        f"Time cannot count from '{name}': {problem}. Use {listed([TRIAL_END, *event_columns(study)], 12)}."
    )


def _code_for_none(values: Floats) -> float | None:
    """Programs write 0, -1 or -999 for no response. Among measured times such a code stands far apart."""
    distinct = np.unique(values[~np.isnan(values)])
    if len(distinct) <= _MOST_SETTINGS or not distinct[0] <= 0 < distinct[1]:
        return None
    gap, usual_gap = distinct[1] - distinct[0], np.median(np.diff(distinct))
    is_apart = gap > max(_LEAST_GAP_IN_MEDIANS * np.median(distinct), usual_gap)
    return float(distinct[0]) if is_apart else None


def _refuse_thousands(study: Study, name: str) -> None:
    """Beside 850, a time of 1,250 would be read as a millisecond and a quarter."""
    texts = pd.Series(study.levels(name), dtype=str)
    marked = texts[texts.str.contains(r"\d[.,]\d")]
    if len(marked) and marked.str.fullmatch(r"-?[1-9]\d?[.,]\d{3}").all() and len(marked) < len(texts):
        raise GazediffError(
            f"In '{name}', '{marked.iloc[0]}' may hold a decimal mark or a thousands separator. Save the column "
            "without the latter, and import again."
        )


def _refuse_seconds(name: str, time_ms: Floats, length_ms: Floats) -> None:
    most = np.nanquantile(np.abs(time_ms), _NEARLY_ALL)
    usual_ms = np.nanmedian(length_ms)
    if 0 < most < max(_LEAST_TYPICAL_MS, _LEAST_SHARE_OF_TRIAL * usual_ms):
        raise GazediffError(
            f"'{name}' does not look like milliseconds: nearly all its values are {most:.3g} or less, and trials "
            f"last about {usual_ms:,.0f} ms. If it is a time, import it under a name that ends with its unit, such "
            f"as '{name}_s' for seconds."
        )


def _refuse_other_clock(study: Study, name: str, time_ms: Floats, length_ms: Floats) -> None:
    outside_ms = np.maximum(-time_ms, time_ms - length_ms)
    is_far = outside_ms > np.maximum(length_ms, _LATEST_MS)
    if is_far.sum() > (~np.isnan(outside_ms)).sum() / 2:
        median_ms, usual_ms = np.nanmedian(time_ms), np.nanmedian(length_ms)
        evidence = f"its median is {median_ms:,.0f} ms, and trials last about {usual_ms:,.0f} ms"
    elif _rises_with_trials(study, time_ms):
        evidence = "it rises from each trial to the next"
    else:
        return
    raise GazediffError(
        f"'{name}' is not on the trial's own clock: {evidence}. Each value must count from its picture's onset, so "
        "subtract that onset and import again."
    )


def _rises_with_trials(study: Study, time_ms: Floats) -> bool:
    if not ("trial" in study.trials and study.columns["trial"].is_number):
        return False
    trials = study.trials[["participant", "trial"]].assign(time_ms=time_ms).dropna().sort_values("trial")
    steps_ms = trials.groupby("participant", observed=True)["time_ms"].diff().dropna()
    return bool(len(steps_ms) >= _FEWEST_STEPS and (steps_ms > 0).mean() >= _NEARLY_ALL)
