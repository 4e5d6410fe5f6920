"""Telling which format a file of ROIs has."""

from pathlib import Path
from xml.etree import ElementTree

from analysis._base.errors import GazediffError
from analysis.importing.pictures import is_picture
from analysis.importing.readers import interest_areas
from analysis.importing.roi_files import (
    begaze,
    coco,
    data_viewer,
    labelme,
    masks,
    pro_lab,
    table,
    tobii_studio,
    via,
)
from analysis.importing.roi_files.choices import RoiFileChoices
from analysis.importing.roi_files.drawn import DrawnRoi, Found
from analysis.importing.rows import is_binary_table
from analysis.importing.text import read_text, unpacked_name
from analysis.study.rois.entries import parsed_json, rois_from_json

MAX_ROI_FILE_BYTES = 100_000_000
SUFFIXES_OF_SHAPES = (".aois", ".ias", ".json", ".xml")  # of the formats that are neither tables nor masks


def may_be_table(path: Path) -> bool:
    plain = unpacked_name(path)
    return path.is_file() and not is_picture(plain) and plain.suffix.lower() not in SUFFIXES_OF_SHAPES


def found_in(path: Path, mask_name: str, choices: RoiFileChoices) -> Found:
    """Every shape of the file. A mask has no labels of its own, and gets `mask_name`."""
    if choices.columns:
        return _from_mapped_table(path, choices)
    if is_picture(path):
        return masks.read(path, mask_name, choices.background)
    source = path.name
    text = "" if is_binary_table(path) else read_text(path, MAX_ROI_FILE_BYTES).replace("\xa0", " ")
    if text.lstrip().startswith(("{", "[")) or path.suffix.lower() == ".json":
        return _from_json(text, source)
    if text.lstrip().startswith("<"):
        return _from_xml(text, source)
    # Read as a table, a file of interest areas would lose its times.
    if path.suffix.lower() == ".ias" or (text.startswith("#") and interest_areas.recognises(text)):
        return data_viewer.read(text, source)
    if tobii_studio.has_keyframes(text):
        return tobii_studio.read_keyframes(text, source)
    if via.is_version_3_table(text):
        return via.read_version_3_table(text, source)
    if via.is_table(path):
        return via.read_table(path)
    # Under a header, a table's rows may look like either kind of line below.
    if table.recognises(path, choices):
        return table.read(path, choices)
    if interest_areas.recognises(text):
        return data_viewer.read(text, source)
    if tobii_studio.has_lines(text):
        return tobii_studio.read_lines(text, source)
    raise table.not_recognised(path, choices)


def _from_mapped_table(path: Path, choices: RoiFileChoices) -> Found:
    if not table.recognises(path, choices):
        raise table.not_recognised(path, choices)
    return table.read(path, choices)


def _from_xml(text: str, source: str) -> Found:
    try:
        root = ElementTree.fromstring(text.lstrip())
    except ElementTree.ParseError as error:
        raise GazediffError(f"{source} is not valid XML: {error}.") from error
    if root.tag == begaze.ROOT:
        return begaze.read(root, source)
    if root.tag == labelme.ROOT:
        return labelme.read_xml(root, source)
    raise GazediffError(
        f"{source} is XML, but not LabelMe's or BeGaze's. Export its ROIs as COCO, or as a table."
    )


def _from_json(text: str, source: str) -> Found:
    content = parsed_json(text, source)
    for tool in (labelme, coco, pro_lab, via):
        if isinstance(content, dict) and tool.recognises(content):
            return tool.read(content, source)
    return (
        DrawnRoi(source, roi.stimulus, roi.name, roi.shape, where=roi.where, contents=roi.contents)
        for roi in rois_from_json(text, source)
    )
