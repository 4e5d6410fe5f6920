"""The few numbers by which a user can tell that a study was read rightly."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from analysis._base.words import counted, joined
from analysis.study.model import Study

# What people do on still pictures. Beyond it, the units, the rows or the trials were probably misread.
_USUAL_DURATION_MS, _SHORT_MS, _LONG_MS = (100, 1_000), 50, 5_000
_USUAL_VIEWING_MS = (100, 300_000)
_MOST_FIXATIONS_A_TRIAL = 1_000
_MOST_ODD_SHARE, _MOST_OFF_SHARE = 0.1, 0.2
_LATEST_FIRST_ONSET_MS = 2_000
_USUAL_FIXATING_SHARE = (0.25, 1.2)


@dataclass(frozen=True)
class Fact:
    name: str
    value: str
    doubt: str = ""  # why the value is implausible, and what to check

    def __str__(self) -> str:
        return f"{self.name}: {self.value}." + (f" CHECK: {self.doubt}" if self.doubt else "")


def at_a_glance(study: Study) -> list[Fact]:
    """Give the numbers to check after an import: people, trials, fixations, durations, viewing time, time 0 and place.

    Each is a median with its range. Exclusions and cleaning rules are not applied.

    Parameters
    ----------
    study
        The study.

    Returns
    -------
    list of Fact
        Each has a `name` and a `value`, and a `doubt` that says why the value is implausible, if it is.

    Examples
    --------
    >>> people = at_a_glance(study)[0]
    >>> people.name, people.value, people.doubt
    ('People', '10', '')
    """
    fixations = study.fixations.reindex(columns=["onset", "duration"]).assign(trial=study.trial_id)
    return [
        Fact("People", f"{study.recorded_trials['participant'].nunique():,}"),
        _trials_a_person(study),
        _fixations_a_trial(study),
        _duration(fixations["duration"].dropna(), len(fixations)),
        _viewing_time(study, fixations),
        _time_zero(study, fixations),
        _place(study),
    ]


def _typical(values: pd.Series, unit: str = "", decimals: int = 0) -> str:
    middle, least, most = (f"{each:,.{decimals}f}" for each in (values.median(), values.min(), values.max()))
    return f"{middle}{unit}" if least == most else f"{middle}{unit} ({least} to {most})"


def _trials_a_person(study: Study) -> Fact:
    counts = study.recorded_trials.groupby("participant", observed=True).size()
    doubt = ""
    if odd := [str(name) for name in counts.index[counts >= 2 * counts.median()]]:
        doubt = f"Twice the usual number or more for {joined(odd, 4)}. Do two people share a name?"
    elif odd := [str(name) for name in counts.index[counts < counts.median() / 2]]:
        doubt = f"Under half the usual number for {joined(odd, 4)}. Is a file missing, or a name misspelt?"
    elif counts.max() == 1 and len(counts) == len(study.stimuli) > 1:
        doubt = "Each image has one viewer of its own. Do the files' names hold the person and the image?"
    return Fact("Trials a person", _typical(counts), doubt)


def _fixations_a_trial(study: Study) -> Fact:
    counts = pd.Series(np.bincount(study.trial_id))
    empty = len(study.recorded_trials) - len(counts)
    doubt = ""
    if counts.median() < 2:
        doubt = "Most trials have one fixation. Does a column that counts fixations split the trials?"
    elif counts.median() > _MOST_FIXATIONS_A_TRIAL:
        doubt = "That is very many. Are the rows samples, or do several trials run together?"
    elif empty > _MOST_OFF_SHARE * len(study.recorded_trials):
        doubt = "Many trials have no fixation. Are their times, and the messages that mark them, right?"
    without = f", and none in {counted(empty, 'trial')}" if empty > 0 else ""
    return Fact("Fixations a trial", _typical(counts) + without, doubt)


def _duration(duration_ms: pd.Series, fixations: int) -> Fact:
    if duration_ms.empty:
        return Fact("Fixation duration", "not given")
    short, long = (duration_ms < _SHORT_MS).mean(), (duration_ms > _LONG_MS).mean()
    doubt = ""
    if short > _MOST_ODD_SHARE:
        doubt = (
            f"{short:.0%} last under {_SHORT_MS} ms. Are some rows saccades or samples, or is the unit wrong?"
        )
    elif long > _MOST_ODD_SHARE:
        doubt = f"{long:.0%} last over {_LONG_MS / 1_000:g} s. Is this the trial's duration, or is the unit wrong?"
    elif not _USUAL_DURATION_MS[0] <= duration_ms.median() <= _USUAL_DURATION_MS[1]:
        doubt = "Fixations usually last 150 to 400 ms. Are the column and its unit right?"
    elif len(duration_ms) < (1 - _MOST_ODD_SHARE) * fixations:
        doubt = f"{1 - len(duration_ms) / fixations:.0%} have no duration. Do some files lack the column?"
    return Fact("Fixation duration", _typical(duration_ms, " ms"), doubt)


def _viewing_time(study: Study, fixations: pd.DataFrame) -> Fact:
    by_trial = fixations["trial"]
    fixating_ms = fixations["duration"].groupby(by_trial).sum(min_count=1)
    ends_ms = (fixations["onset"] + fixations["duration"].fillna(0)).groupby(by_trial).max()
    measures = {
        "": pd.Series(study.shown_ms).groupby(study.trial_id).first(),
        ", until the last fixation ends": ends_ms,
        ", as the sum of the fixations": fixating_ms,
    }
    for meaning, viewing_ms in measures.items():
        if viewing_ms.notna().any():
            share, doubt = (fixating_ms / viewing_ms).median(), ""
            if not _USUAL_VIEWING_MS[0] <= viewing_ms.median() <= _USUAL_VIEWING_MS[1]:
                doubt = "That is unusual for a picture. Are the unit and the trials' limits right?"
            elif share < _USUAL_FIXATING_SHARE[0] or share > _USUAL_FIXATING_SHARE[1]:
                doubt = f"Fixations fill {share:.0%} of it. Are the units and the trials' limits right?"
            return Fact("Viewing time", _typical(viewing_ms / 1_000, " s", 2) + meaning, doubt)
    return Fact("Viewing time", "not given")


def _time_zero(study: Study, fixations: pd.DataFrame) -> Fact:
    first_ms = fixations["onset"].groupby(fixations["trial"]).min().dropna()
    if first_ms.empty:
        return Fact("Time 0", "not given, since the fixations have no onsets")
    meanings = dict.fromkeys(meaning for each in study.accounts for meaning in each.time_zero)
    zero = joined(list(meanings), 4, "or") or "as in the table"
    doubt = ""
    if abs(first_ms.median()) > _LATEST_FIRST_ONSET_MS:
        doubt = "The first fixation comes late. Does time count from before the picture appeared?"
    return Fact("Time 0", f"{zero}; the first fixation begins at {_typical(first_ms, ' ms')}", doubt)


def _place(study: Study) -> Fact:
    is_off = study.off_image | study.blank
    doubt = ""
    if study.off_image.mean() > _MOST_OFF_SHARE:
        doubt = "Many fixations miss the picture. Are the screen, the picture's place and its size right?"
    elif study.blank.mean() > _MOST_OFF_SHARE:
        doubt = "Many rows have no position. Are they other events than fixations?"
    return Fact("On the picture", f"{1 - is_off.mean():.0%} of the fixations", doubt)
