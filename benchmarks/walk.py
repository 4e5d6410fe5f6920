"""A long random walk through the dashboard in Chromium, on a simulated study. The tests take a short one."""

import argparse
import os
import tempfile
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from tests.browser.driving import complaints_of, rich_study
from tests.browser.walk import Walk
from tests.servers import CHROMIUM, TOKEN, Server

_PATIENCE_MS = 120_000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=500)
    parser.add_argument("--seed", type=int, default=1)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        os.environ["GAZEDIFF_CACHE"] = os.environ["GAZEDIFF_DATA"] = folder
        study = rich_study(Path(folder) / "study", with_rois=False)
        window = playwright.chromium.launch(**CHROMIUM).new_context(viewport={"width": 1280, "height": 720})
        window.set_default_timeout(_PATIENCE_MS)
        expect.set_options(timeout=_PATIENCE_MS)
        pages = [window.new_page(), window.new_page()]
        own_complaints = [complaints_of(page) for page in pages]
        with Server(study.folder) as server:  # It fails on a traceback in the server's log.
            for page in pages:
                page.goto(f"{server.url}/roi?shuffles=199&token={TOKEN}")
            walk = Walk(pages, server, study, given.seed)
            try:
                walk.take(given.steps)
                shapes, notes = walk.outcome()
            finally:
                complaints = [each for own in own_complaints for each in own]
                print(f"After {len(walk.log)} actions, the last of them:", *walk.log[-5:], sep="\n")
                print(f"{len(complaints)} complaints of the console.", *complaints, sep="\n")
    print(f"{len(shapes)} ROIs and {len(notes)} pins. Actions on each page: {walk.visits}")
    print(
        f"Typed values were found to apply {sum(tab.checked for tab in walk.tabs):,} times, and always did."
    )
    if complaints or (shapes, notes) != (walk.shapes, walk.notes):
        raise SystemExit(f"The model has {walk.shapes} and {walk.notes}, and the study {shapes} and {notes}.")


if __name__ == "__main__":
    main()
