"""Downloads: any table of a page, and the files of a finished report."""

import io
import zipfile
from collections.abc import Mapping
from typing import Any

from flask import Blueprint, Response, send_file

from analysis import MeasuresRequest, ModelRequest, data_dictionary, table
from analysis.interface.methods import Per
from analysis.interface.reports import table_bytes
from analysis.interface.studies import csv_bytes
from dashboard.components.tables import result_at, table_named
from dashboard.jobs.receipts import receipt_called
from dashboard.server.posted import asked_view
from dashboard.state.view import View

downloads = Blueprint("downloads", __name__)


@downloads.get("/download/table/", defaults={"page": ""})
@downloads.get("/download/table/<page>")
def result_table(page: str) -> Response:
    view = View(asked_view().query, f"/{page}")
    rows = table_named(result_at(view), view.get("table"))
    return Response(table_bytes(rows, view.study), mimetype="text/csv")


@downloads.get("/download/per/<any(trial, roi, fixation, saccade, transition, participant):per>")
def tidy_table(per: Per) -> Response:
    view = asked_view()
    asked = view.request(MeasuresRequest)
    limits: dict[str, Any] = {
        name: getattr(asked.comparison, name)
        for name in ("where", "window_ms", "fixation_numbers", "time_from")
    }
    rows = table(view.study, per, names=asked.names, union=asked.union, margin_px=asked.margin_px, **limits)
    files = {f"per_{per}.csv": rows, "dictionary.csv": data_dictionary(view.study, per, list(rows))}
    contents = {name: csv_bytes(each) for name, each in files.items()}
    if notes := rows.attrs.get("notes"):
        contents["left_out.txt"] = "\n".join(notes).encode()
    return _zipped(f"per_{per}.zip", contents)


@downloads.get("/download/model")
def model_in_r() -> Response:
    view = asked_view()
    return _zipped("model.zip", view.request(ModelRequest).run(view.study).r_files)


@downloads.get("/report/<receipt_id>/<name>")
def report_file(receipt_id: str, name: str) -> Response:
    receipt = receipt_called(asked_view().study, receipt_id)
    if name == "report.zip":
        return _zipped(name, {each: receipt.content_of(each) for each in receipt.files})
    return send_file(io.BytesIO(receipt.content_of(name)), download_name=name, as_attachment=True)


def _zipped(download_name: str, files: Mapping[str, bytes]) -> Response:
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    buffer.seek(0)
    return send_file(buffer, download_name=download_name, as_attachment=True)
