"""All that knows how earlier releases saved their work. It turns that into what today's code reads.

Opening a study rewrites none of its files, so these run on each reading. They take and give plain values, so that
every layer of the library can call them. `tests/formats` has a study of each format.
"""

import hashlib
import json
import shutil
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import pandas as pd
from pydantic import BaseModel, Field

from analysis._base.arrays import Floats
from analysis._base.cache import private_folder

# Up to release 0.2.1, a stored result's key held one of these numbers, which stood for the method's code.
OLD_METHOD_VERSIONS = (1, 2, 3, 4)
# The note of an import that cut any fixation. In format 2 nothing else tells of it, so its words must stay.
CUT_AT_END = "Cut at the picture's end:"


class _SettingsBeforeFormat3(BaseModel):
    additions: Annotated[int, Field(ge=0)] = 0  # in added/1, added/2, ...


def upgraded_settings(saved: dict[str, Any], format_version: int) -> dict[str, Any]:
    """The content of `study.json`. Formats 1 and 2 counted the additions, which are now listed by number."""
    if format_version >= 3:
        return saved
    count = _SettingsBeforeFormat3.model_validate(saved).additions
    return saved | {"added": list(range(1, count + 1))}


def upgraded_trials(trials: pd.DataFrame) -> pd.DataFrame:
    """The content of `trials.csv`. Format 2 did not keep how much was cut from a trial's last fixation."""
    return trials if "outlasted_ms" in trials else trials.assign(outlasted_ms=np.nan)


def trials_as_saved(trials: pd.DataFrame) -> pd.DataFrame:
    """Without the empty column that `upgraded_trials` adds, so that a study keeps its fingerprint."""
    return trials.drop(columns="outlasted_ms") if trials["outlasted_ms"].isna().all() else trials


def known_outlasted_ms(outlasted_ms: Floats, notes: Iterable[str]) -> Floats:
    """Where it was not kept, it is still known to be 0 if the import's notes tell of no cut."""
    was_cut = any(note.startswith(CUT_AT_END) for note in notes)
    return outlasted_ms if was_cut else np.nan_to_num(outlasted_ms)


def without_file_names(trial_names: pd.Series) -> pd.Series:
    """Format 1 put the file's name before the trial's, where a participant had several files."""
    return trial_names.str.replace(r".* ", "", regex=True)


def move_cached_demo(name: str, folder: Path) -> None:
    """Release 0.1 kept each demo, with the user's pins and ROIs, in the cache. If it is there, it moves to `folder`."""
    cached = private_folder("demos") / f"{name}-2"
    if cached.exists():
        shutil.move(cached, folder)


def format_1_network_name(fingerprint: str, comparison: Any, settings: Any, seed: int, image: str) -> str:
    """Format 1 named a trained network's file by the whole study's fingerprint and its settings' `repr`."""
    names = ("factor", "levels", "where", "window_ms", "fixation_numbers")
    asked = ", ".join(f"{name}={getattr(comparison, name)!r}" for name in names)
    recipe = f"(Comparison({asked}), {settings!r}, {seed}, {image!r})"
    return hashlib.sha256(f"({fingerprint!r}, 1, {recipe})".encode()).hexdigest()[:20]


def format_1_networks(folders: list[Path], name: str) -> Iterator[bytes]:
    """The JSON of each undamaged network in these folders, and in the cache, where a read-only study's went."""
    with suppress(OSError):
        folders = [*folders, private_folder("results") / "alexnet"] if folders else []
    for path in (path for folder in folders for path in folder.glob(f"alexnet-{name}.json")):
        try:
            content = path.read_bytes()
            checksum = json.loads(content)["sha256"]
        except (OSError, ValueError, KeyError):
            continue
        record = content.partition(b'"result": ')[2][:-1]
        if checksum == hashlib.sha256(path.name.encode() + record).hexdigest():
            yield record


def upgraded_scores(scores: Floats) -> Floats:
    """(levels, fixations) a network's probabilities. Format 1 kept the evidence for the first of two, from -1 to 1."""
    return np.array([1 + scores, 1 - scores]) / 2 if scores.ndim == 1 else scores
