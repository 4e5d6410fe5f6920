"""Having the pictures' features made, for the pages that need them."""

from collections.abc import Callable
from typing import Any

from dash import html

from analysis import GazediffError
from analysis.interface.content import download_notice, lacking_features, model_problem
from analysis.interface.words import counted
from dashboard.components.actions import Click, action, action_button, entry
from dashboard.components.job_card import job_card
from dashboard.components.parts import caption, controls, panel
from dashboard.components.results import NoResultYetError
from dashboard.jobs.board import Board, Job
from dashboard.jobs.tasks import FeaturesTask
from dashboard.state.paths import typed_path
from dashboard.state.view import View, once

_FOLDER = "model folder"


@action
def read_pictures(click: Click) -> None:
    Board.of(click.view.study).start(click.view.study, FeaturesTask(model_folder_in(click)))


@once
def require_features(view: View) -> None:
    """While a picture lacks its features, refuses with the button that makes them, or with that job's card."""
    if not (lacking := lacking_features(view.study)):
        return
    if problem := model_problem():
        raise GazediffError(problem)
    job = next(
        (each for each in Board.of(view.study).jobs() if isinstance(each.order.task, FeaturesTask)), None
    )
    if job and job.is_running:
        raise NoResultYetError("The pictures are being read.", job_card(view, job))
    offer = reading_offer("Read them", read_pictures, job)
    raise NoResultYetError(f"A pretrained network has yet to read {counted(len(lacking), 'picture')}.", offer)


def reading_offer(label: str, act: Callable[..., None], last_job: Job | None, *fields: Any) -> html.Div:
    """The button of a job that reads the pictures, under the notice of any download."""
    notice = download_notice()
    start = action_button(f"Get the model and {label.lower()}" if notice else label, act, "primary")
    error = last_job and last_job.status.error
    return panel(
        caption(
            "This is done once, in the background, and goes on where it was if you stop it. "
            + (notice or "Your pictures stay on this computer.")
        ),
        controls(
            *fields,
            entry("Or take the model from this folder", f"{_FOLDER} {label}") if notice else None,
            start,
        ),
        caption(f"The last try failed. {error}") if error else None,
    )


def model_folder_in(click: Click) -> str:
    """A page can have several offers, and the folder may be typed in any of them."""
    typed = [
        text for name, text in click.entries.items() if name.startswith(_FOLDER) and text and text.strip()
    ]
    return str(typed_path(typed[0])) if typed else ""
