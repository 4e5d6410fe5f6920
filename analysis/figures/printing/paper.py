"""The size of a printed figure, and what fits in it."""

import textwrap
from collections.abc import Iterable
from dataclasses import dataclass

from analysis._base.words import cut_short
from analysis.figures.theme import Figure

SINGLE_COLUMN_MM, DOUBLE_COLUMN_MM = 85, 175
INCHES_PER_MM, MM_PER_PT = 1 / 25.4, 25.4 / 72
_SCREEN_FONT_PX = 15
# A letter's usual width in DejaVu Sans, as a share of the type's size.
LETTER, BOLD_LETTER = 0.56, 0.64


@dataclass(frozen=True)
class Paper:
    width_mm: float
    most_height_mm: float = 230
    font_pt: float = 7
    fills_height: bool = False

    @property
    def pt(self) -> float:
        """What a pixel of the screen's layout becomes."""
        return self.font_pt / _SCREEN_FONT_PX

    @property
    def line_mm(self) -> float:
        return self.font_pt * MM_PER_PT

    @property
    def letter_mm(self) -> float:
        return LETTER * self.line_mm

    @property
    def label_letters(self) -> int:
        """The longest line of an axis's label, which leaves the plot half of the width."""
        return max(12, round(0.5 * self.width_mm / self.letter_mm))


NOTEBOOK = Paper(DOUBLE_COLUMN_MM, 150, font_pt=10)


def column_for(figure: Figure) -> Paper:
    """One column for a simple plot; two for several panels, a numbered grid, or many rows or bars."""
    traces = figure["data"]
    has_crops = any(each["yref"] == "paper" for each in figure["layout"].get("images", ()))
    is_wide = (
        has_crops
        or "xaxis2" in figure["layout"]
        or any(
            (each.get("mode") == "text" and "images" in figure["layout"])
            or (each.get("type") == "bar" and len(each["x"]) > 40)
            for each in traces
        )
    )
    return Paper(DOUBLE_COLUMN_MM if is_wide else SINGLE_COLUMN_MM)


def wrapped(text: str, letters: int) -> str:
    """The text on two lines of this length, if it does not fit on one. Only what is longer still is cut short."""
    if "\n" in text:
        return "\n".join(wrapped(line, letters) for line in text.split("\n"))
    first, *rest = textwrap.wrap(text, letters) or [""]
    return f"{first}\n{cut_short(text.removeprefix(first).strip(), letters)}" if rest else first


def longest_line(texts: Iterable[str]) -> int:
    return max((len(line) for text in texts for line in text.split("\n")), default=0)
