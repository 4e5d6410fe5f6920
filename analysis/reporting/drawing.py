"""A report's figures and deck, drawn on all cores."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from joblib import delayed

from analysis._base.progress import Reporter
from analysis.figures.printing.files import printed
from analysis.figures.printing.paper import column_for
from analysis.figures.theme import Figure
from analysis.reporting.deck import Slide, deck
from analysis.reporting.processes import in_processes
from analysis.study.model import Study

_KINDS = ("svg", "pdf", "png")


@dataclass(frozen=True)
class Drawn:
    files: dict[str, bytes]  # by suffix
    preview: bytes  # a JPEG for the page


def draw_all(
    study: Study, figures: Sequence[Figure], subtitle: str, slides: Sequence[Slide], report: Reporter
) -> tuple[bytes, list[Drawn]]:
    """The deck, and each figure."""
    pictures = replace(study, fixations=study.fixations.head(0), samples=None, recorded=None)
    work = [delayed(deck)(pictures, subtitle, slides), *(delayed(_drawn)(each, pictures) for each in figures)]
    slides_file, *drawn = in_processes(work, "Drawing the figures", report)
    return slides_file, drawn


def _drawn(figure: Figure, study: Study) -> Drawn:
    *files, preview = printed(figure, study, column_for(figure), *_KINDS, "preview")
    return Drawn(dict(zip(_KINDS, files, strict=True)), preview)
