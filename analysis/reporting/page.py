"""The report as one HTML file that opens offline."""

import base64
import io
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import jinja2
import pandas as pd
from plotly.offline import get_plotlyjs

from analysis._base.assets import ASSETS
from analysis._base.words import as_texts, capitalised
from analysis.figures.exhibit import Exhibit
from analysis.figures.roi import slider_picture, slider_settings
from analysis.figures.theme import as_json
from analysis.method.result import Result
from analysis.method.tested import Tested
from analysis.methods.roi.result import RoiSweep
from analysis.reporting.abstract import disagreement
from analysis.reporting.findings import Findings
from analysis.study.picture import picture_of

_MOST_ROWS, _MOST_PICTURES, _MOST_SLIDERS = 300, 10, 5
_SCRIPTS = ("_widgets.js", "figure.js", "roi_picture.js", "roi_margin.js")


def report_page(
    findings: Findings, manuscript: Mapping[str, list[str]], previews: Mapping[int, bytes]
) -> str:
    """`previews` has a JPEG of each figure, by the `id` of its `Shown`."""

    def images(exhibit: Exhibit) -> list[tuple[str, str, int]]:
        alone = 98 if len(exhibit.figures) == 1 and "xaxis2" in exhibit.figures[0].figure["layout"] else 48
        return [
            (each.name, _jpeg_url(previews[id(each)]), 32 if len(exhibit.figures) > 2 else alone)
            for each in exhibit.figures
        ]

    sections = [
        (
            section.heading,
            _sliders(findings, section.result),
            [(each, images(each)) for each in section.exhibits],
            _tables(section.result),
        )
        for section in findings.sections
    ]
    others = [
        each
        for each in findings.sections
        if isinstance(each.result, Tested) and each.result.request != findings.main.request
    ]
    template = jinja2.Environment(autoescape=True).from_string(
        Path(__file__).with_suffix(".html").read_text(encoding="utf-8")
    )
    return template.render(
        study=findings.study,
        subtitle=findings.subtitle,
        main=findings.main,
        abstract=[
            (each.heading, getattr(each.result, "finding", ""), disagreement(findings.main, each.result))
            for each in others
        ],
        sections=sections,
        manuscript=manuscript,
        style=_text_of("roi.css", "style.css"),
        scripts=f"{get_plotlyjs()}\n{_text_of(*_SCRIPTS)}"
        if any(sliders for _, sliders, *_ in sections)
        else "",
    )


def _text_of(*names: str) -> str:
    return "\n".join((ASSETS / name).read_text(encoding="utf-8") for name in names)


def _tables(result: Result[Any]) -> dict[str, str]:
    tables = {}
    for name, table in {"table": result.table, **result.more_tables}.items():
        if 0 < len(table) <= _MOST_ROWS:
            tables[capitalised(name)] = pd.DataFrame(as_texts(table)).to_html(
                index=False, border=0, classes="data"
            )
    return tables


def _jpeg_url(content: bytes) -> str:
    return "data:image/jpeg;base64," + base64.b64encode(content).decode()


def _sliders(findings: Findings, sweep: Result[Any]) -> list[tuple[str, str]]:
    """For the strongest ROIs of a sweep, each with its most telling pictures."""
    if not isinstance(sweep, RoiSweep):
        return []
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
        settings = slider_settings(sweep, area, sweep.drawn_index) | pictures[0] | {"pictures": pictures}
        sliders.append((area.name, as_json(settings)))
    return sliders
