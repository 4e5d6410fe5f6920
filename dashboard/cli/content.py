"""`content`: the kinds of thing that were looked at, and their shares."""

import argparse
from pathlib import Path

from analysis import ContentRequest, GazediffError, MeanContentRequest, find_kinds, name_kind, open_study
from analysis.interface.content import USUAL_KINDS, with_all_kinds
from analysis.interface.questions import select
from dashboard.cli import options
from dashboard.cli.output import note, print_json, print_result, progress_notes
from dashboard.cli.plan import mark_if_asked


def register(commands: options.Commands) -> None:
    parser = commands.add_parser("content", help="find the kinds of thing looked at, and test their shares")
    options.add_comparison(parser, ContentRequest, is_required=False)
    options.add_assignments(parser, "--name", "KIND=NAME", "call this kind so, as in 3=faces")
    add = parser.add_argument
    add(
        "--kinds",
        type=int,
        metavar="N",
        help="find this many kinds, in place of saved ones of another number",
    )
    add("--model", type=Path, metavar="DIR", help="read the pretrained network from this folder")
    parser.set_defaults(run=_content)


def _content(arguments: argparse.Namespace) -> None:
    study, report = open_study(arguments.study), progress_notes()
    comparison, settings = options.comparison_from(arguments), options.given(arguments, "shuffles", "seed")
    if unnumbered := [kind for kind, _ in arguments.name if not kind.isdecimal()]:
        raise GazediffError(f"--name takes a kind's number, as in 3=faces, and not '{unnumbered[0]}'.")
    request = (ContentRequest if comparison.has_term else MeanContentRequest)(
        comparison=comparison, **settings
    )
    select(study, comparison)  # A slip is refused now, and not after minutes of reading pictures.
    before = study.kinds
    count = arguments.kinds or (len(before.names) if before else USUAL_KINDS)
    if unknown := [kind for kind, _ in arguments.name if not 1 <= int(kind) <= count]:
        raise GazediffError(f"--name takes a kind's number from 1 to {count}, and not {unknown[0]}.")
    if arguments.kinds is not None and (not before or len(before.names) != arguments.kinds):
        study = find_kinds(study, arguments.kinds, model_folder=arguments.model, report=report)
    study = with_all_kinds(study, arguments.model, report)
    if study.kinds != before:
        note("Saved the kinds with the study. The Content page shows what each looks like.")
    for kind, name in arguments.name:
        study = name_kind(study, int(kind), name)
    result, arguments.study = request.run(study, report), study
    mark_if_asked(arguments, request)
    note(*result.account)
    if arguments.json:
        print_json(result.as_json())
    else:
        print_result(result, {name: each for name, each in result.more_tables.items() if name == "guards"})
