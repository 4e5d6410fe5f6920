"""What an analysis is called, why it may differ from the overall answer, and what a view shows."""

from collections.abc import Mapping
from dataclasses import fields, replace
from typing import Any

from analysis._base.words import capitalised
from analysis.methods.compare.request import CompareRequest
from analysis.methods.compare.result import DecodingResult
from analysis.methods.heatmaps import HeatmapsRequest
from analysis.methods.measures.areas import OnRois
from analysis.methods.model.request import ModelRequest
from analysis.pipeline.request import Request
from analysis.pipeline.result import Result
from analysis.pipeline.tested import Tested
from analysis.question.comparison import Comparison
from analysis.study.model import Study


def plain_title(request: Request[Any]) -> str:
    """A page gives answers, and a paper reports tests."""
    return "Overall test" if isinstance(request, CompareRequest) else request.title


def name_of(
    request: Request[Any], shared: Mapping[str, Any] | None = None, with_comparison: bool = True
) -> str:
    """A run's name, with whatever sets it apart from a run with the `shared` settings."""
    shared = shared or {}
    usual: dict[str, Any] = {
        each.name: each.default for each in fields(request) if each.name in {*shared, "shuffles"}
    }
    same = [name for name in usual if name == "shuffles" or getattr(request, name) == shared[name]]
    title, unsaid = plain_title(request), {name: usual[name] for name in same}
    apart = replace(request, **unsaid).settings_in_words
    if isinstance(request, ModelRequest):
        title += f" of {request.measure}" + (f" by {' × '.join(request.crossed)}" if request.crossed else "")
        apart = [each for each in apart if not each.startswith(("outcome ", "factors "))]
    if isinstance(request, HeatmapsRequest) and request.stimulus:  # Its caption gives the other settings.
        title, apart = f"{title} of image {request.stimulus}", []
    if getattr(request, "rois", None) is not None and "rois" not in same:
        apart.append("other ROIs")
    if with_comparison:
        comparison = request.comparison
        apart[:0] = [comparison.describe()] if comparison.has_term else comparison.limits
    return f"{title} ({'; '.join(apart)})" if apart else title


def disagreement(main: DecodingResult, other: Result[Any]) -> str:
    """Why this method's verdict is not the overall one. Empty if it is."""
    if not isinstance(other, Tested):
        return ""
    overall_passes = main.headline.holds_like(main.headline)
    if other.headline.holds_like(other.headline) == overall_passes:
        return ""
    if overall_passes:
        return "This asks a narrower question than the overall test, so it can miss what that finds."
    if isinstance(other.request, OnRois) and other.request.chosen(other.study):
        return (
            "The overall test leaves ROIs out, since they can be drawn after seeing the data. If these were fixed "
            "in advance, this is a finding. Otherwise it is a lead."
        )
    return "This passes alone, but the overall test does not. Among several analyses one often will, so it is a lead."


def scope_of(study: Study, comparison: Comparison | None) -> str:
    """The data behind a view: its comparison and filters, and the study's exclusions and cleaning rules."""
    parts = ["Simulated data."] if study.simulated else []
    if comparison and (comparison.has_term or comparison.limits):
        parts.append(f"{capitalised(comparison.describe())}.")
    return " ".join([*parts, *study.exclusion_notes])
