"""Builds the Dash app. Dash keeps its callbacks in a global registry, so there is one app to a process."""

import importlib
import pkgutil
import tempfile
from typing import Any

import dash
import diskcache
import multiprocess
from flask import Flask

from analysis.interface.storage import ASSETS, forget_old, private_folder
from analysis.interface.words import Interface, worded_for
from dashboard import pages
from dashboard.components import figure_files  # noqa: F401  It has a callback.
from dashboard.components.frame import ADDRESS_INPUTS, NO_SUCH_PAGE, PAGES, first_drawing, shell
from dashboard.jobs.watcher import Watchers
from dashboard.server.downloads import downloads
from dashboard.server.guard import Guard
from dashboard.server.posted import refuse_in_words
from dashboard.server.roi_edits import roi_edits
from dashboard.server.routes import BOOTSTRAP_URL, routes
from dashboard.state.catalog import Catalog
from dashboard.state.uploads import uploads

_CACHE_KEPT_S = 90 * 24 * 3600


def _new_cache() -> diskcache.Cache:
    """Each server has its own, so it never reads one that an earlier server left damaged."""
    folder = private_folder("watchers")
    forget_old(folder.iterdir(), _CACHE_KEPT_S)
    return diskcache.Cache(tempfile.mkdtemp(dir=folder))


def create_app(catalog: Catalog, guard: Guard) -> dash.Dash:
    server: Any = Flask(__name__, static_folder=None)
    server.wsgi_app = worded_for(Interface("page"))(server.wsgi_app)  # Errors name controls, not arguments.
    guard.protect(server)
    catalog.attach(server)
    for blueprint in (routes, uploads, downloads, roi_edits):
        server.register_blueprint(blueprint)
    refuse_in_words(server)
    # A fork would hold the port, and can deadlock once threads or torch have run.
    multiprocess.set_start_method("spawn", force=True)
    app = dash.Dash(
        __name__,
        server=server,
        title="gazediff",
        update_title="",
        assets_folder=str(ASSETS),
        external_stylesheets=[BOOTSTRAP_URL],
        suppress_callback_exceptions=True,
        use_pages=True,
        pages_folder="",
        include_pages_meta=False,
        routing_callback_inputs=ADDRESS_INPUTS,
        background_callback_manager=Watchers(_new_cache(), expire=600),
    )
    app.index_string = app.index_string.replace("<html>", '<html lang="en">').replace(
        "{%favicon%}", '<link rel="icon" href="/assets/icon.svg">'
    )
    for module in pkgutil.iter_modules(pages.__path__, f"{pages.__name__}."):
        importlib.import_module(module.name)
    for name, page in {**PAGES, "not_found_404": NO_SUCH_PAGE}.items():
        dash.register_page(name, page.path, title=f"{page.name} · gazediff", layout=first_drawing(page))
    app.layout = shell()
    return app
