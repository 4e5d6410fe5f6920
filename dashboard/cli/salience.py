"""`salience`: maps in and out of a study, and their scores."""

import argparse
import sys

from analysis import SalienceRequest, open_study, remove_maps
from analysis.interface.importing import add_models
from analysis.interface.studies import to_csv
from analysis.interface.words import counted
from dashboard.cli import options
from dashboard.cli.output import note, print_json, print_result, progress_notes
from dashboard.cli.plan import mark_if_asked
from dashboard.state.paths import typed_path

_PRINTED = ("between levels", "gains", "differences")


def register(commands: options.Commands) -> None:
    parser = commands.add_parser("salience", help="score salience and meaning maps against the gaze")
    options.add_comparison(parser, SalienceRequest, is_required=False)
    options.add_assignments(parser, "--add", "NAME=DIR", "first save this folder of maps with the study")
    add = parser.add_argument
    add("--stretch", action="store_true", help="add maps of other proportions than their pictures too")
    add("--remove", action="append", metavar="NAME", help="delete the study's copy of these maps")
    add("--by-trial", action="store_true", help="print every trial's scores as CSV")
    parser.set_defaults(run=_salience)


def _salience(arguments: argparse.Namespace) -> None:
    study, report = open_study(arguments.study), progress_notes()
    settings = options.given(arguments, "maps", "shuffles", "seed")
    request = SalienceRequest(comparison=options.comparison_from(arguments), **settings)
    if arguments.add:
        models = [(name, typed_path(folder)) for name, folder in arguments.add]
        study = add_models(study, models, arguments.stretch, report)
        images = counted(len(study.levels("stimulus")), "image")
        note(*(f"Saved the '{name.strip().lower()}' maps of {images}." for name, _ in models))
    if arguments.remove:
        study = remove_maps(study, *arguments.remove)
        note(*(f"Removed the '{name.strip().lower()}' maps." for name in arguments.remove))
        if not (arguments.add or arguments.json or arguments.by_trial):
            return
    result, arguments.study = request.run(study, report), study
    mark_if_asked(arguments, request)
    note(*result.account)
    if arguments.by_trial:
        sys.stdout.write(to_csv(result.by_trial))
    elif arguments.json:
        print_json(result.as_json())
    else:
        print_result(result, {name: each for name, each in result.more_tables.items() if name in _PRINTED})
