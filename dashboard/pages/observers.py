"""Lee et al.'s decoding of who is looking, or of their group, from how they look."""

from typing import Any

from dash import html

from analysis import ObserversRequest, ObserversResult
from analysis.interface.figures import (
    confusion_figure,
    histograms_figure,
    importance_figure,
    models_figure,
    people_figure,
    picture_url,
    scanpath_figure,
    scatter_figure,
)
from analysis.interface.methods import binned_scanpath, wording
from dashboard.components import live
from dashboard.components.choices import menu, toggle
from dashboard.components.figures import graph
from dashboard.components.frame import Page, add_page
from dashboard.components.parts import Children, answer, bullets, caption, columns, controls, section
from dashboard.components.results import result_of
from dashboard.components.settings import setting
from dashboard.components.tables import text_table
from dashboard.state.view import View, once

_BIN_UNITS = {"Fixation durations": "ms", "Saccade lengths": "°", "Velocities": "°/s"}


@once
def _decoding(view: View) -> ObserversResult:
    return result_of(view, view.request(ObserversRequest))


def _two_levels(view: View) -> tuple[str, ...]:
    """They can be decoded in place of who is looking."""
    term = view.selection.term if view.has_term else None
    return term.levels if term and term.has_classes and len(term.levels) == 2 else ()


def _target(view: View) -> html.Div | None:
    if not (levels := _two_levels(view)):
        return None
    targets = {"participant": "Who is looking", "levels": " or ".join(levels)}
    return toggle("Decode", "decode", targets, view.get("decode", ObserversRequest.decode))


def _lapsed(view: View) -> dict[str, Any]:
    return {"decode": None} if view.get("decode") == "levels" and not _two_levels(view) else {}


def _answer(view: View) -> html.Div:
    return answer(wording.observers_answer(_decoding(view)), wording.accuracy_sentence(_decoding(view)))


def _figures(view: View) -> Children:
    result, levels = _decoding(view), _two_levels(view)
    groups = view.study.groups(view.comparison.factor) if levels else {}
    remarks = " ".join(filter(None, [wording.published_sentence(result), wording.gain_sentence(result)]))
    return [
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
    ]


def _details(view: View) -> Children:
    return [
        section("Where each bin ends, averaged over folds", _bin_table(_decoding(view))),
        section("How this was tested", bullets(wording.observers_notes(_decoding(view)))),
    ]


def _person(view: View) -> str:
    accuracy = _decoding(view).by_participant
    return view.get("person") if view.get("person") in accuracy else accuracy.idxmax()


def _person_menu(view: View) -> html.Label:
    people = {name: f"{name} ({rate:.0%} right)" for name, rate in _decoding(view).by_participant.items()}
    return menu("Person", "person", people, _person(view))


def _velocities(view: View) -> html.Div:
    return graph(histograms_figure(_decoding(view), _person(view)), "observers-velocities")


def _scanpath(view: View) -> Any:
    result, person, stimulus = _decoding(view), _person(view), view.stimulus
    if not (scanpath := binned_scanpath(view.study, result, person, stimulus.name)):
        return caption(f"{person} has no trial on {stimulus.name}.")
    bins = len(result.features.bin_edges["Velocities"]) + 1
    picture = picture_url(view.study, stimulus, grey=True)
    return graph(
        scanpath_figure(*scanpath, bins, stimulus, picture, f"{person} on {stimulus.name}"),
        "observers-scanpath",
    )


def _one_person(view: View) -> html.Div | None:
    if "Velocities" not in _decoding(view).features.bin_edges:
        return None
    return columns(
        section("One person's velocities", controls(_person_menu), live.result(_velocities)),
        section("Their scanpath, by velocity bin", live.result(_scanpath)),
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
    return text_table("bins", ["Bin", *map(str, range(1, most + 1))], rows)


add_page(
    Page(
        "/observers",
        "Observers",
        [
            live.result(_answer),
            controls(_target, setting(ObserversRequest, "features"), setting(ObserversRequest, "search")),
            live.result(_figures),
            live.result(_one_person),
            live.tables(_details),
        ],
        question="Who?",
        terms=("Accuracy", "Top five", "SVM", "Fold", "As published"),
        lapsed=_lapsed,
    )
)
