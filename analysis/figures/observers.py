"""How well observers are decoded, and from what."""

from collections.abc import Mapping

import numpy as np

from analysis.figures.evidence import MOST_IN_MATRIX
from analysis.figures.theme import (
    ACCENT,
    INK,
    LEVEL_COLOURS,
    MUTED,
    PUBLISHED,
    Figure,
    as_text,
    axis,
    dots,
    figure,
    reference_line,
)
from analysis.methods.observers.result import ObserversResult

_FAMILY_COLOURS = (
    *("#56b4e9", "#e69f00", "#999999", "#009e73", "#332288"),
    *("#cc79a7", "#882255", "#ddcc77", "#0072b2", "#d55e00"),  # for the families of order
)


def models_figure(result: ObserversResult) -> Figure:
    names = [each.model.replace(" with ", "<br>with ") for each in result.models]
    published = [each.as_published.accuracy if each.as_published else None for each in result.models]
    series: list[tuple[str, str, list[float | None]]] = [
        ("Held out", ACCENT, [each.accuracy for each in result.models]),
        (f"Top five (chance: {5 * result.chance:.0%})", "#a9d8c8", [each.top_five for each in result.models]),
        ("As published (70/30)", PUBLISHED, published),
    ]
    bars = {"type": "bar", "orientation": "h", "y": names, "textposition": "outside", "cliponaxis": False}
    traces = [
        bars
        | {"name": name, "x": x, "text": [each and f"{each:.0%}" for each in x], "marker": {"color": colour}}
        for name, colour, x in series
        if any(each is not None for each in x)
    ]
    return figure(
        traces,
        xaxis=axis("Accuracy<br>(dashed: chance)", tickformat=".0%", range=[0, 1.08]),
        yaxis=axis(autorange="reversed"),
        shapes=[reference_line("x", result.chance)],
        showlegend=True,
    )


def confusion_figure(result: ObserversResult) -> Figure:
    names = [as_text(name) for name in result.classes]
    trace = {
        "type": "heatmap",
        "z": result.confusion.round(3).tolist(),
        "x": names,
        "y": names,
        "zmin": 0,
        "zmax": 1,
        "colorscale": [[0, "#f7f8fa"], [0.25, "#8fcdb9"], [1, "#003d2d"]],
        "hovertemplate": "%{y} taken for %{x}: %{z:.0%}<extra></extra>",
    }
    if len(names) <= 8:
        texts = [[f"{each:.0%}" for each in row] for row in result.confusion]
        trace |= {"texttemplate": "%{text}", "text": texts, "showscale": False}
    else:
        trace["colorbar"] = {
            "tickformat": ".0%",
            "thickness": 12,
            "outlinewidth": 0,
            "title": {"text": "Of trials"},
        }
    # Many names would run together, and some of them would say nothing. Pointing at a cell gives both of its own.
    is_named = len(names) <= MOST_IN_MATRIX
    common = {"type": "category", "showgrid": False, "showticklabels": is_named}
    across, down = ("", "") if is_named else (" (in the same order)", f" ({len(names)} people)")
    return figure(
        [trace],
        xaxis=axis(f"Decoded as{across}", **common),
        yaxis=axis(f"Truly{down}", autorange="reversed", **common),
    )


def _coloured_groups(
    people: list[str], groups: Mapping[str, str], levels: tuple[str, ...]
) -> list[tuple[str, str, np.ndarray]]:
    """Name, colour and members of each level, and of everyone else."""
    own = np.array([groups.get(name, "") for name in people], object)
    found = [(level, colour, own == level) for level, colour in zip(levels, LEVEL_COLOURS, strict=False)]
    rest = ~np.isin(own, list(levels))
    return [each for each in (*found, ("Everyone" if rest.all() else "Others", MUTED, rest)) if each[2].any()]


def people_figure(result: ObserversResult, groups: Mapping[str, str], levels: tuple[str, ...]) -> Figure:
    accuracy = result.by_participant.sort_values(ascending=False, kind="stable")
    names = np.array([as_text(name) for name in accuracy.index])
    traces = [
        {
            "type": "bar",
            "name": f"{as_text(name)}: {result.accuracy_among(accuracy.index[members]):.0%}",
            "x": names[members].tolist(),
            "y": accuracy[members].tolist(),
            "marker": {"color": colour},
        }
        for name, colour, members in _coloured_groups(list(accuracy.index), groups, levels)
    ]
    return figure(
        traces,
        xaxis=axis(
            "Participants",
            type="category",
            categoryarray=names.tolist(),
            showticklabels=len(names) <= MOST_IN_MATRIX,
        ),
        yaxis=axis("Accuracy (dashed: chance)", tickformat=".0%", range=[0, 1.02]),
        shapes=[reference_line("y", result.chance)],
        barmode="overlay",
        showlegend=True,
    )


def importance_figure(result: ObserversResult) -> Figure:
    """Each feature's mean importance over folds, with its SD."""
    features = result.features
    families, by_feature = features.by_family, features.by_feature
    traces = []
    for (name, whole), colour in zip(families.iterrows(), _FAMILY_COLOURS, strict=False):
        own = np.flatnonzero(features.of_family(name))
        importances = by_feature.iloc[own]
        traces.append(
            {
                "type": "bar",
                "name": f"{name}: {whole['mean']:.1%} ± {whole['std']:.1%}",
                "x": own.tolist(),
                "y": importances["mean"].tolist(),
                "error_y": {"array": importances["std"].tolist(), "width": 0, "thickness": 1, "color": INK},
                "marker": {"color": colour},
                "hovertext": [features.names[index] for index in own],
                "hovertemplate": "%{hovertext}: %{y:.1%}<extra></extra>",
            }
        )
    return figure(
        traces,
        xaxis=axis("Features", showticklabels=False),
        yaxis=axis("Importance", tickformat=".1%", rangemode="nonnegative"),
        barmode="overlay",
        bargap=0.1,
    )


def scatter_figure(result: ObserversResult, groups: Mapping[str, str], levels: tuple[str, ...]) -> Figure:
    """All trials, on the two most important features."""
    features = result.features
    best = features.by_feature["mean"].nlargest(2).index
    traces = []
    for name, colour, members in _coloured_groups(list(result.participants), groups, levels):
        x, y = features.values[members][:, best].T.tolist()
        marker = {"color": colour, "size": 6, "opacity": 0.55}
        people = [as_text(each) for each in np.array(result.participants)[members]]
        traces.append(dots(x, y, marker, name=as_text(name), text=people, hoverinfo="text"))
    across, up = (axis(f"{features.families[index]},<br>{features.names[index]}") for index in best)
    return figure(traces, xaxis=across, yaxis=up, showlegend=True)
