import sys
import time

import pytest

from analysis._base.progress import Progress
from dashboard.cli import ticker


@pytest.fixture
def quick_ticker(monkeypatch):
    monkeypatch.setattr(ticker, "QUIET_S", 0.02)
    monkeypatch.setattr(ticker, "_TICK_S", 0.005)
    return ticker.Ticker()


def wait_to_read(capsys, words, meanwhile=lambda: None):
    said, deadline_s = "", time.monotonic() + 30
    while words not in said:
        assert time.monotonic() < deadline_s, said
        meanwhile()
        time.sleep(0.002)
        said += capsys.readouterr().err


@pytest.mark.parametrize("is_terminal", [False, True])
def test_no_step_is_silent_and_nothing_follows_the_result(quick_ticker, capsys, monkeypatch, is_terminal):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: is_terminal)
    with quick_ticker.running():
        wait_to_read(capsys, "Still working, after ")
        wait_to_read(
            capsys, "Shuffling dog: 25%", lambda: quick_ticker.report(Progress("Shuffling dog", 1, 4))
        )
        wait_to_read(capsys, "Still working, after ")
        print("The answer")
        out, err = capsys.readouterr()
        assert (out, err.endswith("\x1b[K")) == ("The answer\n", is_terminal)
        time.sleep(0.06)
    assert capsys.readouterr() == ("", "")
