"""`table`: tidy tables of trials, ROIs, fixations, saccades and transitions."""

import argparse
import sys
from typing import get_args

from analysis import MeasuresRequest, data_dictionary, open_study, table
from analysis.interface.methods import Per
from analysis.interface.studies import to_csv
from dashboard.cli import options
from dashboard.cli.flags import add_settings
from dashboard.cli.output import note


def register(commands: options.Commands) -> None:
    parser = commands.add_parser("table", help="print the standard measures as CSV")
    options.add_study(parser)
    add = parser.add_argument
    add("--per", required=True, choices=get_args(Per), help="what a row is")
    options.add_rois(add)
    add_settings(add, MeasuresRequest, only=("only",))
    add("--dictionary", action="store_true", help="print what each column means instead")
    options.add_filters(parser)
    parser.set_defaults(run=_table)


def _table(arguments: argparse.Namespace) -> None:
    study = open_study(arguments.study)
    settings = options.given(arguments, "names", "only", "union", "margin_px", *options.FILTERS)
    rows = table(study, arguments.per, options.rois_from(arguments.rois, study), **settings)
    note(*study.exclusion_notes, *rows.attrs.get("notes", ()))
    sys.stdout.write(
        to_csv(data_dictionary(study, arguments.per, list(rows)) if arguments.dictionary else rows)
    )
