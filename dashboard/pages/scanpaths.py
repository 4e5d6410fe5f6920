"""Trials' paths over the picture, and the transitions between ROIs."""

from analysis import ScanpathsRequest
from analysis.figures.trials import trial_choices, viewer_choices
from dashboard.components import frame
from dashboard.components.choices import menu, toggle
from dashboard.components.parts import Children, button
from dashboard.components.results import method_page
from dashboard.components.rois import name_field
from dashboard.state.view import View


def body(view: View) -> Children:
    request, look = view.request(ScanpathsRequest), view.look
    fields = [toggle("Show", "show", {"one": "Paths", "all": "Transitions"}, look.show), name_field(view)]
    if look.show == "one":
        people = viewer_choices(view.design, look)
        fields.append(menu("Who", "who", people, look.participant or "", clears=["nth", "trial"]))
        if look.participant:
            fields.append(menu("Trial", "trial", *trial_choices(view.design, look), "wide", clears=["nth"]))
        fields.append(button("▶ Replay", id="replay"))
    else:
        stays = {"True": "Count", "False": "Leave out"}
        fields.append(toggle("Steps within an ROI", "stays", stays, str(request.stays)))
    return method_page(view, request, "/scanpaths", "The three tests", *fields)


frame.PAGES["/scanpaths"] = frame.Page("Scanpaths", body)
