"""Lee et al.'s grid maps: where groups dwell differently, and on which images they can be told apart."""

from analysis import GridRequest
from analysis.figures.grid import grid_size_figure
from analysis.methods.gridmaps.testing import GRID_SIDES
from dashboard.components import frame
from dashboard.components.choices import menu, slider, switches, toggle
from dashboard.components.parts import Children, caption, graph, section
from dashboard.components.results import method_page
from dashboard.state.view import View


def body(view: View) -> Children:
    request, look = view.request(GridRequest), view.look
    page = method_page(
        view,
        request,
        "/groups",
        "Each image",
        menu("Grid", "grid", {str(side): f"{side} × {side}" for side in GRID_SIDES}, str(request.side_cells)),
        toggle("Colours", "colours", {"levels": "The levels'", "paper": "The paper's"}, look.colours),
        switches("In every cell", "marks", ["Numbers"], look.marks),
        slider("Opacity", "opacity", look.opacity, 0, 1, 0.05),
    )
    stored = {side: view.request(GridRequest, side_cells=side).stored(view.study) for side in GRID_SIDES}
    results = {
        side: found for side, found in stored.items() if found and found.stimuli[0].accuracy is not None
    }
    if len(results) > 1:
        advice = caption(
            "Each size that you have opened is drawn. Trying sizes until one works is a multiple test."
        )
        sizes = graph(grid_size_figure(results, view.stimulus.name), "grid-sizes")
        page.append(section("Accuracy and the grid's size", sizes, advice))
    return page


frame.PAGES["/groups"] = frame.Page("Group maps", body)
