"""The import form, with a preview of where the fixations land."""

from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import dash_bootstrap_components as dbc
from dash import ALL, Input, Output, State, callback, clientside_callback, ctx, dcc, html, no_update

from analysis import GazediffError, ImportSettings
from analysis.interface.importing import (
    OPTIONS,
    ROLES,
    SWITCHES,
    SavedImport,
    Sources,
    find_sources,
    first_few,
    fitting_sources,
    open_table,
    read_study,
)
from analysis.interface.studies import require_vacant
from analysis.interface.words import OTHER_NAMES, counted, joined
from dashboard.components.actions import redraw
from dashboard.components.import_preview import previewed
from dashboard.components.parts import (
    Children,
    bullets,
    button,
    caption,
    columns,
    controls,
    field,
    options,
    problem,
    section,
)
from dashboard.components.path_picker import browser, field_values, path_field, path_in
from dashboard.jobs.board import Board
from dashboard.jobs.tasks import ImportTask
from dashboard.state.import_options import COLUMN_ROLES, on_the_import_tab, settings_from
from dashboard.state.view import View

_HINTS = {
    "WxH": "width x height",
    "PATTERN": "part of it, or a regex",
    "NAME=PATTERN": "word=TARGET_ON; rt=BUTTON",
    "NAMES": "rec_{participant}_{stimulus}",
    "COLUMN=NAMES": "participant={group}_*",
}
_NAMES_HELP = (
    "A name in braces becomes a column, * stands for anything else, and / ends a folder's name. "
    "Put a semicolon between the patterns of several columns."
)


def _typed(
    label: str, control_id: dict[str, str], placeholder: str | None, kept: dict[str, Any], **settings: Any
) -> html.Label:
    text = dbc.Input(id=control_id, placeholder=placeholder, debounce=True, size="sm", **settings, **kept)
    return field(label, text)


def _option(name: str, kept: dict[str, Any]) -> html.Label:
    option, control_id = OPTIONS[name], {"option": name}
    if not option.choices:
        size = {"style": {"minWidth": "17rem"}} if "NAME" in option.hint else {}
        return _typed(option.label, control_id, _HINTS.get(option.hint), kept, **size)
    labels = dict(option.choices)
    labels = {"": "only if the tracker gives none", **labels} if name == "detector" else labels
    chooser = dbc.Select(options(labels), next(iter(labels)), id=control_id, size="sm", **kept)
    return field(option.label, chooser, "wide")


def import_form(kept_as: str) -> html.Div:
    """The browser keeps what is filled in under `kept_as`, for as long as its tab is open."""
    kept: dict[str, Any] = {"persistence": kept_as, "persistence_type": "session"}
    path = partial(path_field, kept_as=kept_as)

    def some(*names: str) -> html.Div:
        return controls(*(_option(name, kept) for name in names))

    switches = {
        name: dbc.Switch(id={"option": name}, label=each.label, value=False, **kept)
        for name, each in SWITCHES.items()
    }
    roles = [_typed(role, {"role": role}, "automatic", kept, list="column-names") for role in COLUMN_ROLES]
    roles.append(_typed(OTHER_NAMES, {"option": "other_names"}, "detail=aoi; group=grp", kept))
    form = [
        section(
            "1. Files",
            path("Tracker exports or tables", "files", "a file or a folder", "files", "folder"),
            path(OPTIONS["stimuli"].label, "stimuli", "a folder", "files"),
            path("Design table, for conditions and groups", "design", "CSV or Excel, optional", "file"),
            browser(),
        ),
        section(
            "2. The screen",
            some("screen_px", "screen_width_cm", "distance_cm", "px_per_degree"),
            controls(
                _option("placement", kept),
                _typed("Or exactly", {"option": "exact_place"}, "left,top,width,height", kept),
            ),
            some("coordinates", "size_px"),
        ),
        section(
            "3. If the preview needs it",
            html.Details([html.Summary("Columns"), controls(*roles), html.Datalist(id="column-names")]),
            html.Details(
                [
                    html.Summary("Parts of names"),
                    some("file_names", "split"),
                    caption(_NAMES_HELP),
                    switches.pop("skip_other_files"),
                ]
            ),
            html.Details(
                [
                    html.Summary("Trials"),
                    some("trial_start", "image_onset", "trial_end", "events", "before_picture"),
                    *switches.values(),
                ]
            ),
            html.Details([html.Summary("For one format"), some("r_object", "target")]),
            html.Details(
                [
                    html.Summary("Eye, time and fixation detection"),
                    some("eye", "time_unit", "detector", "diameter_deg", "least_ms"),
                ]
            ),
        ),
    ]
    save = [
        path("Folder of the new study", "out", "a new folder, such as data/my-study"),
        controls(button("Import", "primary", id="import-start")),
        html.Div(id="import-problem"),
    ]
    preview = dcc.Loading(
        html.Div(id="import-preview"), delay_show=400, overlay_style={"visibility": "visible", "opacity": 0.4}
    )
    steps = html.Div([section("4. Check", preview), section("5. Save", *save)])
    return columns(html.Div(form, className="import-form"), steps)


def _order(values: dict[str, Any], roles: list[dict[str, Any]]) -> SavedImport | None:
    values = values | {"placement": values.get("exact_place") or values.get("placement")}
    settings = settings_from(
        values, [(each["id"]["role"], each["value"]) for each in roles if each.get("value")]
    )
    files = path_in(values.get("files"))
    return SavedImport((files,), settings).moved(Path.resolve) if files else None


@callback(
    Output("import-preview", "children"),
    Output("column-names", "children"),
    Input({"option": ALL}, "value"),
    Input({"role": ALL}, "value"),
    State({"upload": ALL}, "data"),
)
def _preview(_options: list[Any], roles: list[Any], _uploads: Any) -> tuple[Any, Any]:
    if not roles or ctx.triggered_id == {"option": "out"}:
        return no_update, no_update
    shown: Children = []
    names: list[str] = []
    try:
        with on_the_import_tab():
            order = _order(field_values(), ctx.inputs_list[1])
            if order is None:
                return caption(
                    "Choose the tracker's files. What is recognised will show here, before anything is saved."
                ), []
            for path in filter(None, (order.files[0], order.settings.design)):
                names += _column_names(path, order.settings)
            sources = fitting_sources(find_sources(order.files, order.settings), order.settings)
            shown.append(bullets(_recognised(sources)))
            few = first_few(sources)
            imported = read_study("Preview", few, order.settings)
            names += [name for name in imported.study.fixations if name not in ROLES]
            shown += previewed(imported.study, len(sources.gaze) - len(few.gaze))
            imported.check()
    except (GazediffError, OSError) as error:
        shown.insert(0, problem(str(error)))
    return shown, [html.Option(value=name) for name in dict.fromkeys(names) if name]


def _column_names(path: Path, settings: ImportSettings) -> list[str]:
    """Of a table, or of a folder's first file."""
    with suppress(GazediffError, StopIteration):
        first = next(each for each in sorted(path.iterdir()) if each.is_file()) if path.is_dir() else path
        if first.suffix.lower() != ".asc":
            return list(open_table(first, settings).header)
    return []


def _recognised(sources: Sources) -> list[str]:
    files: dict[str, list[str]] = {}
    for each in sources.gaze:
        files.setdefault(each.format.name, []).append(each.path.name)
    lines = [f"{kind}: {counted(len(names), 'file')} ({joined(names, 4)})." for kind, names in files.items()]
    if sources.interest_areas:
        lines.append(f"Interest areas: {counted(len(sources.interest_areas), 'file')}.")
    return lines


@callback(
    Output("import-problem", "children"),
    Input("import-start", "n_clicks"),
    State({"option": ALL}, "value"),
    State({"role": ALL}, "value"),
    State({"upload": ALL}, "data"),
    State("url", "search"),
    prevent_initial_call=True,
)
def _start(clicks: int | None, _options: Any, _roles: Any, _uploads: Any, search: str) -> Any:
    if not clicks:
        return no_update
    try:
        study, values = View.from_search(search).study, field_values()
        with on_the_import_tab():
            order, out = _order(values, ctx.states_list[1]), path_in(values.get("out"))
        if order is None:
            raise GazediffError("Choose the tracker's files.")
        if out is None:
            raise GazediffError("Type or choose a folder for the new study.")
        require_vacant(out)
    except (GazediffError, OSError) as error:
        return problem(str(error))
    Board.of(study).start(study, ImportTask(order, out))
    redraw()
    return ""


# The job shows at the top of the page.
clientside_callback(
    "problem => { if (problem === '') scrollTo(0, 0); }",
    Input("import-problem", "children"),
    prevent_initial_call=True,
)
