import os
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from analysis import open_study
from analysis.interface.figures import key_of
from dashboard.jobs.board import Board
from dashboard.state.catalog import Catalog, forget, remember
from tests.browser.driving import complaints_of, delayed, rich_study, settled
from tests.servers import CHROMIUM, Server

PATIENCE_MS = int(os.environ.get("PATIENCE_MS", 180_000))  # Enough for a training on a busy machine.
expect.set_options(timeout=PATIENCE_MS)


# Compiling Dash's and Plotly's scripts for speed costs more than a short test wins back.
_QUICK_SCRIPTS = "--js-flags=--no-maglev --no-turbofan --min-semi-space-size=64"


@pytest.fixture(scope="session")
def browser_type_launch_args(browser_type_launch_args):
    return browser_type_launch_args | CHROMIUM | {"args": [*CHROMIUM["args"], _QUICK_SCRIPTS]}


@pytest.fixture(scope="session")
def tab(browser):
    """One for all tests, since a new tab takes three times as long to load the dashboard."""
    tab = browser.new_context().new_page()
    tab.context.set_default_timeout(PATIENCE_MS)
    tab.complaints = complaints_of(tab)
    return tab


@pytest.fixture
def page(tab):
    """The tab, as if it were new."""
    tab.set_viewport_size({"width": 1440, "height": 900})
    tab.complaints.clear()
    yield tab
    leave(tab)


def leave(tab):
    for other in tab.context.pages[1:]:
        other.close()
    if tab.url.startswith("http"):
        tab.evaluate("addEventListener('pagehide', () => (localStorage.clear(), sessionStorage.clear()))")
    tab.goto("about:blank")
    tab.unroute_all(behavior="ignoreErrors")
    tab.context.clear_cookies()
    delayed(tab, 0)


@pytest.fixture
def complaints(page):
    return page.complaints


@pytest.fixture
def visit(page, complaints):
    """Opens a path on a server. The test fails if the console complains or a request leaves loopback."""

    def go(server, path="/"):
        page.goto(server.address(path))
        return settled(page)

    yield go
    assert complaints == []


@pytest.fixture(scope="session")
def demo_server():
    with Server() as server:
        yield server


@pytest.fixture(scope="session")
def rich_server(tmp_path_factory):
    """For tests that change nothing in its study."""
    with Server(rich_study(tmp_path_factory.mktemp("rich")).folder) as server:
        yield server


@pytest.fixture
def serve(page, rich_server):
    """Shows a study of the test's own on the shared server, and ends its jobs afterwards."""
    folders = []

    def show(study):
        remember(study.folder)
        folders.append(study.folder)
        rich_server.study_key = key_of(study.folder.resolve())
        return rich_server

    yield show
    leave(page)
    rich_server.study_key = None
    for key in Catalog([]).folders:
        forget(key)
    for folder in folders:
        cancel_jobs(folder)
    assert "Traceback" not in rich_server.output, rich_server.output
    if not rich_server.is_running:
        rich_server.__enter__()


@pytest.fixture
def serve_alone(page):
    """Starts a server for this test alone, and ends it and its jobs afterwards."""
    with ExitStack() as stack:

        def start(study):
            server = stack.enter_context(Server(study.folder))
            stack.callback(cancel_jobs, study.folder)
            return server

        yield start
        leave(page)


def cancel_jobs(folder):
    board = Board.of(open_study(folder))
    for job in board.jobs():
        board.cancel(job)
