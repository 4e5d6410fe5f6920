"""Saccades' directions and amplitudes, and how they and the fixations change over a trial."""

from analysis import SaccadesRequest
from dashboard.components.choices import link_with, toggle
from dashboard.components.frame import Page, add_page
from dashboard.components.results import method_layout, result_of

_SHOWN = {"one": "Direction and amplitude", "all": "By fixation number"}

add_page(
    Page(
        "/saccades",
        "Saccades",
        method_layout(
            lambda view: result_of(view, view.request(SaccadesRequest)),
            "Each level",
            lambda view: toggle("Show", "show", _SHOWN, "one" if view.look.show == "one" else "all"),
            lambda _: link_with(
                "Download every saccade", "/download/per/saccade", {}, download="", className="btn btn-sm"
            ),
        ),
        question="How and when?",
        place=7,
        terms=("Saccade",),
        with_image=False,
    )
)
