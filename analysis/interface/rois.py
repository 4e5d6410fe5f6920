"""Reading and editing ROIs."""

from analysis.importing.roi_files import RoiFile, rois_to_csv, table_columns
from analysis.importing.roi_files.choices import ALLOWED
from analysis.importing.roi_files.formats import may_be_table
from analysis.importing.roi_files.options import COLUMNS, OPTIONS
from analysis.study.rois.entries import entry_of, roi_from, rois_to_json
from analysis.study.rois.names import region_key, spelt_alike
from analysis.study.rois.saved import RoiEdit, check_rois, edit_rois
from analysis.study.rois.shape_changes import ShapeChange, edit_of

__all__ = [
    "ALLOWED",
    "COLUMNS",
    "OPTIONS",
    "RoiEdit",
    "RoiFile",
    "ShapeChange",
    "check_rois",
    "edit_of",
    "edit_rois",
    "entry_of",
    "may_be_table",
    "region_key",
    "roi_from",
    "rois_to_csv",
    "rois_to_json",
    "spelt_alike",
    "table_columns",
]
