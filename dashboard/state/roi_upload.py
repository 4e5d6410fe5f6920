"""A file or folder of ROIs that the editor has uploaded, read with what its form says."""

from typing import Any

from analysis import GazediffError, Study, read_rois
from analysis.interface.rois import RoiFile, may_be_table, table_columns, trial_columns
from analysis.interface.storage import private_folder
from analysis.interface.words import Interface, worded_for
from dashboard.state.uploads import uploaded_path

_MOST_COLUMNS = 60


def read_upload(study: Study, posted: dict[str, Any]) -> RoiFile:
    choices = posted["choices"]
    columns = dict(choices["columns"])
    if len(columns) < len(choices["columns"]):
        raise GazediffError("Two columns have the same role. Keep one.")
    with worded_for(Interface("page", uploads=private_folder("uploads"))):
        return read_rois(
            uploaded_path(posted["batch"], posted["name"]),
            study,
            choices["stimulus"] or None,
            fallback=posted["stimulus"],
            columns=columns,
            file_names=choices["file_names"].strip() or None,
            coordinates=choices["coordinates"] or None,
            background=choices["background"] or None,
            ignore_times=choices["ignore_times"],
        )


def columns_to_map(study: Study, posted: dict[str, Any]) -> dict[str, list[str]]:
    """If the upload is a table, its columns and the roles that they can have."""
    path = uploaded_path(posted["batch"], posted["name"])
    header = table_columns.opened(path, {}).header if may_be_table(path) else []
    return {
        "columns": [name for name in header if name][:_MOST_COLUMNS],
        "roles": [
            *table_columns.ROLES,
            *(f"{axis}{number}" for number in range(1, 5) for axis in "xy"),
            *(table_columns.WHERE + name for name in trial_columns(study)),
        ],
    }
