"""The keys of plotly's figures that the printer knows. Skipping another would print a different figure."""

import re
from typing import Any

from analysis._base.errors import GazediffError, listed
from analysis.figures.theme import Figure

_DRAWN = {
    "data": "type name x y z mode fill fillcolor opacity line marker error_x error_y text textfont textposition "
    "texttemplate orientation xaxis yaxis showlegend zmin zmax showscale colorscale colorbar",
    "marker": "color size symbol line opacity colorscale showscale colorbar",
    "line": "color width dash",
    "layout": "xaxis yaxis images annotations shapes barmode showlegend",
    "axis": "title range type tickvals ticktext tickformat dtick showgrid showticklabels visible zeroline domain "
    "categoryarray autorange rangemode scaleanchor",
    "shapes": "type x0 x1 y0 y1 xref yref line fillcolor opacity",
}
# These only steer the mouse, or the room that the browser gives to things.
_OF_THE_SCREEN = {
    "data": "hoverinfo hovertemplate hovertext customdata legendgroup cliponaxis",
    "layout": "font paper_bgcolor plot_bgcolor margin legend hovermode hoverdistance uirevision meta bargap autosize",
    "axis": "ticklabelstandoff gridcolor automargin fixedrange anchor constrain matches nticks "
    "tickangle ticklabeloverflow linecolor showline zerolinecolor",
}


def require_drawable(figure: Figure) -> None:
    if unknown := [*_unknown(figure["data"], "data"), *_unknown(figure["layout"], "layout")]:
        raise GazediffError(f"This figure cannot be printed: the printer does not draw {listed(unknown)}.")


def _unknown(content: Any, part: str) -> list[str]:
    known = f"{_DRAWN[part]} {_OF_THE_SCREEN.get(part, '')}".split()
    unknown = []
    for each in content if isinstance(content, list) else [content]:
        for key, value in each.items():
            name = key.rstrip("0123456789") if "axis" in key else key
            inner = re.sub("^[xy]axis$", "axis", name)
            if name not in known:
                unknown.append(f"{part}.{key}")
            elif inner in _DRAWN and isinstance(value, dict | list):
                unknown += _unknown(value, inner)
    return unknown
