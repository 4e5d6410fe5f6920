"""Every image's accuracy against chance, for either decoder."""

from analysis.interface.figures import exhibit_of
from analysis.interface.methods import published_disagreements
from dashboard.components import live
from dashboard.components.decoders import DECODER_FIELDS, decoded, training_status
from dashboard.components.frame import Page, add_page
from dashboard.components.parts import Children, bullets, section
from dashboard.components.results import exhibit_layout, how_tested
from dashboard.components.tables import result_tables
from dashboard.state.view import View


def _details(view: View) -> Children:
    result = decoded(view)
    disagreements = published_disagreements(result)
    return [
        result_tables(view, result, "Each image"),
        section("Where the published test disagrees", bullets(disagreements)) if disagreements else None,
        how_tested(result),
    ]


add_page(
    Page(
        "/accuracy",
        "Accuracy",
        [
            *exhibit_layout(lambda view: exhibit_of(decoded(view), view.look, view.page), *DECODER_FIELDS),
            live.result(training_status),
            live.tables(_details),
        ],
        question="What is the answer?",
        place=2,
        needs_term=True,
        terms=("Accuracy", "p", "Adjusted p", "People in general", "As published"),
    )
)
