"""Starting AlexNet, and following all of this study's jobs."""

from functools import partial

from dash import html

from analysis import GazediffError
from analysis.interface.words import counted
from dashboard.components import live
from dashboard.components.frame import Page, add_page
from dashboard.components.job_card import job_card
from dashboard.components.parts import Children, answer, controls, problem, section
from dashboard.components.training import preset_field, training_offer
from dashboard.jobs.board import Board, Job
from dashboard.jobs.tasks import TimingTask
from dashboard.state.view import View, once


@once
def _jobs(view: View) -> list[Job]:
    return [job for job in Board.of(view.study).jobs() if not isinstance(job.order.task, TimingTask)]


def _answer(view: View) -> html.Div:
    running = sum(job.is_running for job in _jobs(view))
    sentence = f"{counted(running, 'job')} {'is' if running == 1 else 'are'} running."
    return answer(
        sentence if running else "No analysis is running on this study.",
        "Jobs queue, carry on if you close this page or stop the server, and keep each finished image.",
    )


def _training(view: View) -> Children:
    try:
        return training_offer(view)
    except GazediffError as error:
        return [problem(str(error))]


def _cards(view: View) -> Children:
    return [live.result(partial(job_card, job=job), name=job.id) for job in _jobs(view)]


add_page(
    Page(
        "/jobs",
        "Jobs",
        [
            live.result(_answer),
            section("Train AlexNet", controls(preset_field), live.result(_training)),
            live.result(_cards),
        ],
        question="At hand",
        place=1,
    )
)
