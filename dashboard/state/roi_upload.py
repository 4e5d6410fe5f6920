"""A file or folder of ROIs that the editor has uploaded, read with what its form says."""

import re
from typing import Any

from analysis import GazediffError, Study, read_rois
from analysis.importing.roi_files import RoiFile, table_columns
from analysis.importing.roi_files.formats import may_be_table
from dashboard.state.uploads import uploaded_path

# The library's advice names the command line's options, and the form has a control for each.
_CONTROLS = {
    r"--map (\w+)=COLUMN": r"“\1” under Columns",
    r"--map": "Columns",
    r"--file-names": "“Names of files”",
    r"--coordinates (\w+)": r"“Pixels of the” set to “\1”",
    r"--background (\w+)": r"“Mask background” set to “\1”",
    r"--ignore-times": "“Ignore times”",
    r"`gazediff rois STUDY --add FILE --stimulus NAME`|--stimulus( NAME)?": "“Image”",
}
_MOST_COLUMNS = 60


def read_upload(study: Study, posted: dict[str, Any]) -> RoiFile:
    choices = posted["choices"]
    columns = dict(choices["columns"])
    if len(columns) < len(choices["columns"]):
        raise GazediffError("Two columns have the same role. Keep one.")
    try:
        file = read_rois(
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
    except GazediffError as error:
        raise GazediffError(_for_the_form(str(error))) from error
    return RoiFile(file.rois, tuple(map(_for_the_form, file.notes)))


def columns_to_map(posted: dict[str, Any]) -> dict[str, list[str]]:
    """If the upload is a table, its columns and the roles that they can have."""
    path = uploaded_path(posted["batch"], posted["name"])
    header = table_columns.opened(path, {}).header if may_be_table(path) else []
    return {
        "columns": [name for name in header if name][:_MOST_COLUMNS],
        "roles": [*table_columns.ROLES, *(f"{axis}{number}" for number in range(1, 5) for axis in "xy")],
    }


def _for_the_form(message: str) -> str:
    for option, control in _CONTROLS.items():
        message = re.sub(option, control, message)
    return message
