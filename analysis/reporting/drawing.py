"""A report's figures and deck, drawn on all cores. matplotlib is mostly Python, so that takes processes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from joblib import Parallel, delayed

from analysis._base.cores import thread_count
from analysis._base.progress import Progress, Reporter
from analysis.figures.printing.files import printed
from analysis.figures.printing.paper import column_for
from analysis.figures.theme import Figure
from analysis.reporting.deck import Slide, deck
from analysis.study.model import Study

_KINDS = ("svg", "pdf", "png")
# A process takes as long to start as about this many figures to draw.
_FIGURES_A_PROCESS = 8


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
    processes = min(thread_count(), 1 + len(figures) // _FIGURES_A_PROCESS)
    done = []
    report(Progress("Drawing the figures", 0, len(work)))
    for outcome in Parallel(processes, return_as="generator", batch_size=1, pre_dispatch="all")(work):
        done.append(outcome)
        report(Progress("Drawing the figures", len(done), len(work) + 1))
    return done[0], done[1:]


def _drawn(figure: Figure, study: Study) -> Drawn:
    *files, preview = printed(figure, study, column_for(figure), *_KINDS, "preview")
    return Drawn(dict(zip(_KINDS, files, strict=True)), preview)
