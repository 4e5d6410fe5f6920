"""The fixations that a comparison keeps, with an account of those that it does not."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np
import pandas as pd

from analysis._base.arrays import Bools, Floats, Ints
from analysis._base.errors import GazediffError
from analysis._base.words import counted, joined
from analysis.question.comparison import Comparison, check_names
from analysis.question.covariates import covariate
from analysis.question.cutting import Fate, between, cut
from analysis.question.event_words import event_notes, why_nothing_is_left
from analysis.question.term import NO_TERM, Term, term_of
from analysis.study.model import Study
from analysis.study.viewings import TRIAL_COLUMNS


class NothingSelectedError(GazediffError):
    """A comparison that keeps no fixation."""


NO_DEGREES = "Pixels per degree are unknown, so 1/30 of an image's longer side stands for a degree."


@dataclass(frozen=True)
class FixationCounts:
    """What became of the rows that carry one of the levels and pass the filters."""

    kept: int = 0
    blank: int = 0
    off_image: int = 0
    out_of_range: int = 0
    untimed: int = 0
    excluded: int = 0
    emptied_trials: int = 0
    not_shown: int = 0
    cleaned: int = 0
    unmatched: int = 0
    untested: int = 0  # on images, or of participants or trials, that a test leaves out
    no_event: int = 0
    short_trial: int = 0

    def of_which_tested(self, count: int) -> "FixationCounts":
        return replace(self, kept=count, untested=self.untested + self.kept - count)

    def describe(self) -> str:
        reasons = {
            "excluded": self.excluded,
            "before or after the picture": self.not_shown,
            "by the cleaning rules": self.cleaned,
            "blank": self.blank,
            "off the image": self.off_image,
            "in trials without the event": self.no_event,
            "in trials that do not last through the window": self.short_trial,
            "outside the time window or fixation range": self.out_of_range,
            "without timing": self.untimed,
            "to match the groups": self.unmatched,
            "in trials that it does not use": self.untested,
        }
        left_out = ", ".join(f"{count:,} {reason}" for reason, count in reasons.items() if count)
        emptied = (
            f" That leaves {counted(self.emptied_trials, 'trial')} without a fixation."
            if self.emptied_trials
            else ""
        )
        return f"The analysis took {counted(self.kept, 'fixation')}. Left out: {left_out or 'none'}.{emptied}"


@dataclass(frozen=True, eq=False)
class Selection:
    """`fixations` has participant, stimulus, trial_id, cell, x, y and any timing, in viewing order.

    Timing is cut to the picture's time and the window, and counts from the comparison's event if it has one.
    `trial_id` rises with participant, then repetition.
    `trials` has participant, stimulus, cell, start_ms, end_ms and a slope's value by `trial_id`, for every trial in
    which gaze was located, even if none of it is kept.
    `dropped` has the stimulus, trial_id and fate of the other fixations.
    """

    study: Study
    comparison: Comparison
    term: Term
    fixations: pd.DataFrame
    trials: pd.DataFrame
    dropped: pd.DataFrame
    notes: tuple[str, ...]
    event_notes: tuple[str, ...] = ()  # those of the notes that count the trials left out for their event

    @cached_property
    def _rows_by_image(self) -> dict[str, Ints]:
        return self.fixations.groupby("stimulus", observed=True).indices

    @cached_property
    def fixation_arrays(self) -> tuple[Ints, Floats]:
        """Each fixation's trial_id, and the (fixations, 2) positions. Arrays are far quicker to index."""
        return self.fixations["trial_id"].to_numpy(), self.fixations[["x", "y"]].to_numpy()

    def on_image(self, stimulus: str) -> pd.DataFrame:
        return self.fixations.iloc[self._rows_by_image.get(stimulus, [])]

    def images(self) -> Iterator[str]:
        """Every image that the filters do not rule out."""
        chosen = [value for name, value in self.comparison.where if name == "stimulus"]
        return (name for name in self.study.stimuli if not chosen or name in chosen)

    def narrowed(self, start_ms: float, end_ms: float) -> "Selection":
        """Cut to this window too. It may leave no fixation."""
        rows = self.fixations
        known_ms = rows["duration"].to_numpy() if "duration" in rows else np.nan
        onset_ms, duration_ms, is_kept = between(rows["onset"].to_numpy(), known_ms, start_ms, end_ms)
        rows = rows.assign(onset=onset_ms, duration=duration_ms)[list(rows)]
        own_start_ms, own_end_ms = self.comparison.timing.edges_ms
        start_ms, end_ms = max(start_ms, own_start_ms), min(end_ms, own_end_ms)
        window_ms = start_ms if start_ms > -np.inf else None, end_ms if end_ms < np.inf else None
        comparison = replace(self.comparison, window_ms=window_ms) if start_ms < end_ms else self.comparison
        return replace(self, fixations=rows, comparison=comparison).only(is_kept, Fate.OUT_OF_RANGE)

    def timed(self, column: str, purpose: str) -> "Selection":
        """Only the fixations that have an onset, or a duration."""
        if column not in self.fixations:
            raise GazediffError(f"{purpose} needs the column '{column}', and this study has none.")
        has_it = self.fixations[column].notna()
        if has_it.all():
            return self
        # A trial whose fixations all lack it is unknown, not empty.
        trial_id = self.fixations["trial_id"]
        trials = self.trials.drop(index=np.setdiff1d(trial_id, trial_id[has_it]))
        return replace(self.only(has_it, Fate.UNTIMED), trials=trials)

    def of_viewers(self) -> "Selection":
        """Without people whose gaze never lay on any picture. That is failed tracking, and no dwell time of 0."""
        study, person = self.study, self.trials["participant"]
        has_gaze = person.isin(study.fixations["participant"][~(study.blank | study.off_image)].unique())
        if has_gaze.all():
            return self
        note = (
            f"Left out, for having no fixation on any image: {joined(list(person[~has_gaze].unique()), 12)}."
        )
        return replace(self, trials=self.trials[has_gaze], notes=(*self.notes, note))

    def only(self, is_kept: Bools, fate: Fate) -> "Selection":
        rest = self.fixations.loc[~is_kept, ["stimulus", "trial_id"]].assign(fate=fate)
        return replace(self, fixations=self.fixations[is_kept], dropped=pd.concat([self.dropped, rest]))

    def counts(self, *stimuli: str) -> FixationCounts:
        """On these images, or on all."""
        tally = self._tally.reindex(stimuli, fill_value=0) if stimuli else self._tally
        return FixationCounts(**{name: int(count) for name, count in tally.sum().items()})

    @cached_property
    def _tally(self) -> pd.DataFrame:
        """A row of `FixationCounts` for each image."""
        dropped = self.dropped
        with_gaze = np.r_[self.fixations["trial_id"], dropped["trial_id"][dropped["fate"] == Fate.UNMATCHED]]
        left_out = dropped["trial_id"][dropped["fate"].isin([Fate.NO_EVENT, Fate.SHORT_TRIAL])]
        emptied = dropped[~dropped["trial_id"].isin(np.r_[with_gaze, left_out])].drop_duplicates("trial_id")
        parts = {fate.name.lower(): dropped[dropped["fate"] == fate] for fate in Fate}
        parts |= {"kept": self.fixations, "emptied_trials": emptied}
        return pd.DataFrame({name: rows["stimulus"].value_counts() for name, rows in parts.items()})


@lru_cache(maxsize=3)
def select(study: Study, comparison: Comparison, as_one_level: bool = False) -> Selection:
    """Methods that run one after another share it, so it is never changed.

    as_one_level: only the comparison's filters count, for a method that has factors of its own. A comparison
        without a term has one level anyway.
    """
    table, trial_id = study.fixations, study.trial_id
    check_names(study, comparison.where)
    matches = matching(table, comparison.where)
    is_wanted = pd.Series(np.bincount(trial_id, matches) > 0)
    if not is_wanted.any():
        raise NothingSelectedError(f"No fixation matches {comparison.describe()}.")
    if as_one_level or not comparison.column:
        term, cell = NO_TERM, np.where(is_wanted, 0, -1)
    else:
        term, cell = term_of(study, comparison, is_wanted)
    notes = _notes(study, comparison)
    for name in filter(None, [term.column, comparison.interaction, comparison.item, *comparison.adjust]):
        is_empty = covariate(study, name, comparison.timing).isna().to_numpy()
        if count := int((is_empty & is_wanted).sum()):
            notes.append(f"Left out for an empty '{name}' cell: {counted(count, 'trial')}.")
            cell = np.where(is_empty, -1, cell)
    matches &= cell[trial_id] >= 0

    parts = cut(study, comparison.timing)
    order = parts.order[matches[parts.order]]
    kept, dropped = order[parts.fate[order] == Fate.KEPT], order[parts.fate[order] != Fate.KEPT]
    if not len(kept):
        why = why_nothing_is_left(study, comparison.timing, matches)
        raise NothingSelectedError(f"No fixation on an image is left for {comparison.describe()}.{why}")
    has_levels = term.column and not term.is_slope
    levels = pd.Categorical.from_codes(cell, term.cells) if has_levels and comparison.time_from else None
    on_events = event_notes(study, comparison.timing, matches, levels)
    timing = {"onset": parts.onset_ms, "duration": parts.duration_ms}
    fixations = (
        table[["participant", "stimulus"]]
        .iloc[kept]
        .assign(
            trial_id=trial_id[kept],
            cell=cell[trial_id[kept]],
            x=parts.position_px[kept, 0],
            y=parts.position_px[kept, 1],
            **{name: values[kept] for name, values in timing.items() if study.has(name)},
        )
    )
    is_located = matches & ~study.blank & np.isin(parts.fate, [Fate.KEPT, Fate.OUT_OF_RANGE, Fate.OFF_IMAGE])
    trials = study.trial_labels[["participant", "stimulus"]].assign(
        cell=cell, start_ms=parts.start_ms, end_ms=parts.end_ms
    )
    if term.is_slope:
        trials["value"] = study.trials[term.column]
    trials = trials[np.bincount(trial_id, is_located) > 0]
    rest = table[["stimulus"]].iloc[dropped].assign(trial_id=trial_id[dropped], fate=parts.fate[dropped])
    return Selection(study, comparison, term, fixations, trials, rest, (*notes, *on_events), tuple(on_events))


def _notes(study: Study, comparison: Comparison) -> list[str]:
    notes = study.exclusion_notes
    if study.has("trial") and comparison.factor in {*study.viewing_columns} - {*TRIAL_COLUMNS}:
        notes.append(
            f"Trial numbers recur in the levels of '{comparison.factor}', and are read as separate trials."
        )
    if study.px_per_degree is None:
        notes.append(NO_DEGREES)
    return notes


def matching(table: pd.DataFrame, where: Iterable[tuple[str, str]]) -> Bools:
    """Rows that have, in each named column, one of its named values."""
    wanted, pairs = np.ones(len(table), bool), list(where)
    for column in {name for name, _ in pairs}:
        wanted &= table[column].isin([value for name, value in pairs if name == column]).to_numpy()
    return wanted
