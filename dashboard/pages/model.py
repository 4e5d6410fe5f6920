"""A mixed model of any number a trial, with its text and its R code."""

from functools import partial
from typing import Any

from dash import html

from analysis import ModelRequest, ModelResult, saved_rois
from analysis.interface.addresses import filter_text
from analysis.interface.figures import exhibit_of
from analysis.interface.methods import (
    NO_FACTOR,
    ROI,
    factor_names,
    listed_names,
    outcome_names,
    roi_measures,
    trial_measures,
)
from analysis.interface.questions import MOST_LEVELS, covariate_names
from dashboard.components import live
from dashboard.components.bar import filters_field, limit_fields
from dashboard.components.choices import link_with, menu, menu_of_changes, setter, several
from dashboard.components.frame import Page, add_page
from dashboard.components.parts import Children, caption, controls, folded, group, section
from dashboard.components.results import exhibit_layout, how_tested, result_of
from dashboard.components.rois import lapsed_rois, margin_field, roi_names
from dashboard.components.settings import setting
from dashboard.components.tables import result_tables
from dashboard.state.view import View, once


@once
def _model(view: View) -> ModelResult:
    return result_of(view, view.request(ModelRequest))


@once
def _terms(view: View) -> ModelRequest:
    """The outcome, factors and covariates alone, which a bad value elsewhere does not hide."""
    keys = (
        "study",
        "by",
        "slope",
        "interaction",
        "adjust",
        "outcome",
        "factors",
        "covariates",
        "roi",
        "union",
    )
    return View({key: view.query[key] for key in keys if key in view.query}).request(ModelRequest)


def _from_the_question(view: View) -> dict[str, Any]:
    """Until factors or covariates are chosen here, both come from the question on the other pages."""
    asked = _terms(view.at(factors=None, covariates=None))
    return {"factors": asked.factors, "covariates": asked.covariates}


def _is_in_rois(view: View) -> bool:
    return bool(saved_rois(view.study)) and _terms(view).measure in roi_measures(view.study)


def _outcome(view: View) -> html.Label:
    study, labels = view.study, outcome_names(view.study)
    outcomes = {
        name: labels[name]
        for name in listed_names(study, labels, [_terms(view).measure])
        if saved_rois(study) or name not in roi_measures(study) or name in trial_measures(study)
    }
    return menu("Outcome", "outcome", outcomes, _terms(view).measure, "wide")


def _roi(view: View) -> Any:
    request, names = _terms(view), roi_names(view)
    if not _is_in_rois(view):
        return None
    if request.has_roi_factor(view.study):
        return several("Only these ROIs", "roi", names, request.names, "All", clears=["union"])
    cleared = {"roi": None, "union": None}
    unnamed = "The whole trial" if request.measure in trial_measures(view.study) else "Each image's ROI"
    choices: dict[str, Any] = {unnamed: cleared, "All ROIs together": cleared | {"union": True}}
    bare = _terms(view.at(**cleared))
    if bare.is_in_rois(view.study) and len(bare.areas(view.study).names) > 1:  # An image has several.
        del choices[unnamed]
        unnamed = "Choose…"
    choices |= {f"ROI: {name}": cleared | {"roi": name} for name in names}
    named = f"ROI: {', '.join(request.names)}" if request.names else unnamed
    return menu_of_changes("Measured in", choices, "All ROIs together" if request.union else named)


def _factors(view: View) -> html.Div:
    study, request = view.study, _terms(view)
    names = [name for name in factor_names(study) if 1 < len(study.levels(name)) <= MOST_LEVELS]
    names += [ROI] if _is_in_rois(view) else []
    spare = [name for name in names if name not in (request.measure, *request.covariates)]
    return several(
        "Factors", "factors", spare, request.crossed, none=NO_FACTOR, start=_from_the_question(view)
    )


def _covariates(view: View) -> html.Div:
    request = _terms(view)
    names = dict.fromkeys((*covariate_names(view.study), *trial_measures(view.study)))
    shown = listed_names(view.study, names, request.covariates)
    spare = [name for name in shown if name not in (request.measure, *request.crossed)]
    return several("Covariates", "covariates", spare, request.covariates, start=_from_the_question(view))


def _levels(view: View) -> html.Div | None:
    """They are chosen in the other pages' bar, and hold here too."""
    asked = view.comparison
    if asked.factor not in _terms(view).crossed or not (levels := asked.levels + asked.against):
        return None
    text = ", ".join(filter_text(asked.factor, level) for level in levels)
    return group("Only the levels", setter(f"{text} ×", {"a": None, "b": None}, title="Take all levels"))


def _lapsed(view: View) -> dict[str, Any]:
    """The outcome is no predictor of itself, and ROIs are a factor only of a measure that they have."""
    request, changes = _terms(view), lapsed_rois(view)
    unfit = {request.measure} | (
        {ROI} if request.has_roi_factor(view.study) and not _is_in_rois(view) else set()
    )
    if unfit & {*request.crossed, *request.covariates}:
        changes["factors"] = [name for name in request.crossed if name not in unfit] or NO_FACTOR
        changes["covariates"] = [name for name in request.covariates if name not in unfit]
    return changes


def _details(view: View) -> Children:
    result = _model(view)
    download = link_with("Code and data (zip)", "/download/model", {}, download="", className="btn btn-sm")
    return [
        result_tables(view, result, "Effects" if result.effects else "Mean"),
        section("For a paper", html.P(result.results())),
        how_tested(result),
        folded(
            "The same in R",
            controls(download),
            caption("It needs the packages lmerTest and emmeans."),
            html.Pre(result.r_code, tabIndex=0),
        ),
    ]


add_page(
    Page(
        "/model",
        "Model",
        [
            *exhibit_layout(
                lambda view: exhibit_of(_model(view), view.look),
                _outcome,
                _roi,
                lambda view: margin_field(view) if _terms(view).is_in_rois(view.study) else None,
                _factors,
                _covariates,
                setting(ModelRequest, "scale"),
                setting(ModelRequest, "pool_variances"),
                partial(filters_field, with_factor=True),
                _levels,
                *limit_fields(),
            ),
            live.tables(_details),
        ],
        question="How and when?",
        place=2,
        terms=("Mixed model", "Marginal mean", "Simple effect", "Adjusted p", "Restricted mean"),
        with_image=False,
        with_question=False,
        lapsed=_lapsed,
    )
)
