"""Which trials enter the decoding of observers, with what labels, and what is held out."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from analysis._base.arrays import Ints
from analysis._base.errors import GazediffError, listed
from analysis._base.words import counted, joined
from analysis.methods.observers.folds import FoldUnits
from analysis.methods.observers.settings import ObserverSettings
from analysis.methods.observers.viewings import Viewings, viewings_of
from analysis.question.event_words import event_notes
from analysis.question.selection import matching
from analysis.study.model import Study

ProblemKind = Literal["within", "between"]
MAX_TRIALS = 20_000
# One to hold out, and two to tune on.
FEWEST_IN_GROUP = 3
_MOST_IMAGE_FOLDS, _PARTICIPANT_FOLDS = 20, 7


@dataclass(frozen=True, eq=False)
class Problem:
    viewings: Viewings
    classes: tuple[str, ...]
    labels: Ints  # (trials,) index into `classes`
    participant: Ints
    image: Ints
    kind: ProblemKind | None  # None for identity
    notes: tuple[str, ...]

    @property
    def units(self) -> FoldUnits:
        unit = self.image if self.kind is None else self.participant
        stratum = self.labels if self.kind == "between" else np.zeros_like(self.labels)
        return FoldUnits(unit, stratum)

    @property
    def most_folds(self) -> int:
        return _MOST_IMAGE_FOLDS if self.kind is None else _PARTICIPANT_FOLDS


def problem_of(study: Study, settings: ObserverSettings) -> Problem:
    levels = [(settings.decode, level) for level in settings.levels]
    for name, _ in (*settings.where, *levels):
        if study.columns[name].belongs_to == "fixation":
            raise GazediffError(
                f"'{name}' changes within trials, and observers are decoded from whole trials."
            )
    where = [*(pair for pair in settings.where if pair[0] != settings.decode or not levels), *levels]
    viewings = viewings_of(study, where, settings.timing)
    if not len(viewings.each):
        raise GazediffError(f"No trial with gaze is left for decoding {settings.describe()}.")
    if len(viewings.each) > MAX_TRIALS:
        raise GazediffError(
            f"Decoding observers takes at most {MAX_TRIALS:,} trials. Choose some with a filter."
        )
    notes = study.exclusion_notes
    notes += event_notes(study, settings.timing, matching(study.fixations, where))
    if len(viewings.empty):
        names = [f"{row.participant} on {row.stimulus}" for row in viewings.empty.itertuples()]
        notes.append(f"Left out for having no gaze: {counted(len(names), 'trial')} ({joined(names)}).")
    kind = None if settings.is_identity else _kind_of(viewings.labels, settings)
    # A person must be seen on another image to be recognised, and in both levels to be swapped.
    column, lack = ("stimulus", "one image") if kind is None else (settings.decode, "one level")
    is_kept = viewings.labels.groupby("participant", observed=True)[column].transform("nunique") > 1
    if kind != "between" and not is_kept.all():
        notes.append(
            f"Left out for having {lack} only: {joined(list(viewings.labels['participant'][~is_kept].unique()))}."
        )
        viewings = viewings.subset(is_kept.to_numpy())
    participant, people = pd.factorize(viewings.labels["participant"], sort=True)
    if kind != "between" and len(people) < (2 if kind is None else FEWEST_IN_GROUP):
        needed = "2 participants who each saw 2 images" if kind is None else f"{FEWEST_IN_GROUP} participants"
        raise GazediffError(
            f"Decoding {settings.describe()} needs at least {needed}, so that one can be held out."
        )
    classes = tuple(people) if kind is None else settings.levels
    labels = pd.Index(classes).get_indexer(viewings.labels[settings.decode].astype(str))
    image = pd.factorize(viewings.labels["stimulus"], sort=True)[0]
    return Problem(viewings, classes, labels, participant, image, kind, tuple(notes))


def _kind_of(labels: pd.DataFrame, settings: ObserverSettings) -> ProblemKind:
    factor = settings.decode
    has_both = labels.groupby("participant", observed=True)[factor].nunique() > 1
    kind: ProblemKind = "within" if has_both.mean() > 0.5 else "between"
    if kind == "between" and has_both.any():
        raise GazediffError(
            f"Participant {listed(has_both.index[has_both])} is in both groups of '{factor}'. "
            "Correct the table, and import it again."
        )
    for level in settings.levels:
        people = labels.loc[labels[factor] == level, "participant"].nunique()
        if people < FEWEST_IN_GROUP:
            raise GazediffError(
                f"'{level}' has {counted(people, 'participant')}, too few to hold any out. "
                f"Each level of '{factor}' needs at least {FEWEST_IN_GROUP}."
            )
    if np.mean(labels.groupby("stimulus", observed=True)[factor].nunique() > 1) < 0.5:
        raise GazediffError(
            f"Most images have one level of '{factor}', so a decoder would only recognise the images."
        )
    return kind
