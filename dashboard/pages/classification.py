"""Where the decoder sees each level: one image large, or many."""

from functools import partial

from dash import html

from analysis.interface.figures import Exhibit, Look, classification_overlay, colours_of, exhibit_of
from dashboard.components import live
from dashboard.components.choices import toggle
from dashboard.components.decoders import DECODER_FIELDS, decoded, training_status
from dashboard.components.figures import figures_of
from dashboard.components.frame import Page, add_page
from dashboard.components.gallery import gallery_fields, image_gallery
from dashboard.components.parts import Children, answer, caption, controls, panel
from dashboard.components.settings import setting
from dashboard.state.view import View, once

_IMAGES_A_PAGE = 12
_SHOWN = {"one": "One image", "all": "All images"}


def _asks_for_all(view: View) -> bool:
    return view.get("show") == "all"


def _shows_all(view: View) -> bool:
    return _asks_for_all(view) and decoded(view).has_accuracy


@once
def _exhibit(view: View) -> Exhibit:
    return exhibit_of(decoded(view), view.look, view.page)


def _answer(view: View) -> html.Div:
    return (
        answer(decoded(view).answer)
        if _shows_all(view)
        else answer(_exhibit(view).title, _exhibit(view).detail)
    )


def _pictures(view: View) -> Children:
    if not _shows_all(view):
        return [figures_of(_exhibit(view)), caption(_exhibit(view).caption)]
    result = decoded(view)
    swatches = zip(result.term.levels, colours_of(result.term), strict=True)
    key = [html.Span(f"Decoded as {level}", style={"borderColor": colour}) for level, colour in swatches]
    return [
        html.P(key, className="key"),
        *image_gallery(view, result, view.page, _IMAGES_A_PAGE, partial(classification_overlay, result)),
        caption("Noise makes such pictures too, so read one only where its verdict is a difference."),
    ]


add_page(
    Page(
        "/classification",
        "Classification images",
        [
            live.result(_answer),
            panel(
                controls(
                    *DECODER_FIELDS,
                    lambda view: toggle("Show", "show", _SHOWN, "all" if _asks_for_all(view) else "one"),
                    setting(
                        Look, "opacity", slides=(0, 1, 0.05), applies=lambda view: not _asks_for_all(view)
                    ),
                    *gallery_fields(_asks_for_all),
                ),
                live.result(_pictures),
            ),
            live.result(training_status),
        ],
        question="Where?",
        place=2,
        needs_term=True,
        terms=("Adjusted p",),
    )
)
