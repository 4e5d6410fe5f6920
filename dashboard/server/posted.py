"""What a page has posted, and how it is refused."""

from typing import Any

from flask import Flask, request

from analysis import GazediffError
from dashboard.state.view import View


def posted() -> tuple[View, dict[str, Any]]:
    content: Any = request.json
    return View.from_search(content["search"]), content


def asked_view() -> View:
    """The view in the request's own address."""
    return View.from_search(request.query_string.decode())


def refuse_in_words(server: Flask) -> None:
    def refusal(error: Exception) -> Any:
        # To a page's script a refusal is an answer like any other, and no fault for the console to log.
        if request.path.startswith("/api/"):
            return {"problem": str(error)}
        return str(error), 400, {"Content-Type": "text/plain; charset=utf-8"}

    for kind in (GazediffError, OSError):
        server.register_error_handler(kind, refusal)
