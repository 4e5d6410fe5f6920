"""The report's text as a Word file, with its own headings, tables and figures."""

import io
import re
from collections.abc import Mapping
from typing import Any

import docx
from docx.enum.text import WD_COLOR_INDEX
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Mm, Pt, RGBColor
from PIL import Image

from analysis._base.version import __version__
from analysis._base.words import unbroken
from analysis.figures.printing.paper import DOUBLE_COLUMN_MM, column_for
from analysis.reporting.document import (
    DataFile,
    Document,
    Figure,
    Heading,
    Paragraph,
    Table,
    plain_text,
    spans,
)

_PAGE_MM, _MARGIN_MM = (210, 297), 22  # A4
_TEXT_MM = _PAGE_MM[0] - 2 * _MARGIN_MM
_CELL_PADDING_MM = 4
_TALLEST_MM = 170  # A picture leaves room for its caption on the page.
_FONT = "Times New Roman"
_SIZES_PT = {"Normal": 11, "Title": 18, "Heading 1": 14, "Heading 2": 12, "Heading 3": 11, "Caption": 10}
_TABLE_PT = 9
_TABLE_LETTER_MM = 1.7  # a little over a digit's width at that size


def word_file(document: Document, pictures: Mapping[str, bytes]) -> bytes:
    """`pictures` has a JPEG of each panel, by its name."""
    file = _blank_file()
    file.core_properties.title = _legal(document.title)[:200]
    file.add_heading(_legal(document.title), 0)
    for block in document.blocks:
        match block:
            case Heading(text, level):
                file.add_heading(_legal(text), level)
            case Paragraph(text, run_in, is_reference):
                paragraph = _write(file.add_paragraph(), text, run_in)
                if is_reference:
                    paragraph.paragraph_format.left_indent = Mm(12)
                    paragraph.paragraph_format.first_line_indent = Mm(-12)
            case Table():
                _add_table(file, block)
            case Figure():
                _add_figure(file, block, pictures)
            case DataFile():
                file.add_paragraph(_legal(plain_text(block)), "List Bullet")
    file.save(buffer := io.BytesIO())
    return buffer.getvalue()


def _blank_file() -> Any:
    file = docx.Document()
    file.core_properties.author = file.core_properties.comments = ""
    file.core_properties.last_modified_by = f"gazediff {__version__}"
    page = file.sections[0]
    page.page_width, page.page_height = map(Mm, _PAGE_MM)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Mm(_MARGIN_MM)
    for name, size_pt in _SIZES_PT.items():
        style = file.styles[name]
        style.element.get_or_add_rPr().get_or_add_rFonts().attrib.clear()  # The theme's font would win.
        style.font.name, style.font.size, style.font.color.rgb = _FONT, Pt(size_pt), RGBColor(0, 0, 0)
        style.paragraph_format.space_after = Pt(6)
    file.styles["Caption"].font.bold = False
    return file


def _legal(text: str) -> str:
    """XML cannot hold control characters."""
    return re.sub(r"[\x00-\x1f]", " ", text)


def _write(paragraph: Any, text: str, run_in: str = "") -> Any:
    if run_in:
        paragraph.add_run(f"{_legal(run_in)}. ").bold = True
    for piece, style in spans(unbroken(_legal(text))):
        run = paragraph.add_run(piece)
        if style == "symbol":
            run.italic = True
        elif style == "to_add":
            run.font.highlight_color = WD_COLOR_INDEX.YELLOW
    return paragraph


def _add_table(file: Any, table: Table) -> None:
    """In APA style: a title above, and rules only around the headings and at the foot."""
    title = _write(file.add_paragraph(style="Caption"), table.title, table.label)
    title.paragraph_format.keep_with_next, title.paragraph_format.space_before = True, Pt(8)
    rows = [list(table.texts), *table.texts.to_numpy().tolist()]
    drawn = file.add_table(len(rows), len(rows[0]))
    drawn.autofit = False
    widths_mm = _column_widths_mm(rows)
    for column, width_mm in zip(drawn.columns, widths_mm, strict=True):
        column.width = Mm(width_mm)
    drawn.rows[0]._tr.get_or_add_trPr().append(OxmlElement("w:tblHeader"))  # Repeated on each page.
    for index, (row, texts) in enumerate(zip(drawn.rows, rows, strict=True)):
        sides = ["top", "bottom"] if index == 0 else ["bottom"] if index == len(rows) - 1 else []
        for cell, text, width_mm in zip(row.cells, texts, widths_mm, strict=True):
            cell.width, paragraph = Mm(width_mm), cell.paragraphs[0]
            paragraph.add_run(_legal(text)).font.size = Pt(_TABLE_PT)
            paragraph.paragraph_format.space_after = paragraph.paragraph_format.space_before = Pt(1)
            paragraph.paragraph_format.keep_with_next = True
            _rule(cell, sides)
    _write(file.add_paragraph(style="Caption"), table.note, "Note" if table.note else "")


def _column_widths_mm(rows: list[list[str]]) -> list[float]:
    """No word or number is broken if that can be helped. The spare room goes to the columns that would wrap."""
    least_mm, lacking_mm = [], []
    for heading, *cells in zip(*rows, strict=True):
        pieces = [piece for text in cells for piece in (text.split() if text[:1].isalpha() else [text])]
        letters = max(map(len, [*heading.split(), *pieces]), default=0)
        least_mm.append(_CELL_PADDING_MM + _TABLE_LETTER_MM * letters)
        lacking_mm.append(_TABLE_LETTER_MM * (1 + max(0, max(map(len, cells), default=0) - letters)))
    if (spare_mm := _TEXT_MM - sum(least_mm)) < 0:
        return [each * _TEXT_MM / sum(least_mm) for each in least_mm]
    return [
        least + spare_mm * lacking / sum(lacking_mm)
        for least, lacking in zip(least_mm, lacking_mm, strict=True)
    ]


def _rule(cell: Any, sides: list[str]) -> None:
    """python-docx has no call for a cell's borders."""
    borders = OxmlElement("w:tcBorders")
    for side in sides:
        borders.append(OxmlElement(f"w:{side}", {qn("w:val"): "single", qn("w:sz"): "6"}))
    cell._tc.get_or_add_tcPr().append(borders)


def _add_figure(file: Any, figure: Figure, pictures: Mapping[str, bytes]) -> None:
    """Panels stand in the cells of a table without rules, each under its letter."""
    grid = file.add_table(0, 2)
    free_cells: list[Any] = []
    for letter, shown in zip(figure.letters, figure.panels, strict=True):
        is_wide = column_for(shown.figure).width_mm == DOUBLE_COLUMN_MM
        if is_wide or not free_cells:
            row = grid.add_row()
            row._tr.get_or_add_trPr().append(OxmlElement("w:cantSplit"))
            free_cells = list(row.cells)
            for cell in free_cells:
                cell.paragraphs[0].paragraph_format.keep_with_next = True
            if is_wide:
                free_cells = [free_cells[0].merge(free_cells[1])]
        paragraph = free_cells.pop(0).paragraphs[0]
        paragraph.add_run(letter and f"{letter}\n").bold = True
        width_px, height_px = Image.open(io.BytesIO(pictures[shown.name])).size
        room_mm = (_TEXT_MM if is_wide else _TEXT_MM / 2) - _CELL_PADDING_MM
        width_mm = min(room_mm, _TALLEST_MM * width_px / height_px)
        picture = paragraph.add_run().add_picture(io.BytesIO(pictures[shown.name]), Mm(width_mm))
        picture._inline.docPr.set("descr", _legal(shown.shows))
    _write(file.add_paragraph(style="Caption"), figure.caption, figure.label)
