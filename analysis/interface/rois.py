"""Reading and editing ROIs."""

from analysis.importing.roi_files import RoiFile, rois_to_csv, table_columns
from analysis.importing.roi_files.choices import ALLOWED
from analysis.importing.roi_files.formats import may_be_table
from analysis.importing.roi_files.options import COLUMNS, OPTIONS
from analysis.study.rois.displays import trial_columns
from analysis.study.rois.entries import entry_of, roi_from, rois_to_json
from analysis.study.rois.filling import slot_notes
from analysis.study.rois.names import name_key, replaced_by
from analysis.study.rois.saved import RoiEdit, check_rois, edit_rois, roi_names, rois_vary_by_trial
from analysis.study.rois.shape_changes import ShapeChange, edit_of
from analysis.study.rois.shapes import EVERY_IMAGE
from analysis.study.rois.slots import SlotContents

__all__ = [
    "ALLOWED",
    "COLUMNS",
    "EVERY_IMAGE",
    "OPTIONS",
    "RoiEdit",
    "RoiFile",
    "ShapeChange",
    "SlotContents",
    "check_rois",
    "edit_of",
    "edit_rois",
    "entry_of",
    "may_be_table",
    "name_key",
    "replaced_by",
    "roi_from",
    "roi_names",
    "rois_to_csv",
    "rois_to_json",
    "rois_vary_by_trial",
    "slot_notes",
    "table_columns",
    "trial_columns",
]
