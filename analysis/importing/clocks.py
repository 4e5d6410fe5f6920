"""Telling in what unit a table's times are, and on which clock."""

import re
from collections.abc import Iterable

import numpy as np
import pandas as pd

from analysis._base.arrays import Bools, Floats, Ints
from analysis.importing.options import TIME_UNITS_MS, as_role, option
from analysis.importing.overlaps import successive
from analysis.importing.samples import STEPS_MS
from analysis.importing.table_rows import TableRows

_UNITS = {
    "milliseconds": ("ms|msecs?|milliseconds?", 1.0),
    "seconds": ("s|secs?|seconds?", 1_000.0),
    "microseconds": ("[uµμ]s|microseconds?", 0.001),
    "nanoseconds": ("ns|nanoseconds?", 1e-6),
}
UNITS_MS = [unit_ms for _, unit_ms in _UNITS.values()]
# What is plausible. The first unit that fits is taken, beginning with the one that was stated.
DURATIONS_MS = (10, 9_000)
_STEPS_IN_DURATIONS = (0.02, 500)  # from one onset to the next
_ONSET_STEPS_MS = (5, 20_000)
_GAPS_MS = (-40, 500)  # from one fixation's end to the next one's onset
# At 1,000 microseconds a row, the rows might as well be fixations, a second apart.
_LEAST_SURE_STEP_US = 1_900
_LATEST_FIRST_ONSET_MS, _LEAST_SESSION_MS = 10_000, 2_000


def unit_named(text: str) -> float | None:
    """The milliseconds in the unit that a text names or ends with, as "start [s]" does. None if it names none."""
    for spellings, unit_ms in _UNITS.values():
        if re.search(rf"(^|[\W_])({spellings})\W*$", text.lower()):
            return unit_ms
    return 1.0 if text.endswith("ms") else None


def likely_unit(typical: float, plausible: tuple[float, float], candidates: Iterable[float]) -> float | None:
    """The first unit in which a typical value is plausible."""
    return next(
        (unit_ms for unit_ms in candidates if plausible[0] <= typical * unit_ms <= plausible[1]), None
    )


def typical_step(times: Floats, group: Ints) -> float:
    """The median step from one time to the next different one in the same group, whatever the rows' order."""
    if (np.diff(times) < 0).sum() > 0.3 * len(times):
        order = np.lexsort([times, group])
        times, group = times[order], group[order]
    steps = np.diff(times)[np.diff(group) == 0]
    return _median(steps[steps > 0])


def _median(values: Floats) -> float:
    values = values[~np.isnan(values)]
    return float(np.median(values)) if len(values) else np.nan


def to_milliseconds(rows: TableRows, trial: Ints, is_fixation: Bools, are_samples: bool) -> None:
    """A unit in a column's name is obeyed. Any other is changed only where the values show it, with a note.

    is_fixation: marks one row of each fixation.
    are_samples: whether `time` steps from sample to sample.
    """
    numbers, stated_ms = rows.numbers, TIME_UNITS_MS[rows.reading.settings.time_unit]
    units_ms: dict[str, float] = {}

    def settle(role: str, typical: float, plausible: tuple[float, float], candidates: list[float]) -> None:
        unit_ms = unit_named(rows.columns.get(role, "")) or rows.layout.units_ms.get(role)
        if unit_ms is None:
            if (numbers[role].dropna() % 1 == 0).all():  # Nobody times the eye in whole seconds.
                candidates = [each for each in candidates if each <= 1]
            unit_ms = likely_unit(typical, plausible, [stated_ms, *candidates])
            if unit_ms is None:  # The values say nothing, so go by the other columns.
                unit_ms = next(iter(units_ms.values()), stated_ms) if np.isnan(typical) else stated_ms
            if unit_ms != stated_ms:
                unit = next(name for name, (_, each_ms) in _UNITS.items() if each_ms == unit_ms)
                rows.reading.notes.append(f"By its values, '{rows.columns.get(role, role)}' is in {unit}.")
        units_ms[role] = unit_ms
        numbers[role] *= unit_ms

    def settle_onsets(role: str) -> None:
        onsets = numbers[role].to_numpy()[is_fixation]
        step = typical_step(onsets, trial[is_fixation])
        first, second = successive(trial[is_fixation], onsets)
        steps, lasted_ms = onsets[second] - onsets[first], rows.durations_ms[is_fixation][first]
        fitting = [each for each in UNITS_MS if len(steps) and _follow_one_another(steps * each, lasted_ms)]
        if not duration_ms > 0:
            settle(role, step, _ONSET_STEPS_MS, fitting)
            return
        settle(role, step / duration_ms, _STEPS_IN_DURATIONS, fitting)
        if step * units_ms[role] > _STEPS_IN_DURATIONS[1] * duration_ms:
            raise rows.reading.refusal(
                f"by '{rows.columns[role]}', fixations of {duration_ms:g} ms begin {step * units_ms[role]:g} ms "
                f"apart. Give the unit with {option('time_unit')}, or name the right column with {as_role('onset')}."
            )

    duration_ms = np.nan
    if rows.has("duration"):
        settle("duration", _median(numbers["duration"].to_numpy()[is_fixation]), DURATIONS_MS, UNITS_MS)
        duration_ms = _median(numbers["duration"].to_numpy()[is_fixation])
    if rows.has("onset") and rows.has("end") and not rows.has("duration"):
        length = _median((numbers["end"] - numbers["onset"]).to_numpy()[is_fixation])
        settle("onset", length, DURATIONS_MS, UNITS_MS)
    elif rows.has("onset"):
        settle_onsets("onset")
    if rows.has("time") and are_samples:
        step = typical_step(numbers["time"].to_numpy(), trial)
        is_doubtful = rows.reading.is_plain and not is_fixation.any() and 1 < step < _LEAST_SURE_STEP_US
        settle("time", step, STEPS_MS, [] if is_doubtful else UNITS_MS)
    elif rows.has("time"):
        settle_onsets("time")
    if rows.messages is not None:
        rows.messages["time"] *= units_ms.get("time", 1)
    for role in filter(rows.has, ("end", "zero", "until")):
        numbers[role] *= (
            unit_named(rows.columns.get(role, "")) or units_ms.get("onset") or units_ms.get("time", 1)
        )


def _follow_one_another(steps_ms: Floats, lasted_ms: Floats) -> bool:
    """Whether clearly most fixations begin soon after the one before has ended."""
    fits = np.where(
        np.isnan(lasted_ms),
        (steps_ms >= _ONSET_STEPS_MS[0]) & (steps_ms <= _ONSET_STEPS_MS[1]),
        (steps_ms - lasted_ms >= _GAPS_MS[0]) & (steps_ms - lasted_ms <= _GAPS_MS[1]),
    )
    return bool(fits.mean() > 0.6)


def is_session_clock(time_ms: Floats, trial: Ints, person: Ints) -> bool:
    """Whether times run on from trial to trial, or begin far too late to count from the picture."""
    spans = pd.DataFrame({"time": time_ms, "person": person}).groupby(trial)
    spans = spans.agg(first=("time", "min"), last=("time", "max"), person=("person", "first")).dropna()
    spans = spans.sort_values(["person", "first"])
    length_ms = (spans["last"] - spans["first"]).median()
    if spans["first"].abs().median() > max(_LATEST_FIRST_ONSET_MS, length_ms):
        return True
    follows = (spans["first"] > spans["last"].shift())[spans["person"].duplicated()]
    return bool(length_ms > 0 and follows.mean() >= 0.9 and spans["first"].max() >= _LEAST_SESSION_MS)
