"""Bringing a study's other tables into line with a `fixations.csv` that was edited by hand."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import pandas as pd

from analysis._base.errors import GazediffError
from analysis.study.columns import as_spreadsheets_write, typed_table
from analysis.study.recorded import TRIAL_NUMBERS, steady_labels, trial_key, trial_of_rows
from analysis.study.viewings import group_ids, varies_within


def respelt(
    fixations: pd.DataFrame, tables: Sequence[pd.DataFrame | None], names: Iterable[tuple[str, str]]
) -> pd.DataFrame:
    """The fixations with their labels spelt as before a spreadsheet changed them, as by turning 007 into 7.

    The original spellings come from the other `tables`, and from the (column, value) pairs in `names`.
    """
    spellings = {*names}
    for table in tables:
        if table is not None:
            spellings |= {
                (name, each) for name in table.select_dtypes("category") for each in table[name].unique()
            }
    changed = {}
    for name in fixations.select_dtypes("category"):
        levels = {*fixations[name].cat.categories}
        known = {value for column, value in spellings if column == name}
        originals = {as_spreadsheets_write(value): value for value in known - levels}
        if renames := {
            level: originals[level] for level in levels - known if level in originals and level.isdigit()
        }:
            changed[name] = fixations[name].cat.rename_categories(renames)
    return typed_table(fixations.assign(**changed)) if changed else fixations


def relabelled(trials: pd.DataFrame, fixations: pd.DataFrame, path: Path) -> pd.DataFrame:
    """The trials with the labels that their fixations have now, in added columns too."""
    trials = respelt(trials, [fixations], ())
    trial = trial_of_rows(fixations, trials)
    key = trial_key(trials)
    if lost := [name for name in key if name not in fixations]:
        raise GazediffError(f"fixations.csv has lost the column '{lost[0]}', which {path} has. Put it back.")
    if (trial < 0).any():
        row = fixations[trial < 0].iloc[0]
        labels = ", ".join(f"{name} '{row[name]}'" for name in key)
        raise GazediffError(
            f"fixations.csv has a trial that {path} does not list: {labels}. Change both alike, or undo the edit."
        )
    person = group_ids(fixations, ["participant"])
    labels_now = {}
    for name in steady_labels(fixations, trial):
        now = fixations[name].groupby(trial).first().astype(object).reindex(trials.index)
        if name in trials:  # A trial without fixations keeps what it had, or else takes its participant's.
            now = now.fillna(trials[name].astype(object))
        elif not varies_within(fixations[name], person):
            now = now.fillna(now.groupby(trials["participant"]).transform("first"))
        labels_now[name] = now
    removed = [name for name in trials.select_dtypes("category") if name not in fixations]
    return typed_table(trials.drop(columns=removed).assign(**labels_now), TRIAL_NUMBERS)
