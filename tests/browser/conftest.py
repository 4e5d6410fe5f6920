import os

import pytest
from playwright.sync_api import expect

from analysis import open_study
from dashboard.jobs.board import Board
from tests.browser.driving import complaints_of, rich_study, settled
from tests.servers import CHROMIUM, TOKEN, Server

PATIENCE_MS = int(os.environ.get("PATIENCE_MS", 180_000))  # Enough for a training on a busy machine.
expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="session")
def browser_type_launch_args(browser_type_launch_args):
    return browser_type_launch_args | CHROMIUM


@pytest.fixture
def complaints(page):
    return complaints_of(page)


@pytest.fixture
def visit(page, complaints):
    """Opens a path on a server. The test fails if the console complains or a request leaves loopback."""

    def go(server, path="/"):
        page.goto(f"{server.url}{path}{'&' if '?' in path else '?'}token={TOKEN}")
        return settled(page)

    page.set_viewport_size({"width": 1440, "height": 900})
    page.set_default_timeout(PATIENCE_MS)
    yield go
    assert complaints == []


@pytest.fixture
def serve(page):
    """Starts a server on a study of the test's own, and ends it and its jobs afterwards."""
    started = []

    def start(study):
        started.append((Server(study.folder).__enter__(), study.folder))
        return started[-1][0]

    yield start
    page.close()
    for server, folder in started:
        board = Board.of(open_study(folder))
        for job in board.jobs():
            board.cancel(job)
        server.__exit__()


@pytest.fixture(scope="session")
def demo_server():
    with Server() as server:
        yield server


@pytest.fixture(scope="session")
def rich_server(tmp_path_factory):
    """For tests that change nothing in the study."""
    with Server(rich_study(tmp_path_factory.mktemp("rich")).folder) as server:
        yield server
