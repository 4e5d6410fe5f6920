"""Telling by its content what a file is."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from analysis._base.errors import GazediffError
from analysis.importing.options import as_role
from analysis.importing.readers import (
    bids,
    eyelink_asc,
    eyelink_edf,
    interest_areas,
    iohub,
    jspsych,
    nested,
    pupil_cloud,
    r_data,
    smi,
)
from analysis.importing.readers.layouts import PLAIN, PUPIL_LABS, TRACKER_LAYOUTS
from analysis.importing.recording import Reading, Recording
from analysis.importing.roi_files.table_columns import holds_only_rois
from analysis.importing.roles import Layout, mapped, mapped_patterns
from analysis.importing.rows import is_binary_table
from analysis.importing.settings import ImportSettings
from analysis.importing.table_rows import roles_in, rows_of
from analysis.importing.table_trials import recording_of
from analysis.importing.tables import TableFile
from analysis.importing.text import first_bytes, head_of

_KNOWN_COLUMNS = [each for layout in (PLAIN, *TRACKER_LAYOUTS) for each in layout.patterns]
_SCENE_CAMERA = ("normposx", "(fixation|gaze)xpx (start)?timestampns", "gazepoint3dx.*|gaze3d.*")


@dataclass(frozen=True)
class Format:
    name: str
    read: Callable[[Reading], Recording] | None  # None for interest areas, which hold no gaze


def open_table(path: Path, settings: ImportSettings) -> TableFile:
    if r_data.recognises(path):
        return r_data.table_of(path, settings)
    return TableFile.open(
        path, [*_KNOWN_COLUMNS, *smi.SIGNS, "row", jspsych.SIGN, *mapped_patterns(settings)]
    )


def format_of(path: Path, settings: ImportSettings) -> Format:
    """Refuses a file that no reader knows."""
    if bids.is_physio(path):
        return Format(bids.NAME, bids.read)
    start = first_bytes(path, 32)
    for binary in (eyelink_edf, iohub):
        if start.startswith(binary.MAGIC):
            return Format(binary.NAME, binary.read)
    if start.startswith(nested.MATLAB_MAGIC):
        return _nested_format("MATLAB", path, settings, nested.load_matlab(path, b"7.3" in start))
    if not (is_binary_table(path) or r_data.recognises(path)):
        head = head_of(path)
        if nested.is_json(head):
            return _nested_format("JSON", path, settings, nested.load_json(path))
        if eyelink_asc.recognises(head):
            return Format(eyelink_asc.NAME, eyelink_asc.read)
        if smi.recognises_events(head):
            return Format(smi.EVENTS, smi.read_events)
        if interest_areas.recognises(head):
            return Format(interest_areas.NAME, None)
    table = open_table(path, settings)
    if holds_only_rois(table.header) and "x" not in mapped(settings, table.header):
        return Format("Table of ROIs", None)
    if PUPIL_LABS.fits(table):
        table = pupil_cloud.with_sections(table, path, settings)
    return table_format(table, settings)


def table_format(table: TableFile, settings: ImportSettings) -> Format:
    if smi.recognises_samples(table):
        return Format(smi.SAMPLES, lambda reading: smi.read_samples(reading, table))
    if table.column(jspsych.SIGN):
        return _webgazer_format(table.read)
    is_mapped = "x" in mapped(settings, table.header, by_number=True)
    # Whoever has columns called x and y wants those.
    layouts = [] if {"x", "y"} <= {*table.header} else [each for each in TRACKER_LAYOUTS if each.fits(table)]
    is_scene = any(all(map(table.column, signs.split())) for signs in _SCENE_CAMERA)
    if is_scene and not is_mapped and not (layouts and layouts[0] is PUPIL_LABS):
        raise GazediffError(
            f"{table.name}: its positions are in the scene camera's picture, which moves with the head, so they "
            "are no places on your image. Map them onto a surface or a snapshot, and import that export, naming "
            f"its columns with {as_role('x')} and {as_role('y')} if need be."
        )
    return _layout_format(next(iter(layouts), PLAIN), table, settings)


def _layout_format(layout: Layout, table: TableFile, settings: ImportSettings, name: str = "") -> Format:
    is_plain = not layout.measures
    roles_in(Reading(Path(table.name), settings, layout.name, is_plain=is_plain), table, layout)

    def read(reading: Reading) -> Recording:
        reading.is_plain = is_plain
        return recording_of(rows_of(reading, table, layout))

    return Format(name or layout.name, read)


def _nested_format(name: str, path: Path, settings: ImportSettings, content: object) -> Format:
    if jspsych.recognises(content):
        return _webgazer_format(lambda: pd.DataFrame(content, dtype=object).rename(index=lambda row: row + 1))
    return _layout_format(nested.LAYOUT, nested.scanpath_table(path, settings, content), settings, name)


def _webgazer_format(trials: Callable[[], pd.DataFrame]) -> Format:
    return Format(jspsych.LAYOUT.name, lambda reading: jspsych.read(reading, trials()))
