"""A figure as SVG, PDF or PNG."""

import io
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure as Sheet
from PIL import Image

from analysis.figures.printing.fonts import font_families
from analysis.figures.printing.keys import require_drawable
from analysis.figures.printing.paper import Paper
from analysis.figures.printing.photographs import jpeg_bytes
from analysis.figures.printing.pictures import picture_sheet
from analysis.figures.printing.plots import plot_sheet
from analysis.figures.printing.vectors import pdf_of, svg_of
from analysis.figures.theme import FAINT, INK, MUTED, Figure
from analysis.study.model import Study

DPI = 300
_MOST_PREVIEW_PX = 1_500
# matplotlib's settings are global.
_LOCK = threading.Lock()


def sheet_of(figure: Figure, study: Study, paper: Paper) -> Sheet:
    with _styled(paper):
        return _drawn(figure, study, paper)


def printed(figure: Figure, study: Study, paper: Paper, *kinds: str, dpi: int = DPI) -> list[bytes]:
    """The figure as each kind of file: svg, pdf, png, jpeg, or a small JPEG as its preview."""
    with _styled(paper):
        sheet = _drawn(figure, study, paper)
        pixels = _pixels(sheet, dpi)
        sheet.set_layout_engine("none")  # It has just been laid out.
        return [_VECTORS[kind](sheet, dpi) if kind in _VECTORS else _RASTERS[kind](pixels) for kind in kinds]


def _pixels(sheet: Sheet, dpi: int) -> Image.Image:
    sheet.set_dpi(dpi)
    content, size_px = FigureCanvasAgg(sheet).print_to_buffer()
    pixels = Image.frombytes("RGB", size_px, content, "raw", "RGBX")
    pixels.info["dpi"] = dpi, dpi
    return pixels


def _png(pixels: Image.Image) -> bytes:
    # Packing harder takes much longer, and saves little.
    pixels.save(file := io.BytesIO(), "PNG", compress_level=2, dpi=pixels.info["dpi"])
    return file.getvalue()


def _preview(pixels: Image.Image) -> bytes:
    pixels.reduce(2 if pixels.width > _MOST_PREVIEW_PX else 1).save(file := io.BytesIO(), "JPEG", quality=85)
    return file.getvalue()


_VECTORS = {"svg": svg_of, "pdf": pdf_of}
_RASTERS = {"png": _png, "jpeg": jpeg_bytes, "preview": _preview}


def _drawn(figure: Figure, study: Study, paper: Paper) -> Sheet:
    require_drawable(figure)
    return (picture_sheet if "columns" in figure["layout"].get("meta", {}) else plot_sheet)(
        figure, study, paper
    )


@contextmanager
def _styled(paper: Paper) -> Iterator[None]:
    style: Any = {
        "font.family": font_families(),
        "axes.titley": 1,  # Or else every drawing measures the axes, to find room for it.
        "font.size": paper.font_pt,
        "legend.fontsize": paper.font_pt * 0.95,
        **{"text.parse_math": False, "svg.fonttype": "none", "pdf.fonttype": 42, "svg.hashsalt": "gazediff"},
        "pdf.compression": 2,
        **dict.fromkeys(("text.color", "axes.labelcolor", "xtick.labelcolor", "ytick.labelcolor"), INK),
        **dict.fromkeys(("axes.edgecolor", "xtick.color", "ytick.color"), MUTED),
        **dict.fromkeys(
            ("axes.linewidth", "xtick.major.width", "ytick.major.width", "grid.linewidth"), paper.pt
        ),
        **{"axes.spines.top": False, "axes.spines.right": False, "axes.axisbelow": True, "grid.color": FAINT},
    }
    with _LOCK, matplotlib.rc_context(style), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")
        yield
