"""The columns of a table of ROIs that say on which trials a row holds."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from difflib import get_close_matches

import pandas as pd

from analysis._base.errors import GazediffError, listed
from analysis._base.words import counted
from analysis.importing.roi_files.drawn import DrawnRoi
from analysis.importing.roi_files.options import as_role
from analysis.importing.roi_files.table_columns import WHERE
from analysis.importing.spelling import plainly
from analysis.importing.tables import squeezed
from analysis.study.model import Study
from analysis.study.rois.displays import displays_of, require_trial_column, trial_columns
from analysis.study.rois.shapes import EVERY_IMAGE, Roi
from analysis.study.rois.slots import by_role

_LIKENESS_OF_A_SLIP = 0.8
# A table of every trial may well list people who dropped out, and trials without gaze.
_MAY_BE_LACKING = ("participant", "trial")


def with_trial_columns(cells: pd.DataFrame, columns: Mapping[str, str], study: Study) -> dict[str, str]:
    """Each role's column, and a role for each other column that the trials have too."""
    known = {squeezed(name): name for name in trial_columns(study)}
    columns = dict(columns)
    image = columns.get("stimulus", "")
    # 'scene' usually names the image, but it may be a column of the trials.
    may_be_of_trials = squeezed(image) in known and not {*cells[image]} & {*study.stimuli}
    if may_be_of_trials and _has_values_of(cells[image], study, known[squeezed(image)]):
        del columns["stimulus"]
    for name in (each for each in cells if each not in columns.values() and squeezed(each) in known):
        column = known[squeezed(name)]
        # A property of the pictures chooses nothing among one picture's trials.
        names_images = "stimulus" in columns and not cells[image].isin([EVERY_IMAGE, ""]).any()
        if not (names_images and study.columns[column].belongs_to == "stimulus"):
            columns.setdefault(WHERE + column, name)
    return columns


def _has_values_of(cells: pd.Series, study: Study, column: str) -> bool:
    values = {*map(plainly, cells.unique())} - {""}
    return bool(values) and values <= {*map(plainly, study.levels(column))}


def refuse_slips(cells: pd.DataFrame, columns: Mapping[str, str], study: Study, source: str) -> None:
    """Refuse a column that looks like a mistyped column of the trials.

    If it were ignored, an ROI would be all of its rows' shapes at once, and nothing would look wrong.
    """
    free = [name for name in trial_columns(study) if WHERE + name not in columns]
    for name in (each for each in cells if each not in columns.values() and each not in study.trials):
        alike = get_close_matches(name, free, 1, _LIKENESS_OF_A_SLIP)
        if not alike and cells[name].nunique() > 1 and "stimulus" not in columns:
            alike = [
                each
                for each in free
                if not study.columns[each].is_number and _has_values_of(cells[name], study, each)
            ]
        if alike:
            raise GazediffError(
                f"{source}: the trials have no column '{name[:80]}'. If it is their '{alike[0]}', correct its name or "
                f"say so with {as_role(WHERE + alike[0])}. Otherwise delete it."
            )
    for name in (each for each in cells if each not in columns.values()):
        if _swaps_names(cells, columns, name):
            raise GazediffError(
                f"{source}: one shape has several names, depending on '{name[:80]}', which is no column of the trials. "
                f"They have {listed(trial_columns(study), 20)}. Correct its name, or say which it is with "
                f"{as_role(WHERE + 'NAME')}."
            )


def _swaps_names(cells: pd.DataFrame, columns: Mapping[str, str], name: str) -> bool:
    """Whether two ROIs would lie in just the same places, but for this column."""
    if "roi" not in columns or "stimulus" in columns:
        return False
    place = cells.groupby([column for role, column in columns.items() if role != "roi"]).ngroup()
    names = cells[columns["roi"]]
    places = place.groupby(names).agg(frozenset)
    is_told_apart = names.groupby([place, cells[name]]).nunique().max() == 1
    return bool(is_told_apart and places[places.map(len) > 1].duplicated().any())


def in_the_studys_words(
    drawn: Sequence[DrawnRoi], study: Study, source: str
) -> tuple[list[DrawnRoi], list[str]]:
    """The ROIs with each value spelt as the study spells it, and notes on the rows that are left out."""
    spellings: dict[tuple[str, str], str | None] = {}
    places = {pair: each.place for each in reversed(drawn) for pair in each.where}
    for column in dict.fromkeys(column for column, _ in places):
        require_trial_column(study, column, source)
        levels = study.levels(column)
        known = {plainly(level): level for level in levels} | {level: level for level in levels}
        own = {pair: known.get(pair[1], known.get(plainly(pair[1]))) for pair in places if pair[0] == column}
        lacking = [pair for pair, level in own.items() if level is None]
        if lacking and (column not in _MAY_BE_LACKING or len(lacking) == len(own)):
            raise GazediffError(
                f"{places[lacking[-1]]}: no trial has '{lacking[-1][1][:80]}' in '{column}', only {listed(levels)}. "
                "Correct it, or delete the row."
            )
        spellings |= own
    kept = [
        replace(each, where=tuple((pair[0], str(spellings[pair])) for pair in each.where))
        for each in drawn
        if all(spellings[pair] for pair in each.where)
    ]
    if len(kept) == len(drawn):
        return kept, []
    unknown = listed(f"{column} {value}" for (column, value), level in spellings.items() if level is None)
    lack = f"{source}: the study has no {unknown}."
    if not kept:
        raise GazediffError(lack)
    return kept, [f"{lack} Left out: {counted(len(drawn) - len(kept), 'shape')}."]


def on_their_images(drawn: Sequence[DrawnRoi], study: Study) -> list[DrawnRoi]:
    """Where pictures differ in size or place, a shape for every image goes on each that has one of its trials."""
    pictures = study.stimuli.values()
    kinds = {(each.width_px, each.height_px, each.on_screen_px) for each in pictures}
    if len(kinds) == 1:
        return list(drawn)
    images: dict[tuple[tuple[str, str], ...], list[str]] = {(): list(study.stimuli)}
    for columns in {tuple(column for column, _ in each.where) for each in drawn} - {()}:
        trials = study.trial_labels[["stimulus", *columns]].drop_duplicates()
        for image, *values in trials.itertuples(index=False):
            images.setdefault(tuple(zip(columns, values, strict=True)), []).append(image)
    own = {(each.image, each.name) for each in drawn}
    placed = [each for each in drawn if each.image != EVERY_IMAGE]
    for each in (each for each in drawn if each.image == EVERY_IMAGE):
        placed += [
            replace(each, image=image)
            for image in images.get(each.where, [])
            if (image, each.name) not in own
        ]
    return placed


def account_of_trials(rois: Sequence[Roi], study: Study, source: str) -> str:
    """A sentence on how many trials the ROIs hold on. It refuses a name that holds on none."""
    measured = by_role(study, rois)
    displays, display = displays_of(study, measured)
    holding = {name for each in displays for name in each.shapes}
    if idle := [roi for roi in measured if roi.where and roi.name not in holding]:
        values = " and ".join(f"{column} = {value}" for column, value in idle[0].where)
        raise GazediffError(f"{source}: {idle[0].describe()} holds on no trial, since none has {values}.")
    columns = listed(dict.fromkeys(column for roi in measured for column, _ in roi.where))
    return (
        f"{source}: the ROIs vary with {columns}. They hold on {int((display >= 0).sum()):,} of "
        f"{counted(len(display), 'trial')}."
    )
