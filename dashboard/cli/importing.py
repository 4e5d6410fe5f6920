"""`import`, `add`, `example` and `demo`: making a study."""

import argparse
from pathlib import Path

from analysis import (
    GazediffError,
    Study,
    add_participants,
    at_a_glance,
    open_study,
    redo_addition,
    undo_addition,
)
from analysis.interface.importing import (
    ADD_COMMAND,
    ADDRESS,
    COLUMNS,
    DEMOS,
    OPTIONS,
    SWITCHES,
    Imported,
    SavedImport,
    addition_order,
    find_sources,
    read_addition,
    read_study,
    run_import,
    save_prosser2026,
)
from analysis.interface.studies import describe_accounts, describe_study, last_addition, last_undone
from analysis.interface.words import Interface, worded_for
from dashboard.cli import options
from dashboard.cli.output import note, progress_notes
from dashboard.state.import_options import settings_from

_REPEATED = ("split", "events")
_OPTIONS_OF_ADD = [
    each for each in (*OPTIONS.values(), *SWITCHES.values(), COLUMNS) if each.home == ADD_COMMAND
]


def register(commands: options.Commands) -> None:
    def making(name: str, purpose: str, needs_out: bool = True) -> argparse.ArgumentParser:
        parser = commands.add_parser(name, help=purpose)
        parser.add_argument(
            "--out", required=needs_out, type=Path, metavar="STUDY", help="the new study folder"
        )
        return parser

    parser = making("import", "make a study from tracker exports or tables", needs_out=False)
    add = parser.add_argument
    add("files", nargs="+", type=Path, metavar="FILE", help="files, or folders of them")
    _add_reading_options(parser)
    for name, option in OPTIONS.items():
        add(
            option.flag,
            dest=name,
            action="append" if name in _REPEATED else "store",
            metavar=option.hint or None,
            choices=None if option.hint else list(option.choices),
            help=option.label,
        )
    for name, option in SWITCHES.items():
        add(option.flag, dest=name, action="store_true", help=option.label)
    parser.set_defaults(run=_import)

    parser = commands.add_parser(
        "add", help="add new participants or sessions, with the settings of the study's import"
    )
    options.add_study(parser)
    parser.add_argument(
        "files", nargs="*", type=Path, metavar="FILE", help="default: what was imported before"
    )
    for name in ("design", "stimuli"):
        parser.add_argument(
            f"--{name}", type=Path, metavar=OPTIONS[name].hint, help="if it is new or has moved"
        )
    parser.add_argument("--file-names", metavar="NAMES", help="if the new files are named another way")
    for name, option in SWITCHES.items():
        parser.add_argument(option.flag, dest=name, action="store_true", help=option.label)
    _add_reading_options(parser)
    action = parser.add_mutually_exclusive_group().add_argument
    action("--undo", action="store_true", help="take back the last addition")
    action("--redo", action="store_true", help="put back the addition that was last taken back")
    parser.set_defaults(run=_add)

    parser = making("example", "download a published study, and import it")
    parser.add_argument("name", choices=["prosser2026"])
    parser.add_argument(
        "--from", dest="origin", type=Path, metavar="DIR", help="a copy of the authors' repository"
    )
    parser.set_defaults(run=_example)

    parser = making("demo", "save a simulated study, to try the other commands on")
    parser.add_argument("name", nargs="?", choices=list(DEMOS), default="sounds")
    parser.set_defaults(run=lambda given: _announce(DEMOS[given.name](given.out)))


def _add_reading_options(parser: argparse.ArgumentParser) -> None:
    options.add_assignments(
        parser, "--map", "ROLE=COLUMN", "as in stimulus=picture_name, or x=3 for the third column"
    )
    parser.add_argument("--preview", action="store_true", help="say what would be read, and save nothing")


def _import(arguments: argparse.Namespace) -> None:
    texts = vars(arguments) | {name: ";".join(getattr(arguments, name) or ()) for name in _REPEATED}
    order = SavedImport(tuple(arguments.files), settings_from(texts, arguments.map))
    if arguments.preview:
        sources = find_sources(order.files, order.settings)
        _preview(read_study("Preview", sources, order.settings, progress_notes()))
    elif arguments.out is None:
        raise GazediffError("Name the new study's folder with --out STUDY, or only look with --preview.")
    else:
        _announce(run_import(order, arguments.out, progress_notes()))


@worded_for(Interface("command", _OPTIONS_OF_ADD))
def _add(arguments: argparse.Namespace) -> None:
    study = open_study(arguments.study)
    changes = {
        name: value
        for name in ("design", "stimuli", "file_names", *SWITCHES)
        if (value := getattr(arguments, name))
    }
    if arguments.map:
        changes["columns"] = arguments.map
    if (arguments.undo or arguments.redo) and (arguments.files or changes or arguments.preview):
        raise GazediffError("--undo and --redo act on the last addition, and take no files or other options.")
    if arguments.undo:
        people = last_addition(study)
        note(f"Took back what was added last, of {people}.", *describe_study(undo_addition(study)))
        note("No file is deleted. --redo puts it back, until you add anything else.")
    elif arguments.redo:
        people = last_undone(study)
        note(f"Put back the data of {people}.", *describe_study(redo_addition(study)))
    elif arguments.preview:
        order = addition_order(study, arguments.files, changes)
        _preview(read_addition(study, order, progress_notes()), is_part=True)
    else:
        larger = add_participants(study, arguments.files, report=progress_notes(), **changes)
        _announce(larger, len(study.accounts))
        note("To take this back, run the command with --undo.")


def _example(arguments: argparse.Namespace) -> None:
    _announce(save_prosser2026(arguments.out, arguments.origin or ADDRESS, progress_notes()))


def _preview(imported: Imported, is_part: bool = False) -> None:
    _describe(imported.study, is_part=is_part)
    imported.check()
    note("This is a preview: nothing is saved.")


def _announce(study: Study, earlier_files: int = 0) -> None:
    note(f"Saved {study.folder}")
    _describe(study, earlier_files)


def _describe(study: Study, earlier_files: int = 0, is_part: bool = False) -> None:
    note(*map(str, at_a_glance(study)), "")
    note(*describe_accounts(study.accounts[earlier_files:]), *describe_study(study, is_part))
