"""Lee et al.'s grid maps: where groups dwell differently, and on which images they can be told apart."""

from dash import html

from analysis import GridRequest
from analysis.interface.figures import Look, grid_size_figure
from analysis.interface.methods import GRID_SIDES
from dashboard.components import live
from dashboard.components.choices import switches
from dashboard.components.figures import graph
from dashboard.components.frame import Page, add_page
from dashboard.components.parts import caption, section
from dashboard.components.results import method_layout, result_of
from dashboard.components.settings import setting
from dashboard.state.view import View


def _grid_sizes(view: View) -> html.Section | None:
    stored = {side: view.request(GridRequest, side_cells=side).stored(view.study) for side in GRID_SIDES}
    results = {
        side: found for side, found in stored.items() if found and found.stimuli[0].accuracy is not None
    }
    if len(results) < 2:
        return None
    return section(
        "Accuracy and the grid's size",
        graph(grid_size_figure(results, view.stimulus.name), "grid-sizes"),
        caption("Each size that you have opened is drawn. Trying sizes until one works is a multiple test."),
    )


add_page(
    Page(
        "/groups",
        "Grid maps",
        [
            *method_layout(
                lambda view: result_of(view, view.request(GridRequest)),
                "Each image",
                setting(
                    GridRequest, "side_cells", choices=lambda _: {str(n): f"{n} × {n}" for n in GRID_SIDES}
                ),
                setting(Look, "colours", applies=lambda view: view.selection.term.is_signed),
                lambda view: switches("In every cell", "marks", ["Numbers"], view.query.get("marks", [])),
                setting(Look, "opacity", slides=(0, 1, 0.05)),
            ),
            live.tables(_grid_sizes),
        ],
        question="Where?",
        place=4,
        needs_term=True,
        terms=("Accuracy", "Adjusted p", "SVM"),
    )
)
