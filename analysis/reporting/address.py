"""A request as a page's address, and back. A pin is an address too."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, TypeVar, get_args
from urllib.parse import unquote

from analysis._base.checked import changed_fields, checked, field_types
from analysis._base.errors import GazediffError, RefusedValueError
from analysis._base.setting import settings_of
from analysis.catalogue import method_at, method_of
from analysis.pipeline.request import Request, without_defaults
from analysis.question.comparison import IDENTITY, Comparison, filter_text
from analysis.question.events import TRIAL_END
from analysis.question.term import MOST_LEVELS
from analysis.study.model import Study

Query = dict[str, list[str]]
Settings = TypeVar("Settings")

_LIKELY_FACTORS = ("condition", "group")
# What `by` is where nothing is compared. No column has this name, since theirs are in lower case.
NOTHING = "Nothing"
LIMIT_LABELS = {"from_ms": "From (ms)", "to_ms": "To (ms)", "first": "From fixation", "last": "To fixation"}
# What stands for a window's edge that is the trial's own.
OPEN_EDGES = {"from_ms": "start", "to_ms": "end"}


def as_query(values: Mapping[str, Any]) -> Query:
    """Lists of text under each key, without the keys that are empty."""
    listed = {key: value if isinstance(value, list | tuple) else [value] for key, value in values.items()}
    texts = {key: [str(each) for each in value if each not in (None, "")] for key, value in listed.items()}
    return {key: value for key, value in texts.items() if value and key != "token"}


def address_of(request: Request[Any]) -> tuple[str, Query]:
    """The page, and its query."""
    method, settings = method_of(request), changed_fields(request)
    query = query_of(settings.pop("comparison"))
    if method_at(method.page, {}, request.comparison.has_term) is not method:
        query[method.marker] = [request.name]
    declared = settings_of(type(request))
    for name, value in settings.items():
        plain = without_defaults(value)
        parts = plain if isinstance(plain, list) else [plain]
        is_flat = parts and not any(isinstance(each, list | dict) for each in parts)
        query |= as_query({declared[name].key: parts if is_flat else json.dumps(plain)})
    return method.page, query


def request_at(page: str, query: Query, study: Study) -> Request[Any]:
    comparison = comparison_in(query, study)
    if (method := method_at(page, query, comparison.has_term)) is None:
        raise GazediffError("This address shows no result that gazediff knows.")
    return settings_in(query, method.request, comparison=comparison)


def settings_in(query: Query, kind: type[Settings], **given: Any) -> Settings:
    """A dataclass from the keys of its fields. What is absent takes its default."""
    for name, setting in settings_of(kind).items():
        if name not in given and setting.key in query:
            given[name] = value_in(query, setting.key, field_types(kind)[name], setting.label)
    return kind(**given)


def value_in(query: Query, key: str, kind: Any, label: str = "") -> Any:
    """The key's texts as this type: as a list, or the first as JSON, or as it is. Errors call it by its label."""
    if key not in query:
        return None
    with suppress(GazediffError):
        return checked(key, query[key], kind)
    text, name = query[key][0], f"“{label}”" if label else key
    with suppress(ValueError):
        if text.startswith(("[", "{")):
            return checked(key, json.loads(text), kind)
    try:
        return checked(name, with_decimal_point(text) if float in types_in(kind) else text, kind)
    except GazediffError as error:
        raise RefusedValueError(str(error), key) from error


def types_in(kind: Any) -> list[Any]:
    """A type and all that it is made of, such as `float` and `None`, or a `Literal`'s values."""
    return [kind, *(inner for part in get_args(kind) for inner in types_in(part))]


def with_decimal_point(text: str) -> str:
    """A typed number with a decimal comma, as `float` reads it. "1,500" could be either, and is left to be refused."""
    text = text.strip().replace("−", "-")
    could_be_thousands = re.fullmatch(r"-?[1-9]\d{0,2},\d{3}", text)
    return text.replace(",", ".") if re.fullmatch(r"-?\d*,\d+", text) and not could_be_thousands else text


def query_of(comparison: Comparison) -> Query:
    """The keys from which `comparison_in` builds it again."""
    return as_query(
        {
            "by": None
            if comparison.factor == IDENTITY
            else comparison.factor
            if comparison.column
            else NOTHING,
            "a": comparison.levels
            if comparison.against or len(comparison.levels) != 2
            else comparison.levels[0],
            "b": comparison.against or (comparison.levels[1] if len(comparison.levels) == 2 else None),
            **{name: getattr(comparison, name) for name in ("slope", "interaction", "adjust", "item")},
            "aligned": "yes" if comparison.aligned else None,
            "where": [filter_text(*pair) for pair in comparison.where],
            "time_from": comparison.time_from,
            **dict(zip(("from_ms", "to_ms"), _window_texts(comparison), strict=False)),
            **dict(zip(("first", "last"), comparison.fixation_numbers or (), strict=False)),
        }
    )


def _window_texts(comparison: Comparison) -> tuple[object, ...]:
    if comparison.window_ms is None:
        return ()
    start_ms, end_ms = comparison.window_ms
    return OPEN_EDGES["from_ms"] if start_ms is None else start_ms, end_ms


def comparable_factors(study: Study) -> list[str]:
    """The likeliest first."""
    usable = [name for name in study.factors if len(study.levels(name)) > 1 and name in study.trials]
    by_size = sorted(usable, key=lambda name: len(study.levels(name)) > MOST_LEVELS)
    likely = [name for name in _LIKELY_FACTORS if name in usable]
    return likely + [name for name in by_size if name not in likely]


def comparison_in(query: Query, study: Study) -> Comparison:
    """The comparison that an address asks for. By default it is all levels of the likeliest factor, if there is one.

    `a` has the levels. With `b`, they are taken together against those.
    """
    slope, interaction, item = (query.get(key, [""])[0] for key in ("slope", "interaction", "item"))
    time_from = query.get("time_from", [""])[0]
    factor = "" if slope else query.get("by", [*comparable_factors(study), NOTHING])[0]
    if factor == NOTHING:
        factor, interaction = "", ""
        query = {key: value for key, value in query.items() if key not in ("a", "b", "adjust")}
    levels, against = query.get("a", []), query.get("b", [])
    if factor in study.factors:
        spare = [level for level in study.levels(factor) if level not in levels + against]
        if len(levels + against) == 1:
            levels, against = levels or spare[:1], against or spare[:1]
        elif not levels + against and len(spare) > MOST_LEVELS:
            levels = spare[:2]
    where = [
        (unquote(column), value)
        for column, _, value in (text.partition("=") for text in query.get("where", []))
    ]

    def edge(key: str) -> Any:
        is_open = query.get(key, [""])[0].strip().lower() == OPEN_EDGES.get(key)
        return (
            None if is_open else value_in(query, key, float if key in OPEN_EDGES else int, LIMIT_LABELS[key])
        )

    def ends(first_key: str, last_key: str, lowest: Any) -> Any:
        if first_key not in query and last_key not in query:
            return None
        return edge(first_key) if first_key in query else lowest, edge(last_key)

    usual_start_ms = None if time_from.lower() == TRIAL_END else 0.0
    limits = where, ends("from_ms", "to_ms", usual_start_ms), ends("first", "last", 1)
    more: dict[str, Any] = {
        "adjust": query.get("adjust", []),
        "aligned": "aligned" in query,
        "time_from": time_from,
    }
    return Comparison(
        factor, levels, *limits, against=against, slope=slope, interaction=interaction, item=item, **more
    )
