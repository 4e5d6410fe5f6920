"""`model`: a mixed model of any number a trial."""

import argparse
from pathlib import Path

import pandas as pd

from analysis import GazediffError, ModelRequest, model, open_study
from analysis.interface.addresses import settings_of
from analysis.interface.methods import DATA_FILE, SCRIPT_FILE
from analysis.interface.reports import write_export
from analysis.interface.words import as_texts, capitalised
from dashboard.cli import options
from dashboard.cli.output import note, print_json, progress_notes
from dashboard.cli.plan import mark_if_asked

_PRINTED = ("effects on these images", "means", "contrasts", "simple effects", "variances", "residuals")
_MOST_ROWS = 60


def register(commands: options.Commands) -> None:
    parser = commands.add_parser(
        "model", help="a mixed model of a measure or column, with people and pictures random"
    )
    options.add_study(parser)
    options.add_filters_and_settings(parser, ModelRequest)
    parser.add_argument(
        "--r-code", type=Path, metavar="DIR", help=f"write {SCRIPT_FILE} and its {DATA_FILE} here"
    )
    parser.set_defaults(run=_model)


def _model(arguments: argparse.Namespace) -> None:
    if not arguments.outcome:
        raise GazediffError("Say what to model with --outcome NAME: a measure, or a column of the trials.")
    study = open_study(arguments.study)
    arguments.rois = options.rois_from(arguments.rois, study)
    settings = options.given(arguments, *options.FILTERS, *settings_of(ModelRequest))
    result = model(study, report=progress_notes(), **settings)
    mark_if_asked(arguments, result.request)
    note(*result.account)
    if arguments.r_code:
        write_export(arguments.r_code, result.r_files)
        note(f"Wrote {SCRIPT_FILE} and {DATA_FILE} to {arguments.r_code}.")
    if arguments.json:
        print_json(result.as_json())
        return
    print(result.lead)
    tables = {"effects": result.table} if result.effects else {}
    for name, table in (
        tables | {name: each for name, each in result.more_tables.items() if name in _PRINTED}
    ).items():
        if len(table) > _MOST_ROWS:
            print(f"\n{capitalised(name)}: {len(table):,} rows, which --json gives.")
        else:
            print(f"\n{capitalised(name)}", pd.DataFrame(as_texts(table)).to_string(index=False), sep="\n")
    print("", result.results(), "", result.methods(), "", f"In R: {result.formula}", sep="\n")
