"""Trials' paths over the picture, and the transitions between ROIs."""

from collections import Counter

from analysis import ScanpathsRequest
from analysis.question.images import picture_of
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
        image = picture_of(view.design, view.stimulus)[0]
        people = {"": "Everyone"} | {name: name for name in image.participants}
        fields.append(menu("Who", "who", people, look.participant or "", clears=["nth"]))
        if look.participant in image.participants:
            own_cells = image.cell[image.person == image.participants.index(look.participant)]
            repeats = max(Counter(own_cells).values())
            trials = {"": "All"} | {str(n): str(n) for n in range(1, repeats + 1)}
            fields.append(menu("Trial", "nth", trials, view.get("nth")))
        fields.append(button("▶ Replay", id="replay"))
    else:
        stays = {"True": "Count", "False": "Leave out"}
        fields.append(toggle("Steps within an ROI", "stays", stays, str(request.stays)))
    return method_page(view, request, "/scanpaths", "The three tests", *fields)


frame.PAGES["/scanpaths"] = frame.Page("Scanpaths", body)
