"""A table as people read it. Downloads keep the names that programs read."""

import re
from dataclasses import dataclass
from numbers import Real
from typing import Any

import pandas as pd

from analysis._base.words import as_texts, capitalised
from analysis.figures.opening import PAGE_OF_PLACES, Changes, opens_follow_up, opens_image, opens_picture
from analysis.methods.compare.result import DecodingResult
from analysis.methods.measures.definitions import ROI_MEASURES, Measure, trial_measures
from analysis.methods.model.result import ModelResult
from analysis.pipeline.result import Result
from analysis.pipeline.tested import Tested

_HEADINGS = {
    "stimulus": "Image",
    "roi": "ROI",
    "from_roi": "From",
    "to_roi": "To",
    "p": "p alone",
    "p_adjusted": "p, these participants",
    "p_population": "p, people in general",
    "p_pictures": "p, people and pictures",
    "p_model": "Model's p alone",
    "p_valid": "p at this margin",
    "p_flipped": "p by shuffles",
    "p_chance": "Adjusted p, beyond chance",
    "chance_by_others": "Chance by other pictures",
    "p_holds": "p, holds on other pictures",
    "p_centre_held": "p, centre held equal",
    "p_tracking_held": "p, tracking held equal",
    "p_dip": "p, a gap",
    "smallest_p": "Least p possible",
    "ci_low": "95% CI from",
    "ci_high": "to",
    "adjusted_ci_low": "Adjusted CI from",
    "adjusted_ci_high": "to (adjusted)",
    "sd": "SD",
    "nss": "NSS",
    "auc": "AUC",
    "shuffled_auc": "Shuffled AUC",
    "t": "t",
    "df": "df",
    "df1": "df1",
    "df2": "df2",
    "mean_a": "Mean, first level",
    "mean_b": "Mean, second level",
    "r": "r",
    "half_r": "r of the halves",
    "rank_r": "r of the ranks",
    "cohens_d": "d",
    "cohens_f": "f",
    "epsilon_squared": "Partial ε²",
    "partial_eta_squared": "Partial η²",
}
_PREFIXES = {
    "cluster_": "Cluster",
    "either_": "Either test's",
    "sweep_": "Sweep's",
    "anova_": "ANOVA's",
    "as_published_": "As published:",
}
_UNITS = {"_ms": "ms", "_px": "px", "_deg": "°", "_bits": "bits"}
_ON_REQUEST = re.compile(
    r"(cluster_|either_)?p(_adjusted|_population)?|smallest_p|significant_as_published|design"
    r"|[tF]|df1?|p_model|adjusted_ci_\w+|partial_eta_squared"
)
_OF_A_TEST = re.compile(r"(\w+_)?p(_\w+)?|verdict|significant_as_published|holds_for")


@dataclass(frozen=True)
class ShownTable:
    headings: list[str]
    rows: list[list[str]]
    sort_values: list[list[float | str | None]]  # for each cell, its number if it is one
    on_request: list[int]  # the columns of other p-values
    opens: list[
        Changes | None
    ]  # for each row, the address's changes that open its pair, simple effect or image
    open_column: int | None  # where that is named


def shown_table(frame: pd.DataFrame, result: Result[Any] | None = None) -> ShownTable:
    """Sizes come before p. With the `result` that it is of, measures have their names and rows can be opened."""
    texts = as_texts(frame)
    labels = _labels_of(result)
    if result is not None and "measure" in texts and "measure" not in labels:
        texts["measure"] = _measure_names(frame, result)
    if isinstance(result, ModelResult) and "effect" in texts:
        names = {":".join(each.names): " × ".join(each.names) for each in result.effects}
        texts["effect"] = [names.get(each, each) for each in texts["effect"]]
    columns = sorted(texts, key=lambda column: _position(column, [*texts], labels))
    shown_p = ""
    if isinstance(result, Tested):
        shown_p = "p_population" if result.headline.can_generalise else "p_adjusted"
    # Without a second p for people in general beside it, an adjusted p is just that.
    own = {} if shown_p or "p_population" in texts else {"p_adjusted": "Adjusted p"}
    named_in, opens = _opens(frame, result)
    values = [[_sort_value(*cell) for cell in zip(frame[each], texts[each], strict=True)] for each in columns]
    return ShownTable(
        headings=[own.get(each) or (each if each in labels else _heading(each, labels)) for each in columns],
        rows=[list(row) for row in zip(*(texts[each] for each in columns), strict=True)],
        sort_values=[list(row) for row in zip(*values, strict=True)],
        on_request=[
            index
            for index, column in enumerate(columns)
            if shown_p in texts and _ON_REQUEST.fullmatch(column) and not column.endswith(shown_p)
        ],
        opens=opens,
        open_column=columns.index(named_in) if named_in in columns and any(opens) else None,
    )


def _labels_of(result: Result[Any] | None) -> set[str]:
    """The user's own names, which stay as they were typed."""
    names = {*result.term.cells, result.term.other} if isinstance(result, Tested) else set()
    names |= {*result.request.crossed} if isinstance(result, ModelResult) else set()
    return names - {*_HEADINGS, "measure"}


def _position(column: str, columns: list[str], labels: set[str]) -> int:
    """What a row is about, then its sizes, and then its tests."""
    if column == "roi" and not {"measure", "levels"} & {*columns}:
        return 0
    return 2 if _OF_A_TEST.fullmatch(column) and column not in labels else 1


def _heading(column: str, labels: set[str]) -> str:
    if column in _HEADINGS:
        return _HEADINGS[column]
    for prefix, words in _PREFIXES.items():
        if column.startswith(prefix):
            rest = _heading(column.removeprefix(prefix), labels)
            return f"{words} {rest[:1].lower()}{rest[1:]}"
    if " " in column:  # It is in words already, and may hold a user's name.
        return column if any(column.startswith(f"{each} ") for each in labels) else capitalised(column)
    for suffix, unit in _UNITS.items():
        if column.endswith(suffix):
            return f"{_heading(column.removesuffix(suffix), labels)} ({unit})"
    return capitalised(column.replace("_", " "))


def _measure_names(frame: pd.DataFrame, result: Result[Any]) -> list[str]:
    of_trials = trial_measures(result.study)
    in_roi = frame["roi"].notna() if "roi" in frame else [False] * len(frame)
    found = [
        (ROI_MEASURES if own else of_trials).get(name)
        for name, own in zip(frame["measure"], in_roi, strict=True)
    ]
    return [_title(each) if each else str(name) for each, name in zip(found, frame["measure"], strict=True)]


def _title(measure: Measure) -> str:
    """Tables have shares as they are stored, not in percent."""
    return f"{measure.label} (0 to 1)" if measure.unit == "%" else measure.title


def _sort_value(value: object, text: str) -> float | str | None:
    if text == "–":
        return None
    if isinstance(value, Real) and not isinstance(value, bool):
        return float(value)
    # A paper's table has its numbers as text.
    is_number = re.fullmatch(r"[+−-]?\d[\d,]*(\.\d+)?", text)
    return float(text.replace("−", "-").replace(",", "")) if is_number else text


def _opens(frame: pd.DataFrame, result: Result[Any] | None) -> tuple[str | None, list[Changes | None]]:
    """The column that names a pair, a simple effect or an image, and what each row opens."""
    if isinstance(result, Tested) and result.term.other in frame:
        within = {each.term.within: each.term for each in result.simple_effects}
        terms = [within.get(each) for each in frame[result.term.other]]
        if any(terms):
            return result.term.other, [
                opens_follow_up(result.comparison, term) if term else None for term in terms
            ]
    if isinstance(result, Tested) and "levels" in frame:
        follow_ups = [*result.follow_ups, *getattr(result, "follow_up_findings", ())]
        titled = {each.title: opens_follow_up(result.comparison, each.term) for each in follow_ups}
        return "levels", [titled.get(each) for each in frame["levels"]]
    column = next((each for each in ("stimulus", "image") if each in frame), None)
    return column, [_opens_image(each, result) for each in frame[column]] if column else [None] * len(frame)


def _opens_image(name: object, result: Result[Any] | None) -> Changes | None:
    if not isinstance(name, str):
        return None
    if not isinstance(result, Tested):
        return opens_picture(name) if result is None or name in result.study.stimuli else None
    # The overall test has no figure of its own for one image.
    is_overall = isinstance(result, DecodingResult) and not result.network
    return opens_image(result, name, PAGE_OF_PLACES if is_overall else None)
