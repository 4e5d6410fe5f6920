"""The report as one HTML file that opens offline."""

import base64
import io
from collections.abc import Mapping
from pathlib import Path

import jinja2
import pandas as pd
from plotly.offline import get_plotlyjs

from analysis._base.assets import ASSETS
from analysis._base.words import as_texts
from analysis.figures.printing.paper import DOUBLE_COLUMN_MM, column_for
from analysis.figures.roi import OUTLINES_KEY, slider_picture, slider_settings
from analysis.figures.theme import as_json
from analysis.methods.roi.result import RoiSweep
from analysis.reporting.document import Document, Figure, spans
from analysis.reporting.findings import Findings
from analysis.study.picture import picture_of

MOST_ROWS = 300
_MOST_PICTURES, _MOST_SLIDERS = 10, 5
_SCRIPTS = ("_widgets.js", "roi_picture.js", "roi_margin.js", "report_plot.js")


def report_page(findings: Findings, document: Document, previews: Mapping[str, bytes]) -> str:
    """`previews` has a JPEG of each panel, by its name."""
    figures = [block for block in document.blocks if isinstance(block, Figure)]
    first_labels = {each.result: each.label for each in reversed(figures)}
    sliders = {
        label: _sliders(findings, result)
        for result, label in first_labels.items()
        if isinstance(result, RoiSweep)
    }
    environment = jinja2.Environment(autoescape=True, trim_blocks=True)
    environment.globals["spans"] = spans
    template = environment.from_string(Path(__file__).with_suffix(".html").read_text(encoding="utf-8"))
    return template.render(
        document=document,
        sources={name: _jpeg_url(content) for name, content in previews.items()},
        sliders=sliders,
        outlines_key=OUTLINES_KEY,
        most_rows=MOST_ROWS,
        first_rows=lambda rows: pd.DataFrame(as_texts(rows.head(MOST_ROWS))),
        as_html=lambda texts: texts.to_html(index=False, border=0, classes="data"),
        is_wide=lambda shown: column_for(shown.figure).width_mm == DOUBLE_COLUMN_MM,
        style=_text_of("roi.css", "style.css"),
        scripts=f"{get_plotlyjs()}\n{_text_of(*_SCRIPTS)}" if sliders else "",
    )


def _text_of(*names: str) -> str:
    return "\n".join((ASSETS / name).read_text(encoding="utf-8") for name in names)


def _jpeg_url(content: bytes) -> str:
    return "data:image/jpeg;base64," + base64.b64encode(content).decode()


def _sliders(findings: Findings, sweep: RoiSweep) -> list[tuple[str, dict[str, str], str]]:
    """For the strongest ROIs of a sweep, each with its most telling pictures: its name, figures and other settings."""
    areas, sliders = sorted(sweep.areas, key=lambda each: each.rank)[:_MOST_SLIDERS], []
    for area in areas:
        best = [name for name in findings.best_images(sweep) if name in area.depths_px]
        names = list(dict.fromkeys([*best, *area.depths_px]))
        pictures = []
        for name in names[: _MOST_PICTURES // len(areas)]:
            picture_of(findings.study.stimuli[name], 900, grey=True).save(
                content := io.BytesIO(), "JPEG", quality=80
            )
            pictures.append(slider_picture(sweep, area, name))
            pictures[-1]["picture"]["url"] = _jpeg_url(content.getvalue())
        settings = slider_settings(sweep, area, sweep.drawn_index) | pictures[0]
        settings["pictures"] = pictures
        figures = {name: as_json(each) for name, each in settings.pop("figures").items()}
        sliders.append((area.name, figures, as_json(settings)))
    return sliders
