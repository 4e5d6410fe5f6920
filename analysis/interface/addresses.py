"""Settings, and a request as a page's address."""

from analysis._base.checked import field_types
from analysis._base.setting import settings_of
from analysis.question.comparison import filter_text
from analysis.reporting.address import (
    LIMIT_LABELS,
    NOTHING,
    Query,
    address_of,
    as_query,
    comparable_factors,
    comparison_in,
    request_at,
    settings_in,
    types_in,
    value_in,
    with_decimal_point,
)

__all__ = [
    "LIMIT_LABELS",
    "NOTHING",
    "Query",
    "address_of",
    "as_query",
    "comparable_factors",
    "comparison_in",
    "field_types",
    "filter_text",
    "request_at",
    "settings_in",
    "settings_of",
    "types_in",
    "value_in",
    "with_decimal_point",
]
