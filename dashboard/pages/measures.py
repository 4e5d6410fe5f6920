"""The standard measures, and the tables that they come from."""

from dash import html

from analysis import MeasuresRequest, saved_rois
from analysis._base.words import capitalised
from analysis.methods.measures.definitions import roi_measures, trial_measures
from analysis.methods.measures.wording import name_of
from dashboard.components import frame
from dashboard.components.choices import menu, several
from dashboard.components.parts import Children, caption, controls, link_button, section
from dashboard.components.results import method_page
from dashboard.components.rois import name_field
from dashboard.jobs.running import run_or_start
from dashboard.state.view import View

_TABLES = {
    "trial": "Each trial",
    "roi": "Each trial and ROI",
    "fixation": "Each fixation",
    "transition": "Each transition",
}


def body(view: View) -> Children:
    request = view.request(MeasuresRequest)
    areas, fields = request.areas(view.study).names, [name_field(view)]
    if result := run_or_start(view.study, request):
        names = {
            str(index): capitalised(name_of(result, each.key).removeprefix("the "))
            for index, each in enumerate(result.findings)
        }
        fields.insert(0, menu("Plot", "focus", {"": "The strongest"} | names, view.get("focus"), "wide"))
    known = {**(roi_measures(view.study) if areas else {}), **trial_measures(view.study)}
    fields.append(several(view, "Test only", "only", {name: each.label for name, each in known.items()}))
    if len(areas) > 1:
        fields.append(
            several(view, "Compare ROIs with the mean of", "versus", {name: name for name in areas})
        )
    page = method_page(view, request, "/measures", "Every measure", *fields)
    page.insert(3, _downloads(view))
    return page


def _downloads(view: View) -> html.Section:
    kinds = list(_TABLES) if saved_rois(view.study) else ["trial", "fixation"]
    links = [link_button(_TABLES[per], f"/download/per/{per}{view.search()}", download="") for per in kinds]
    return section(
        "Tables for R, JASP or Excel",
        controls(*links),
        caption(
            "Each is a CSV file with its data dictionary, zipped. It has all levels, and "
            "obeys the filters, exclusions and cleaning rules."
        ),
    )


frame.PAGES["/measures"] = frame.Page("Measures", body, with_image=False)
