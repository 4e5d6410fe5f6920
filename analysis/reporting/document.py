"""A paper as a list of blocks, which the page, the plain text and the Word file all render."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import pandas as pd

from analysis.figures.exhibit import Shown
from analysis.pipeline.result import Result
from analysis.reporting.folder import unique_stem

# A statistic's symbol before its value, and what only the author can fill in.
_STYLED = re.compile(
    r"(?P<symbol>\b(?:p|F|t|z|r|d|dz|n|M|SD|SE)(?=\(\d|\s[=<>≤]\s))|(?P<to_add>\[AUTHOR: [^\]]*\])"
)


@dataclass(frozen=True)
class Heading:
    text: str
    level: int  # from 1


@dataclass(frozen=True)
class Paragraph:
    text: str
    run_in: str = ""  # a heading that opens its first line
    is_reference: bool = False


@dataclass(frozen=True)
class Table:
    label: str  # as in 'Table 2'
    title: str
    texts: pd.DataFrame
    note: str = ""


@dataclass(frozen=True)
class Figure:
    label: str
    panels: Sequence[Shown]  # each named as its files are
    caption: str
    result: Result[Any]

    @property
    def letters(self) -> list[str]:
        return panel_letters(len(self.panels))


@dataclass(frozen=True)
class DataFile:
    """A table that is too long or too raw for the paper."""

    path: str
    title: str
    rows: pd.DataFrame


Block = Heading | Paragraph | Table | Figure | DataFile


@dataclass
class Document:
    title: str
    blocks: list[Block] = field(default_factory=list)
    _numbers: Counter[str] = field(default_factory=Counter)
    _file_stems: list[str] = field(default_factory=list)

    def add(self, *blocks: Block | None) -> None:
        self.blocks += [each for each in blocks if each is not None]

    def label(self, kind: Literal["Table ", "Figure ", "Figure S"]) -> str:
        """The next of this kind. The text needs it before the block itself is added."""
        self._numbers[kind] += 1
        return f"{kind}{self._numbers[kind]}"

    def filed(self, shown: Shown) -> Shown:
        """The figure under a name that no other figure's files have."""
        self._file_stems.append(unique_stem(shown.name, self._file_stems))
        return replace(shown, name=self._file_stems[-1])

    @property
    def panels(self) -> list[Shown]:
        return [shown for block in self.blocks if isinstance(block, Figure) for shown in block.panels]

    def as_text(self) -> str:
        return "\n\n".join([self.title, *map(plain_text, self.blocks)]) + "\n"


def panel_letters(count: int) -> list[str]:
    """A single panel needs none."""
    if count == 1:
        return [""]
    return [chr(ord("A") + index % 26) * (1 + index // 26) for index in range(count)]


def plain_text(block: Block) -> str:
    match block:
        case Heading(text, level):
            return f"{text}\n{'=-~'[level - 1] * len(text)}"
        case Paragraph(text, run_in):
            return f"{run_in}. {text}" if run_in else text
        case Table(label, title, texts, note):
            return "\n".join([f"{label}. {title}", *_aligned(texts), *([f"Note. {note}"] if note else [])])
        case Figure(label, panels, caption):
            return f"{label}. {caption}\n[{', '.join(f'figures/{each.name}.pdf' for each in panels)}]"
        case DataFile(path, title):
            return f"{title}: {path}"


def _aligned(texts: pd.DataFrame) -> list[str]:
    rows = [list(texts), *texts.to_numpy().tolist()]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, ["-" * width for width in widths])
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]


def spans(text: str) -> list[tuple[str, str]]:
    """The text in pieces, each with its style: 'symbol', 'to_add' or none."""
    pieces, start = [], 0
    for found in _STYLED.finditer(text):
        pieces += [(text[start : found.start()], ""), (found.group(), found.lastgroup or "")]
        start = found.end()
    return [*pieces, (text[start:], "")]
