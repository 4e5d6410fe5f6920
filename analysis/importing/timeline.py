"""Cutting a continuous recording into trials, by the messages that the experiment sent."""

import math
import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from analysis._base.arrays import Bools, Floats, Ints
from analysis._base.errors import listed
from analysis._base.words import joined
from analysis.importing.displays import (
    IMAGE_LOAD,
    NAMED_PICTURE,
    VARIABLE,
    Message,
    Picture,
    Span,
    TimedDisplay,
    loaded_displays,
    main_pictures,
    named_groups,
    shows_a_picture,
    timed_displays,
)
from analysis.importing.edges import OUTSIDE
from analysis.importing.event_times import event_labels, event_names, with_events
from analysis.importing.eyes import OTHER_EYE, one_eye
from analysis.importing.pictures import PICTURE_SUFFIXES
from analysis.importing.recording import Place, Reading, Recording, fixation_table, trial_facts
from analysis.importing.roles import NUMBER_ROLES, label_names, mapped, picture_column
from analysis.importing.samples import without_lost
from analysis.importing.settings import PATTERNS
from analysis.importing.spelling import without_slips
from analysis.importing.tables import column_key

# A reader's table of events. A blink has no x and y, and `block` counts the stretches of recording.
EVENT_COLUMNS = ["x", "y", "onset", "duration", "eye", "block", "is_blink"]

_STARTS = (
    r"(?i)^trial_?id\b[\s:=]*(?P<trial>\S*)(?!.*\bEND$)",
    r"(?i)^(start_trial|trial_?start)\b[\s:=]*(?P<trial>\S*)",
)
_AREA = re.compile(r"!V\s+IAREA\s+(?!FILE)(.*)")
# OpenSesame logs every variable that it has.
_BOOKKEEPING = re.compile(r"(time|count|response_time|response)_|_")
# A fixation that ended longer before the picture says nothing of where the trial began.
_LONGEST_WAIT_MS = 500
MARKED_TWICE = (
    "Trials are marked twice by their start message, and are taken to begin at the first. If the picture appeared at "
    "the second, give a word of that message, such as START, as the message at the picture's onset: the last counts."
)


@dataclass(frozen=True)
class Trial:
    start_ms: float
    end_ms: float
    labels: dict[str, str] = field(default_factory=dict)
    place: Place | None = None
    zero_ms: float | None = None  # what its times count from, if not from its start
    areas: str = ""

    @property
    def is_timed(self) -> bool:
        """Whether it has a start and a later end. A trial that was broken off, or never run, may have 0 or nothing."""
        return -math.inf < self.start_ms < self.end_ms < math.inf


@dataclass(frozen=True)
class _Start:
    messages_from_ms: float
    gaze_from_ms: float
    labels: dict[str, str] = field(default_factory=dict)


def trials_from(
    reading: Reading,
    blocks: Sequence[Span],
    messages: Sequence[Message],
    bare_pictures: bool = False,
    from_marks: bool = False,
) -> list[Trial]:
    """A trial for each picture shown. `bare_pictures` takes a message that is a file name as its onset.

    `from_marks` begins a trial at its message even if it is a recording's first.
    """
    messages = sorted(messages, key=lambda each: each.sent_ms)
    _require_patterns(reading, messages)
    starts = _starts(reading, blocks, messages, from_marks)
    times_ms = [each.sent_ms for each in messages]
    bounds = [bisect_left(times_ms, each.messages_from_ms) for each in starts]
    own_messages = [
        messages[first:last] for first, last in zip(bounds, [*bounds[1:], len(messages)], strict=True)
    ]
    loaded = [loaded_displays(reading, own, bare_pictures) for own in own_messages]
    # A background, a frame or a fixation dot comes with every picture.
    layered = [
        {each.name for each in display.pictures} for own in loaded for display in own if display.pictures[1:]
    ]
    in_every_display = set.intersection(*layered) if len(layered) > 1 else set()

    # Names that are sent ahead of their trial's start would go to the trial before.
    may_be_named = not any(loaded) and not any(
        NAMED_PICTURE.match(each.text) for each in messages[: bounds[0]]
    )

    ids = [each.labels.get("trial", "") for each in starts]
    if not all(ids) or len(set(ids)) < len(ids):
        ids = [str(number) for number in range(1, len(ids) + 1)]
    trials = []
    for number, (start, own) in enumerate(zip(starts, own_messages, strict=True)):
        next_ms = starts[number + 1].gaze_from_ms if number + 1 < len(starts) else math.inf
        recorded_until_ms = blocks[max(0, bisect_left(blocks, (next_ms,)) - 1)][1]
        displays = timed_displays(
            reading, own, loaded[number], (start.gaze_from_ms, min(next_ms, recorded_until_ms))
        )
        variables = variable_labels(_variables(own))
        if may_be_named:
            variables |= _named_picture(own, recorded_until_ms, variables)
        events = event_labels(
            reading,
            own,
            [each.start_ms for each in displays],
            is_one_trial=len(starts) > 1 or len(displays) == 1,
        )
        for nth, display in enumerate(displays, 1):
            trial = ids[number]
            if len(displays) > 1:
                trial = str(nth) if len(starts) == 1 else f"{trial}.{nth}"
            for picture in main_pictures(reading, display, in_every_display) or [Picture("")]:
                named = {"stimulus": picture.name} if picture.name else {}
                own_labels = variables | start.labels | named | display.labels | {"trial": trial}
                own_labels = with_events(reading, own_labels, events[nth - 1])
                areas = _areas(own, display, displays)
                trials.append(Trial(display.start_ms, display.end_ms, own_labels, picture.place, areas=areas))
    if reading.layers:
        examples = [f"{rest} with '{image}'" for rest, image in reading.layers.items()]
        reading.notes.append(f"Not images of their own, being drawn with one: {joined(examples, 3)}.")
    return trials


def _require_patterns(reading: Reading, messages: Sequence[Message]) -> None:
    for name in PATTERNS:
        pattern = getattr(reading.settings, name)
        if pattern and not any(re.search(pattern, each.text) for each in messages):
            last = listed(list(dict.fromkeys(each.text[:40] for each in messages))[-6:])
            raise reading.refusal(
                f"no message matches the pattern for the {name.replace('_', ' ')}. The last are {last or 'none'}."
            )


def _variables(messages: Sequence[Message]) -> dict[str, str]:
    return {
        column_key(each[1]): each[2].strip() for message in messages if (each := VARIABLE.match(message.text))
    }


def _named_picture(messages: Sequence[Message], until_ms: float, variables: dict[str, str]) -> dict[str, str]:
    """One more variable, from a message such as PyGaze's `IMAGENAME oak.png`, if no other names a picture."""
    names = {
        found["name"].strip()
        for each in messages
        if each.sent_ms <= until_ms and (found := NAMED_PICTURE.match(each.text))
    }
    is_named = any(value.lower().endswith(PICTURE_SUFFIXES) for value in variables.values())
    return {"image (message)": names.pop()} if len(names) == 1 and not is_named else {}


def variable_labels(variables: dict[str, str]) -> dict[str, str]:
    """gazediff numbers the trials itself, so a variable called 'trial' gets another name."""
    return {"trial (file)" if name == "trial" else name: value for name, value in variables.items()}


def _areas(messages: Sequence[Message], display: TimedDisplay, displays: Sequence[TimedDisplay]) -> str:
    """Areas belong to the display that they came with. Those sent before or after all belong to the longest."""
    longest = max(displays, key=lambda each: each.end_ms - each.start_ms)
    lines = []
    for message in messages:
        if found := _AREA.match(message.text):
            # They may be sent just ahead of their picture.
            shown = [each for each in displays if each.start_ms - 20 <= message.time_ms < each.end_ms - 150]
            if (shown or [longest])[-1] is display:
                lines.append(found[1])
    return "\n".join(lines)


def marks_trials(texts: Sequence[str]) -> bool:
    """Whether any message is one that starts a trial or shows a picture."""
    return any(
        shows_a_picture(text) or any(re.search(pattern, text) for pattern in _STARTS) for text in texts
    )


def _starts(
    reading: Reading, blocks: Sequence[Span], messages: Sequence[Message], from_marks: bool
) -> list[_Start]:
    own, block_starts_ms = reading.settings.trial_start, [start_ms for start_ms, _ in blocks]
    for pattern in [own] if own else _STARTS:
        if marks := [
            (each, named_groups(found)) for each in messages if (found := re.search(pattern, each.text))
        ]:
            break
    else:
        return _block_starts(blocks, messages)
    starts: list[_Start] = []
    last_ms, last_name = -math.inf, None
    for mark, labels in marks:
        block = bisect_right(block_starts_ms, mark.sent_ms) - 1
        is_recording = block >= 0 and mark.sent_ms < blocks[block][1]
        is_first_in_block = is_recording and (not starts or starts[-1].gaze_from_ms < blocks[block][0])
        name, is_repeat = labels.get("trial"), is_recording and last_ms >= blocks[block][0]
        if name and name == last_name and is_repeat:
            if not reading.settings.image_onset and MARKED_TWICE not in reading.notes:
                reading.notes.append(MARKED_TWICE)
            continue
        last_ms, last_name = mark.sent_ms, name
        if is_first_in_block and not (own or from_marks):
            starts.append(_Start(blocks[block][0], blocks[block][0], labels))
        elif is_recording:
            starts.append(_Start(mark.sent_ms, mark.time_ms, labels))
        elif block + 1 < len(blocks):
            starts.append(_Start(mark.sent_ms, blocks[block + 1][0], labels))
    return starts or [_Start(-math.inf, blocks[0][0])]


def _block_starts(blocks: Sequence[Span], messages: Sequence[Message]) -> list[_Start]:
    """A trial for each recording. Variables follow its end, unless this script sends them before each start."""
    sent_ms = [each.sent_ms for each in messages if VARIABLE.match(each.text) or IMAGE_LOAD.match(each.text)]
    if sent_ms and sent_ms[0] < blocks[0][0] and sent_ms[-1] <= blocks[-1][1]:
        bounds_ms = [math.nextafter(end_ms, math.inf) for _, end_ms in blocks[:-1]]
    else:
        bounds_ms = [start_ms for start_ms, _ in blocks[1:]]
    return [
        _Start(bound_ms, block[0]) for bound_ms, block in zip([-math.inf, *bounds_ms], blocks, strict=True)
    ]


def events_of_one_eye(reading: Reading, events: pd.DataFrame) -> pd.DataFrame:
    """Keep one eye's events that have times, from a table of `EVENT_COLUMNS` with all of the file's fixations."""
    is_blink = events["is_blink"].astype(bool)
    is_timed = events[["onset", "duration"]].notna().all(axis=1)
    amount = events["duration"].where(is_timed & ~is_blink, 0).to_numpy(float)
    is_kept = one_eye(reading, events["eye"].to_numpy(int), amount, events["block"].to_numpy(int))
    reading.leave_out_fixations(OTHER_EYE, (~is_kept & ~is_blink).sum())
    reading.leave_out_fixations("without a time", (is_kept & ~is_timed & ~is_blink).sum())
    return events.assign(is_blink=is_blink)[is_kept & is_timed].sort_values("onset", kind="stable")


def cut(
    reading: Reading,
    trials: Sequence[Trial],
    events: pd.DataFrame,
    samples: tuple[Floats, Floats] | None,
    labels: dict[str, str] | None = None,
) -> Recording:
    """Cut a recording into trials, given its `events_of_one_eye`, and its samples' rising times and positions.

    A trial gets each fixation that reaches into it, whole, and also the last one before it. All get the `labels`.
    """
    if untimed := [each.labels["trial"] for each in trials if not each.is_timed]:
        reading.notes.append(
            f"{reading.path.name}: left out for having no start or end: trial {joined(untimed)}."
        )
    trials = sorted((each for each in trials if each.is_timed), key=lambda each: each.start_ms)
    if not trials:
        raise reading.refusal(
            "it holds no trial. Check the patterns for a trial's start, the image's onset and the end."
        )
    start_ms, end_ms = np.array([(each.start_ms, each.end_ms) for each in trials]).T
    zero_ms = np.array([each.start_ms if each.zero_ms is None else each.zero_ms for each in trials])
    is_blink = events["is_blink"].to_numpy(bool)
    numbers = events[["x", "y", "onset", "duration"]].to_numpy(float)
    fixations, blinks = numbers[~is_blink], numbers[is_blink]

    owner, source = _reaching_into(fixations, start_ms - _LONGEST_WAIT_MS, end_ms)
    is_before = fixations[source, 2] + fixations[source, 3] <= start_ms[owner]
    is_kept = ~is_before | _is_last_before(fixations[:, 2], source, start_ms[owner])
    if (zero_ms != start_ms).any():  # Mere markers change nothing on the screen, so they cut no fixation.
        is_kept = fixations[source, 2] >= start_ms[owner]
    owner, source = owner[is_kept], source[is_kept]
    reading.leave_out_fixations(OUTSIDE, len(fixations) - len(np.unique(source)))
    table = fixation_table(fixations[source] - np.outer(zero_ms[owner], [0, 0, 1, 0]), owner, source)

    display = np.unique(start_ms, return_inverse=True)[1]
    facts = trial_facts(
        len(trials),
        display=display,
        place=[each.place for each in trials],
        areas=[each.areas for each in trials],
        shown_ms=np.where((zero_ms == start_ms).all(), end_ms - start_ms, np.nan).round(3),
    )
    if len(blinks):
        trial, blink = _reaching_into(blinks, start_ms, end_ms)
        lost_ms = np.minimum(blinks[blink, 2:].sum(axis=1), end_ms[trial]) - np.maximum(
            blinks[blink, 2], start_ms[trial]
        )
        facts["blink_ms"] = np.bincount(trial, lost_ms, len(trials)).round(3)
    own_samples = []
    if samples is not None:
        time_ms, position = samples
        first, last = np.searchsorted(time_ms, [start_ms, end_ms])
        own_samples = [
            np.column_stack(
                [(time_ms[rows] - zero).astype(np.float32), without_lost(position[rows]).astype(np.float32)]
            )
            for rows, zero in zip(map(slice, first, last), zero_ms, strict=True)
        ]
        # Where trials overlap, a row counts for the first.
        counted_to = np.maximum.accumulate(np.r_[0, last[:-1]])
        facts["sample_rows"] = np.maximum(last - np.maximum(first, counted_to), 0)
        reading.left_out[OUTSIDE] += len(time_ms) - facts["sample_rows"].sum()
    return Recording([reading], _labels(reading, trials, labels or {}), facts, table, own_samples)


def _reaching_into(events: Floats, start_ms: Floats, end_ms: Floats) -> tuple[Ints, Ints]:
    """The span and the event, for each pair that overlaps. Events are in order of onset."""
    ended_by_ms = np.maximum.accumulate(events[:, 2] + np.maximum(events[:, 3], 0))
    firsts, lasts = np.searchsorted(ended_by_ms, start_ms, "right"), np.searchsorted(events[:, 2], end_ms)
    event = np.concatenate([np.arange(first, last) for first, last in zip(firsts, lasts, strict=True)])
    return np.repeat(np.arange(len(start_ms)), np.maximum(lasts - firsts, 0)), event


def _is_last_before(onset_ms: Floats, fixation: Ints, start_ms: Floats) -> Bools:
    return np.append(onset_ms, np.inf)[fixation + 1] >= start_ms


def _labels(reading: Reading, trials: Sequence[Trial], of_all: dict[str, str]) -> pd.DataFrame:
    """The trials' variables, under the names that the user gave them."""
    labels = pd.DataFrame([of_all | each.labels for each in trials], dtype=object).fillna("")
    labels = labels.map(lambda text: unicodedata.normalize("NFC", text))
    roles = {
        role: name
        for role, name in mapped(reading.settings, list(labels)).items()
        if role not in NUMBER_ROLES
    }
    reading.obeyed |= {*roles}
    reading.columns += list(labels)
    kept = [
        name
        for name in labels
        if name in (*roles.values(), *event_names(reading))
        or ((labels[name] != "").any() and not _BOOKKEEPING.match(name))
    ]
    if "stimulus" not in (*roles, *kept) and (column := picture_column(labels[kept])):
        roles["stimulus"] = column
    names = label_names(kept, roles)
    reading.used |= names
    labels = labels[kept].rename(columns=names)
    for name in labels.columns.difference(
        ["participant", "stimulus", "trial", *event_names(reading)], sort=False
    ):
        labels[name] = without_slips(reading, labels[name].astype("category")).astype(object)
    return labels
