"""A study's quality tables."""

from typing import Any

import pandas as pd
from dash import html

from analysis.interface.figures import offsets_figure
from analysis.interface.studies import Quality, cross_offsets_deg
from dashboard.components.figures import graph
from dashboard.components.parts import Children, caption, columns, folded, section
from dashboard.components.tables import text_table
from dashboard.state.view import View

_MOST_LEVELS, _MOST_TRIALS = 12, 1_000
# Each column's heading and format.
_FORMS = {
    "fixations": ("Fixations a trial", ".1f"),
    "duration_ms": ("Median duration (ms)", ".0f"),
    "off_image": ("Off the image", ".1%"),
    "lost": ("Lost (no position, or blinks)", ".1%"),
    "cross_offset_deg": ("From the cross (degrees)", ".2f"),
}


def trial_name(quality: Quality, row: Any) -> str:
    return ", ".join(f"{name} {row[name]}" for name in quality.trial_columns if name != "participant")


def _table(name: str, first: dict[str, list[Any]], rows: pd.DataFrame) -> html.Div:
    forms = {column: form for column, form in _FORMS.items() if column in rows}
    headings = [*first, "Stands out", *(heading for heading, _ in forms.values())]
    numbers = [
        ["–" if pd.isna(value) else format(value, form) for value in rows[column]]
        for column, (_, form) in forms.items()
    ]
    remarks = (
        rows["outlier"]
        .mask(rows["excluded"], "excluded")
        .mask(rows["cleaned"], "left out by a cleaning rule")
    )
    return text_table(name, headings, zip(*first.values(), remarks, *numbers, strict=True))


def quality_tables(view: View) -> Children:
    quality = view.quality
    people = quality.participants.sort_values("oddness", ascending=False, kind="stable")
    odd = quality.trials[quality.trials["outlier"] != ""].sort_values(
        "oddness", ascending=False, kind="stable"
    )
    worst = odd.head(_MOST_TRIALS)
    rule = caption(
        "“Stands out” means over 3.5 robust SDs from the median. It is a reason to look, and excludes nothing."
    )
    who = {"Participant": list(people.index), "Trials": list(people["trials"])}
    parts: Children = [section("Participants", _table("participants", who, people), rule)]
    if len(odd):
        names = {
            "Participant": list(worst["participant"]),
            "Trial": [trial_name(quality, row) for row in worst.to_dict("records")],
        }
        parts.append(
            section(f"Trials that stand out: {len(odd):,}, the worst first", _table("trials", names, worst))
        )
    if (offsets_deg := cross_offsets_deg(view.study)) is not None:
        reading = caption("Where each trial began. A participant's dots to one side show a bad calibration.")
        offsets = graph(offsets_figure(view.study, offsets_deg), "offsets")
        parts.append(section("Offsets from the fixation cross", offsets, reading))
    factor = view.get("by", next(iter(view.factors), ""))
    if factor in quality.trials and len(view.study.levels(factor)) <= _MOST_LEVELS:
        cells = [_cells(quality, column, factor) for column in ("participant", "stimulus")]
        parts.append(folded(f"Trials in each level of {factor}", columns(*cells)))
    return parts


def _cells(quality: Quality, column: str, factor: str) -> html.Div:
    cells = quality.cells(column, factor).drop(columns="", errors="ignore")
    rows = [[name, *counts] for name, counts in zip(cells.index, cells.to_numpy().tolist(), strict=True)]
    return text_table(f"cells-{column}", [column.capitalize(), *cells.columns], rows)
