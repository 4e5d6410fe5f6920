"""Lee et al.'s decoding of who is looking, or of their group, from how they look."""

from typing import Any

from dash import html

from analysis import ObserversRequest, ObserversResult
from analysis.figures.observers import (
    confusion_figure,
    importance_figure,
    models_figure,
    people_figure,
    scatter_figure,
)
from analysis.figures.picture_urls import picture_url
from analysis.figures.velocities import histograms_figure, scanpath_figure
from analysis.methods.observers import wording
from analysis.methods.observers.scanpath import binned_scanpath
from dashboard.components import frame
from dashboard.components.choices import menu, toggle
from dashboard.components.parts import Children, answer, bullets, caption, columns, controls, graph, section
from dashboard.components.results import result_or_job
from dashboard.components.tables import table
from dashboard.state.view import View

_BIN_UNITS = {"Fixation durations": "ms", "Saccade lengths": "°", "Velocities": "°/s"}


def body(view: View) -> Children:
    settings = view.request(ObserversRequest)
    term = view.selection.term if view.factors else None
    levels = term.levels if term and term.has_classes and len(term.levels) == 2 else ()
    choices = _choices(settings, levels)
    result, cards = result_or_job(view, settings)
    if result is None:
        return [answer(f"Decoding {settings.comparison.describe()} has no result yet."), choices, *cards]
    groups = view.study.groups(view.comparison.factor) if levels else {}
    remarks = " ".join(filter(None, [wording.published_sentence(result), wording.gain_sentence(result)]))
    return [
        answer(wording.observers_answer(result), wording.accuracy_sentence(result)),
        choices,
        columns(
            section("The models", graph(models_figure(result), "observers-models"), caption(remarks)),
            section("Confusions of the RBF SVM", graph(confusion_figure(result), "observers-confusion")),
        ),
        columns(
            section(
                "Accuracy for each person and group",
                graph(people_figure(result, groups, levels), "observers-people"),
            ),
            section(
                "The two most important features",
                graph(scatter_figure(result, groups, levels), "observers-scatter"),
                caption(
                    "A dot is a trial. The features were picked on these data, which flatters any separation."
                ),
            ),
        ),
        section(
            "Feature importance",
            graph(importance_figure(result), "observers-importance"),
            caption(
                "From the forest that selects features: means over folds, with their SD. "
                "The legend sums each family, which favours large ones."
            ),
        ),
        _one_person(view, result),
        section("Where each bin ends, averaged over folds", _bin_table(result)),
        section("How this was tested", bullets(wording.observers_notes(result))),
    ]


def _choices(settings: ObserversRequest, levels: tuple[str, ...]) -> html.Div:
    targets = {"participant": "Who is looking"} | ({"levels": " or ".join(levels)} if levels else {})
    searches = {"short": "Short", "paper": "The paper's whole grid (hours)"}
    return controls(
        toggle("Decode", "decode", targets, settings.decode),
        toggle("Features", "features", {"paper": "The paper's", "order": "With order"}, settings.features),
        menu("Tuning", "search", searches, settings.search, "wide"),
    )


def _one_person(view: View, result: ObserversResult) -> Any:
    if "Velocities" not in result.features.bin_edges:
        return None
    accuracy = result.by_participant
    person = view.get("person") if view.get("person") in accuracy else accuracy.idxmax()
    people = {name: f"{name} ({rate:.0%} right)" for name, rate in accuracy.items()}
    stimulus, scanpath = view.stimulus, binned_scanpath(view.study, result, person, view.stimulus.name)
    drawn: Any = caption(f"{person} has no trial on {stimulus.name}.")
    if scanpath:
        bins = len(result.features.bin_edges["Velocities"]) + 1
        picture = picture_url(view.study, stimulus, grey=True)
        figure = scanpath_figure(*scanpath, bins, stimulus, picture, f"{person} on {stimulus.name}")
        drawn = graph(figure, "observers-scanpath")
    return columns(
        section(
            "One person's velocities",
            controls(menu("Person", "person", people, person)),
            graph(histograms_figure(result, person), "observers-velocities"),
        ),
        section("Their scanpath, by velocity bin", drawn),
    )


def _bin_table(result: ObserversResult) -> Any:
    edges = result.features.bin_edges
    most = max(map(len, edges.values())) + 1
    rows = [
        [
            f"{name} ({_BIN_UNITS[name]})",
            *(f"{edge:.0f}" if edge >= 100 else f"{edge:.3g}" for edge in ends),
            "∞",
            *[""] * (most - len(ends) - 1),
        ]
        for name, ends in edges.items()
    ]
    return table("bins", dict.fromkeys(["Bin", *map(str, range(1, most + 1))], ""), rows)


frame.PAGES["/observers"] = frame.Page("Observers", body)
