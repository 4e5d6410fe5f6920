"""A mixed model of any number a trial, with its text and its R code."""

from collections.abc import Sequence
from typing import Any

from dash import html

from analysis import GazediffError, ModelRequest, ModelResult, saved_rois
from analysis._base.words import natural_order
from analysis.catalogue import exhibit_of
from analysis.methods.measures.definitions import roi_measures
from analysis.methods.model.outcomes import ROI, outcome_names, whole_trial_measures
from analysis.methods.model.request import NO_FACTOR
from analysis.methods.model.rows import MOST_FACTORS, factor_names
from analysis.question.covariates import covariate_names
from analysis.question.term import MOST_LEVELS
from analysis.reporting.address import filter_text
from dashboard.components import frame
from dashboard.components.choices import menu, menu_of_changes, setter, toggle
from dashboard.components.parts import (
    Children,
    answer,
    caption,
    controls,
    folded,
    group,
    link_button,
    problem,
    section,
)
from dashboard.components.results import exhibited, how_tested, result_or_job
from dashboard.components.tables import result_tables
from dashboard.state.view import View

_ADD = "Add…"
_MOST_FILTER_LEVELS = 200


def body(view: View) -> Children:
    request = view.request(ModelRequest)
    fields = _fields(view, request)
    try:
        result, cards = result_or_job(view, request)
    except GazediffError as error:  # The controls stay, so that the model can be put right.
        return [answer("This model cannot be fitted."), controls(*fields), problem(str(error))]
    if result is None:
        return [answer("The model is being fitted."), controls(*fields), *cards]
    return [
        *exhibited(exhibit_of(result, view.look), *fields),
        *result_tables(view, result, "Effects" if result.effects else "Mean"),
        section("For a paper", html.P(result.results())),
        how_tested(result),
        _r_code(view, result),
    ]


def _fields(view: View, request: ModelRequest) -> Children:
    study, outcome = view.study, request.measure
    has_rois = bool(saved_rois(study))
    outcomes = {
        name: label
        for name, label in outcome_names(study).items()
        if has_rois or name not in roi_measures(study) or name in whole_trial_measures(study)
    }
    used = {outcome, *request.crossed, *request.covariates}
    factors = [name for name in factor_names(study) if 1 < len(study.levels(name)) <= MOST_LEVELS]
    factors += [ROI] if has_rois and outcome in roi_measures(study) else []
    spare_factors = [name for name in factors if name not in used and len(request.crossed) < MOST_FACTORS]
    covariates = [
        name for name in (*covariate_names(study), *whole_trial_measures(study)) if name not in used
    ]
    filters = [filter_text(*pair) for pair in request.comparison.where]
    spare_filters = [
        filter_text(name, level)
        for name in (*study.factors, "participant")
        if 1 < len(study.levels(name)) <= _MOST_FILTER_LEVELS
        for level in study.levels(name)
    ]
    # Until the factors are chosen here, they and the covariates come from the question on the other pages.
    written = {"factors": request.factors, "covariates": request.covariates}
    return [
        menu("Outcome", "outcome", outcomes, outcome, "wide"),
        _roi_field(view, request) if has_rois and outcome in roi_measures(study) else None,
        _list("Factors", "factors", request.crossed, spare_factors, written, empty=NO_FACTOR),
        _list("Covariates", "covariates", request.covariates, covariates, written),
        _list(
            "Keep only",
            "where",
            filters,
            [each for each in spare_filters if each not in filters],
            {"a": None, "b": None},
        ),
        _time_limits(request),
        menu("Scale", "scale", {"auto": "Automatic", "plain": "Plain", "log": "Logarithm"}, request.scale),
        toggle(
            "Variances",
            "pool_variances",
            {"": "Each group's own", "True": "Pooled, as lmer"},
            "True" * request.pool_variances,
        ),
    ]


def _list(
    label: str,
    key: str,
    chosen: Sequence[str],
    spare: Sequence[str],
    others: dict[str, Any],
    empty: str | None = None,
) -> html.Div:
    """Buttons that take one away, and a menu that adds one. Each writes the whole list, and `others` too."""
    chips = [
        setter(f"{name} ×", others | {key: [each for each in chosen if each != name] or empty}, True)
        for name in chosen
    ]
    adding = menu_of_changes(
        label, {_ADD: {}} | {name: others | {key: [*chosen, name]} for name in spare}, _ADD
    )
    adding.children[0].className = "visually-hidden"
    return group(label, *chips, adding if spare else None, kind="toggle")


def _time_limits(request: ModelRequest) -> html.Div | None:
    """They are set in the other pages' bar, and hold here too."""
    limits = request.comparison.limits[len(request.comparison.where) :]
    cleared = dict.fromkeys(("from_ms", "to_ms", "first", "last"))
    return (
        group("Fixations", setter(f"{', '.join(limits)} ×", cleared, True), kind="toggle") if limits else None
    )


def _roi_field(view: View, request: ModelRequest) -> Any:
    names = sorted({roi.name for roi in saved_rois(view.study)}, key=natural_order)
    if request.has_roi_factor(view.study):
        return _list(
            "Only these ROIs",
            "roi",
            request.names,
            [each for each in names if each not in request.names],
            {"union": None},
        )
    cleared = {"roi": None, "union": None}
    unnamed = "The whole trial" if request.measure in whole_trial_measures(view.study) else "Each image's ROI"
    choices: dict[str, Any] = {unnamed: cleared, "All ROIs together": cleared | {"union": True}}
    choices |= {f"ROI: {name}": cleared | {"roi": name} for name in names}
    chosen = (
        "All ROIs together" if request.union else f"ROI: {request.names[0]}" if request.names else unnamed
    )
    return menu_of_changes("Measured in", choices, chosen)


def _r_code(view: View, result: ModelResult) -> html.Details:
    return folded(
        "The same in R",
        controls(link_button("Code and data (zip)", "/download" + view.link_to(result.request), download="")),
        caption("It needs the packages lmerTest and emmeans."),
        html.Pre(result.r_code, tabIndex=0),
    )


frame.PAGES["/model"] = frame.Page("Model", body, with_image=False, needs_question=False)
