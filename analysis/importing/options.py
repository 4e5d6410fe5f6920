"""What each option of an import is called in Python, on the command line and on a page."""

from collections.abc import Iterable

from analysis._base.interface import Option
from analysis.study.events.detector import DETECTORS

STRETCH = Option("stretch", "--stretch", "Stretch")  # Of salience maps.
COORDINATES = {
    "auto": "As the format has them",
    "image": "Image pixels from the top-left",
    "screen": "Screen pixels from the top-left",
    "screen-up": "Screen pixels from the bottom-left",
    "centred": "Pixels from the screen's centre, y up",
    "fraction": "Fractions of the screen from the top-left",
    "image-fraction": "Fractions of the image from the top-left",
    "image-fraction-up": "Fractions of the image from the bottom-left",
    "percent": "Percent of the screen from the top-left",
    "image-percent": "Percent of the image from the top-left",
    "height": "PsychoPy's height units",
    "norm": "PsychoPy's norm units",
}
PLACEMENTS = {
    "auto": "As the file says, or else centred",
    "centre": "Centred at its own size",
    "fill": "Stretched over the screen",
    "fit": "Scaled to fit the screen",
}
EYES = ("auto", "left", "right")
BEFORE_PICTURE = {
    "clip": "Cut it at the edge",
    "drop": "Leave out one that began earlier",
    "keep": "Keep it whole",
}
TIME_UNITS_MS = {"ms": 1.0, "s": 1_000.0, "us": 0.001}
ADD_COMMAND = "gazediff add"


def _by_argument(*options: Option) -> dict[str, Option]:
    return {each.argument: each for each in options}


def _as_they_are(values: Iterable[str]) -> dict[str, str]:
    return {value: value for value in values}


OPTIONS = _by_argument(
    Option("stimuli", "--stimuli", "Folder of pictures", "DIR", home=ADD_COMMAND),
    Option("design", "--design", "Design table", "TABLE", home=ADD_COMMAND),
    Option("file_names", "--file-names", "Fields in the files' names", "NAMES", home=ADD_COMMAND),
    Option("split", "--split", "Factors from parts of a column", "COLUMN=NAMES"),
    Option("size_px", "--size", "Size of images without a picture", "WxH"),
    Option("screen_px", "--screen", "Screen in pixels", "WxH"),
    Option(
        "placement",
        "--placement",
        "Where the picture sat",
        "centre|fill|fit|LEFT,TOP,WIDTH,HEIGHT",
        PLACEMENTS,
    ),
    Option("coordinates", "--coordinates", "Positions are", choices=COORDINATES),
    Option("px_per_degree", "--ppd", "Image pixels per degree", "N"),
    Option("screen_width_cm", "--screen-width-cm", "Screen width (cm)", "N"),
    Option("distance_cm", "--distance-cm", "Viewing distance (cm)", "N"),
    Option("eye", "--eye", "Eye, if both were tracked", choices=_as_they_are(EYES)),
    Option("time_unit", "--time-unit", "A table's unit of time", choices=_as_they_are(TIME_UNITS_MS)),
    Option(
        "before_picture", "--before-picture", "A fixation across the picture's edges", choices=BEFORE_PICTURE
    ),
    Option("trial_start", "--trial-start", "Message at a trial's start", "PATTERN"),
    Option("image_onset", "--image-onset", "Message at the picture's onset", "PATTERN"),
    Option("trial_end", "--trial-end", "Message at a trial's end", "PATTERN"),
    Option("events", "--event", "Messages whose times to keep", "NAME=PATTERN"),
    Option("target", "--target", "The picture's WebGazer target", "SELECTOR"),
    Option("r_object", "--r-object", "The table in an R file", "NAME"),
    Option("detector", "--detector", "Detect fixations in the samples", choices=_as_they_are(DETECTORS)),
    # In Python these two are the `Detector`'s.
    Option("diameter_deg", "--diameter-deg", "Largest fixation (°)", "N"),
    Option("least_ms", "--least-ms", "Shortest fixation (ms)", "N"),
)
SWITCHES = _by_argument(
    Option(
        "skip_unmatched", "--skip-unmatched", "Leave out trials whose image has no picture", home=ADD_COMMAND
    ),
    Option(
        "skip_faulty",
        "--skip-faulty",
        "Leave out faulty trials, such as those whose fixations overlap",
        home=ADD_COMMAND,
    ),
    Option(
        "skip_other_files", "--skip-other-files", "Pass over files whose names do not fit", home=ADD_COMMAND
    ),
    Option(
        "allow_truncated",
        "--allow-truncated",
        "Keep the whole recordings of a file that is cut short",
        home=ADD_COMMAND,
    ),
)
COLUMNS = Option("columns", "--map", "Columns", "ROLE=COLUMN", home=ADD_COMMAND)


def option(argument: str, value: str = "") -> str:
    return (OPTIONS | SWITCHES)[argument].named(value)


as_role = COLUMNS.mapping
