"""The study's data: its quality and exclusions, more participants, and importing or opening another study."""

from typing import Any

from dash import html

from analysis.interface.studies import describe_study
from analysis.interface.words import counted
from dashboard.components import live
from dashboard.components.add_form import add_form
from dashboard.components.choices import toggle
from dashboard.components.frame import Page, add_page
from dashboard.components.glance import glance
from dashboard.components.import_form import import_form
from dashboard.components.import_preview import account_tables
from dashboard.components.job_card import job_card
from dashboard.components.open_form import open_form
from dashboard.components.parts import Children, answer, bullets, columns, controls, folded, section
from dashboard.components.quality import quality_tables
from dashboard.components.roles import roles
from dashboard.components.setting_aside import cleaning, exclusions, lapsed_choices
from dashboard.jobs.board import Board
from dashboard.jobs.tasks import AddTask, ImportTask
from dashboard.state.view import View

_TABS = {"study": "This study", "add": "Add to it", "import": "Import a new study", "open": "Open a study"}


def _tab(view: View) -> str:
    return view.get("tab") if view.get("tab") in _TABS else "study"


def _answer(view: View) -> html.Div:
    if _tab(view) == "open":
        return answer("Open a study that was imported before.")
    if _tab(view) == "import":
        return answer("Choose your files, check where the fixations land, and save a study.")
    if _tab(view) == "add":
        people = counted(len(view.quality.participants), "participant")
        return answer(f"The study has {people}. Add more of them, or more sessions.")
    return answer(view.quality.answer, view.quality.detail)


def _last_job(kind: type) -> Any:
    def card(view: View) -> Any:
        jobs = (job for job in Board.of(view.study).jobs() if isinstance(job.order.task, kind))
        return job_card(view, job) if (job := next(jobs, None)) else None

    return live.result(card)


def _summary(view: View) -> html.Section:
    return section("The study", glance(view.study), bullets(describe_study(view.study)))


def _accounts(view: View) -> html.Details | None:
    accounts = view.study.accounts
    return folded("What became of the files", *account_tables(accounts)) if accounts else None


def _content(view: View) -> Children:
    """It changes only with the tab and the study, so the forms keep what is typed."""
    if _tab(view) == "open":
        return open_form()
    if _tab(view) == "import":
        return [_last_job(ImportTask), import_form(kept_as=view.study_key)]
    if _tab(view) == "add":
        return [_last_job(AddTask), add_form(view.study, kept_as=view.study_key)]
    return [
        columns(live.result(_summary), html.Div([exclusions(), live.result(roles)])),
        cleaning(view.study),
        live.tables(quality_tables),
        live.tables(_accounts),
    ]


add_page(
    Page(
        "/data",
        "Data",
        [
            live.result(_answer),
            controls(lambda view: toggle("Data", "tab", _TABS, _tab(view))),
            live.layout(_content),
        ],
        question="Can I trust it?",
        place=1,
        with_image=False,
        with_question=False,
        lapsed=lapsed_choices,
    )
)
