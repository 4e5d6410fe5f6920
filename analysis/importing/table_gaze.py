"""Which rows of a table are fixations, which repeat one, and which are samples."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from analysis._base.arrays import Bools, Floats, Ints
from analysis._base.words import counted
from analysis.importing.eyes import BOTH, LEFT, OTHER_EYE, RIGHT, eyes_named, one_eye, preferred_eyes
from analysis.importing.faults import skip_advice
from analysis.importing.hidden_samples import refuse_hidden_samples
from analysis.importing.numbers import MISSING, NUMBER
from analysis.importing.options import as_role
from analysis.importing.overlaps import overlapped_trials
from analysis.importing.recording import runs
from analysis.importing.samples import without_lost
from analysis.importing.table_rows import TableRows, matching
from analysis.importing.tables import names_like
from analysis.study.viewings import TRIAL_COLUMNS, varies_within

_FIXATION = r"(f|e?fix|fixa|fixations?|visual intake)([ _][lrb])?"
_BLINK = r"(b|e?blinks?)([ _][lrb])?"
_OTHER_EVENT = rf"{_BLINK}|(s|e?sacc?|saccades?)([ _][lrb])?|unclassified|eyesnotfound|pso|.*pursuit"
_KIND_COLUMN = (
    "(event|eyemovement|movement|gazeevent)(type|class|name|kind|label)?|type|category|class|kind|label"
)
ID_COLUMN = "(fix|fixation|eyemovementtype|event)(id|index|idx|nr|no|num|number)"
_EYE_COLUMN = "eye(used|lr|tracked|side)?|(tracked|recorded|which)eye"
_SAMPLED_ROWS_A_FIXATION = 1.5
_LEAST_ROWS_A_BLOCK = 3
_LEAST_KNOWN_EVENTS = 0.75  # of the rows


@dataclass(frozen=True, eq=False)
class GazeColumns:
    """Each array has an entry for each row."""

    number: Ints  # of the fixation that it belongs to, or -1
    is_first: Bools  # whether it is a fixation's first row
    is_blink: Bools
    is_sampled: bool  # whether there is a row for each sample
    samples: Floats | None  # (rows, 2) positions


def find_gaze(rows: TableRows, key: Sequence[str]) -> GazeColumns:
    """`key` names what is sure to tell trials apart. Rows of the other eye are removed."""
    if rows.reading.is_plain:
        _find_plain_roles(rows, key)
    has_fixations = "x" in rows.numbers
    _keep_one_eye(rows, key)
    is_fixation = np.full(len(rows), has_fixations)
    if rows.has("kind"):
        is_fixation &= rows.matches("kind", _FIXATION)
    if rows.has("id"):
        is_fixation &= _has_index(rows)
    elif not rows.reading.is_plain and has_fixations and not rows.has("kind"):
        is_fixation &= rows.numbers.filter(["x", "onset", "duration"]).notna().any(axis=1).to_numpy()
    is_fixation = is_fixation[_keep_labelled(rows, is_fixation if has_fixations else ~is_fixation)]

    trial = rows.groups(*key)
    number, is_first = np.full(len(rows), -1), np.zeros(len(rows), bool)
    number[is_fixation] = _fixation_numbers(rows, is_fixation, trial)
    is_first[is_fixation] = np.diff(number[is_fixation], prepend=-1) > 0
    is_sampled = is_fixation.sum() >= _SAMPLED_ROWS_A_FIXATION * is_first.sum()
    if is_sampled and rows.has("id"):  # Here one fixation can run on from one picture to the next.
        number[is_fixation] = _fixation_numbers(
            rows, is_fixation, rows.groups("participant", "session", "recording")
        )
        is_first[is_fixation] = np.diff(number[is_fixation], prepend=-1) > 0

    if rows.reading.is_plain:
        refuse_hidden_samples(rows, is_first, trial)
    samples = _samples(rows, key) if is_sampled and rows.has("time") else None
    rows.reading.fixations_are_rows = samples is None
    return GazeColumns(number, is_first, rows.matches("kind", _BLINK), bool(is_sampled), samples)


def _has_index(rows: TableRows) -> Bools:
    """A word among the tracker's numbers would make a fixation of its own."""
    has_index, is_number = ~rows.matches("id", MISSING), rows.matches("id", NUMBER)
    is_word = has_index & ~is_number
    if 0 < is_word.sum() < is_number.sum():
        name, word = rows.columns.get("id", "id"), rows.text["id"][is_word].iloc[0]
        raise rows.refusal(f"'{word[:40]}' in column '{name}' is not a number. Correct it.", is_word)
    return has_index


def _find_plain_roles(rows: TableRows, key: Sequence[str]) -> None:
    """The roles that take a look at the values."""

    def assign(role: str, name: str) -> None:
        rows.text[role] = rows.labels.pop(name)
        rows.reading.used[rows.columns[name]] = role

    if rows.has("time") and not (rows.has("onset") or rows.has("duration")):
        rows.numbers = rows.numbers.rename(columns={"x": "gaze x", "y": "gaze y"})
    elif "kind" in rows.labels and "kind" in rows.given:
        assign("kind", "kind")
    elif flags := names_like(rows.labels, "isfix(ation)?"):
        rows.set_label(
            flags[0], np.where(matching(rows.labels[flags[0]], r"true|1([.,]0)?|yes"), "fixation", "other")
        )
        assign("kind", flags[0])
    elif "x" in rows.numbers:
        trial = rows.groups(*key)
        for name in rows.labels.columns.difference([*key, *rows.given, *rows.details], sort=False):
            if _names_events(rows, name, trial):
                assign("kind", name)
                break
    for name in names_like(rows.labels, _EYE_COLUMN)[:1]:
        if _has_two_eyes(rows, rows.labels[name], rows.groups(*key)):
            assign("eye", name)
            _refuse_eyes_of_unnamed_people(rows, key)


def _refuse_eyes_of_unnamed_people(rows: TableRows, key: Sequence[str]) -> None:
    """If one person's left eye was tracked and another's right, keeping one eye would lose a whole person."""
    settings = rows.reading.settings
    if "participant" in rows.labels or settings.file_names or settings.split:
        return
    trial = rows.groups(*key)
    for name in rows.labels.columns.difference([*key, *rows.given, *rows.details], sort=False):
        block = runs(trial, rows.labels[name])
        is_in_blocks = len(rows) >= _LEAST_ROWS_A_BLOCK * (block[-1] + 1)
        if is_in_blocks and not varies_within(rows.text["eye"], block):
            raise rows.reading.refusal(
                f"it names no participant, and the eye changes only where '{name}' does. If that tells people "
                f"apart, use {as_role('participant', name)}. If these are one person's two eyes, use "
                f"{as_role('detail', name)}."
            )


def _names_events(rows: TableRows, name: str, trial: Ints) -> bool:
    """A task can be called "fixation" or "saccade" too, but then it lasts the trial."""
    if not (matching(rows.labels[name], _FIXATION).any() and matching(rows.labels[name], _OTHER_EVENT).any()):
        return False
    is_named_so = bool(names_like([name], _KIND_COLUMN))
    changes = runs(rows.labels[name], trial)[-1] - runs(trial)[-1]
    if not (varies_within(rows.labels[name], trial) if is_named_so else changes > 1.5 * (trial.max() + 1)):
        return False
    # Messages use the same words, and flags the same letters.
    is_known = matching(rows.labels[name], f"{_FIXATION}|{_OTHER_EVENT}") & (
        is_named_so | ~matching(rows.labels[name], ".")
    )
    if is_known.mean() < _LEAST_KNOWN_EVENTS:
        raise rows.reading.refusal(
            f"'{name}' calls only some rows fixations. If the others are none, say so with {as_role('kind', name)}. "
            f"If all rows are, say so with {as_role('detail', name)}."
        )
    return True


def _has_two_eyes(rows: TableRows, cells: pd.Series, trial: Ints) -> bool:
    """Numbers, as in eye = 0 and 1, count only where the two overlap in time: they might flag an ROI."""
    if not varies_within(cells, trial):
        return False
    if eyes_named(cells) is not None:
        return True
    if cells.nunique() != 2 or not (rows.has("onset") or rows.has("time")):
        return False
    timing = rows.numbers.reindex(columns=["onset" if rows.has("onset") else "time", "duration"])
    onset_ms, duration_ms = timing.to_numpy().T
    together = overlapped_trials(trial, onset_ms, duration_ms)
    apart = overlapped_trials(2 * trial + pd.factorize(cells)[0], onset_ms, duration_ms)
    return 2 * len(together) > trial.max() + 1 and 2 * len(apart) < len(together)


def _keep_one_eye(rows: TableRows, key: Sequence[str]) -> None:
    if not rows.has("eye"):
        return
    eye = eyes_named(rows.text["eye"].astype("str").replace(["-", "."], ""))
    if eye is None:
        eye = np.minimum(pd.factorize(rows.text["eye"].astype("str"), sort=True)[0], BOTH)
    is_counted = rows.numbers.filter(["x", "gaze x"]).notna().any(axis=1).to_numpy() & rows.matches(
        "kind", f"{_FIXATION}|"
    )
    amount = np.where(is_counted, rows.numbers.get("duration", 1), 0)
    rows.keep(one_eye(rows.reading, eye, amount, rows.groups(*key), rows.groups("participant")), OTHER_EYE)


def _keep_labelled(rows: TableRows, is_gaze: Bools) -> Bools:
    """Refuse or leave out gaze that lacks a participant or, in the user's own table, an image or a trial.

    In a tracker's export, a row without an image is no mistake, since it lies between trials.
    """
    names = rows.labels.columns.intersection(TRIAL_COLUMNS if rows.reading.is_plain else ["participant"])
    is_empty = rows.labels[names] == ""
    is_faulty = is_gaze & is_empty.any(axis=1).to_numpy()
    if is_faulty.any() and not rows.reading.settings.skip_faulty:
        name = is_empty[is_faulty].iloc[0].idxmax()
        raise rows.refusal(
            f"column '{rows.columns.get(name, name)}' is empty. Faulty: {counted(int(is_faulty.sum()), 'row')} "
            f"of {len(rows):,}. {skip_advice()}",
            is_faulty,
        )
    rows.keep(~is_faulty, "without a participant, image or trial")
    return ~is_faulty


def _fixation_numbers(rows: TableRows, is_fixation: Bools, group: Ints) -> Ints:
    """Rising from 0. Neighbouring rows are one fixation where the tracker's count or the clock says so."""
    if not is_fixation.any():
        return np.zeros(0, int)
    numbers, group = rows.numbers[is_fixation], group[is_fixation]
    if rows.has("id"):
        timing = [numbers[role] for role in filter(rows.has, ("onset", "duration"))][:1]
        return runs(group, rows.text["id"][is_fixation], *timing)
    same_place = [group, *(numbers[role] for role in ("x", "y", "onset", "duration") if role in numbers)]
    indices = names_like(rows.labels.columns.difference([*rows.details]), ID_COLUMN)
    counts = [rows.labels[name][is_fixation] for name in indices]
    number = runs(*same_place, *counts)
    if rows.has("onset") or counts:
        return number
    if rows.has("time") and rows.has("duration"):  # Two fixations in one place lie a duration apart.
        return runs(number, np.cumsum(numbers["time"].diff() >= 0.75 * numbers["duration"]))
    if rows.has("duration") and len(number) >= 3 * (number[-1] + 1) >= 6 * len(np.unique(group)):
        raise rows.reading.refusal(
            f"its {len(number):,} rows repeat {number[-1] + 1:,} fixations, as if there were a row for each sample. "
            "Export it with the fixations' index or onset, or remove the repeats."
        )
    return np.arange(len(number))


def _samples(rows: TableRows, key: Sequence[str]) -> Floats | None:
    """The tracker's own blend of the eyes, unless it has none or one eye is asked for."""
    eyes = {
        eye: without_lost(rows.numbers[[f"{name} x", f"{name} y"]].to_numpy())
        for eye, name in ((LEFT, "left"), (RIGHT, "right"), (BOTH, "gaze"))
        if rows.has(f"{name} x") and f"{name} y" in rows.numbers
    }
    if BOTH in eyes and (rows.reading.settings.eye == "auto" or len(eyes) == 1):
        return eyes[BOTH]
    if not eyes:
        return np.full((len(rows), 2), np.nan) if "x" not in rows.numbers else None
    trial, lost = rows.groups(*key), np.full((len(rows), 2), np.nan)
    positions = np.array([eyes.get(LEFT, lost), eyes.get(RIGHT, lost), lost])
    amounts = np.column_stack([np.bincount(trial, ~np.isnan(each[:, 0])) for each in positions])
    person = np.zeros(len(amounts), int)
    person[trial] = rows.groups("participant")
    return positions[preferred_eyes(rows.reading, amounts, person)[trial], np.arange(len(rows))]
