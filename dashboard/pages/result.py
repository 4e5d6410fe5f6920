"""The page of any method that has none of its own."""

from analysis.interface.addresses import request_at
from analysis.interface.figures import ANY_METHODS_PAGE, method_at
from dashboard.components import live
from dashboard.components.frame import Page, add_page
from dashboard.components.parts import Children
from dashboard.components.results import method_layout, result_of
from dashboard.components.settings import settings
from dashboard.state.view import View


def _layout(view: View) -> Children:
    method = method_at(ANY_METHODS_PAGE, view.query, view.has_term)
    return method_layout(
        lambda view: result_of(view, request_at(ANY_METHODS_PAGE, view.query, view.study)),
        "The numbers",
        *(settings(method.request) if method else []),
    )


add_page(Page(ANY_METHODS_PAGE, "Result", [live.layout(_layout)]))
