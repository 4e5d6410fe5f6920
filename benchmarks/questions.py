"""Each question of three real studies by one command and from the dashboard, at 10,000 shuffles, with no stored result.

The folder holds one for each study, with the plain table as `fixations.csv`.
"""

import argparse
import tempfile
import time
from pathlib import Path
from urllib.parse import urlencode

from playwright.sync_api import sync_playwright

from analysis import save_study
from benchmarks.measuring import run_gazediff
from benchmarks.real import real_study
from benchmarks.simulated import print_row
from tests.browser.driving import settled
from tests.servers import CHROMIUM, TOKEN, Server

QUESTIONS = (
    ("prosser2026", {"by": "condition"}),
    ("imap_blindspot", {"by": "condition", "interaction": "group"}),
    ("uniss_fgd", {"by": "group"}),
    ("uniss_fgd", {"by": "condition"}),
)


def overview_s(study: Path, question: dict[str, str]) -> float:
    """From asking a running server for the Overview, until Chromium shows its answer."""
    with sync_playwright() as playwright, Server(study) as server:
        page = playwright.chromium.launch(**CHROMIUM).new_page()
        page.goto(f"{server.url}/jobs?token={TOKEN}")
        settled(page)
        start_s = time.perf_counter()
        page.goto(f"{server.url}/?{urlencode(question)}")
        page.wait_for_selector(".findings")
        return time.perf_counter() - start_s


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    print_row("Study", "Question", "Overview", "compare", "maps", "measures")
    for name, question in QUESTIONS:
        options = [word for option, value in question.items() for word in (f"--{option}", value)]
        with tempfile.TemporaryDirectory() as scratch:
            shown, commanded = Path(scratch, "shown"), Path(scratch, "commanded")
            for each in (shown, commanded):
                save_study(real_study(folder, name), each)
            times_s = [overview_s(shown, question)]
            times_s += [
                run_gazediff(each, commanded, *options).seconds for each in ("compare", "maps", "measures")
            ]
        print_row(name, f"`{' '.join(options)}`", *(f"{each:.1f} s" for each in times_s))


if __name__ == "__main__":
    main()
