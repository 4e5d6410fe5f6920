import re
from contextlib import suppress

import numpy as np
import psutil
import pytest
from playwright.sync_api import expect

from analysis import (
    AlexNetRequest,
    Exclusion,
    PowerRequest,
    Viewers,
    alexnet,
    exclude,
    save_study,
    simulate_study,
)
from analysis.simulation.architecture import architecture_scenes
from analysis.simulation.samples import with_samples
from dashboard.jobs.board import Board
from dashboard.jobs.tasks import RunTask
from tests.browser.driving import choose, open_page
from tests.support import AB, eventually, study_of, table_of, within

TRAINING_MS = 400_000


@pytest.fixture
def study(tmp_path):
    return save_study(
        study_of(table_of(within(5, 5), shift_px=250, stimuli=("one", "two"))), tmp_path / "study"
    )


def watchers_of(server):
    return [each for each in psutil.Process(server.pid).children() if is_running(each, "spawn_main")]


def is_running(process, word):
    with suppress(psutil.Error):
        return word in " ".join(process.cmdline())
    return False


def test_training_is_followed_through_a_reload_and_a_restart_learns_and_keeps_its_images(
    visit, serve_alone, study
):
    server = serve_alone(study)
    page = visit(server, "/accuracy?decoder=alexnet&preset=quick&a=a&b=b")
    page.get_by_role("button", name=re.compile(r"Train on all 2 images \(about")).click()
    card = page.locator(".job")
    expect(card).to_contain_text(re.compile(r"Training on one: \d+%, about .* left"))
    started = Board.of(study).find(RunTask.of(AlexNetRequest(comparison=AB))).order

    page.reload()
    expect(card.locator(".js-line").first).to_be_attached()
    watchers = watchers_of(server)
    assert watchers
    assert not any(each.net_connections() for each in watchers)
    server.restart()
    eventually(lambda: not any(is_running(each, "spawn_main") for each in watchers))
    expect(card).to_contain_text("Training on two", timeout=TRAINING_MS)
    expect(page.locator("h1")).to_contain_text("gaze on one differs between a and b")
    expect(page.locator("[data-figure='training-one'] .scatterlayer .js-line")).to_have_count(3)
    assert Board.of(study).find(started.task).order == started

    page.get_by_role("link", name="1 job running").click()
    expect(page.locator("h1")).to_have_text("1 job is running.")
    card.get_by_role("button", name="Cancel").click()
    expect(card).to_contain_text("Kept: 1 finished image")
    eventually(lambda: not watchers_of(server))
    expect(open_page(page, "/classification").locator(".imagelayer image")).to_have_count(2)

    result = alexnet(study, AB, preset="quick", stimuli=["one"])
    by_column = result.classification_image("one").values[0].sum(axis=0)
    assert result["one"].accuracy > 0.9
    assert np.array([by_column.argmax(), by_column.argmin()]) / len(by_column) * 600 == pytest.approx(
        [175, 425], abs=40
    )

    exclude(study, Exclusion("Slept", {"participant": study.levels("participant")[0]}))
    visit(server, "/accuracy?decoder=alexnet&a=a&b=b")
    expect(page.locator("h1")).to_contain_text("out of date")
    expect(card.get_by_role("button", name="Train again")).to_be_visible()


def test_jobs_queue_and_one_that_dies_says_so_and_can_run_again(page, visit, serve, study):
    board, server = Board.of(study), serve(study)
    first = board.start(study, RunTask.of(AlexNetRequest(comparison=AB, stimuli=["one"])))
    page.goto(server.address("/check?check=power&a=a&b=b&runs=2"))
    page.get_by_label("Shift (%)").fill("40")  # Without Enter.
    page.get_by_role("button", name="Simulate power").click()
    expect(page.locator("#body .job")).to_contain_text("Queued")
    (worker,) = [child for child in psutil.Process().children() if first.id in " ".join(child.cmdline())]
    worker.kill()
    expect(page.locator(".answer")).to_contain_text("A shift of 40% would be found")
    assert [each.effect_percent for each in PowerRequest.run_before(study)] == [40]

    page.goto(server.address("/jobs?preset=quick"))
    card = page.locator("#body .job", has_text="stimuli")
    expect(card).to_contain_text("it was killed, or memory ran out")
    card.get_by_role("button", name="Train again").click()
    eventually(lambda: any(job.is_running and job.order.task == first.order.task for job in board.jobs()))


def test_a_tab_without_its_server_says_so_changes_nothing_and_carries_on(visit, serve_alone, study):
    server = serve_alone(study)
    page = visit(server, "/check?a=a&b=b&runs=2")
    assert psutil.Process(server.pid).children() == []
    server.__exit__()
    page.get_by_role("button", name="Count false alarms").click()
    expect(page.locator(".side .lost")).to_contain_text("does not answer")
    expect(page.locator("#notice")).to_contain_text(re.compile("not (have been )?done"))
    server.__enter__()
    expect(page.locator(".lost")).to_have_count(0)
    expect(page.get_by_role("button", name="Count false alarms")).to_be_enabled()
    assert Board.of(study).jobs() == []

    Board.of(study).start(
        study, RunTask.of(PowerRequest(comparison=AB, stimulus="none"))
    )  # As another tab would.
    expect(page.locator("#jobs-link")).to_have_text("Power: failed")


def test_observers_runs_as_a_job_and_shows_every_figure(visit, serve, tmp_path):
    viewers = Viewers(group_sizes=(5, 5), repetitions=1, viewing_ms=10_000)
    study = with_samples(simulate_study(architecture_scenes()[:4], viewers), 10_000)
    page = visit(serve(save_study(study, tmp_path / "study")), "/observers")
    expect(page.locator("h1")).to_contain_text("tells these 10 people apart")
    expect(page.locator(".figure-box .js-plotly-plot")).to_have_count(7)
    expect(
        choose(page, "Person", page.locator("option[value=S7]").inner_text()).locator(
            "[data-figure='observers-scanpath']"
        )
    ).to_contain_text("S7 on arcade")
