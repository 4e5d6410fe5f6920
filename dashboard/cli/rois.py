"""`rois`: ROIs in and out of a study."""

import argparse
import sys
from pathlib import Path

from analysis import (
    GazediffError,
    Roi,
    Study,
    copied_to,
    empty_slots,
    fill_slots,
    find_roi,
    open_study,
    read_rois,
    remove_rois,
    save_rois,
    saved_rois,
)
from analysis.interface.rois import ALLOWED, rois_to_csv, rois_to_json, slot_notes
from analysis.interface.words import counted, listed
from dashboard.cli import options
from dashboard.cli.output import note, progress_notes


def register(commands: options.Commands) -> None:
    parser = commands.add_parser("rois", help="print the study's ROIs as CSV, or add some to it")
    options.add_study(parser)
    parser.add_argument(
        "--add",
        type=Path,
        metavar="FILE",
        help="save the ROIs of a file or a folder, replacing those of the same name and image",
    )
    parser.add_argument("--stimulus", metavar="NAME", help="the image of a file that names none; '*' is all")
    _add_choices(parser)
    parser.add_argument("--template", metavar="NAME", help="copy this image's ROIs to all the others")
    _add_finding(parser)
    _add_slots(parser)
    parser.add_argument("--remove", action="append", metavar="NAME", help="delete every shape of this name")
    parser.add_argument("--json", action="store_true", help="print them as JSON")
    parser.set_defaults(run=_rois)


def _add_finding(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--find", metavar="NAME", help="outline a kind of thing on every picture, and save it as this ROI")
    add("--examples", type=Path, metavar="FILE", help="columns stimulus, x, y, and optionally is (1 or 0)")
    add("--model", type=Path, metavar="DIR", help="read the pretrained network from this folder")


def _find(arguments: argparse.Namespace, study: Study) -> None:
    found = find_roi(
        study, arguments.find, arguments.examples, model_folder=arguments.model, report=progress_notes()
    )
    note(found.answer, found.methods())
    if found.least_certain:
        note(f"Look first at the least certain pictures, on the ROI page: {listed(found.least_certain[:8])}.")


def _add_slots(parser: argparse.ArgumentParser) -> None:
    options.add_assignments(
        parser,
        "--fill",
        "NAME=COLUMN",
        "a shape and the column that says what is in it, or a role and the column that names its shape",
    )
    add = parser.add_argument
    add("--otherwise", default="", metavar="ROLE", help="what is in a slot that has none of those roles")
    add("--empty", action="append", metavar="NAME", help="measure this slot under its own name again")


def _add_choices(parser: argparse.ArgumentParser) -> None:
    options.add_assignments(
        parser, "--map", "ROLE=COLUMN", "as in left=x_min, or roi=2 for the second column"
    )
    add = parser.add_argument
    add("--file-names", metavar="PATTERN", help="how a folder's masks are named, as in '{roi}/{stimulus}'")
    add("--background", choices=ALLOWED["background"], help="the colour outside a mask's ROIs")
    add("--coordinates", choices=ALLOWED["coordinates"], help="whose pixels the file counts")
    add(
        "--ignore-times",
        action="store_true",
        help="count an AOI that is shown for part of a trial for all of it",
    )


def _added(arguments: argparse.Namespace, study: Study) -> tuple[Roi, ...]:
    if len(dict(arguments.map)) < len(arguments.map):
        raise GazediffError("--map gives a role twice. Keep one.")
    file = read_rois(
        arguments.add,
        study,
        arguments.stimulus,
        columns=dict(arguments.map),
        file_names=arguments.file_names,
        background=arguments.background,
        coordinates=arguments.coordinates,
        ignore_times=arguments.ignore_times,
        report=progress_notes(),
    )
    note(*file.notes)
    return file.rois


def _rois(arguments: argparse.Namespace) -> None:
    study = open_study(arguments.study)
    if len(dict(arguments.fill)) < len(arguments.fill):
        raise GazediffError("--fill gives a name twice. Keep one.")
    is_finding = arguments.find is not None
    if (arguments.examples or arguments.model) and not is_finding:
        raise GazediffError("--examples and --model need --find, with the ROI's name.")
    rois = _added(arguments, study) if arguments.add else ()
    if arguments.template:
        name = study.stimulus(arguments.template).name
        template = [each for each in rois or saved_rois(study) if each.stimulus == name]
        rois = tuple(copied_to(study, template))
        if not rois:
            raise GazediffError(f"Image '{name}' has no ROI to copy.")
    if rois:
        edit = save_rois(study, rois)
        note(f"Added {counted(len(edit.added), 'shape')}, and replaced {len(edit.removed)}.")
    if arguments.remove:
        note(f"Removed {counted(len(remove_rois(study, arguments.remove).removed), 'shape')}.")
    if is_finding:
        _find(arguments, study)
    if arguments.empty:
        note(f"Emptied {counted(len(empty_slots(study, arguments.empty).added), 'shape')}.")
    if arguments.fill or arguments.otherwise:
        fill_slots(study, dict(arguments.fill), arguments.otherwise)
        note(*slot_notes(study))
    if arguments.json or not (rois or is_finding or arguments.remove or arguments.empty or arguments.fill):
        sys.stdout.write((rois_to_json if arguments.json else rois_to_csv)(saved_rois(study)))
