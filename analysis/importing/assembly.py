"""The files' recordings, the design and the pictures become one study, in image pixels."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from analysis._base.errors import GazediffError, listed
from analysis._base.progress import Reporter
from analysis.importing import geometry
from analysis.importing.design import DesignTable, join_design
from analysis.importing.edges import OUTSIDE, cut_at_edges
from analysis.importing.event_times import require_events
from analysis.importing.geometry_columns import read_geometry_columns, settle_geometry
from analysis.importing.images import find_images, to_image_px, to_own_pictures
from analysis.importing.labelling import number_sessions, tidy_names
from analysis.importing.naming import split_remaining
from analysis.importing.options import option
from analysis.importing.overlaps import check_trials
from analysis.importing.recording import LINE, OWNER, SOURCE, Recording
from analysis.importing.roles import NUMBER_ROLES
from analysis.importing.samples import tidy_samples
from analysis.importing.settings import ImportSettings
from analysis.importing.tables import column_key
from analysis.study.accounts import FileAccount
from analysis.study.columns import NUMBER_COLUMNS, typed_table
from analysis.study.events.detector import Detector
from analysis.study.events.idt import detect_fixations
from analysis.study.model import Stimulus, Study
from analysis.study.recorded import TRIAL_NUMBERS
from analysis.study.samples import Samples


@dataclass(frozen=True, eq=False)
class Assembly:
    """A recording whose trials have their images, and whose gaze is in those images' pixels."""

    recording: Recording
    stimuli: dict[str, Stimulus]
    px_per_degree: float | None
    detector: Detector | None
    has_samples: bool
    is_place_guessed: bool  # whether nothing said where the picture sat
    design_accounts: tuple[FileAccount, ...]

    @property
    def areas(self) -> list[tuple[Stimulus, str]]:
        """The interest areas that were sent with each trial's image, as it sat on the screen."""
        labels, facts = self.recording.labels, self.recording.facts
        rows = zip(labels["stimulus"], facts["on_screen_px"], facts["areas"], strict=True)
        return [(replace(self.stimuli[name], on_screen_px=box), text) for name, box, text in rows if text]

    def study(self, name: str) -> Study:
        recording = self.recording
        labels = typed_table(recording.labels, numbers=())
        own = recording.fixations.drop(columns=[OWNER, SOURCE, LINE, *NUMBER_COLUMNS], errors="ignore")
        numbers = recording.fixations[list(NUMBER_COLUMNS)].round(6)
        numbers = numbers.drop(columns=[each for each in ("onset", "duration") if numbers[each].isna().all()])
        table = labels.iloc[recording.owner].reset_index(drop=True)
        # A column may be steady in one file, and describe single fixations in another.
        for column in own.columns.intersection(labels.columns):
            own[column] = own[column].astype(object).fillna(table.pop(column).astype(object))
        labels = labels.drop(columns=own.columns, errors="ignore")
        accounts = (*recording.accounts(), *self.design_accounts)
        return Study(
            name,
            typed_table(pd.concat([table, own, numbers], axis="columns")),
            {each: self.stimuli[each] for each in labels["stimulus"].cat.categories},
            self.px_per_degree,
            samples=_samples_of(recording, labels) if self.has_samples else None,
            detector=self.detector,
            notes=tuple(dict.fromkeys(note for each in recording.readings for note in each.notes)),
            recorded=pd.concat([labels, recording.facts[list(TRIAL_NUMBERS)].astype(float)], axis="columns"),
            accounts=accounts,
            zero_is_lost=False,
        )


def _samples_of(recording: Recording, labels: pd.DataFrame) -> Samples:
    """Each trial's samples become a view of the whole, so that they are not held twice."""
    counts = np.array([len(own) for own in recording.samples])
    values = np.empty((counts.sum(), 3), np.float32)
    for trial, end in enumerate(np.cumsum(counts)):
        values[end - counts[trial] : end] = recording.samples[trial]
        recording.samples[trial] = values[end - counts[trial] : end]
    return Samples(labels, counts, values)


def assemble(
    recording: Recording, design: DesignTable | None, joins: Study | None, report: Reporter
) -> Assembly:
    """`joins` is the study that this will be added to, if any."""
    settings = recording.readings[0].settings
    require_events(recording, is_addition=joins is not None)
    tidy_names(recording)
    design_accounts = (join_design(recording, design, joins),) if design else ()
    split_remaining(recording)
    _require_mapped(recording, design)
    geometry_columns = read_geometry_columns(recording)
    stimuli = find_images(recording, joins.stimuli if joins else {}, report)
    settle_geometry(recording, geometry_columns, stimuli, joins)
    number_sessions(recording)
    check_trials(recording)
    is_place_guessed = to_image_px(recording, stimuli)

    screens_px = list(recording.facts["screen_px"].dropna())
    px_per_degree, notes = geometry.px_per_degree(settings, screens_px, list(stimuli.values()))
    recording.readings[-1].notes += notes
    for each in stimuli.values():
        each.check(px_per_degree)
    degrees_px = {each.name: each.degree_px(px_per_degree) for each in stimuli.values()}
    has_samples = any(map(len, recording.samples))
    if has_samples:
        tidy_samples(recording, degrees_px)
    detector = _detect(recording, settings, degrees_px, report)
    to_own_pictures(recording, stimuli)
    numbers = cut_at_edges(recording, settings.before_picture)
    recording.facts[list(numbers)] = numbers
    if recording.fixations.empty:
        raise GazediffError(
            "No fixation lies within a picture's time. Check the times, and the messages that mark a picture's "
            "onset and a trial's end."
        )
    counts = pd.Series([len(own) for own in recording.samples], dtype=int)
    if has_samples and not counts.groupby(recording.labels["participant"]).sum().all():
        # Velocities that only some participants have would give those away.
        recording.note("Samples are not kept, since some participants have none.")
        recording.drop_samples(recording.facts["sample_rows"], "of samples, which are not kept")
        has_samples = False
    if has_samples and settings.before_picture == "clip":
        _drop_early_samples(recording)
    return Assembly(
        recording, stimuli, px_per_degree, detector, has_samples, is_place_guessed, design_accounts
    )


def _require_mapped(recording: Recording, design: DesignTable | None) -> None:
    """Each column that the user named must have been used, by every file or by the design table."""
    for role, name in recording.readings[0].settings.columns:
        role = column_key(role)
        for reading in recording.readings:
            if role not in reading.obeyed and (
                role in NUMBER_ROLES or not design or role not in design.reading.obeyed
            ):
                has = f"It has {listed(reading.columns, most=20)}." if reading.columns else ""
                raise reading.refusal(f"it has no column '{name}' to map as {role}. {has}".strip())


def _detect(
    recording: Recording, settings: ImportSettings, degrees_px: dict[str, float], report: Reporter
) -> Detector | None:
    """The detector, if the fixations had to be, or were asked to be, found in the samples."""
    # Skipping can take all of a file's trials, and its account says so.
    may_skip = settings.skip_faulty or settings.skip_unmatched
    files = np.unique(recording.facts["file"]) if may_skip else np.arange(len(recording.readings))
    counts = recording.fixation_counts()[files]
    if counts.all() and not (settings.detector and recording.samples):
        return None
    lacking = recording.readings[files[counts.argmin()]].path.name
    if not any(map(len, recording.samples)):
        raise GazediffError(
            f"{lacking} holds no fixation and no sample within its trials. Export it again, or leave it out."
        )
    if counts.any() and not settings.detector:
        raise GazediffError(
            f"{lacking} has no fixations, but other files do. Detect them in all alike with "
            f"{option('detector', 'default')}."
        )
    samples = _samples_of(recording, recording.labels[["stimulus"]].assign(**{OWNER: recording.labels.index}))
    if not np.bincount(recording.facts["file"], samples.counts, len(recording.readings))[files].all():
        raise GazediffError("Detecting fixations needs samples, and some files have none. Export those too.")
    detector = settings.detector or Detector()
    recording.keep_fixations(np.zeros(len(recording.fixations), bool), "replaced by detection")
    found = detect_fixations(samples, degrees_px, detector, report).drop(columns="stimulus")
    if found.empty:
        raise GazediffError(f"No fixation was found in the samples by {detector.describe()}.")
    # Pictures side by side have the same samples, and so the same fixations.
    display = recording.facts["display"].to_numpy()[found[OWNER]]
    recording.fixations = found.assign(**{SOURCE: found.groupby([display, "onset"]).ngroup()})
    for reading in recording.readings:
        reading.fixations_are_rows = False
    return detector


def _drop_early_samples(recording: Recording) -> None:
    early = np.array([np.searchsorted(own[:, 0], 0) for own in recording.samples])
    if early.any():
        recording.drop_samples(early, OUTSIDE)
        recording.samples = [own[count:] for own, count in zip(recording.samples, early, strict=True)]
