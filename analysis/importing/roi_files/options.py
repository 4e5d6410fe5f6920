"""What each option for reading ROIs is called in Python, on the command line and in the editor."""

from functools import partial

from analysis._base.interface import Option

ROIS_COMMAND = "gazediff rois STUDY --add FILE"
_option = partial(Option, home=ROIS_COMMAND)
OPTIONS = {
    each.argument: each
    for each in (
        _option("stimulus", "--stimulus", "Image", "NAME"),
        _option("file_names", "--file-names", "Names of files", "PATTERN"),
        _option("coordinates", "--coordinates", "Pixels of the", "image|screen"),
        _option("background", "--background", "Mask background", "black|white"),
        _option("ignore_times", "--ignore-times", "Ignore times"),
    )
}
COLUMNS = _option("columns", "--map", "Columns", "ROLE=COLUMN")


def option(argument: str, value: str = "") -> str:
    return OPTIONS[argument].named(value)


as_role = COLUMNS.mapping
