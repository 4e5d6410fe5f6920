"""`doctor`: what this computer can do, and what would help."""

import argparse
import platform

from analysis import __version__
from analysis.interface.methods import diagnosis
from dashboard.cli import options


def register(commands: options.Commands) -> None:
    parser = commands.add_parser("doctor", help="say which device trains AlexNet, and what would help")
    parser.set_defaults(run=_doctor)


def _doctor(_arguments: argparse.Namespace) -> None:
    print(f"gazediff {__version__}, Python {platform.python_version()}, {platform.platform()}")
    print(*diagnosis(), sep="\n")
