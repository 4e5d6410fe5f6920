"""Launch to the first painted page, switching page or image, and the ROI's slider, in headless Chromium.

With --beside, another checkout is timed in turns with this one, on a copy of the study, which it must be able to read.
"""

import argparse
import shutil
import statistics
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from benchmarks.simulated import print_row
from tests.servers import CHROMIUM, TOKEN, Server

PAGES = (
    "/heatmaps",
    "/accuracy",
    "/classification",
    "/roi",
    "/measures",
    "/scanpaths",
    "/time",
    "/data",
    "/",
)
_WITH_IMAGE = ("/heatmaps", "/classification", "/scanpaths", "/roi")
_ROUNDS = 5
_PATIENCE_MS = 900_000
_HERE = Path(__file__).resolve().parents[1]
_WINDOW = {"width": 1440, "height": 900}

# These know the pages of releases from 0.2.1 on.
_BUSY = "[data-dash-is-loading='true'], .pending, .pending-widget, .running"
_HAS_FIGURES = """[...document.querySelectorAll(".figure-box, .figure-widget")]
    .every(each => !each.offsetWidth || each.querySelector(".main-svg"))"""
_HAS_TABLES = """!document.querySelector(".tables-part[data-digest='']")
    && [...document.querySelectorAll(".table-box")].every(each => !each.offsetWidth || each.querySelector(".ag-row"))"""
_IS_DRAWN = f"""() => document.querySelector("#body h1") && !document.querySelector("{_BUSY}")
    && {_HAS_FIGURES} && {_HAS_TABLES}"""
# From a click on the page's link, or the right arrow, until the frame after its new figures, and after its tables.
_STOPWATCH = f"""async path => {{
    const start = performance.now();
    let isAnswered = false;
    addEventListener("gazediff-shown", () => (isAnswered = true), {{once: true}});
    const until = isTrue => new Promise(done => {{
        const look = () => isTrue() ? setTimeout(() => done(performance.now() - start)) : requestAnimationFrame(look);
        requestAnimationFrame(look);
    }});
    if (path) document.querySelector(`nav a[data-page="${{path}}"]`).click();
    else document.body.dispatchEvent(new KeyboardEvent("keydown", {{key: "ArrowRight", bubbles: true}}));
    const figuresMs = await until(() => isAnswered && {_HAS_FIGURES});
    return [figuresMs, ({_IS_DRAWN})() ? figuresMs : await until({_IS_DRAWN})];
}}"""
# From a key going down until the frame after it was handled.
_KEY_STOPWATCH = """() => { window.painted = new Promise(done => addEventListener("keydown", key => {
    requestAnimationFrame(() => requestAnimationFrame(() => done(performance.now() - key.timeStamp)));
}, {once: true, capture: true})); }"""


def launch_s(study: Path, checkout: Path) -> float:
    """Until the Overview shows its verdicts. The first launch, which stores the result, is not counted."""
    times_s = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(**CHROMIUM)
        for _ in range(1 + _ROUNDS):
            page = browser.new_page(viewport=_WINDOW)  # type: ignore[arg-type]
            start_s = time.perf_counter()
            with Server(study, PYTHONPATH=str(checkout)) as server:
                page.goto(f"{server.url}/?token={TOKEN}")
                page.wait_for_selector(".gallery .verdict", timeout=_PATIENCE_MS)
                times_s.append(time.perf_counter() - start_s)
                page.wait_for_selector(".running", state="detached", timeout=_PATIENCE_MS)
                page.close()
    return statistics.median(times_s[1:])


def _switch_ms(page: Page, path: str | None) -> list[float]:
    page.bring_to_front()
    elapsed_ms = page.evaluate(_STOPWATCH, path)
    page.wait_for_timeout(400)
    return elapsed_ms


def _slider_step_ms(page: Page, key: str) -> float:
    page.bring_to_front()
    page.get_by_role("slider").last.focus()
    page.evaluate(_KEY_STOPWATCH)
    page.keyboard.press(key)
    return page.evaluate("window.painted")


def _print_medians(title: str, rounds: list[list[list[float]]]) -> None:
    """rounds: for each, and each checkout, the times until the figures and until everything."""
    medians_ms = [
        [statistics.median(each) for each in zip(*own, strict=True)] for own in zip(*rounds, strict=True)
    ]
    cells = [" / ".join(f"{each:,.0f}" for each in own) for own in medians_ms]
    ratios = [" / ".join(f"{a / b:.2f}" for a, b in zip(*medians_ms, strict=True))] if len(cells) > 1 else []
    print_row(title, *cells, *ratios)


def time_navigation(studies: dict[Path, Path]) -> None:
    """studies: by checkout. A first visit to each page, which is not timed, stores its results."""
    print_row("Milliseconds, until the figures / everything", *(each.name for each in studies))
    _print_medians("Launch", [[[1_000 * launch_s(study, checkout)] for checkout, study in studies.items()]])
    with sync_playwright() as playwright, ExitStack() as servers:
        browser, pages = playwright.chromium.launch(**CHROMIUM), []
        for checkout, study in studies.items():
            server = servers.enter_context(Server(study, PYTHONPATH=str(checkout)))
            pages.append(page := browser.new_page(viewport=_WINDOW))  # type: ignore[arg-type]
            page.set_default_timeout(_PATIENCE_MS)
            for path in PAGES:
                page.goto(f"{server.url}{path}?token={TOKEN}")
                page.wait_for_function(_IS_DRAWN)
        rounds = [
            {path: [_switch_ms(page, path) for page in pages] for path in PAGES} for _ in range(1 + _ROUNDS)
        ]
        for path in PAGES:
            _print_medians(f"To {path}", [each[path] for each in rounds[1:]])
        for path in _WITH_IMAGE:
            for page in pages:
                _switch_ms(page, path)
            steps = [[_switch_ms(page, None) for page in pages] for _ in range(_ROUNDS)]
            _print_medians(f"Another image on {path}", steps)
        keys = ["ArrowLeft", "ArrowRight"] * 15
        _print_medians(
            "A step of the ROI's slider", [[[_slider_step_ms(page, key)] for page in pages] for key in keys]
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("study", type=Path)
    parser.add_argument("--beside", type=Path, metavar="CHECKOUT")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        checkouts = [_HERE, *([given.beside.resolve()] if given.beside else [])]
        copies = [shutil.copytree(given.study, Path(folder) / str(place)) for place in range(len(checkouts))]
        time_navigation(dict(zip(checkouts, copies, strict=True)))
