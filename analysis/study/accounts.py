"""What became of each imported file's rows and columns, and what its header says about the recording."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from analysis._base.errors import listed
from analysis._base.words import counted, joined

_MOST_COLUMNS = 12


@dataclass(frozen=True, kw_only=True)
class Setup:
    """How a file was recorded. Whatever the file does not say is None.

    Parameters
    ----------
    tracker, software
        The names of the eye tracker and of its software.
    rate_hz
        The sampling rate.
    eye
        The eye that is used: "left", "right", or "both" where it changes or the two are averaged.
    screen_px
        The screen's width and height.
    calibration_error_deg, validation_error_deg
        The mean errors over its calibrations, and over its validations.

    Examples
    --------
    >>> print(Setup(tracker="EyeLink 1000", rate_hz=500).eye)
    None
    """

    tracker: str | None = None
    software: str | None = None
    rate_hz: float | None = None
    eye: str | None = None  # the one that is used: left, right, or both where it changes or they are averaged
    screen_px: tuple[int, int] | None = None
    calibration_error_deg: float | None = None
    validation_error_deg: float | None = None


@dataclass(frozen=True, kw_only=True)
class FileAccount:
    """What an import did with each row and column of one file. A study's `accounts` has one for each file.

    Attributes
    ----------
    name, format
        The file's name, and the format that it was read as.
    rows
        The number of its rows below the header.
    kept, left_out
        How many rows were kept as each kind, and how many were left out for each reason. They add up to `rows`.
    used_columns, unused_columns
        The columns that were read, each with its role, and those that were not.
    setup
        How the file was recorded.

    Examples
    --------
    >>> study.fixations.head(20).to_csv("gaze.csv", index=False)
    >>> account = import_study("gaze.csv", "imported", size_px=(400, 300)).accounts[0]
    >>> account.name, account.rows
    ('gaze.csv', 20)
    """

    name: str
    format: str
    rows: int
    kept: dict[str, int]  # as fixations, samples or design rows
    left_out: dict[str, int]  # by reason
    fixations_left_out: dict[str, int]  # by reason, where fixations were found among rows of samples
    used_columns: dict[str, str]  # each with its role, or with its name in the study
    unused_columns: tuple[str, ...]
    setup: Setup
    time_zero: tuple[str, ...] = ()  # what its trials' times count from, in words

    def describe_rows(self) -> str:
        return _rows_sentence([self])


def describe_accounts(accounts: Sequence[FileAccount]) -> list[str]:
    """A few sentences for each format."""
    lines = []
    for name in dict.fromkeys(each.format for each in accounts):
        own = [each for each in accounts if each.format == name]
        files = f"{counted(len(own), 'file')} ({joined([each.name for each in own], 3)})"
        lines.append(
            f"{name}: {files}, {counted(sum(each.rows for each in own), 'row')}. {_rows_sentence(own)}"
        )
        used = {column: role for each in own for column, role in each.used_columns.items()}
        uses = [role if column == role else f"'{column}' as {role}" for column, role in used.items()]
        unused = dict.fromkeys(column for each in own for column in each.unused_columns)
        if uses:
            lines.append(f"Columns used: {joined(uses, _MOST_COLUMNS)}.")
        if unused:
            lines.append(f"Columns not used: {listed(unused, _MOST_COLUMNS)}.")
    return lines


def _rows_sentence(accounts: Sequence[FileAccount]) -> str:
    kept = [f"{count:,} as {kind}" for kind, count in _summed(each.kept for each in accounts).items()]
    sentence = f"Kept: {joined(kept) or 'none'}. Left out: {_reasons(each.left_out for each in accounts)}."
    if any(each.fixations_left_out for each in accounts):
        sentence += f" Fixations left out: {_reasons(each.fixations_left_out for each in accounts)}."
    return sentence


def _reasons(counts: Iterable[Mapping[str, int]]) -> str:
    return "; ".join(f"{count:,} {reason}" for reason, count in _summed(counts).items()) or "none"


def _summed(counts: Iterable[Mapping[str, int]]) -> Counter[str]:
    return sum(map(Counter, counts), Counter[str]())
