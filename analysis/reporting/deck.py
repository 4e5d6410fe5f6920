"""A PowerPoint deck with a slide for each exhibit, or more where its figures would not fit on one."""

import io
import re
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from PIL import Image
from pptx import Presentation
from pptx.dml.color import RGBColor
from pptx.enum.text import MSO_ANCHOR, MSO_AUTO_SIZE, PP_ALIGN
from pptx.util import Mm, Pt

from analysis._base.version import __version__
from analysis._base.words import unbroken
from analysis.figures.exhibit import Exhibit, Shown
from analysis.figures.printing.files import printed
from analysis.figures.printing.paper import MM_PER_PT, Paper
from analysis.figures.theme import INK, MUTED
from analysis.study.model import Study

_WIDTH_MM, _HEIGHT_MM, _MARGIN_MM, _GAP_MM = 338.7, 190.5, 12, 4
_INNER_MM = _WIDTH_MM - 2 * _MARGIN_MM
_LEAST_ROOM_MM = 60  # for figures, however long the texts are
# The sum of figures' widths that one slide holds.
_MOST_WIDTH = 3.7
_TITLE_ONLY = 5
# Every system has this font, or one with the same widths, so lines break where they are expected to.
_FONT = "Arial"
_LETTER, _BOLD_LETTER = 0.48, 0.52  # a little over their usual width, as a share of the type's size
_SMALLEST_PT = 12


@dataclass(frozen=True)
class Slide:
    exhibit: Exhibit
    note: str  # the presenter's
    scope: str  # what data it shows


def deck(study: Study, subtitle: str, slides: Sequence[Slide]) -> bytes:
    file = Presentation()
    file.slide_width, file.slide_height = Mm(_WIDTH_MM), Mm(_HEIGHT_MM)
    file.core_properties.title = _legal(study.name)[:200]
    file.core_properties.last_modified_by = f"gazediff {__version__}"
    file.core_properties.comments = ""
    layout = file.slide_layouts[_TITLE_ONLY]
    cover = file.slides.add_slide(layout)
    below_mm = _write(cover.shapes.title, study.name, 60, 40, 2, INK, bold=True)
    _write(_box(cover), subtitle, below_mm + 4, 20, 6, MUTED)
    for content in slides:
        for figures in _by_slide(content.exhibit.figures):
            slide = file.slides.add_slide(layout)
            _draw(slide, study, figures, _write_texts(slide, content))
    file.save(buffer := io.BytesIO())
    return buffer.getvalue()


def _by_slide(figures: Sequence[Shown]) -> list[list[Shown]]:
    """Split figures over slides, so that they stay legible. Each column of panels over a picture counts as a figure."""
    rows: list[list[Shown]] = [[]]
    taken = 0.0
    for shown in figures:
        width = max(shown.width, shown.figure["layout"].get("meta", {}).get("columns", 0))
        if rows[-1] and taken + width > _MOST_WIDTH:
            rows.append([])
            taken = 0
        rows[-1].append(shown)
        taken += width
    return rows


def _legal(text: str) -> str:
    return re.sub(r"[\x00-\x09\x0b-\x1f]", " ", text)


def _box(slide: Any) -> Any:
    return slide.shapes.add_textbox(0, 0, 1, 1)


def _line_count(text: str, size_pt: float, bold: bool) -> int:
    letters = int(_INNER_MM / (size_pt * MM_PER_PT * (_BOLD_LETTER if bold else _LETTER)))
    return sum(max(1, len(textwrap.wrap(part, letters))) for part in text.split("\n"))


def _write(
    shape: Any, text: str, top_mm: float, size_pt: float, most_lines: int, colour: str, bold: bool = False
) -> float:
    """Write text in type small enough for `most_lines`, as long as that stays legible. Returns where the text ends."""
    text = unbroken(_legal(text))
    while _line_count(text, size_pt, bold) > most_lines and size_pt > _SMALLEST_PT:
        size_pt -= 1
    height_mm = _line_count(text, size_pt, bold) * 1.2 * size_pt * MM_PER_PT + 2
    shape.left, shape.top = Mm(_MARGIN_MM), Mm(top_mm)
    shape.width, shape.height = Mm(_INNER_MM), Mm(height_mm)
    frame = shape.text_frame
    frame.text = text
    frame.word_wrap = True
    frame.auto_size = MSO_AUTO_SIZE.NONE
    frame.vertical_anchor = MSO_ANCHOR.TOP
    frame.margin_left = frame.margin_right = frame.margin_top = frame.margin_bottom = 0
    for paragraph in frame.paragraphs:
        paragraph.alignment = PP_ALIGN.LEFT
        for run in paragraph.runs:
            run.font.name = _FONT
            run.font.size = Pt(size_pt)
            run.font.bold = bold
            run.font.color.rgb = RGBColor.from_string(colour[1:])
    return top_mm + height_mm


def _write_texts(slide: Any, content: Slide) -> tuple[float, float]:
    """Returns the top and the bottom of the room that is left for figures, in mm."""
    exhibit = content.exhibit
    top_mm = _write(slide.shapes.title, exhibit.title, 8, 22, 3, INK, bold=True)
    if content.note:
        top_mm = _write(_box(slide), content.note, top_mm, 18, 4, INK)
    if exhibit.detail:
        size_pt, most_lines = (14, 3) if exhibit.figures else (18, 14)
        top_mm = _write(_box(slide), exhibit.detail, top_mm, size_pt, most_lines, MUTED)
    foot = f"{exhibit.caption} {content.scope}".strip()
    foot_mm = _HEIGHT_MM - 6 - _line_count(foot, _SMALLEST_PT, False) * 1.2 * _SMALLEST_PT * MM_PER_PT
    if foot:
        _write(_box(slide), foot, foot_mm, _SMALLEST_PT, 2, MUTED)
    return top_mm + 2, foot_mm - 3


def _draw(slide: Any, study: Study, figures: Sequence[Shown], room: tuple[float, float]) -> None:
    top_mm, bottom_mm = room
    room_mm = max(bottom_mm - top_mm, _LEAST_ROOM_MM)
    free_mm = _INNER_MM - _GAP_MM * (len(figures) - 1)
    left_mm = float(_MARGIN_MM)
    for shown in figures:
        width_mm = free_mm * shown.width / sum(each.width for each in figures)
        paper = Paper(width_mm, room_mm, 12.5, fills_height=True)
        kind = "jpeg" if shown.figure["layout"].get("images") else "png"
        (content,) = printed(shown.figure, study, paper, kind, dpi=150)
        width_px, height_px = Image.open(io.BytesIO(content)).size
        down_mm = top_mm + (room_mm - width_mm * height_px / width_px) / 2
        slide.shapes.add_picture(io.BytesIO(content), Mm(left_mm), Mm(down_mm), Mm(width_mm))
        left_mm += width_mm + _GAP_MM
