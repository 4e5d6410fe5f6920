"""Downloads: any figure or table of a page, and the files of a finished report."""

import io
import zipfile
from collections.abc import Mapping
from typing import Any

import pandas as pd
from flask import Blueprint, Response, abort, send_file

from analysis import GazediffError, ModelRequest, RoiRequest, data_dictionary, table
from analysis.figures.exhibits.places import roi_sensitivity
from analysis.methods.measures.tables import Per
from analysis.reporting.address import request_at
from analysis.reporting.folder import table_bytes, written_files
from analysis.reporting.pins import result_at_hand
from analysis.study.csv_text import csv_bytes
from dashboard.jobs.board import Board
from dashboard.jobs.tasks import ReportTask
from dashboard.server.posted import asked_view, posted

downloads = Blueprint("downloads", __name__)
# These are drawn partly by the margin slider's script, so they are made again from their data.
_ROI_FIGURES = ("roi-picture", "roi-means", "roi-curve")


@downloads.post("/api/download/<any(svg, pdf, png):kind>")
def figure_file(kind: str) -> Response:
    from analysis.figures.printing.files import printed  # matplotlib would slow every launch.
    from analysis.figures.printing.paper import column_for

    view, asked = posted()
    figure = asked.get("figure")
    if asked["name"] in _ROI_FIGURES:
        exhibit = roi_sensitivity(view.request(RoiRequest).run(view.study), view.look)
        figure = exhibit.figures[_ROI_FIGURES.index(asked["name"])].figure
    if not figure or not figure["data"]:
        raise GazediffError("This figure has nothing to show yet.")
    return Response(
        printed(figure, view.study, column_for(figure), kind)[0], mimetype="application/octet-stream"
    )


@downloads.post("/api/download/csv")
def table_file() -> Response:
    view, asked = posted()
    header, *rows = asked["rows"]
    names = [name if header.count(name) == 1 else f"{name} {n}" for n, name in enumerate(header, 1)]
    return Response(table_bytes(pd.DataFrame(rows, columns=names), view.study), mimetype="text/csv")


@downloads.get("/download/table/", defaults={"page": ""})
@downloads.get("/download/table/<page>")
def result_table(page: str) -> Response:
    view = asked_view()
    asked = request_at(f"/{page}", view.query, view.study)
    if (result := result_at_hand(asked, view.study)) is None:
        abort(404)
    rows = result.more_tables.get(view.get("table"), result.table)
    return Response(table_bytes(rows, view.study), mimetype="text/csv")


@downloads.get("/download/per/<any(trial, roi, fixation, transition):per>")
def tidy_table(per: Per) -> Response:
    view = asked_view()
    asked = view.request(RoiRequest)
    limits: dict[str, Any] = {
        name: getattr(asked.comparison, name) for name in ("where", "window_ms", "fixation_numbers")
    }
    rows = table(view.study, per, names=asked.names, union=asked.union, **limits)
    files = {f"per_{per}.csv": rows, "dictionary.csv": data_dictionary(view.study, per, list(rows))}
    return _zipped(f"per_{per}.zip", {name: csv_bytes(each) for name, each in files.items()})


@downloads.get("/download/model")
def model_in_r() -> Response:
    view = asked_view()
    return _zipped("model.zip", view.request(ModelRequest).run(view.study).r_files)


@downloads.get("/report/<job_id>/<name>")
def report_file(job_id: str, name: str) -> Response:
    jobs = Board.of(asked_view().study).jobs()
    task = next((job.order.task for job in jobs if job.id == job_id), None)
    if not isinstance(task, ReportTask):
        abort(404)
    names = [each for each in written_files(task.out) if (task.out / each).is_file()]
    if name in names:
        return send_file(task.out / name, as_attachment=True)
    if name != "report.zip" or not names:
        abort(404)
    return _zipped(name, {each: (task.out / each).read_bytes() for each in names})


def _zipped(download_name: str, files: Mapping[str, bytes]) -> Response:
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    buffer.seek(0)
    return send_file(buffer, download_name=download_name, as_attachment=True)
