"""EyeLink's `.asc` text. It is scanned in pieces: once for events and messages, and once more for samples."""

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd

from analysis._base.arrays import Floats
from analysis.importing.displays import Message
from analysis.importing.eyes import LEFT, RIGHT
from analysis.importing.options import option
from analysis.importing.readers import eyelink_messages, eyelink_screen
from analysis.importing.recording import Reading, Recording
from analysis.importing.text import head_of, pieces
from analysis.importing.timeline import EVENT_COLUMNS, cut, events_of_one_eye, trials_from

NAME = "EyeLink .asc"
_EVENT_LINE = re.compile(r"\n((?:EFIX|EBLINK|MSG|START|END|SAMPLES|EVENTS)[ \t][^\n]*)")
_OTHER_THAN_SAMPLES = re.compile(r"\n(?![0-9]+(?:[.,][0-9]+)?[ \t]+[-0-9.])([^\n]*)")
_LONGEST_SAMPLE_MS = 20  # A fixation's duration counts its last sample too.
_CONVERT_AGAIN = "Convert the .edf again."


def recognises(head: str) -> bool:
    signs = r"^\*\* (CONVERTED FROM|TYPE: EDF)|^(MSG|START)\s+\d+\s(?!.*\sSMP\s)|^EFIX\s+[LR]\s+\d"
    return bool(re.search(signs, head, re.MULTILINE))


@dataclass
class _Block:
    start_ms: float
    line: int
    end_ms: float | None = None
    sample_kind: list[str] = field(default_factory=list)  # the words of its SAMPLES line
    event_kind: list[str] = field(default_factory=list)  # and of its EVENTS line


@dataclass
class _Scan:
    blocks: list[_Block] = field(default_factory=list)
    messages: list[Message] = field(default_factory=list)
    events: list[tuple[float, ...]] = field(default_factory=list)  # rows of `EVENT_COLUMNS`
    unstarted_ms: float | None = None  # the END of a recording that has events, but no START


def _pieces(path: Path) -> Iterator[tuple[str, float]]:
    """Whole lines, each with its newline before it, and the share of the file read."""
    for text, share_read in pieces(path, errors="replace"):
        yield "\n" + text.removesuffix("\n").replace("\u00a0", " "), share_read


def _number(word: str) -> float:
    return np.nan if word == "." else float(word.replace(",", "."))


def _scan_events(reading: Reading, path: Path) -> _Scan:
    scan, line, counted_to = _Scan(), 0, 0
    for text, share_read in _pieces(path):
        for found in _EVENT_LINE.finditer(text):
            if found[1].startswith("START"):
                line, counted_to = line + text.count("\n", counted_to, found.start()), found.start()
            try:
                _add_event(scan, found[1], line + 1)
            except (ValueError, IndexError) as error:
                if reading.settings.allow_truncated and share_read == 1 and found.end() == len(text):
                    break
                at_line = line + text.count("\n", counted_to, found.end())
                problem = f"'{found[1][:60]}' is cut short or damaged. {_CONVERT_AGAIN}"
                raise reading.refusal(problem, at_line) from error
        line, counted_to = line + text.count("\n", counted_to), 0
        reading.report(0.15 * share_read)
    reading.rows = line
    return scan


def _add_event(scan: _Scan, text: str, line: int) -> None:
    if text.startswith("MSG"):
        _, sent, *rest = text.split(None, 2)
        scan.messages.append(
            eyelink_messages.message_of(float(sent.replace(",", ".")), "".join(rest).strip(" \t\0"))
        )
        return
    kind, *words = text.split()
    eye = LEFT if words[0] == "L" else RIGHT
    if kind == "EFIX":
        onset_ms, end_ms, duration_ms, x, y, _ = map(_number, words[1:7])
        if abs(end_ms - onset_ms - duration_ms) > _LONGEST_SAMPLE_MS and duration_ms >= 0:
            raise ValueError("Its start, end and duration disagree.")
        scan.events.append((x, y, onset_ms, duration_ms, eye, len(scan.blocks), False))
    elif kind == "EBLINK":
        onset_ms, _, duration_ms = map(_number, words[1:4])
        scan.events.append((np.nan, np.nan, onset_ms, duration_ms, eye, len(scan.blocks), True))
    elif kind == "START":
        start_ms = _number(words[0])
        if scan.blocks and scan.blocks[-1].end_ms is None:
            scan.blocks[-1].end_ms = start_ms
        scan.blocks.append(_Block(start_ms, line))
    elif scan.blocks and kind == "EVENTS":
        scan.blocks[-1].event_kind = words
    elif kind == "END":
        last_end_ms = scan.blocks[-1].end_ms if scan.blocks else -np.inf
        if last_end_ms is not None and scan.events and scan.events[-1][2] > last_end_ms:
            scan.unstarted_ms = _number(words[0])
        elif scan.blocks:
            scan.blocks[-1].end_ms = _number(words[0]) + 1
    elif scan.blocks and kind == "SAMPLES":
        scan.blocks[-1].sample_kind = words


def _scan_samples(
    reading: Reading, path: Path, blocks: list[_Block], use_right: bool
) -> tuple[Floats, Floats] | None:
    times_ms: list[Floats] = []
    positions: list[Floats] = []
    block, is_recording, lines = -1, False, list[str]()

    def flush() -> None:
        text, kind = "".join(lines), blocks[block].sample_kind if 0 <= block < len(blocks) else []
        lines.clear()
        if text and "GAZE" in kind:
            first = 4 if {"LEFT", "RIGHT"} <= {*kind} and use_right else 1
            try:
                values = pd.read_csv(
                    io.StringIO(text.replace(",", ".")),
                    sep=r"\s+",
                    header=None,
                    usecols=[0, first, first + 1],
                    na_values=".",
                    dtype=float,
                    quoting=3,
                ).to_numpy()
            except ValueError as error:
                problem = f"a sample in the block that starts here is damaged. {_CONVERT_AGAIN}"
                raise reading.refusal(problem, blocks[block].line) from error
            times_ms.append(values[:, 0].copy())
            positions.append(values[:, 1:].astype(np.float32))

    for text, share_read in _pieces(path):
        done = 0
        for found in _OTHER_THAN_SAMPLES.finditer(text):
            if is_recording:
                lines.append(text[done : found.start()])
            done = found.end()
            if found[1].startswith(("START", "END")) and _EVENT_LINE.match(found[0]):
                flush()
                is_recording = found[1].startswith("START")
                block += is_recording
        if is_recording:
            lines.append(text[done:])
        flush()
        reading.report(0.15 + 0.85 * share_read)
    if not times_ms:
        return None
    time_ms = np.concatenate(times_ms)
    times_ms.clear()
    return time_ms, np.concatenate(positions)


def read(reading: Reading, converted: Path | None = None) -> Recording:
    """`converted` is the text to read in place of the requested file."""
    path = converted or reading.path
    scan = _scan_events(reading, path)
    blocks = _whole_blocks(reading, scan.blocks)
    if scan.unstarted_ms is not None:
        raise reading.refusal(
            f"the recording that ends at {scan.unstarted_ms:.0f} has no START line, so the file is damaged. "
            f"{_CONVERT_AGAIN}"
        )
    gaze_frame, drawing_frame = eyelink_screen.frames_of(reading, scan.messages)
    numbers = np.array(scan.events, float).reshape(-1, len(EVENT_COLUMNS))
    gaze_frame.to_screen_px(numbers[:, :2])
    events = pd.DataFrame(numbers, columns=EVENT_COLUMNS)
    is_fixation, is_whole = events["is_blink"] == 0, events["block"] <= len(blocks)
    reading.leave_out_fixations("in a recording that is cut short", (is_fixation & ~is_whole).sum())
    events = events_of_one_eye(reading, events[is_whole])
    samples = None
    if any("GAZE" in block.sample_kind for block in blocks):
        binocular = [
            number for number, block in enumerate(blocks, 1) if {"LEFT", "RIGHT"} <= {*block.sample_kind}
        ]
        eyes = events["eye"][events["block"].isin(binocular)]
        use_right = eyes.mean() > 0.5 if len(eyes) else reading.settings.eye == "right"
        samples = _scan_samples(reading, path, blocks, use_right)
    if samples:
        gaze_frame.to_screen_px(samples[1])
    other_lines = reading.rows - is_fixation.sum() - (len(samples[0]) if samples else 0)
    reading.left_out["of messages and other events"] += other_lines
    if any("HREF" in block.sample_kind for block in blocks):
        reading.notes.append("Samples in HREF units are not screen positions, and are not used.")

    rate = re.search(r"RATE (\d+(\.\d+)?)", " ".join(blocks[0].event_kind + blocks[0].sample_kind))
    reading.learn(rate_hz=rate and float(rate[1]))
    eyelink_messages.learn_setup(reading, head_of(path), scan.messages, [block.start_ms for block in blocks])
    spans = [(block.start_ms, block.end_ms or block.start_ms) for block in blocks]
    messages = list(eyelink_messages.with_pointed_files(reading, scan.messages))
    messages = list(eyelink_screen.drawn_from_top_left(messages, drawing_frame))
    recording = cut(reading, trials_from(reading, spans, messages), events, samples)
    recording.facts["blink_ms"] = recording.facts["blink_ms"].fillna(0)
    return recording


def _whole_blocks(reading: Reading, blocks: list[_Block]) -> list[_Block]:
    if not blocks:
        raise reading.refusal(
            f"it has no START line, so it holds no recording or is cut short. {_CONVERT_AGAIN}"
        )
    for block, following in zip(blocks, [*blocks[1:], None], strict=True):
        if "HREF" in block.event_kind:
            raise reading.refusal(
                "its events are in HREF units, not screen pixels. Convert the .edf with gaze positions.",
                block.line,
            )
        if following and not block.start_ms <= following.start_ms:
            raise reading.refusal(
                "the clock runs backwards, as when two files are joined. Split it here.", following.line
            )
    if blocks[-1].end_ms is not None:
        return blocks
    if not reading.settings.allow_truncated or len(blocks) == 1:
        cure = (
            f", or keep the recordings before it with {option('allow_truncated')}" if len(blocks) > 1 else ""
        )
        raise reading.refusal(
            f"the recording that starts here has no END, so the file is cut short. Convert or copy it again{cure}.",
            blocks[-1].line,
        )
    reading.notes.append(f"{reading.path.name} is cut short, and its last recording is left out.")
    return blocks[:-1]
