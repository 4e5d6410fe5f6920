"""Serving the dashboard on loopback."""

import logging
import os
import secrets
import socket
import threading
import webbrowser
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlencode

import waitress
from flask import Flask

from analysis import CompareRequest, GazediffError
from analysis.interface.importing import DEMOS_AT_LAUNCH, MAX_FILE_BYTES, demo_folder
from analysis.interface.words import require_range
from dashboard.jobs.watcher import end_watchers
from dashboard.server.app import create_app
from dashboard.server.file_types import use_standard_file_types
from dashboard.server.guard import Guard
from dashboard.state.catalog import Catalog
from dashboard.state.view import View

HOST = "127.0.0.1"
USUAL_PORT = 8050


def serve(study: Path | None, port: int | None, open_browser: bool, note: Callable[..., None]) -> None:
    catalog = Catalog([study] if study else map(demo_folder, DEMOS_AT_LAUNCH), shows_demos=not study)
    if study:  # Refused here, a damaged demo would bar the way to the user's other studies.
        catalog.open(catalog.first_key)
    use_standard_file_types()
    listener = _listen(port)
    port = listener.getsockname()[1]
    token = os.environ.get("GAZEDIFF_TOKEN") or secrets.token_urlsafe(24)
    guard = Guard(token, port)
    app = create_app(catalog, guard)
    server = waitress.create_server(
        app.server,
        sockets=[listener],
        threads=12,
        max_request_body_size=MAX_FILE_BYTES,
    )
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # A page's scripts always queue briefly.

    def address(key: str) -> str:
        return f"http://{HOST}:{port}/?{urlencode({'token': key})}"

    note(f"gazediff is running at {address(token)}", "Press Ctrl-C to stop it. Running jobs carry on.")
    if open_browser:
        threading.Thread(target=webbrowser.open, args=[address(guard.one_time_token())], daemon=True).start()
    threading.Thread(target=_warm_up, args=[app.server], daemon=True).start()
    try:
        server.run()
    finally:
        end_watchers()


def _warm_up(server: Flask) -> None:
    """While the browser loads its scripts, reads what the first page needs. It starts no analysis."""
    with server.app_context(), suppress(GazediffError, OSError):
        view = View({})
        if result := view.request(CompareRequest).stored(view.study):
            _ = result.detail


def _listen(port: int | None) -> socket.socket:
    if port is not None:
        require_range("The port", port, 0, 65_535)
    try:
        return socket.create_server((HOST, USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return socket.create_server((HOST, 0))
        raise GazediffError(f"Port {port} is in use or not allowed. Choose another with --port.") from error
