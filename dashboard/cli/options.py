"""Arguments that several commands share."""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeAlias

from analysis import Comparison, MeasuresRequest, Request, Roi, Study, read_rois
from analysis.interface.addresses import field_types
from analysis.interface.words import ANY_READER, worded_for
from dashboard.cli.flags import add_settings
from dashboard.cli.output import note

Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"
# Where `add_filters` stores its options.
FILTERS = ("where", "window_ms", "fixation_numbers", "time_from")


def assignment(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not (name and equals):
        raise argparse.ArgumentTypeError(f"'{text}' is not of the form NAME=VALUE")
    return name, value


def window_edge(text: str) -> float | None:
    return None if text.lower() in ("start", "end") else float(text)


def add_study(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("study", type=Path, metavar="STUDY", help="a study folder")


def add_assignments(parser: argparse.ArgumentParser, flag: str, form: str, purpose: str) -> None:
    """A repeatable option of the form NAME=VALUE."""
    parser.add_argument(flag, type=assignment, action="append", default=[], metavar=form, help=purpose)


def add_filters(parser: argparse.ArgumentParser) -> None:
    add_assignments(
        parser, "--where", "FACTOR=VALUE", "keep only these rows; repeat it for more values or factors"
    )
    add = parser.add_argument
    add(
        "--time-from",
        metavar="COLUMN",
        help="count time from this column's event in each trial, or with 'end' from the trial's end",
    )
    add(
        "--window-ms",
        type=window_edge,
        nargs=2,
        metavar=("START", "END"),
        help="cut fixations to this time; the words 'start' and 'end' are the trial's own",
    )
    add(
        "--fixations",
        dest="fixation_numbers",
        type=int,
        nargs=2,
        metavar=("FIRST", "LAST"),
        help="1 1 keeps first fixations only",
    )


def add_filters_and_settings(parser: argparse.ArgumentParser, *kinds: Any) -> None:
    """Of these requests or, without any, the shuffles and the seed that all have."""
    add_filters(parser)
    add_settings(parser.add_argument, *kinds or [Request])
    parser.add_argument("--planned", action="store_true", help="mark this as the study's planned test")
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def given(arguments: argparse.Namespace, *names: str) -> dict[str, Any]:
    return {name: value for name in names if (value := getattr(arguments, name, None)) is not None}


def add_comparison(parser: argparse.ArgumentParser, *kinds: Any, is_required: bool = True) -> None:
    """With the settings of these requests."""
    add_study(parser)
    add = parser.add_argument
    term = parser.add_mutually_exclusive_group(required=is_required).add_argument
    term("--by", default="", metavar="FACTOR", help="the factor to compare")
    term("--slope", default="", metavar="COLUMN", help="or a column of numbers that gaze may change with")
    add("--levels", nargs="+", default=(), metavar="LEVEL", help="some of its levels (default: all)")
    add("--against", nargs="+", default=(), metavar="LEVEL", help="compare the levels with these together")
    add("--interaction", default="", metavar="FACTOR", help="ask whether the effect depends on this factor")
    add("--adjust", action="append", default=[], metavar="COLUMN", help="hold this equal; repeatable")
    add("--aligned", action="store_true", help="the pictures share a layout: one map for all")
    add("--item", default="", metavar="COLUMN", help="names the picture that each image is a version of")
    add_filters_and_settings(parser, *kinds)
    add("--scheduler", metavar="ADDRESS", help="work through the images on this Dask cluster")


def add_rois(add: Callable[..., object]) -> None:
    add_settings(add, MeasuresRequest, only=("rois", "names", "union", "margin_px"))


def rois_from(path: Path | None, study: Study) -> tuple[Roi, ...] | None:
    if path is None:
        return None
    with worded_for(ANY_READER):  # This command has no options for reading the file.
        file = read_rois(path, study)
    note(*file.notes)
    return file.rois


def comparison_from(arguments: argparse.Namespace) -> Comparison:
    return Comparison(arguments.by, **given(arguments, *field_types(Comparison)))
