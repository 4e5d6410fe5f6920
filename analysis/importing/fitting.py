"""Fitting newly read gaze to a study: what it has already is left out, and what cannot join it is refused."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from analysis._base.arrays import Bools
from analysis._base.errors import GazediffError, listed
from analysis._base.words import joined
from analysis.importing.assembly import Assembly
from analysis.importing.design import comparable
from analysis.importing.labelling import require_room_for_a_session
from analysis.importing.pictures import require_same_pictures
from analysis.importing.recording import LINE, OWNER, SOURCE, Recording
from analysis.importing.spelling import plainly
from analysis.migrations import without_file_names
from analysis.study.columns import FIRST_SESSION, NUMBER_COLUMNS, typed_table
from analysis.study.model import Study
from analysis.study.recorded import trial_key


def fitted(assembly: Assembly, study: Study) -> Assembly:
    recording = assembly.recording
    is_known = _known_trials(recording, study)
    if is_known.all():
        people = joined(list(recording.labels["participant"].unique()))
        raise GazediffError(
            f"There is nobody new, and no new session: the study already has these data of {people}."
        )
    recording.keep_trials(~is_known, "in the study already")
    shown = [study.stimuli[name] for name in recording.labels["stimulus"].unique() if name in study.stimuli]
    require_same_pictures(shown, recording.readings[0].settings.stimuli)
    _fit_columns(recording, study)
    _refuse_other_spellings(recording, study)
    _number_new_sessions(recording, study)
    if bool(assembly.detector) != bool(study.detector):
        kinds = {True: "detected in samples", False: "ready-made"}
        raise GazediffError(
            f"The study's fixations are {kinds[bool(study.detector)]}, but these are "
            f"{kinds[bool(assembly.detector)]}, and the two do not compare. Export these as the others were, or "
            "import all files together as a new study."
        )
    if study.samples and not assembly.has_samples:
        raise GazediffError(
            "The study has samples for everyone, but these files have none. Export them with samples."
        )
    if assembly.has_samples and not study.samples:
        recording.drop_samples(
            recording.facts["sample_rows"], "of samples, which the study has for no one else"
        )
        return replace(assembly, has_samples=False)
    return assembly


def _key(labels: pd.DataFrame, columns: list[str]) -> pd.DataFrame:
    """Labels as they compare, whichever version of a file or of gazediff they came through."""
    key = pd.DataFrame({name: comparable(labels[name].astype("str")) for name in columns})
    return key.assign(trial=without_file_names(key["trial"])) if "trial" in key else key


def _known_trials(recording: Recording, study: Study) -> Bools:
    """A trial is known by its fixations' places, since a second session has the same labels as the first."""
    labels = recording.labels
    is_present = comparable(labels["participant"]).isin(
        comparable(study.recorded_trials["participant"].astype("str"))
    )
    if not is_present.any():
        return np.zeros(len(labels), bool)
    columns = [
        name
        for name in ("participant", "stimulus", "repetition", "trial")
        if name in labels and study.has(name)
    ]
    ours = _key(study.fixations, columns)
    theirs = _key(labels, columns)
    if recording.has_own_sessions and study.has("session"):
        ours["session"] = comparable(study.fixations["session"].astype("str"))
        theirs["session"] = comparable(labels["session"])
    places = recording.fixations[["x", "y"]].round(6).round(1)
    has_place = places.notna().all(axis=1).to_numpy()
    is_there = pd.MultiIndex.from_frame(
        theirs.iloc[recording.owner].reset_index(drop=True).join(places)
    ).isin(pd.MultiIndex.from_frame(ours.join(study.fixations[["x", "y"]].round(1))))
    share = pd.Series(is_there[has_place]).groupby(recording.owner[has_place]).mean().reindex(labels.index)
    # A trial without gaze goes with the rest of its participant's file.
    usual = share.groupby([labels["participant"], recording.facts["file"]]).transform("median").fillna(1)
    return (is_present & (share.fillna(usual) >= 0.5)).to_numpy()


def _fit_columns(recording: Recording, study: Study) -> None:
    has_own_trials = not study.accounts or any(
        "trial" in each.used_columns.values() for each in study.accounts
    )
    if study.has("trial") and not has_own_trials and "trial" not in recording.labels:
        recording.labels["trial"] = (recording.labels.groupby("participant").cumcount() + 1).astype("str")
    fixations = recording.fixations.drop(columns=[OWNER, SOURCE, LINE], errors="ignore")
    theirs = {*recording.labels, *fixations.dropna(axis="columns", how="all"), "x", "y"}
    in_files = {name for each in recording.readings for name in each.columns}
    extra = sorted(theirs - {*study.fixations, "session"})
    missing = [
        name
        for name in study.fixations
        if name not in (*theirs, *in_files, "session")
        and (name in NUMBER_COLUMNS or not (study.fixations[name] == "").any())
    ]
    if missing:
        instead = f" They have {listed(extra)} instead." if extra else ""
        raise GazediffError(
            f"The study has the column {listed(missing)}, but these files do not.{instead} Give them the study's "
            "columns, under the same names, or give a design table that has them."
        )
    needed = trial_key(typed_table(recording.labels, numbers=()))
    if dropped := [name for name in extra if name not in needed]:
        recording.labels = recording.labels.drop(columns=dropped, errors="ignore")
        kept = recording.fixations.drop(columns=dropped, errors="ignore")
        recording.fixations = kept.assign(**{name: np.nan for name in dropped if name in NUMBER_COLUMNS})
        for reading in recording.readings:
            reading.used = {column: name for column, name in reading.used.items() if name not in dropped}
        recording.note(f"Not added, since the study has no such column: {listed(dropped)}.")


def _refuse_other_spellings(recording: Recording, study: Study) -> None:
    """'Sound' beside 'sound' would be a third level, and '3' beside '003' another person."""

    def loosely(value: str) -> str:
        return re.sub(r"[\s_]|(?<=[^\W\d])-(?=\w)", "", plainly(value))

    for name in recording.labels.columns.intersection(study.fixations.columns).drop("stimulus"):
        levels = study.recorded_trials[name].unique() if name in study.recorded_trials else study.levels(name)
        spelt = {loosely(level): level for level in levels}
        new = sorted({*recording.labels[name].unique()} - {*levels, ""})
        for value in new:
            if loosely(value) in spelt:
                raise recording.reading_of((recording.labels[name] == value).idxmax()).refusal(
                    f"its {name} '{value}' is spelt '{spelt[loosely(value)]}' in the study. Spell it alike if it is "
                    "the same, and further apart if not."
                )
        if new and name in study.factors and name != "session":
            recording.note(f"New levels of '{name}': {listed(new)}.")


def _number_new_sessions(recording: Recording, study: Study) -> None:
    """Someone who sees the same trials again has another session."""
    labels = recording.labels
    ours = (
        study.recorded_trials
        if "session" in study.recorded_trials
        else study.recorded_trials.assign(session=FIRST_SESSION)
    )
    is_plain = all(each.is_plain for each in recording.readings)
    key = [name for name in labels if name in ours and (is_plain or name in trial_key(study.recorded_trials))]
    if not recording.has_own_sessions:
        key = [name for name in key if name != "session"]
    elif "session" not in key:
        key.append("session")
    is_again = pd.MultiIndex.from_frame(labels[key]).isin(pd.MultiIndex.from_frame(ours[key].astype("str")))
    if not is_again.any():
        return
    require_room_for_a_session(recording, int(is_again.argmax()))
    numbers = pd.to_numeric(ours["session"].astype("str"), errors="coerce").fillna(1)
    last = numbers.groupby(ours["participant"].astype("str")).max()
    came_back = labels["participant"].isin(labels["participant"][is_again])
    own = pd.to_numeric(labels.get("session", pd.Series(1, labels.index)), errors="coerce").fillna(1)
    # Sessions that were left out as known must leave no gap.
    own = own.groupby(labels["participant"]).rank(method="dense")
    labels["session"] = (own + labels["participant"].map(last).where(came_back, 0)).astype(int).astype("str")
    recording.note(
        f"Participant {listed(labels['participant'][came_back].unique())} has other gaze for trials that the study "
        "has, so it is added as another session."
    )
