"""Files sent from the browser, streamed into the user's private folder."""

import re
import shutil
from pathlib import Path

from flask import Blueprint, Response, abort, jsonify, request

from analysis.interface.storage import atomic_file, forget_old, private_folder

_KEPT_S = 30 * 86_400
uploads = Blueprint("uploads", __name__)


def _safe_parts(name: str) -> list[str]:
    """Names that stay as typed where they can, and never lead out of their folder."""
    parts = [re.sub(r'[\x00-\x1f<>:"|?*]', "_", part).strip(". ")[-200:] for part in re.split(r"[/\\]", name)]
    return [part for part in parts if part]


def safe_file_name(name: str) -> str:
    return "".join(_safe_parts(name)[-1:]) or "upload"


@uploads.put("/upload/<uuid:batch>")
def upload(batch: object) -> Response:
    folder, parts = private_folder("uploads") / str(batch), _safe_parts(request.args.get("name", ""))
    if not parts:
        abort(400)
    if not folder.exists():
        forget_old(folder.parent.iterdir(), _KEPT_S)
    try:
        with atomic_file(folder.joinpath(*parts)) as file:
            shutil.copyfileobj(request.stream, file)
    except OSError as error:
        abort(Response(str(error.strerror), 507, mimetype="text/plain"))
    return jsonify(batch=str(batch), name=parts[0])


def uploaded_path(batch: str, name: str) -> Path:
    """The file or folder at the top of an upload."""
    return private_folder("uploads").joinpath(*_safe_parts(batch), *_safe_parts(name))
