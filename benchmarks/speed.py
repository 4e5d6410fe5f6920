"""Whole commands and launches on simulated studies, each in a new process and with no stored result.

Run: python -m benchmarks.speed [--beside CHECKOUT] [--keep DIR] [WORD...], where the words choose the rows.
With another checkout, such as a release's, each row is timed on both and has their ratio.
"""

import argparse
import shutil
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from analysis.pipeline.store import RESULTS_FOLDER
from benchmarks.large import SIZES, written
from benchmarks.measuring import Used, run_gazediff
from benchmarks.navigation import launch_s
from benchmarks.simulated import COMPARISON, print_row

LEVELS = ("--by", COMPARISON.factor, "--levels", *COMPARISON.levels)
_DEMOS = ("sounds", "architecture")


@dataclass(frozen=True)
class Side:
    """One version of gazediff, with studies that it has imported itself."""

    checkout: Path
    files: Path
    studies: Path

    def run(self, *words: object) -> Used:
        return run_gazediff(*words, checkout=self.checkout)

    def importing(self, name: str) -> Used:
        shutil.rmtree(study := self.studies / name, ignore_errors=True)
        if name in _DEMOS:
            return self.run("demo", name, "--out", study)
        size, files = SIZES[name], written(self.files, name)
        pictures = ("--stimuli", files / "pictures")
        geometry = pictures if size.picture_format else ("--size", "{}x{}".format(*size.picture_px))
        used = self.run(
            "import", files / "simulated.csv", *geometry, "--ppd", size.px_per_degree, "--out", study
        )
        self.run("rois", study, "--add", files / "rois.json")
        return used

    def study(self, name: str) -> Path:
        if not (self.studies / name).exists():
            self.importing(name)
        return self.studies / name

    def afresh(self, command: str, name: str, *options: object) -> Used:
        shutil.rmtree(self.study(name) / RESULTS_FOLDER, ignore_errors=True)
        return self.run(command, self.study(name), *options)

    def report_again(self, name: str) -> Used:
        with tempfile.TemporaryDirectory() as folder:
            self.run("report", self.study(name), *LEVELS, "--out", Path(folder) / "first")
            return self.run("report", self.study(name), *LEVELS, "--out", Path(folder) / "second")

    def launch(self, name: str) -> Used:
        return Used(launch_s(self.study(name), self.checkout))


def _command(command: str, name: str, *options: object) -> Callable[[Side], Used]:
    return lambda side: side.afresh(command, name, *(options or LEVELS))


SHARED_ROWS: dict[str, Callable[[Side], Used]] = {
    "`import`, large": lambda side: side.importing("large"),
    "`maps`, large": _command("maps", "large"),
    "`roi`, large": _command("roi", "large"),
    "`compare`, large": _command("compare", "large"),
    "`compare`, two trials a level, 20 images": _command("compare", "repeats-20"),
    "`roi`, 40 pictures of 6000x4000": _command("roi", "photographs"),
    "`report`, demo, results stored": lambda side: side.report_again("sounds"),
    "`observers`, groups": _command("observers", "architecture", "--decode", "group"),
    "`observers`, participants": _command("observers", "architecture", "--decode", "participant"),
    "Launch, demo": lambda side: side.launch("sounds"),
    "Launch, large": lambda side: side.launch("large"),
    "Launch, 1,000 images": lambda side: side.launch("many-images"),
}
OWN_ROWS: dict[str, Callable[[Side], Used]] = {
    "`compare`, two trials a level, whole": _command("compare", "repeats"),
    "`compare`, two groups, large": _command("compare", "groups"),
    "`table --per roi`, large, 5 ROIs an image": _command("table", "five-rois", "--per", "roi"),
    "`table --per saccade`, large, 5 ROIs an image": _command("table", "five-rois", "--per", "saccade"),
    **{f"`{each}`, large, 5 ROIs an image": _command(each, "five-rois") for each in ("saccades", "arrivals")},
    **{f"`{each}`, large": _command(each, "large") for each in ("measures", "scanpaths", "timecourse")},
    **{
        f"`{command}`, a tenth of the {what}": _command(command, f"fewer-{what}")
        for what in ("people", "images")
        for command in ("compare", "maps", "roi")
    },
    **{
        f"`{each}`, demo": _command(each, "sounds")
        for each in ("compare", "maps", "roi", "measures", "scanpaths", "timecourse")
    },
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*")
    parser.add_argument("--beside", type=Path, metavar="CHECKOUT")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep the studies here, for the next run")
    given = parser.parse_intermixed_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = (given.keep or Path(scratch)).resolve()
        ours = Side(Path(__file__).parents[1], folder / "files", folder / "ours")
        for name, row in (SHARED_ROWS | OWN_ROWS).items():
            if given.words and not any(word in name for word in given.words):
                continue
            used = row(ours)
            if given.beside and name in SHARED_ROWS:
                theirs = row(Side(given.beside.resolve(), ours.files, folder / "theirs"))
                print_row(name, used, theirs, f"{theirs.seconds / used.seconds:.1f}")
            else:
                print_row(name, used)


if __name__ == "__main__":
    main()
