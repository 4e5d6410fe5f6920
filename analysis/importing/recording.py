"""What every reader gives: trials and their gaze, still in the file's own coordinates, and a log of the file."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import pandas as pd

from analysis._base.arrays import Bools, Floats, Ints
from analysis._base.errors import GazediffError
from analysis.importing.settings import ImportSettings
from analysis.study.accounts import FileAccount, Setup
from analysis.study.columns import NUMBER_COLUMNS

# Beside the user's columns, which have no capitals. A fixation that spans two pictures has a row in each trial.
OWNER, SOURCE = "OWNER", "SOURCE"  # its trial's row, and its number in the file
LINE = "LINE"  # where a table has it
NO_PICTURE = "with no picture on the screen"


@dataclass(frozen=True)
class Place:
    """Where a picture sat on the screen: its top-left corner or its centre, and its size if it was scaled."""

    at_px: tuple[float, float]
    is_centre: bool = False
    size_px: tuple[float, float] | None = None

    def corner_px(self, shown_px: Floats) -> Floats:
        return np.subtract(self.at_px, shown_px / 2 if self.is_centre else 0)


@dataclass(eq=False)
class Reading:
    """One file while it is read: what was asked, what is learnt of it, and what has been left out so far."""

    path: Path
    settings: ImportSettings
    format: str = ""
    own_name: str = ""  # the participant's, if the file names none
    report: Callable[[float], None] = lambda _share_read: None
    coordinates: str = "screen"  # or "unknown": image pixels, unless the user gives a screen
    setup: Setup = field(default_factory=Setup)
    is_plain: bool = False  # the user's own table, whose rows and names are taken as they are
    notes: list[str] = field(default_factory=list)
    time_zero: set[str] = field(default_factory=set)  # what its trials' times count from, in words
    rows: int = 0
    left_out: Counter[str] = field(default_factory=Counter)
    fixations_are_rows: bool = True  # and not found among rows of samples
    fixations_left_out: Counter[str] = field(default_factory=Counter)
    columns: list[str] = field(default_factory=list)
    used: dict[str, str] = field(default_factory=dict)  # column: its role or name in the study
    obeyed: set[str] = field(default_factory=set)  # the roles and names that it took from the user's map
    layers: dict[str, str] = field(
        default_factory=dict
    )  # pictures that were drawn with an image, and that image

    def refusal(self, problem: str, line: int | None = None) -> GazediffError:
        return GazediffError(f"{self.path.name}{f', line {line}' if line else ''}: {problem}")

    def learn(self, **setup: object) -> None:
        self.setup = replace(self.setup, **{name: value for name, value in setup.items() if value})  # type: ignore[arg-type]

    def leave_out_fixations(self, reason: str, count: int) -> None:
        (self.left_out if self.fixations_are_rows else self.fixations_left_out)[reason] += int(count)

    def account(self, **kept: int) -> FileAccount:
        return FileAccount(
            name=self.path.name,
            format=self.format,
            rows=self.rows,
            kept={kind: int(count) for kind, count in kept.items() if count},
            left_out={reason: int(count) for reason, count in self.left_out.items() if count},
            fixations_left_out=dict(+self.fixations_left_out),
            used_columns={name: self.used[name] for name in self.columns if name in self.used},
            unused_columns=tuple(dict.fromkeys(name for name in self.columns if name not in self.used)),
            setup=self.setup,
            time_zero=tuple(sorted(self.time_zero)),
        )


def trial_facts(count: int, **known: object) -> pd.DataFrame:
    """What is known of each trial beside its labels."""
    unknown = {
        "file": 0,  # among the recording's readings
        "display": np.arange(count),  # the same for pictures that were shown side by side
        "place": None,
        "picture": "",  # the picture's file, where the image has another name
        "areas": "",  # interest areas, as an .ias file has them
        "shown_ms": np.nan,
        "blink_ms": np.nan,
        "is_recounted": False,  # whether the file's count of fixations starts afresh within it
        "sample_rows": 0,  # the file's rows that its samples account for
    }
    return pd.DataFrame(unknown | known, pd.RangeIndex(count))


def fixation_table(numbers: Floats, owner: Ints, source: Ints) -> pd.DataFrame:
    """A recording's table of fixations, from (fixations, 4) x, y, onset and duration."""
    return pd.DataFrame(numbers, columns=NUMBER_COLUMNS).assign(**{OWNER: owner, SOURCE: source})


@dataclass(eq=False)
class Recording:
    """Times are milliseconds from the picture's onset. Unknown numbers are NaN, and unknown labels empty.

    Trials and fixations are only ever removed through its methods, which count them.
    """

    readings: list[Reading]
    labels: pd.DataFrame  # text, a row for each trial
    facts: pd.DataFrame  # `trial_facts`, likewise
    fixations: pd.DataFrame  # a `fixation_table`, and any columns that describe single fixations
    samples: list[Floats]  # for each trial, (samples, 3) time, x and y. Empty if the files have none.
    has_design_of_one_session: bool = False  # which lists each participant's trials, and so fits no other
    has_own_sessions: bool = False  # named by the files or the design, and not counted by gazediff

    @property
    def owner(self) -> Ints:
        return self.fixations[OWNER].to_numpy()

    def note(self, text: str) -> None:
        self.readings[-1].notes.append(text)

    def reading_of(self, trial: int) -> Reading:
        return self.readings[self.facts["file"].iloc[trial]]

    def describe(self, trial: int) -> str:
        row = self.labels.iloc[trial]
        which = f" in trial {row['trial']}" if "trial" in row else ""
        return f"participant '{row['participant']}' on image '{row['stimulus']}'{which}"

    def fixation_counts(self) -> Ints:
        """(readings,) how many of each file's fixations are left."""
        first = np.unique(self.fixations[SOURCE], return_index=True)[1]
        return np.bincount(self.facts["file"].to_numpy()[self.owner[first]], minlength=len(self.readings))

    def sample_counts(self) -> Ints:
        return np.bincount(self.facts["file"], self.facts["sample_rows"], len(self.readings)).astype(int)

    def keep_fixations(self, is_kept: Bools, reason: str) -> None:
        if not is_kept.all():
            before = self.fixation_counts()
            self.fixations = self.fixations[is_kept].reset_index(drop=True)
            for reading, count in zip(self.readings, before - self.fixation_counts(), strict=True):
                reading.leave_out_fixations(reason, count)

    def drop_samples(self, counts: Ints, reason: str) -> None:
        """Account for this many of each trial's samples."""
        before = self.sample_counts()
        self.facts["sample_rows"] = np.maximum(self.facts["sample_rows"] - counts, 0)
        for reading, count in zip(self.readings, before - self.sample_counts(), strict=True):
            reading.left_out[reason] += count

    def keep_trials(self, is_kept: Bools, reason: str) -> None:
        if is_kept.all():
            return
        self.keep_fixations(is_kept[self.owner], reason)
        self.drop_samples(np.where(is_kept, 0, self.facts["sample_rows"]), reason)
        self.fixations[OWNER] = (np.cumsum(is_kept) - 1)[self.owner]
        self.labels = self.labels[is_kept].reset_index(drop=True)
        self.facts = self.facts[is_kept].reset_index(drop=True)
        self.samples = [own for own, kept in zip(self.samples, is_kept, strict=False) if kept]

    def accounts(self) -> list[FileAccount]:
        counts = zip(self.readings, self.fixation_counts(), self.sample_counts(), strict=True)
        return [
            reading.account(fixations=fixations if reading.fixations_are_rows else 0, samples=samples)
            for reading, fixations, samples in counts
        ]


def pooled(recordings: Sequence[Recording]) -> Recording:
    """Single files' recordings as one."""
    fixations, facts, samples = [], [], []
    first_trial = first_source = 0
    has_samples = any(each.samples for each in recordings)
    for file, each in enumerate(recordings):
        source = each.fixations[SOURCE].to_numpy() + first_source
        fixations.append(each.fixations.assign(**{OWNER: each.owner + first_trial, SOURCE: source}))
        facts.append(
            each.facts.assign(file=file, display=each.facts.groupby("display").ngroup() + first_trial)
        )
        if has_samples:
            samples += each.samples or [np.zeros((0, 3))] * len(each.labels)
        first_trial += len(each.labels)
        first_source = source.max(initial=first_source) + 1
    return Recording(
        [each.readings[0] for each in recordings],
        pd.concat([each.labels.astype("str") for each in recordings], ignore_index=True).fillna(""),
        pd.concat(facts, ignore_index=True),
        pd.concat(fixations, ignore_index=True),
        samples,
    )


def runs(*columns: pd.Series | np.ndarray) -> Ints:
    """A number for each stretch of rows in which none of the columns changes. Two NaNs count as equal."""
    changes = np.zeros(len(columns[0]), bool)
    for column in columns:
        values = np.asarray(column.cat.codes if column.dtype == "category" else column)  # type: ignore[union-attr]
        changes[1:] |= (values[1:] != values[:-1]) & ~(pd.isna(values[1:]) & pd.isna(values[:-1]))
    return np.cumsum(changes)
