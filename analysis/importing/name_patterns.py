"""Patterns such as `rec_{participant}_fix_{stimulus}`, which take a name apart into fields."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cache
from pathlib import PureWindowsPath

from analysis._base.errors import GazediffError
from analysis.study.columns import NUMBER_COLUMNS
from analysis.study.recorded import TRIAL_NUMBERS

# What a field may hold. A number in place of the kind is a count of characters.
_KINDS = {"": "[^/]", "word": r"[^\W_]", "letters": r"[^\W\d_]", "digits": r"\d"}
_MOST_PARTS = 12


@dataclass(frozen=True)
class NamePattern:
    text: str
    fields: tuple[str, ...]
    _shortest: re.Pattern[str]  # in which each field takes as little as it can
    _longest: re.Pattern[str]

    def fields_of(self, *spellings: str) -> dict[str, str] | None:
        """The fields of the first spelling that fits the pattern.

        Of a path, as many folders count as the pattern has.
        """
        depth = self.text.replace("\\", "/").count("/") + 1
        for spelling in spellings:
            name = "/".join(PureWindowsPath(unicodedata.normalize("NFC", spelling)).parts[-depth:])
            if (one := self._shortest.fullmatch(name)) and (other := self._longest.fullmatch(name)):
                if one.groups() != other.groups():
                    raise self._ambiguity(name, one.groups(), other.groups())
                return dict(zip(self.fields, map(str.strip, one.groups()), strict=True))
        return None

    def _ambiguity(self, name: str, one: tuple[str, ...], other: tuple[str, ...]) -> GazediffError:
        field, short, long = next(
            each for each in zip(self.fields, one, other, strict=True) if each[1] != each[2]
        )
        return GazediffError(
            f"'{name}' fits the pattern '{self.text}' in two ways: {field} may be '{short}' or '{long}'. Say what a "
            f"field holds: {{{field}:word}} for letters and digits, {{{field}:letters}}, {{{field}:digits}}, or "
            f"{{{field}:3}} for three characters."
        )


@cache
def name_pattern(text: str) -> NamePattern:
    """`{name}` is a field, `*` is anything else, and `/` ends a folder's name. Letter case does not matter."""

    def refusal(problem: str) -> GazediffError:
        return GazediffError(f"The pattern '{text}' {problem}.")

    pieces = re.split(r"(\{[^{}]*\}|\*+)", unicodedata.normalize("NFC", text).replace("\\", "/"))
    literals, parts = pieces[::2], pieces[1::2]
    if re.search("[{}]", "".join(literals)):
        raise refusal("has a brace without its partner")
    if len(parts) > _MOST_PARTS:
        raise refusal(f"has more than {_MOST_PARTS} fields")
    fields: list[str] = []
    shortest = longest = re.escape(literals[0])
    for part, literal in zip(parts, literals[1:], strict=True):
        name, _, kind = (" ".join(each.lower().split()) for each in part.strip("{}*").partition(":"))
        if part.startswith("*"):
            repeated = "[^/]*"
        elif re.fullmatch("[1-9][0-9]{0,2}", kind):
            repeated = f"[^/]{{{kind}}}"
        elif kind in _KINDS:
            repeated = f"{_KINDS[kind]}+"
        else:
            raise refusal(
                f"has a field of the kind '{kind}'. The kinds are word, letters, digits, or a count"
            )
        if name in (*NUMBER_COLUMNS, *TRIAL_NUMBERS, *fields):
            raise refusal(f"has a field '{name}', but that name is taken. Choose another")
        fields += [name] if name else []
        opening = "(" if name else "(?:"
        shortest += f"{opening}{repeated}?){re.escape(literal)}"
        longest += f"{opening}{repeated}){re.escape(literal)}"
    if not fields:
        raise refusal("has no field. Put a name in braces, as in rec_{participant}")
    return NamePattern(text, tuple(fields), re.compile(shortest, re.I), re.compile(longest, re.I))
