"""The files that hold one import's fixations, trials and samples."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from analysis._base.errors import GazediffError
from analysis._base.files import atomic_file, write_atomically
from analysis.migrations import upgraded_trials
from analysis.study.columns import NUMBER_COLUMNS, stacked
from analysis.study.exclusions import Exclusion
from analysis.study.hand_edits import relabelled, respelt
from analysis.study.model import Study
from analysis.study.recorded import TRIAL_NUMBERS, recorded_from_gaze
from analysis.study.samples import Samples
from analysis.study.table_files import read_table, table_bytes

FIXATIONS_FILE, TRIALS_FILE = "fixations.csv", "trials.csv"
SAMPLES_FILE, SAMPLE_TRIALS_FILE = "samples.npy", "sample_trials.csv"
# No column of the user's has capitals.
_COUNT_COLUMN = "SAMPLES"


@dataclass(frozen=True)
class Written:
    """What was written, so that a loss or an edit shows. Format 1 kept no such record."""

    fixations: int
    trials: int | None
    has_samples: bool
    crc32: int  # of the CSV files


@dataclass(frozen=True, eq=False)
class GazeTables:
    fixations: pd.DataFrame
    recorded: pd.DataFrame | None
    samples: Samples | None
    saved_names: dict[str, str]  # for columns that are not in lower case in the file

    @property
    def recorded_trials(self) -> pd.DataFrame:
        return recorded_from_gaze(self.fixations, self.samples) if self.recorded is None else self.recorded

    @property
    def images(self) -> set[str]:
        return {*(self.fixations if self.recorded is None else self.recorded)["stimulus"].unique()}


def write_gaze(study: Study, folder: Path) -> Written:
    write_atomically(folder / FIXATIONS_FILE, table_bytes(study.fixations))
    if study.recorded is not None:
        write_atomically(folder / TRIALS_FILE, table_bytes(study.recorded))
    if samples := study.samples:
        trials = samples.trials.assign(**{_COUNT_COLUMN: samples.counts})
        write_atomically(folder / SAMPLE_TRIALS_FILE, table_bytes(trials))
        with atomic_file(folder / SAMPLES_FILE) as file:
            np.save(file, samples.values, allow_pickle=False)
    trial_count = None if study.recorded is None else len(study.recorded)
    return Written(len(study.fixations), trial_count, bool(samples), crc32_of(folder))


def table_paths(folder: Path) -> list[Path]:
    paths = (folder / name for name in (FIXATIONS_FILE, TRIALS_FILE, SAMPLE_TRIALS_FILE))
    return [path for path in paths if path.exists()]


def crc32_of(folder: Path) -> int:
    checksum = 0
    for path in table_paths(folder):
        with path.open("rb") as file:
            while piece := file.read(1_000_000):
                checksum = zlib.crc32(piece, checksum)
    return checksum


def read_gaze(
    folder: Path, written: Written | None, images: Sequence[str], exclusions: Sequence[Exclusion]
) -> GazeTables:
    """Read one import's gaze.

    The names in `images` and `exclusions` help to restore labels that a spreadsheet changed.
    """
    path = folder / FIXATIONS_FILE
    fixations = read_table(path, NUMBER_COLUMNS)
    saved_names = {name.strip().lower(): name for name in fixations if name != name.strip().lower()}
    fixations = _lower_case(fixations)
    recorded = None
    if written:
        _require_rows(path, fixations, written.fixations)
    if written and written.trials is not None:
        recorded = upgraded_trials(_lower_case(read_table(folder / TRIALS_FILE, TRIAL_NUMBERS)))
        _require_rows(folder / TRIALS_FILE, recorded, written.trials)
        if not {*TRIAL_NUMBERS} <= {*recorded}:
            raise GazediffError(f"{folder / TRIALS_FILE} has lost a column. Put back a whole copy.")
    has_samples = written.has_samples if written else (folder / SAMPLE_TRIALS_FILE).exists()
    samples = _read_samples(folder) if has_samples else None
    if written and written.crc32 == crc32_of(folder):
        return GazeTables(fixations, recorded, samples, saved_names)

    spellings = [("stimulus", name) for name in images] + [pair for each in exclusions for pair in each.where]
    fixations = respelt(fixations, [recorded, samples and samples.trials], spellings)
    if recorded is not None:
        recorded = relabelled(recorded, fixations, folder / TRIALS_FILE)
    if samples:
        samples = replace(samples, trials=relabelled(samples.trials, fixations, folder / SAMPLE_TRIALS_FILE))
    return GazeTables(fixations, recorded, samples, saved_names)


def _lower_case(table: pd.DataFrame) -> pd.DataFrame:
    return table.rename(columns=lambda name: name.strip().lower())


def _require_rows(path: Path, table: pd.DataFrame, count: int) -> None:
    if len(table) != count:
        raise GazediffError(
            f"{path} was saved with {count:,} rows and now has {len(table):,}, so it is cut short or was edited. "
            "Put back a whole copy, and leave data out by an exclusion. Or import the file as a new study."
        )


def _read_samples(folder: Path) -> Samples:
    trials = read_table(folder / SAMPLE_TRIALS_FILE, ())
    try:
        counts = trials.pop(_COUNT_COLUMN).astype(str).astype(int).to_numpy()
        values = np.load(folder / SAMPLES_FILE, allow_pickle=False)
    except (OSError, ValueError, EOFError, KeyError) as error:
        raise GazediffError(f"{folder / SAMPLES_FILE} cannot be read: {error}") from error
    if values.shape != (counts.sum(), 3):
        raise GazediffError(
            f"{folder / SAMPLES_FILE} does not hold the samples that {SAMPLE_TRIALS_FILE} lists."
        )
    return Samples(_lower_case(trials), counts, values)


def all_gaze(parts: Sequence[GazeTables]) -> GazeTables:
    """All imports together. Samples count only if every import has them."""
    if len(parts) == 1:
        return parts[0]
    recorded = None
    if any(part.recorded is not None for part in parts):
        tables = [
            recorded_from_gaze(part.fixations, part.samples) if part.recorded is None else part.recorded
            for part in parts
        ]
        recorded = stacked(tables, TRIAL_NUMBERS)
    samples = None
    each_samples = [part.samples for part in parts if part.samples]
    if len(each_samples) == len(parts):
        samples = Samples(
            stacked([each.trials for each in each_samples]),
            np.concatenate([each.counts for each in each_samples]),
            np.concatenate([each.values for each in each_samples]),
        )
    return GazeTables(stacked([part.fixations for part in parts]), recorded, samples, parts[0].saved_names)
