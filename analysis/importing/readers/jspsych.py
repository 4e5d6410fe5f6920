"""jsPsych's data with its WebGazer extension, as CSV or JSON: a row for each trial, with a list of samples."""

import html
import json
import re
from typing import Any

import pandas as pd

from analysis.importing.readers.jspsych_targets import BrowserPage, boxes_of, place_pictures
from analysis.importing.recording import Reading, Recording
from analysis.importing.roles import LABEL_ROLES, Layout, both_axes
from analysis.importing.rows import as_text
from analysis.importing.table_rows import rows_of
from analysis.importing.table_trials import recording_of
from analysis.importing.tables import TableFile, column_key, squeezed

SIGN = "webgazerdata"
_ROW = "row of the trial"
LAYOUT = Layout(
    name="jsPsych WebGazer",
    signs=(),
    text=LABEL_ROLES | {"participant": f"{LABEL_ROLES['participant']} runid", "part": "partofthefile"},
    numbers={"time": "t"} | both_axes("gaze", "{0}"),
    measures="rt$|trialtype|timeelapsed|internalnodeid|pluginversion|success|timeout|failed|extension",
    coordinates="unknown",
)


def recognises(content: Any) -> bool:
    return isinstance(content, list) and any(
        isinstance(each, dict) and "webgazer_data" in each for each in content
    )


def read(reading: Reading, trials: pd.DataFrame) -> Recording:
    table, pages = _samples_and_pages(reading, trials)
    recording = recording_of(rows_of(reading, table, LAYOUT))
    reading.columns = [name for name in reading.columns if name not in (_ROW, "part of the file")]
    place_pictures(recording, [pages[int(line)] for line in recording.labels.pop(_ROW)])
    return recording


def _samples_and_pages(reading: Reading, trials: pd.DataFrame) -> tuple[TableFile, dict[int, BrowserPage]]:
    """A row for each sample, and what each trial's page held."""
    parts, pages = [], {}
    for line, trial in trials.iterrows():
        own = {squeezed(name): cell for name, cell in trial.items()}
        try:
            samples = pd.DataFrame(_parsed(own[SIGN]) or [], columns=["x", "y", "t"])
            targets = _parsed(own.get("webgazertargets")) or {}
        except (ValueError, TypeError) as error:
            raise reading.refusal(
                "its WebGazer data are cut short or damaged. A spreadsheet cuts long cells, so use the file as "
                "jsPsych saved it.",
                line,
            ) from error
        labels = {
            column_key(name): as_text(cell) for name, cell in trial.items() if "webgazer" not in name.lower()
        }
        images = _images(labels.get("stimulus", ""))
        if images or labels.get("stimulus", "").startswith("<"):
            labels["stimulus"] = images[0][0] if images else ""
        if len(samples):
            pages[line] = BrowserPage(line, images, boxes_of(reading, targets, line))
            parts.append(pd.DataFrame(labels | {_ROW: line, "part of the file": line} | dict(samples)))
    if not parts:
        raise reading.refusal("none of its trials has WebGazer data.")
    reading.rows += len(trials) - len(parts)
    reading.left_out["for trials without gaze"] += len(trials) - len(parts)
    return TableFile.of_frame(reading.path.name, pd.concat(parts, ignore_index=True)), pages


def _images(markup: str) -> list[tuple[str, str]]:
    """Each picture's file, and the selector of its id."""

    def attribute(tag: str, name: str) -> str:
        found = re.search(rf"""(?i)\s{name}\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))""", tag)
        return html.unescape("".join(found.groups(""))) if found else ""

    tags = re.findall(r"(?i)<img\b[^>]*", markup)
    return [(attribute(tag, "src"), "#" + attribute(tag, "id")) for tag in tags if attribute(tag, "src")]


def _parsed(cell: Any) -> Any:
    if isinstance(cell, str):
        return json.loads(cell) if cell.strip() not in ("", '"', "NA") else None
    return cell if isinstance(cell, list | dict) else None
