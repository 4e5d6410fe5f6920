"""AOIs that move, or are shown for part of a trial. An ROI here has one shape, for the whole trial."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import pandas as pd

from analysis._base.errors import listed
from analysis.importing.roi_files.drawn import ALWAYS, DrawnRoi, PeriodMs
from analysis.importing.roi_files.options import option
from analysis.study.model import Study
from analysis.study.rois.shapes import EVERY_IMAGE, Shape
from analysis.study.viewings import group_ids, viewing_columns

MOVES = "moves or changes its shape, which an ROI cannot"
SLACK_MS = 50  # A few frames of the screen, and less than a fixation.


@dataclass(frozen=True)
class Keyframe:
    """An AOI's state from this time on. On the way to the next keyframe, its shape changes into that one's."""

    time_ms: float
    is_active: bool
    shape: Shape | str


def from_keyframes(aoi: DrawnRoi, keyframes: Sequence[Keyframe]) -> list[DrawnRoi]:
    """The AOI once for each period in which it is active. Before its first keyframe it is not."""
    keyframes = sorted(keyframes, key=lambda each: each.time_ms)
    periods, shapes = [], set()
    for keyframe, following in zip(keyframes, [*keyframes[1:], None], strict=False):
        if keyframe.is_active:
            periods.append((keyframe.time_ms, following.time_ms if following else math.inf))
            shapes.add(keyframe.shape)
            if following and not isinstance(following.shape, str):
                shapes.add(following.shape)
    if len(shapes) != 1:
        return [replace(aoi, shape=MOVES if shapes else "is never active")]
    (shape,) = shapes
    return [replace(aoi, shape=shape, shown_ms=period) for period in periods]


def trial_lengths_ms(study: Study) -> dict[str, float]:
    """For each image whose gaze has times, how long its longest trial surely lasted."""
    fixations = study.fixations
    lasted_ms = pd.Series(study.shown_ms, fixations.index)
    # The last fixation may have outlasted the picture, so only its onset counts.
    if study.has("onset"):
        lasted_ms = lasted_ms.fillna(fixations["onset"])
    if study.has("duration"):
        durations_ms = fixations["duration"]
        trial = group_ids(fixations, viewing_columns(fixations))
        lasted_ms = lasted_ms.fillna(durations_ms.groupby(trial).cumsum() - durations_ms)
    longest_ms = lasted_ms.groupby(fixations["stimulus"], observed=True).max().dropna()
    of_all = {EVERY_IMAGE: longest_ms.max()} if len(longest_ms) else {}
    return {str(image): length_ms for image, length_ms in longest_ms.items()} | of_all


def for_whole_trials(
    drawn: Sequence[DrawnRoi], lengths_ms: Mapping[str, float], source: str
) -> tuple[list[DrawnRoi], list[str]]:
    """Each shape once. One that is absent for part of its image's trials gets that reason. Also notes."""
    alike = defaultdict(list)
    latest_ms = defaultdict[str | None, float](float)  # Where the gaze has no times, the file's own must do.
    for each in drawn:
        alike[each.image, each.name or each.place, each.shape, each.where].append(each)
        latest_ms[each.image] = max([latest_ms[each.image], *filter(math.isfinite, each.shown_ms)])

    timed, unchecked = [], []
    for first, *others in alike.values():
        periods = _joined([each.shown_ms for each in (first, *others)])
        start_ms, end_ms = periods[0]
        length_ms = lengths_ms.get(str(first.image), latest_ms[first.image])
        if isinstance(first.shape, str):
            timed += [first, *others]
        elif start_ms > SLACK_MS or end_ms < length_ms - SLACK_MS:
            timed.append(replace(first, shape=_only_for_a_part(periods)))
        else:
            timed.append(replace(first, shown_ms=ALWAYS))
            if end_ms < math.inf and first.image not in lengths_ms:
                unchecked.append(first.name or first.place)
    if not unchecked:
        return timed, []
    return timed, [
        f"{source} gives an end time for {listed(dict.fromkeys(unchecked))}. The study's gaze has no times, "
        "so all of it counts."
    ]


def _joined(periods: list[PeriodMs]) -> list[PeriodMs]:
    """Periods that touch become one."""
    joined: list[PeriodMs] = []
    for start_ms, end_ms in sorted(periods):
        if joined and start_ms <= joined[-1][1] + SLACK_MS:
            joined[-1] = joined[-1][0], max(joined[-1][1], end_ms)
        else:
            joined.append((start_ms, end_ms))
    return joined


def _only_for_a_part(periods: list[PeriodMs]) -> str:
    start_ms, end_ms = periods[0]
    when = f"from {start_ms:.0f} ms on" if end_ms == math.inf else f"from {start_ms:.0f} to {end_ms:.0f} ms"
    again = ", and again later" if len(periods) > 1 else ""
    cure = f"To count it throughout, read its file with {option('ignore_times')}"
    return f"is shown for only part of a trial, {when}{again}. {cure}"
