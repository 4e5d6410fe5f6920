"""Which runs a report holds, and how many it leaves out."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from analysis._base.checked import field_types
from analysis._base.errors import GazediffError
from analysis.catalogue import METHODS
from analysis.methods.describing.means import MeansRequest
from analysis.methods.measures.areas import OnRois
from analysis.methods.measures.request import MeasuresRequest
from analysis.methods.model.request import ModelRequest
from analysis.pipeline.request import Request
from analysis.question.comparison import Comparison
from analysis.question.spelling import spelt_one_way
from analysis.reporting.pins import pins_of
from analysis.reporting.planned import is_test
from analysis.study.model import Study

Requests = list[Request[Any]]


@dataclass(frozen=True)
class Contents:
    requests: Requests  # in the order of the report's sections
    other_runs: Requests  # tests of this comparison that are neither current, nor pinned, nor leading
    earlier_runs: Requests  # tests of this comparison on ROIs or data that have changed since
    other_comparisons: int  # that the study has tests of, and the report has not


def contents_of(
    study: Study,
    comparison: Comparison,
    leading: Sequence[Request[Any]],
    settings: Mapping[str, Any],
    with_other_runs: bool,
) -> Contents:
    """The `leading` requests, the current results and the pins. Each method takes the `settings` that it has."""
    pinned = []
    for pin in pins_of(study):
        with suppress(GazediffError):  # The Export page says why.
            pinned.append(pin.request(study))
    chosen, runs, earlier = list(leading), [], []
    if not leading and columns_of_roles(study, settings):
        # Maps know places and not roles, so the overall test would miss a bias towards what changes its place.
        chosen += current_requests(MeasuresRequest, study, comparison, settings)
    for method in METHODS:
        kind = method.request
        runs += kind.run_before(study)
        earlier += kind.run_on_other_data(study)
        if kind is not ModelRequest or kind not in map(type, leading):  # A leading model is the current one.
            chosen += current_requests(kind, study, comparison, settings)
        chosen += [each for each in pinned if type(each) is kind]
    held = {identity_of(each, study): each for each in reversed(chosen)}
    chosen = [each for each in chosen if held[identity_of(each, study)] is each]
    left = {identity_of(each, study): each for each in runs if is_test(each)}
    rest = [each for identity, each in left.items() if identity not in held]
    others = [each for each in rest if is_about(each, comparison, study)]
    return Contents(
        list(dict.fromkeys(chosen + others if with_other_runs else chosen)),
        others,
        [each for each in earlier if is_test(each) and is_about(each, comparison, study)],
        len({_question(each.comparison, study) for each in rest if not is_about(each, comparison, study)}),
    )


def columns_of_roles(study: Study, settings: Mapping[str, Any]) -> list[str]:
    """The trials' columns with which the report's ROIs vary."""
    given = {name: settings[name] for name in settings.keys() & {"rois", "names"}}
    try:
        rois = MeansRequest(comparison=Comparison(), **given).chosen(study)
    except GazediffError:  # The methods that use them will say why.
        return []
    return list(dict.fromkeys(name for each in rois for name, _ in each.where))


def current_requests(
    kind: type[Request[Any]], study: Study, comparison: Comparison, settings: Mapping[str, Any]
) -> Requests:
    """A method's usual settings or, if it runs only when asked for, its latest run of each question."""
    if not kind.serves(comparison.has_term):
        return []
    usual = kind(
        comparison=comparison, **{name: settings[name] for name in settings.keys() & field_types(kind)}
    )
    try:
        if usual.suits(study):
            return [usual]
    except (
        GazediffError
    ):  # The design allows no test of its kind, which the methods that always run will say.
        return []
    if isinstance(usual, OnRois) and usual.needs_rois:  # Its runs were on ROIs that the study does not have.
        return []
    runs = [each for each in kind.run_before(study) if is_about(each, comparison, study)]
    return list({_question(each.comparison, study): each for each in runs}.values())


def _question(comparison: Comparison, study: Study) -> Comparison:
    return spelt_one_way(study, comparison, in_any_order=True)


def is_about(request: Request[Any], comparison: Comparison, study: Study) -> bool:
    """However its levels are spelt. Who is looking is a question about the same fixations."""
    same = [_question(comparison, study), comparison.filters_only, comparison.without_term]
    if isinstance(request, ModelRequest):  # It keeps the chosen levels of a factor as filters.
        same.append(replace(request, comparison=comparison).comparison)
    return _question(request.comparison, study) in same


def identity_of(request: Request[Any], study: Study) -> object:
    """The same for runs that differ only in their levels' order, or in how many shuffles they took."""
    try:
        return replace(request, comparison=_question(request.comparison, study), shuffles=1).key(study)
    except GazediffError:  # Running it says why.
        return request
