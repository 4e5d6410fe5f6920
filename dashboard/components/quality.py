"""A study's quality tables."""

from typing import Any

import pandas as pd
from dash import html

from analysis.figures.offsets import offsets_figure
from analysis.study.offsets import cross_offsets_deg
from analysis.study.quality import Quality
from dashboard.components.parts import Children, caption, columns, folded, graph, section
from dashboard.components.tables import table
from dashboard.state.view import View

_MOST_LEVELS, _MOST_TRIALS = 12, 1_000
_FORMS = {
    "fixations": ("Fixations", "a trial", ".1f"),
    "duration_ms": ("Duration", "median, ms", ".0f"),
    "off_image": ("Off the image", "", ".1%"),
    "lost": ("Lost", "no position, or blinks", ".1%"),
    "cross_offset_deg": ("From the cross", "degrees", ".2f"),
}


def trial_name(quality: Quality, row: Any) -> str:
    return ", ".join(f"{name} {row[name]}" for name in quality.trial_columns if name != "participant")


def _table(name: str, first: dict[str, list[Any]], rows: pd.DataFrame) -> html.Div:
    forms = {column: form for column, form in _FORMS.items() if column in rows}
    headers = (
        dict.fromkeys(first, "") | {title: note for title, note, _ in forms.values()} | {"Stands out": ""}
    )
    numbers = [
        ["–" if pd.isna(value) else format(value, form) for value in rows[column]]
        for column, (*_, form) in forms.items()
    ]
    remarks = (
        rows["outlier"]
        .mask(rows["excluded"], "excluded")
        .mask(rows["cleaned"], "left out by a cleaning rule")
    )
    return table(name, headers, zip(*first.values(), *numbers, remarks, strict=True))


def quality_tables(view: View, quality: Quality) -> Children:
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
    return table(f"cells-{column}", {f"{column.capitalize()} ": ""} | dict.fromkeys(cells.columns, ""), rows)
