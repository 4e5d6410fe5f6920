"""How well salience and meaning maps predict gaze, and adding such maps."""

from typing import Any

import dash_bootstrap_components as dbc
from dash import ALL, Input, Output, State, callback, html, no_update

from analysis import GazediffError, Salience, SalienceRequest, add_maps, remove_maps
from analysis.interface.figures import chosen_of_salience, salience_parts, salience_scores
from analysis.interface.methods import map_names
from analysis.interface.storage import private_folder
from analysis.interface.words import Interface, counted, worded_for
from dashboard.components import live
from dashboard.components.actions import Click, action, action_button, redraw
from dashboard.components.choices import link_with, menu, toggle
from dashboard.components.frame import Page, add_page
from dashboard.components.parts import button, caption, controls, field, group, problem, section
from dashboard.components.path_picker import browser, field_values, path_field, path_in
from dashboard.components.results import method_layout, result_of
from dashboard.components.settings import setting
from dashboard.state.seen import as_seen
from dashboard.state.view import View, once

_FOLDER, _NAME, _STRETCH = "maps-folder", "maps-name", "maps-stretch"


@once
def _salience(view: View) -> Salience:
    return result_of(view, view.request(SalienceRequest))


def _shown(view: View) -> list[Any]:
    result = _salience(view)
    (part, score), parts = chosen_of_salience(result, view.look), salience_parts(result)
    return [
        toggle("Show", "part", parts, part) if len(parts) > 1 else None,
        menu("Score", "score", salience_scores(result), score) if part == "scores" else None,
    ]


def _choosable(view: View) -> list[str]:
    """All but the centre, which is always shown."""
    return map_names(view.study)[:-1]


def _lapsed(view: View) -> dict[str, Any]:
    chosen = view.query.get("maps", [])
    kept = [name for name in chosen if name in map_names(view.study)]
    return {} if kept == chosen else {"maps": kept, "focus": None}


@action
def remove(click: Click, name: str) -> None:
    remove_maps(click.study, name)


def _saved(view: View) -> html.Table | html.P:
    rows = [
        html.Tr(
            [
                html.Td(html.Strong(name)),
                html.Td(counted(len(images), "image")),
                html.Td(
                    action_button("Remove", remove, title=f"Delete the study's copy of {name}", name=name)
                ),
            ]
        )
        for name, images in view.study.maps.items()
    ]
    if not rows:
        return caption("This study has no maps of its own yet.")
    head = html.Thead(html.Tr([html.Th(title) for title in ("Model", "Maps", "Change")]))
    return html.Table([head, html.Tbody(rows)], className="table table-sm align-middle")


def _form() -> html.Section:
    name = dbc.Input(id={"option": _NAME}, placeholder="as in deepgaze", size="sm", autocomplete="off")
    stretch = dbc.Switch(id={"option": _STRETCH}, label="Stretch", value=False)
    return section(
        "Your maps",
        live.control(_saved),
        path_field(
            "Folder of one model's maps", _FOLDER, "a grey picture or an array for each image", "folder"
        ),
        browser(),
        controls(
            field("Name of the model", name),
            group("Maps of other proportions", stretch),
            button("Add the maps", "primary", id="maps-add"),
        ),
        html.Div(id="maps-outcome"),
        caption(
            "Name each file as its image is named. A map may have any size, and is copied into the study."
        ),
    )


@callback(
    Output("maps-outcome", "children"),
    Input("maps-add", "n_clicks"),
    State("url", "search"),
    State({"shown": ALL}, "data"),
    State({"option": ALL}, "value"),
    State({"upload": ALL}, "data"),
    running=[(Output("maps-add", "disabled"), True, False)],
    prevent_initial_call=True,
)
def _add(clicks: int | None, search: str | None, shown: list[dict[str, Any]], *_: Any) -> Any:
    if not clicks:
        return no_update
    values = field_values()
    try:
        if (folder := path_in(values[_FOLDER])) is None:
            raise GazediffError("Type, choose or upload the folder of maps.")
        study = as_seen(View.from_search(search).study, shown[0]["seen"] if shown else None)
        with worded_for(Interface("page", uploads=private_folder("uploads"))):
            add_maps(study, values[_NAME] or "", folder, stretch=bool(values[_STRETCH]))
    except (GazediffError, OSError) as error:
        return problem(str(error))
    redraw()
    return None


add_page(
    Page(
        "/salience",
        "Salience",
        [
            *method_layout(
                _salience,
                "Each map",
                live.result(_shown),
                setting(
                    SalienceRequest,
                    "maps",
                    choices=_choosable,
                    applies=lambda view: len(_choosable(view)) > 1,
                    clears=["focus"],
                ),
            ),
            _form(),
            section(
                "Tables for R, JASP or Excel",
                controls(
                    *(
                        link_with(
                            f"Each {per}", f"/download/per/{per}", {}, download="", className="btn btn-sm"
                        )
                        for per in ("trial", "fixation")
                    )
                ),
                caption("They have the NSS and AUC of each of your maps, and its value at each fixation."),
            ),
        ],
        question="At what?",
        place=2,
        terms=("Centre", "Other people", "Information gain", "NSS", "AUC", "Adjusted p"),
        lapsed=_lapsed,
    )
)
