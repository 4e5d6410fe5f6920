"""The study that every method reads."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from analysis._base.arrays import Bools, Floats, Ints
from analysis._base.errors import GazediffError, listed
from analysis._base.files import digest
from analysis.migrations import known_outlasted_ms, trials_as_saved
from analysis.study.accounts import FileAccount, Setup
from analysis.study.cleaning_rules import NO_CLEANING, Cleaning
from analysis.study.columns import NUMBER_COLUMNS, REQUIRED_COLUMNS
from analysis.study.events.detector import Detector
from analysis.study.exclusions import Exclusion
from analysis.study.kinds import Kinds
from analysis.study.recorded import recorded_from_gaze, trial_of_rows
from analysis.study.role_names import Role
from analysis.study.samples import Samples
from analysis.study.seen import Seen
from analysis.study.trials import Column, columns_of, numbers_in
from analysis.study.viewings import TRIAL_COLUMNS, first_rows, group_ids, viewing_columns
from analysis.study.whole_durations import EXCEPTIONS, WholeDurations, whole_durations

MAX_SIDE_PX = 20_000
MAX_SIDE_DEG = 360
# Where degrees are unknown, this many stand-in degrees span a picture's longer side.
ASSUMED_SIDE_DEG = 30
_FROM_A_TABLE = "To make a study of a DataFrame, call study_from_table(frame, size_px=(width, height))."
MapSource = Path | np.ndarray


@dataclass(frozen=True)
class Stimulus:
    """One image. Gaze and ROIs are given in its pixels, from its top left corner.

    Parameters
    ----------
    name
        The image's name, as the table of fixations has it.
    width_px, height_px
        Its size.
    picture
        Its file, if there is one.
    on_screen_px
        Its left, top, width and height on the screen, if the import knew them.

    Examples
    --------
    >>> Stimulus("street", 1024, 768).longer_side_px
    1024
    """

    name: str
    width_px: int
    height_px: int
    picture: Path | None = None
    on_screen_px: tuple[float, ...] | None = None  # left, top, width and height, where the import knew them

    @property
    def longer_side_px(self) -> int:
        return max(self.width_px, self.height_px)

    def degree_px(self, px_per_degree: float | None) -> float:
        return self.longer_side_px / ASSUMED_SIDE_DEG if px_per_degree is None else px_per_degree

    def check(self, px_per_degree: float | None) -> None:
        size, side_px = f"Image '{self.name}' is {self.width_px}x{self.height_px} pixels", self.longer_side_px
        if min(self.width_px, self.height_px) < 1 or side_px > MAX_SIDE_PX:
            raise GazediffError(f"{size}. Each side must be between 1 and {MAX_SIDE_PX:,}.")
        if not side_px / MAX_SIDE_DEG <= self.degree_px(px_per_degree) <= side_px:
            raise GazediffError(
                f"{size}, so {px_per_degree} pixels per degree cannot be right: "
                f"an image must span between 1 and {MAX_SIDE_DEG} degrees."
            )


@dataclass(frozen=True, eq=False)
class Study:
    """The fixations of one experiment on still images, with all that is known about them.

    Make one with `import_study`, `study_from_table`, `open_study` or `simulate_study`. A study never changes, so
    adding, excluding and cleaning each return a new one.

    Attributes
    ----------
    name
        The study's name.
    fixations
        A table with a row for each fixation, including those that are blank, off the image or excluded.
    trials
        A table with a row for each trial.
    factors
        The columns that can be compared. `levels(factor)` gives the values of one.
    columns
        For each column, whether it is a number, and whether it belongs to people, pictures or trials.
    stimuli
        Each image's `Stimulus`, by name.
    px_per_degree
        The images' pixels in one degree of visual angle, or None if that is unknown.
    exclusions, cleaning
        The `Exclusion` records and the `Cleaning` rules that hold.
    accounts, setups
        A `FileAccount` for each imported file, and each recording's `Setup`.
    notes
        What the import put right or left out.
    folder
        Where the study is saved, or None.
    simulated
        Whether the data are simulated, which every result then says.

    Examples
    --------
    >>> len(study.trials), study.levels("condition")
    (80, ['sound', 'without_sound'])
    """

    name: str
    fixations: pd.DataFrame = None
    stimuli: Mapping[str, Stimulus] = field(default_factory=dict)
    px_per_degree: float | None = None
    simulated: bool = False
    folder: Path | None = None
    samples: Samples | None = None
    detector: Detector | None = None  # None where the fixations came ready-made
    notes: tuple[str, ...] = ()  # what the import put right or left out
    exclusions: tuple[Exclusion, ...] = ()
    cleaning: Cleaning = NO_CLEANING
    # A row for each trial, even one without fixations: its labels and `TRIAL_NUMBERS`. Only an import makes it.
    recorded: pd.DataFrame | None = None
    accounts: tuple[FileAccount, ...] = ()  # one for each imported file
    zero_is_lost: bool = True  # False once an import has emptied lost positions, so that 0,0 is a place
    saved_names: Mapping[str, str] = field(default_factory=dict)  # of columns that have capitals on disk
    roles: Mapping[str, Role] = field(default_factory=dict)  # those that were set. `roles_of` has all.
    maps: Mapping[str, Mapping[str, MapSource]] = field(
        default_factory=dict, repr=False
    )  # by model and image
    kinds: Kinds | None = field(default=None, repr=False)  # once `find_kinds` has found them
    seen: Seen = field(default_factory=Seen, repr=False)  # of the folder, for refusing a stale change

    def __post_init__(self) -> None:
        if not isinstance(self.fixations, pd.DataFrame) or not isinstance(self.stimuli, Mapping):
            raise GazediffError(_FROM_A_TABLE)
        if missing := [column for column in REQUIRED_COLUMNS if column not in self.fixations]:
            raise GazediffError(f"The table has no column {listed(missing)}.")
        if self.fixations["stimulus"].dtype != "category":
            raise GazediffError(_FROM_A_TABLE)
        if unknown := [name for name in self.levels("stimulus") if name not in self.stimuli]:
            raise GazediffError(f"The size of image {listed(unknown)} is unknown.")
        for stimulus in self.stimuli.values():
            stimulus.check(self.px_per_degree)

    @property
    def factors(self) -> list[str]:
        """Columns whose levels can be compared."""
        others = [name for name in self.fixations if name not in (*TRIAL_COLUMNS, *NUMBER_COLUMNS)]
        return [*others, "repetition"] if "repetition" in self.fixations else others

    def levels(self, column: str) -> list[str]:
        return [level for level in self.fixations[column].cat.categories if level != ""]

    def groups(self, factor: str) -> dict[str, str]:
        """The level of each participant who has only one."""
        pairs = (
            self.fixations[["participant", factor]]
            .drop_duplicates()
            .drop_duplicates("participant", keep=False)
        )
        return dict(zip(pairs["participant"], pairs[factor], strict=True))

    def has(self, column: str) -> bool:
        return column in self.fixations

    def stimulus(self, name: str) -> Stimulus:
        if name not in self.stimuli:
            raise GazediffError(f"The study has no image '{name}'. Its images are {listed(self.stimuli)}.")
        return self.stimuli[name]

    def degree_px(self, stimulus: Stimulus) -> float:
        """One degree of visual angle in pixels. If that is unknown, it is a stand-in that serves for smoothing."""
        return stimulus.degree_px(self.px_per_degree)

    @property
    def degrees_px(self) -> dict[str, float]:
        return {name: self.degree_px(each) for name, each in self.stimuli.items()}

    @cached_property
    def blank(self) -> Bools:
        """Rows without a position. Trackers write lost gaze as an empty cell or as exactly 0,0."""
        x, y = self.fixations["x"].to_numpy(), self.fixations["y"].to_numpy()
        is_empty = np.isnan(x) | np.isnan(y)
        return is_empty | ((x == 0) & (y == 0)) if self.zero_is_lost else is_empty

    @cached_property
    def sizes_px(self) -> Ints:
        """(images, 2) width and height, in the order of the `stimulus` column's categories."""
        names = self.fixations["stimulus"].cat.categories
        return np.array([(self.stimuli[name].width_px, self.stimuli[name].height_px) for name in names])

    @cached_property
    def off_image(self) -> Bools:
        position = self.fixations[["x", "y"]].to_numpy()
        inside = (position >= 0) & (position < self.sizes_px[self.fixations["stimulus"].cat.codes])
        return ~inside.all(axis=1) & ~self.blank

    @cached_property
    def excluded(self) -> Bools:
        is_excluded = np.zeros(len(self.fixations), bool)
        for exclusion in self.exclusions:
            is_excluded |= self.excluded_by(exclusion)
        return is_excluded

    def excluded_by(self, exclusion: Exclusion) -> Bools:
        table = self.fixations
        if exclusion.before_picture and self.has("onset"):
            was_cut = (table["onset"] == 0) & (self.of_trial("early_ms") > 0)
            table = table.assign(onset=table["onset"].mask(was_cut, -self.of_trial("early_ms")))
        if exclusion.shorter_than_ms is not None:
            whole = self.whole_durations
            table = table.assign(duration=np.where(whole.may_be_longer, np.inf, whole.at_least_ms))
        return exclusion.rows(table)

    def excluded_trials(self, labels: pd.DataFrame) -> Bools:
        """For each row of trials' labels, whether an exclusion takes that trial whole."""
        is_excluded = np.zeros(len(labels), bool)
        for exclusion in self.exclusions:
            if exclusion.takes_whole_trials:
                is_excluded |= exclusion.rows(labels)
        return is_excluded

    @property
    def exclusion_notes(self) -> list[str]:
        notes = []
        for each in self.exclusions:
            exception = self._exception_to("shortest_ms") if each.shorter_than_ms else ""
            notes.append(f"Excluded: {each.describe()}{exception}.")
        if rules := self.rules_in_words(self.cleaning):
            notes.append(f"Cleaning: {'; '.join(rules.values())}.")
        return notes

    def rules_in_words(self, cleaning: Cleaning) -> dict[str, str]:
        """The cleaning rules in words, each with any exception that this study's data force."""
        return {name: words + self._exception_to(name) for name, words in cleaning.rules.items()}

    def _exception_to(self, rule: str) -> str:
        return EXCEPTIONS[rule] if rule in EXCEPTIONS and self.whole_durations.may_be_longer.any() else ""

    @cached_property
    def viewing_columns(self) -> list[str]:
        return viewing_columns(self.fixations)

    @cached_property
    def trial_id(self) -> Ints:
        """(fixations,) numbers that rise with participant, image, then repetition."""
        return group_ids(self.fixations, self.viewing_columns)

    @cached_property
    def columns(self) -> dict[str, Column]:
        """For each column of labels, whether it belongs to people, pictures or trials, and is a number."""
        return columns_of(self.fixations, self.trial_id)

    @cached_property
    def trial_labels(self) -> pd.DataFrame:
        """A row for each trial, by `trial_id`, with its labels as text."""
        first = self.fixations.select_dtypes("category").iloc[first_rows(self.trial_id)]
        return first.reset_index(drop=True).rename_axis("trial_id")

    @cached_property
    def trials(self) -> pd.DataFrame:
        """A row for each trial, by `trial_id`, with numbers as numbers."""
        own = {name: column for name, column in self.columns.items() if column.belongs_to != "fixation"}
        labels = self.trial_labels[list(own)]
        return labels.assign(**{name: numbers_in(labels[name]) for name in own if own[name].is_number})

    @cached_property
    def fixation_columns(self) -> list[str]:
        """The label columns that describe single fixations, and so cannot be compared."""
        return [name for name in self.factors if self.columns[name].belongs_to == "fixation"]

    @cached_property
    def recorded_trials(self) -> pd.DataFrame:
        """`recorded` or, for a study without it, as much of that as the gaze shows."""
        return recorded_from_gaze(self.fixations, self.samples) if self.recorded is None else self.recorded

    @cached_property
    def trial_row(self) -> Ints:
        """(fixations,) each one's row in `recorded_trials`, or -1."""
        return trial_of_rows(self.fixations, self.recorded_trials)

    def of_trial(self, column: str) -> Floats:
        """(fixations,) one of the `TRIAL_NUMBERS` of each one's trial."""
        if self.recorded is None and self.samples is None:
            return np.full(len(self.fixations), np.nan)
        return np.append(self.recorded_trials[column], np.nan)[self.trial_row]

    @cached_property
    def shown_ms(self) -> Floats:
        """(fixations,) for how long each one's picture was shown. NaN where that is unknown."""
        return self.of_trial("shown_ms")

    @cached_property
    def whole_durations(self) -> WholeDurations:
        onset_ms, duration_ms = self.fixations.reindex(columns=["onset", "duration"]).to_numpy(float).T
        return whole_durations(
            onset_ms,
            duration_ms,
            shown_ms=self.shown_ms,
            early_ms=self.of_trial("early_ms"),
            outlasted_ms=known_outlasted_ms(self.of_trial("outlasted_ms"), self.notes),
        )

    @property
    def setups(self) -> list[Setup]:
        """What each imported file says about its recording, if anything."""
        return [each.setup for each in self.accounts if each.setup != Setup()]

    @cached_property
    def fingerprint(self) -> str:
        """Changes whenever anything that a result depends on does.

        Trained networks are found by it, so it must never change for a study that is already saved.
        """
        sizes = [(each.name, each.width_px, each.height_px) for each in self.stimuli.values()]
        table = ([self.saved_names.get(name, name) for name in self.fixations], _hash_of(self.fixations))
        parts = [table, sizes, float(self.px_per_degree or 0), self.simulated, self.exclusions]
        if self.recorded is not None:
            parts.append(_hash_of(trials_as_saved(self.recorded).sort_index(axis="columns")))
        return digest(*parts, *self.cleaning.rules.values())


def _hash_of(table: pd.DataFrame) -> str:
    return hashlib.sha256(pd.util.hash_pandas_object(table, index=False).to_numpy().tobytes()).hexdigest()
