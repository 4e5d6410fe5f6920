"""The numbers to check after an import, with the implausible ones marked."""

from dash import html

from analysis import Study, at_a_glance
from dashboard.components.parts import caption


def glance(study: Study, scope: str = "") -> html.Div:
    cells = []
    for fact in at_a_glance(study):
        kind = "doubtful" if fact.doubt else ""
        doubt = html.Div([html.Strong("Check: "), fact.doubt]) if fact.doubt else None
        cells += [html.Dt(fact.name, className=kind), html.Dd([fact.value, doubt], className=kind)]
    return html.Div(
        [html.Dl(cells, className="glance"), caption(f"{scope} Medians, with their ranges.".strip())]
    )
