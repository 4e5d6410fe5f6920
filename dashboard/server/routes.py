"""Files served beside the app: the studies' pictures, and Bootstrap from its Python package."""

import io
import os
from functools import lru_cache
from importlib.resources import files

from flask import Blueprint, Response, abort, request, send_file

from analysis import GazediffError, Stimulus
from analysis.interface.figures import FULL_PX, THUMBNAIL_PX, picture_version
from analysis.interface.studies import picture_of
from dashboard.jobs.board import last_start_s
from dashboard.state.catalog import current_catalog

BOOTSTRAP_URL = "/vendor/bootstrap.min.css"

routes = Blueprint("files", __name__)


@routes.get("/alive")
def alive() -> dict[str, float]:
    """An open page asks every few seconds, and so learns of a restart or of another tab's job."""
    return {"id": os.getpid(), "last_start_s": last_start_s()}


@routes.get(BOOTSTRAP_URL)
def bootstrap() -> Response:
    return send_file(str(files("flask_bootstrap") / "static/bootstrap5/css/bootstrap.min.css"))


@routes.get("/picture/<study_key>")
def picture(study_key: str) -> Response:
    side_px = THUMBNAIL_PX if request.args.get("side", type=int) == THUMBNAIL_PX else FULL_PX
    try:
        stimulus = current_catalog().open(study_key).stimulus(request.args.get("image", ""))
        content = _jpeg(stimulus, side_px, request.args.get("grey") == "1", picture_version(stimulus))
    except GazediffError:
        abort(404)
    return Response(content, mimetype="image/jpeg", headers={"Cache-Control": "private, max-age=86400"})


@lru_cache(maxsize=256)
def _jpeg(stimulus: Stimulus, side_px: int, grey: bool, _version: str) -> bytes:
    buffer = io.BytesIO()
    picture_of(stimulus, side_px, grey).save(buffer, "JPEG", quality=88)
    return buffer.getvalue()
