"""The numbers to check after an import, with the implausible ones marked."""

from dash import html

from analysis import Study, at_a_glance
from analysis.interface.studies import Fact
from analysis.interface.words import counted
from dashboard.components.parts import caption


def glance(study: Study, unread_files: int = 0) -> html.Div:
    """A preview leaves files unread, so its counts of people and of their trials may fall short."""
    cells = []
    for fact in at_a_glance(study):
        if unread_files and fact.name in ("People", "Trials a person"):
            fact = Fact(fact.name, f"{fact.value} so far, with {counted(unread_files, 'file')} still to read")
        kind = "doubtful" if fact.doubt else ""
        doubt = html.Div([html.Strong("Check: "), fact.doubt]) if fact.doubt else None
        cells += [html.Dt(fact.name, className=kind), html.Dd([fact.value, doubt], className=kind)]
    return html.Div([html.Dl(cells, className="glance"), caption("Medians, with their ranges.")])
