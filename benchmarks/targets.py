"""The slowest shapes of study, each through the command, in a new process and with no stored result.

Run: python -m benchmarks.targets FOLDER [WORD...] [--winograd DIR] [--beside CHECKOUT], where the words choose the
rows. The simulated studies are made once, and kept in FOLDER. With another checkout, each row is timed on both.
"""

import argparse
import tempfile
from dataclasses import dataclass
from pathlib import Path

from benchmarks.measuring import Used
from benchmarks.simulated import print_row
from benchmarks.speed import LEVELS, Side

_WINOGRAD, _BY_TASK = "winograd", ("--by", "task")
_FEWER_SHUFFLES = (*LEVELS, "--shuffles", "1000")


@dataclass(frozen=True)
class Row:
    command: str
    study: str
    options: tuple[str, ...] = LEVELS

    @property
    def name(self) -> str:
        return f"{self.command}-{self.study}"

    def measured(self, side: Side) -> tuple[Used, str]:
        """Also what it wrote."""
        if self.command != "report":
            used = side.afresh(self.command, self.study, *self.options)
            return used, f"{len(used.output.splitlines()):,} lines"
        with tempfile.TemporaryDirectory() as folder:
            used = side.afresh(self.command, self.study, *self.options, "--out", folder)
            sizes = [each.stat().st_size for each in Path(folder).rglob("*") if each.is_file()]
        return used, f"{len(sizes)} files, {sum(sizes) / 1e6:.0f} MB"


ROWS = (
    Row("report", _WINOGRAD, _BY_TASK),
    Row("gridmap", _WINOGRAD, _BY_TASK),
    Row("compare", "many-people", _FEWER_SHUFFLES),
    Row("maps", "many-people", _FEWER_SHUFFLES),
    Row("report", "700-pictures", _FEWER_SHUFFLES),
    Row("maps", "large"),
    Row("timecourse", "large"),
    Row("compare", "5000-images", _FEWER_SHUFFLES),
    Row("report", "tall-pictures", _FEWER_SHUFFLES),
    Row("roi", "300-names", _FEWER_SHUFFLES),
)


def _has_study(side: Side, name: str, winograd: Path | None) -> bool:
    """Imports it if need be. Each side imports for itself, since formats differ."""
    if name != _WINOGRAD:
        side.study(name)
    elif winograd and not (side.studies / name).exists():
        files = winograd.resolve()
        side.run(
            "import", files / "fixations.csv", "--stimuli", files / "stimuli", "--out", side.studies / name
        )
    return (side.studies / name).exists()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("words", nargs="*", help=", ".join(row.name for row in ROWS))
    parser.add_argument("--winograd", type=Path, metavar="DIR", help="with its fixations.csv and stimuli/")
    parser.add_argument("--beside", type=Path, metavar="CHECKOUT")
    parser.add_argument("--make", action="store_true", help="only make the studies")
    given = parser.parse_intermixed_args()
    folder = given.folder.resolve()
    sides = [Side(Path(__file__).parents[1], folder / "files", folder / "ours")]
    sides += [Side(given.beside.resolve(), folder / "files", folder / "theirs")] if given.beside else []
    print_row(
        "Work", "Code", "Time", "Processor", "Peak memory", "Longest silence", "Output", "Time over ours"
    )
    for row in ROWS:
        if given.words and not any(word in row.name for word in given.words):
            continue
        if not all(_has_study(side, row.study, given.winograd) for side in sides):
            print_row(row.name, "needs --winograd")
        elif not given.make:
            _print_times(row, sides)


def _print_times(row: Row, sides: list[Side]) -> None:
    times_s = []
    for side in sides:
        used, output = row.measured(side)
        times_s.append(used.seconds)
        amounts = f"{used.seconds:.1f} s", f"{used.processor_s:.1f} s", f"{used.peak_mb:,.0f} MB"
        ratio = f"{used.seconds / times_s[0]:.1f}"
        print_row(row.name, side.studies.name, *amounts, f"{used.silence_s:.1f} s", output, ratio)


if __name__ == "__main__":
    main()
