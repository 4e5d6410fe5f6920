"""`report`: a page, a deck, figures, tables and a text."""

import argparse
from pathlib import Path

from analysis import CompareRequest, RoiRequest, open_study, write_report
from analysis._base.words import counted
from dashboard.cli import options
from dashboard.cli.output import note, print_json, progress_notes


def register(commands: options.Commands) -> None:
    parser = commands.add_parser(
        "report", help="write an HTML report, a deck, figures, tables and a methods text"
    )
    options.add_comparison(parser)
    parser.add_argument("--out", required=True, type=Path, metavar="DIR")
    options.add_rois(parser.add_argument)
    parser.set_defaults(run=_report)


def _report(arguments: argparse.Namespace) -> None:
    study, comparison = open_study(arguments.study), options.comparison_from(arguments)
    arguments.rois = options.rois_from(arguments.rois, study)
    rois, draws = (
        options.given(arguments, "rois", "names", "union"),
        options.given(arguments, "shuffles", "seed"),
    )
    if arguments.names or arguments.rois:
        RoiRequest(comparison=comparison, **rois).chosen(study)
    written = write_report(study, comparison, arguments.out, report=progress_notes(), **rois, **draws)
    note(*written.omissions, f"Wrote {counted(len(written.files), 'file')} to {arguments.out}.")
    result = CompareRequest(comparison=comparison, **draws).run(study)
    if arguments.json:
        print_json(result.as_json() | {"files": written.files})
    else:
        print(result.lead)
