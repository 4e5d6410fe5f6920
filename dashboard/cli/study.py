"""`fixations`, `quality`, `exclude`, `clean`, `roles` and `pictures`: checking data, and setting some aside."""

import argparse
import sys
from typing import cast

from analysis import (
    Cleaning,
    Exclusion,
    GazediffError,
    accept_pictures,
    clean,
    cleaning_counts,
    exclude,
    include_again,
    open_study,
    quality_of,
    roles_of,
    set_role,
    undo_cleaning,
)
from analysis.interface.addresses import field_types
from analysis.interface.studies import (
    Role,
    check_pictures,
    describe_accounts,
    describe_study,
    numbered_exclusions,
    read_settings,
    to_csv,
)
from analysis.interface.words import counted, joined
from dashboard.cli import options
from dashboard.cli.output import note

_ROLE_FLAGS = {
    "design": "it was fixed before the trial, and is checked as a confound",
    "outcome": "it follows the trial, and is never held equal unasked",
    "guess": "go back to the guess",
}


def register(commands: options.Commands) -> None:
    parser = commands.add_parser("fixations", help="print the plain table as CSV, off-image rows included")
    options.add_study(parser)
    parser.set_defaults(run=_fixations)

    parser = commands.add_parser(
        "quality", help="print each participant's lost and off-image data, and outliers, as CSV"
    )
    options.add_study(parser)
    parser.add_argument("--trials", action="store_true", help="a row for each trial")
    parser.set_defaults(run=_quality)

    parser = commands.add_parser("exclude", help="set data aside with a reason, or list what is")
    options.add_study(parser)
    options.add_assignments(
        parser, "--where", "COLUMN=VALUE", "as in participant=P3; repeat it for more values or columns"
    )
    add = parser.add_argument
    add("--shorter-than-ms", type=float, metavar="N", help="short fixations")
    add("--before-picture", action="store_true", help="fixations that began before the picture")
    add("--reason", default="", metavar="TEXT")
    add("--undo", type=int, metavar="N", help="take back the exclusion of this number")
    parser.set_defaults(run=_exclude)

    parser = commands.add_parser("clean", help="show what cleaning rules would take, and apply them")
    options.add_study(parser)
    add = parser.add_argument
    add("--merge-deg", type=float, metavar="N", help="merge successive fixations this near")
    add("--merge-gap-ms", type=float, metavar="N", help="and this soon after one another (75)")
    add("--shortest-ms", type=float, metavar="N")
    add("--longest-ms", type=float, metavar="N")
    add(
        "--drop-first", action="store_const", const=True, help="the fixation under way at the picture's onset"
    )
    add("--most-lost-in-trial", type=float, metavar="PERCENT")
    add("--most-lost-in-participant", type=float, metavar="PERCENT")
    action = parser.add_mutually_exclusive_group().add_argument
    action("--apply", action="store_true", help="save these rules in place of the study's")
    action("--undo", action="store_true", help="go back to the rules before the last change")
    parser.set_defaults(run=_clean)

    parser = commands.add_parser(
        "roles", help="list which columns are design and which outcomes, or set that"
    )
    options.add_study(parser)
    for flag, meaning in _ROLE_FLAGS.items():
        parser.add_argument(f"--{flag}", action="append", default=[], metavar="COLUMN", help=meaning)
    parser.set_defaults(run=_roles)

    parser = commands.add_parser("pictures", help="check that no picture in the study has been replaced")
    options.add_study(parser)
    parser.add_argument("--accept", action="store_true", help="keep those that you replaced on purpose")
    parser.set_defaults(run=_pictures)


def _pictures(arguments: argparse.Namespace) -> None:
    if arguments.accept and (accepted := accept_pictures(arguments.study)):
        note(f"Accepted the picture of {joined(accepted)}. Gaze and ROIs are where they were.")
    settings = read_settings(arguments.study)
    notes = check_pictures(settings, arguments.study.resolve())
    pictures = [each for each in settings.stimuli if each.picture]
    unknown = [each for each in pictures if not each.sha256]
    print(f"Unchanged: {counted(len(pictures) - len(unknown), 'picture')}.")
    if unknown:
        print(
            f"Known only by size, as older studies kept them: {len(unknown):,}. --accept records their content."
        )
    note(*notes)


def _roles(arguments: argparse.Namespace) -> None:
    study = open_study(arguments.study)
    changes = [(column.lower(), flag) for flag in _ROLE_FLAGS for column in getattr(arguments, flag)]
    if twice := [column for column, flag in changes if dict(changes)[column] != flag]:
        raise GazediffError(f"'{twice[0]}' can have only one role.")
    # A column that the study lacks is refused before any other is saved.
    for column, flag in sorted(changes, key=lambda change: change[0] in roles_of(study)):
        study = set_role(study, column, None if flag == "guess" else cast(Role, flag))
    lines = [f"{name}: {each.role} ({each.reason})" for name, each in roles_of(study).items()]
    print(*lines or ["The study has no columns of its own."], sep="\n")


def _clean(arguments: argparse.Namespace) -> None:
    study, given = open_study(arguments.study), options.given(arguments, *field_types(Cleaning))
    if arguments.undo:
        study, given = undo_cleaning(study), {}
    elif arguments.apply:
        study = clean(study, Cleaning(**given))
    counts = cleaning_counts(study, Cleaning(**given) if given else study.cleaning)
    print(counts.to_string(index=False) if len(counts) else "There are no cleaning rules.")
    if given:
        note(
            "Saved. --undo takes that back."
            if arguments.apply
            else "Nothing has changed. Add --apply to save these rules."
        )


def _fixations(arguments: argparse.Namespace) -> None:
    study = open_study(arguments.study)
    if study.simulated:
        note("These fixations are simulated.")
    sys.stdout.write(
        to_csv(study.fixations.assign(excluded=study.excluded) if study.exclusions else study.fixations)
    )


def _quality(arguments: argparse.Namespace) -> None:
    study = open_study(arguments.study)
    note(*describe_accounts(study.accounts), *describe_study(study))
    quality = quality_of(study)
    sys.stdout.write(
        to_csv((quality.trials if arguments.trials else quality.participants.reset_index()).round(3))
    )


def _exclude(arguments: argparse.Namespace) -> None:
    study = open_study(arguments.study)
    conditions = arguments.where, arguments.shorter_than_ms, arguments.before_picture
    if arguments.undo is not None:
        if arguments.undo not in (numbered := numbered_exclusions(study)):
            raise GazediffError(
                f"There is no exclusion {arguments.undo}. Run `gazediff exclude STUDY` for the list."
            )
        study = include_again(study, numbered[arguments.undo])
        note(f"Took back the exclusion of {numbered[arguments.undo].describe()}.")
    elif arguments.reason or any(conditions):
        study = exclude(study, Exclusion(arguments.reason, *conditions))
    lines = [f"{number}. {each.describe()}" for number, each in numbered_exclusions(study).items()]
    print(*lines or ["Nothing is excluded."], sep="\n")
