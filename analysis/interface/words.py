"""Wording that an interface shares with the library, and refusals."""

from analysis._base.errors import RefusedValueError, listed, require_range
from analysis._base.interface import (
    ANY_READER,
    COMMAND,
    OTHER_NAMES,
    Interface,
    Option,
    in_its_words,
    worded_for,
)
from analysis._base.words import (
    as_texts,
    capitalised,
    counted,
    duration,
    joined,
    natural_order,
    p_equals,
    signed,
    unbroken,
)

__all__ = [
    "ANY_READER",
    "COMMAND",
    "OTHER_NAMES",
    "Interface",
    "Option",
    "RefusedValueError",
    "as_texts",
    "capitalised",
    "counted",
    "duration",
    "in_its_words",
    "joined",
    "listed",
    "natural_order",
    "p_equals",
    "require_range",
    "signed",
    "unbroken",
    "worded_for",
]
