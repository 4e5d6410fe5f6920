"""Data Viewer's interest areas, with the times at which each is shown."""

import math
from collections import defaultdict
from collections.abc import Iterator

from analysis.importing.readers.interest_areas import Area, areas_in
from analysis.importing.roi_files.drawn import ALWAYS, DrawnRoi, PeriodMs
from analysis.importing.roi_files.timing import MOVES, SLACK_MS


def read(text: str, source: str) -> Iterator[DrawnRoi]:
    """An area that moves has a line for each of its places, all with its number and label."""
    areas = areas_in(text, source)
    display_starts_ms = sorted({-area.offsets_ms[0] for area in areas if len(area.offsets_ms) == 1})
    lines_of = defaultdict(list)
    for area in areas:
        lines_of[area.number, area.name].append(area)
    for lines in lines_of.values():
        first = lines[0]
        if any(area.shape != first.shape for area in lines):
            yield DrawnRoi(first.place, None, first.name, MOVES, "screen")
            continue
        for area in lines:
            yield DrawnRoi(
                first.place, None, area.name, area.shape, "screen", _shown_ms(area, display_starts_ms)
            )


def _shown_ms(area: Area, display_starts_ms: list[float]) -> PeriodMs:
    """Offsets say how long ago something was, so later times are negative. Some scripts leave out the sign."""
    match area.offsets_ms:
        case (start_ms, end_ms):
            return (start_ms, end_ms) if start_ms < end_ms else (0 - start_ms, 0 - end_ms)
        case (offset_ms,):  # It came with a display, and the next display's areas take its place.
            later_ms = [each for each in display_starts_ms if each > SLACK_MS - offset_ms]
            zero_ms = display_starts_ms[0]
            return 0 - offset_ms - zero_ms, min(later_ms, default=math.inf) - zero_ms
    return ALWAYS
