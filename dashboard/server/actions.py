"""What the pages' buttons do. Each posts JSON with the page's address, and gets JSON or a refusal back."""

import json
from typing import Any

from flask import Blueprint

from analysis import (
    Exclusion,
    GazediffError,
    Request,
    clean,
    exclude,
    include_again,
    mark_planned,
    redo_addition,
    set_role,
    undo_addition,
    undo_cleaning,
)
from analysis._base.files import digest
from analysis.reporting import pins
from analysis.reporting.address import request_at
from dashboard.components.job_card import described
from dashboard.components.planning import request_tested_on
from dashboard.components.setting_aside import drafted
from dashboard.jobs.board import Board
from dashboard.jobs.running import prepare
from dashboard.jobs.tasks import RunTask
from dashboard.server.posted import asked_view, posted, posted_change
from dashboard.state.view import View

actions = Blueprint("actions", __name__, url_prefix="/api")


def _request_at(address: str) -> tuple[View, Request[Any]]:
    page, _, search = address.partition("?")
    view = View.from_search(search)
    return view, request_at(page, view.query, view.study)


@actions.get("/jobs")
def jobs() -> Any:
    """An open page asks every few seconds, which also tells it whether the server is there."""
    view = asked_view()
    try:
        return {"jobs": [described(view, job) for job in Board.of(view.study).jobs()]}
    except GazediffError:
        return {"jobs": []}


@actions.post("/jobs/<any(cancel, start):verb>")
def act_on_job(verb: str) -> Any:
    view, content = posted()
    board = Board.of(view.study)
    for job in (each for each in board.jobs() if each.id == content["job"]):
        if verb == "cancel":
            board.cancel(job)
        else:
            board.start(view.study, job.order.task)
    return {}


@actions.post("/start")
def start() -> Any:
    """With whatever the address says by now, since a field may have changed after the button was drawn."""
    view, content = posted()
    own, asked = _request_at(content["address"])
    if content["page"] == "/check":
        view.check("/check", True)
        asked = view.request(type(asked))
    Board.of(own.study).start(own.study, RunTask.of(asked))
    return {}


@actions.post("/prepare")
def run_soon() -> Any:
    view, asked = _request_at(posted()[1]["address"])
    prepare(view.study, asked)
    return {}


@actions.post("/pins/add")
def add_pin() -> Any:
    view, study, content = posted_change()
    return {"count": len(pins.add_pin(study, content["page"], view.query, content["note"]))}


@actions.post("/pins/note")
def change_note() -> Any:
    """The page is not drawn again after this, so it is told what it has seen by now."""
    _, study, content = posted_change()
    pins.set_note(study, content["pin"], content["note"])
    return {"marks": study.seen.marks}


@actions.post("/pins/move")
def move_pin() -> Any:
    _, study, content = posted_change()
    pins.swap_pins(study, content["upper"], content["lower"])
    return {}


@actions.post("/pins/remove")
def remove_pin() -> Any:
    _, study, content = posted_change()
    pins.remove_pin(study, content["pin"])
    return {}


@actions.post("/plan/<any(mark, remove):verb>")
def change_plan(verb: str) -> Any:
    view, study, content = posted_change()
    request = request_tested_on(view, content["page"]) if verb == "mark" else None
    if verb == "mark" and request is None:
        raise GazediffError("This view shows no test, so it cannot be the planned one.")
    mark_planned(study, request)
    return {}


@actions.post("/exclude")
def add_exclusion() -> Any:
    _, study, content = posted_change()
    is_person = content["trial"] == "all"
    where = {"participant": content["participant"]} if is_person else json.loads(content["trial"])
    exclude(study, Exclusion(content["reason"], tuple(where.items())))
    return {}


@actions.post("/include")
def take_back_exclusion() -> Any:
    _, study, content = posted_change()
    for exclusion in (each for each in study.exclusions if digest(each) == content["exclusion"]):
        include_again(study, exclusion)
    return {}


@actions.post("/clean")
def apply_rules() -> Any:
    view, study, _ = posted_change()
    clean(study, drafted(view))
    return {}


@actions.post("/clean/undo")
def undo_rules() -> Any:
    undo_cleaning(posted_change()[1])
    return {}


@actions.post("/role")
def change_role() -> Any:
    _, study, content = posted_change()
    set_role(study, content["column"], content["role"])
    return {}


@actions.post("/addition/<any(undo, redo):verb>")
def undo_or_redo_addition(verb: str) -> Any:
    (undo_addition if verb == "undo" else redo_addition)(posted_change()[1])
    return {}
