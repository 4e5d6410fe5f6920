"""A figure as SVG, PDF or PNG."""

import io
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib
from matplotlib.figure import Figure as Sheet

from analysis.figures.printing.keys import require_drawable
from analysis.figures.printing.paper import Paper
from analysis.figures.printing.pictures import picture_sheet
from analysis.figures.printing.plots import plot_sheet
from analysis.figures.theme import FAINT, INK, MUTED, Figure
from analysis.study.model import Study

DPI = 300
# Packing harder takes much longer, and saves little.
_OPTIONS: dict[str, dict[str, Any]] = {"png": {"pil_kwargs": {"compress_level": 2}}}
# matplotlib's settings are global.
_LOCK = threading.Lock()


def sheet_of(figure: Figure, study: Study, paper: Paper) -> Sheet:
    with _styled(paper):
        return _drawn(figure, study, paper)


def printed(figure: Figure, study: Study, paper: Paper, *kinds: str, dpi: int = DPI) -> list[bytes]:
    """The figure as each kind of file."""
    files = [io.BytesIO() for _ in kinds]
    with _styled(paper):
        sheet = _drawn(figure, study, paper)
        for file, kind in zip(files, kinds, strict=True):
            sheet.savefig(file, format=kind, dpi=dpi, **_OPTIONS.get(kind, {}))
    return [file.getvalue() for file in files]


def _drawn(figure: Figure, study: Study, paper: Paper) -> Sheet:
    require_drawable(figure)
    return (picture_sheet if figure["layout"].get("images") else plot_sheet)(figure, study, paper)


@contextmanager
def _styled(paper: Paper) -> Iterator[None]:
    style: Any = {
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
