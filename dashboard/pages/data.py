"""The study's data: its quality and exclusions, more participants, and the import of a new study."""

from dash import html

from analysis._base.words import counted
from analysis.study.summary import describe_study
from dashboard.components import frame
from dashboard.components.add_form import add_form
from dashboard.components.choices import toggle
from dashboard.components.glance import glance
from dashboard.components.import_form import import_form
from dashboard.components.import_preview import account_tables
from dashboard.components.job_card import job_card
from dashboard.components.parts import Children, answer, bullets, columns, controls, folded, section
from dashboard.components.quality import quality_tables
from dashboard.components.roles import roles
from dashboard.components.setting_aside import cleaning, exclusions
from dashboard.jobs.board import Board
from dashboard.jobs.tasks import AddTask, ImportTask
from dashboard.state.view import View

_TABS = {"study": "This study", "add": "Add to it", "import": "Import a new study"}


def body(view: View) -> Children:
    tab = view.get("tab") if view.get("tab") in _TABS else "study"
    tabs = controls(toggle("Data", "tab", _TABS, tab))
    kind = ImportTask if tab == "import" else AddTask
    jobs = [job for job in Board.of(view.study).jobs() if isinstance(job.order.task, kind)]
    cards = [job_card(view, job) for job in jobs[:1]]
    if tab == "import":
        return [
            answer("Choose your files, check where the fixations land, and save a study."),
            tabs,
            *cards,
            *import_form(),
        ]
    people = view.quality.participants
    if tab == "add":
        sentence = f"The study has {counted(len(people), 'participant')}. Add more of them, or more sessions."
        return [answer(sentence), tabs, *cards, add_form(view.study)]
    accounts = view.study.accounts
    return [
        answer(view.quality.answer, view.quality.detail),
        tabs,
        columns(
            html.Div(
                [
                    section("The study", glance(view.study), bullets(describe_study(view.study))),
                    roles(view.study),
                ]
            ),
            html.Div([exclusions(view), cleaning(view)]),
        ),
        *quality_tables(view, view.quality),
        folded("What became of the files", *account_tables(accounts)) if accounts else None,
    ]


frame.PAGES["/data"] = frame.Page("Data", body, with_image=False, needs_question=False)
