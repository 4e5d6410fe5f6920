"""Parses the command line, and turns refusals into short messages."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path

from analysis import GazediffError, __version__, on_cluster
from analysis.interface.words import COMMAND, worded_for
from dashboard.cli import (
    content,
    doctor,
    importing,
    methods,
    model,
    plan,
    report,
    rois,
    salience,
    serve,
    study,
    tables,
)
from dashboard.cli.flags import Parser
from dashboard.cli.ticker import TICKER
from dashboard.state.paths import typed_path


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="gazediff",
        description="Do my conditions or groups look at these pictures differently, where, and can I trust "
        "it? With no command, opens the dashboard on a simulated study.",
    )
    parser.add_argument("--version", action="version", version=f"gazediff {__version__}")
    commands = parser.add_subparsers(metavar="COMMAND", required=True, parser_class=Parser)
    for module in (
        serve,
        importing,
        study,
        methods,
        model,
        salience,
        content,
        plan,
        report,
        tables,
        rois,
        doctor,
    ):
        module.register(commands)
    for command in commands.choices.values():
        command.register("type", Path, typed_path)  # Any path may have been pasted, with quotation marks.
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    if not words or (words[0].startswith("-") and words[0] not in ("-h", "--help", "--version")):
        words.insert(0, "serve")
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Windows would write redirected output in a legacy code page.
        sys.stdout.reconfigure(encoding="utf-8")
    arguments = build_parser().parse_args(words)
    try:
        # A server is not busy, however long it runs.
        ticking = nullcontext() if words[0] == "serve" else TICKER.running()
        with ticking, worded_for(COMMAND), on_cluster(getattr(arguments, "scheduler", None)):
            arguments.run(arguments)
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader, such as `head`, has had enough; Python must not try to flush again on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (GazediffError, OSError) as error:
        print(f"gazediff: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0
