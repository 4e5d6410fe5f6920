"""Telling which format a file of ROIs has."""

from pathlib import Path

from analysis.importing.pictures import is_picture
from analysis.importing.readers import interest_areas
from analysis.importing.roi_files import coco, labelme, masks, table, tobii_studio, via
from analysis.importing.roi_files.drawn import Drawn, Found
from analysis.importing.rows import is_binary_table
from analysis.importing.text import read_text
from analysis.study.rois.entries import parsed_json, rois_from_json

MAX_ROI_FILE_BYTES = 100_000_000


def found_in(path: Path, mask_name: str) -> Found:
    """Every shape of the file. A mask has no labels of its own, and gets `mask_name`."""
    if is_picture(path):
        return masks.read(path, mask_name)
    source = path.name
    text = "" if is_binary_table(path) else read_text(path, MAX_ROI_FILE_BYTES).replace("\xa0", " ")
    if text.lstrip().startswith(("{", "[")) or path.suffix.lower() == ".json":
        return _from_json(text, source)
    if text.lstrip().startswith("<"):
        return labelme.read_xml(text, source)
    if tobii_studio.has_keyframes(text):
        return tobii_studio.read_keyframes(text, source)
    if via.is_version_3_table(text):
        return via.read_version_3_table(text, source)
    if via.is_table(path):
        return via.read_table(path)
    # Under a header, a table's rows may look like either kind of line below.
    if table.recognises(path):
        return table.read(path)
    if interest_areas.recognises(text):
        areas = interest_areas.areas_in(text, source)
        return (Drawn(place, None, name, shape, "screen") for place, name, shape in areas)
    if tobii_studio.has_lines(text):
        return tobii_studio.read_lines(text, source)
    raise table.not_recognised(path)


def _from_json(text: str, source: str) -> Found:
    content = parsed_json(text, source)
    for tool in (labelme, coco, via):
        if isinstance(content, dict) and tool.recognises(content):
            return tool.read(content, source)
    return (Drawn(source, roi.stimulus, roi.name, roi.shape) for roi in rois_from_json(text, source))
