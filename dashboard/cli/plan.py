"""`plan`, and the `--planned` of every test's command."""

import argparse
from pathlib import Path
from typing import Any

from analysis import Request, mark_planned, open_study, planned_test
from analysis.interface.reports import name_of
from dashboard.cli import options
from dashboard.cli.output import note


def register(commands: options.Commands) -> None:
    parser = commands.add_parser(
        "plan", help="show the planned test, which --planned marks on any test's command"
    )
    options.add_study(parser)
    parser.add_argument("--undo", action="store_true", help="take the mark away")
    parser.set_defaults(run=_plan)


def _plan(arguments: argparse.Namespace) -> None:
    study = open_study(arguments.study)
    if arguments.undo:
        mark_planned(study, None)
    planned = planned_test(study)
    print(f"The planned test: {name_of(planned)}." if planned else "No test is marked as planned.")


def mark_if_asked(arguments: argparse.Namespace, request: Request[Any]) -> None:
    if arguments.planned:
        study = arguments.study
        mark_planned(open_study(study) if isinstance(study, Path) else study, request)
        note(f"Marked as the planned test: {name_of(request)}.")
