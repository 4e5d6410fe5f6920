"""Many images at once, as plain pictures, a page at a time."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from dash import html

from analysis import DecodingResult, ImageResult, Stimulus
from analysis.interface.addresses import value_in
from analysis.interface.figures import CARDS_KEY, THUMBNAIL_PX, Card, image_card, picture_url
from analysis.interface.words import natural_order
from dashboard.components import live
from dashboard.components.choices import link_with, menu, setter, typed
from dashboard.components.parts import Children, badge, caption, controls
from dashboard.state.view import View

_MOST_AT_A_GLANCE = 4
_ORDERS: dict[str, Callable[[ImageResult], Any]] = {
    "evidence": lambda each: each.rank,
    "accuracy": lambda each: -(each.accuracy or 0),
    "name": lambda each: natural_order(each.stimulus),
}


def gallery(cards: Iterable[Any]) -> html.Div:
    return html.Div(list(cards), className="gallery")


def image_gallery(
    view: View,
    result: DecodingResult,
    page: str,
    per_page: int,
    overlay_of: Callable[[str], str] | None = None,
) -> Children:
    """Each card leads to its image on this page."""
    wanted = view.get("find").casefold()
    images = sorted(
        (each for each in result.stimuli if wanted in each.stimulus.casefold()), key=_ORDERS[_order(view)]
    )
    start = (
        min(max(value_in(view.query, "from", int) or 0, 0), max(len(images) - 1, 0)) // per_page * per_page
    )
    shown, cards = images[start : start + per_page], []
    for image in shown:
        name = (
            image.stimulus
            if image.stimulus in view.study.stimuli
            else result.design().picture_for(image.stimulus)
        )
        overlay = overlay_of(image.stimulus) if overlay_of else None
        cards.append(_card(view, view.study.stimuli[name], image, image_card(result, image), page, overlay))
    return [gallery(cards), _pager(start, per_page, images), caption(CARDS_KEY)]


def gallery_fields(applies: Callable[[View], bool] = lambda _: True) -> list[live.Draw]:
    def is_long(view: View) -> bool:
        return applies(view) and (len(view.study.stimuli) > _MOST_AT_A_GLANCE or "find" in view.query)

    def find(view: View) -> html.Label | None:
        return (
            typed(view, "Find an image", "find", is_number=False, clears=["from"]) if is_long(view) else None
        )

    def sort(view: View) -> html.Label | None:
        return (
            menu("Sort by", "sort", list(_ORDERS), _order(view), clears=["from"]) if is_long(view) else None
        )

    return [find, sort]


def _order(view: View) -> str:
    return view.get("sort") if view.get("sort") in _ORDERS else "evidence"


def _pager(start: int, per_page: int, images: Sequence[Any]) -> Any:
    if len(images) <= per_page:
        return None if images else html.P("No image has that in its name.")
    return controls(
        setter("Earlier", {"from": start - per_page}, disabled=not start),
        html.Span(f"{start + 1} to {min(start + per_page, len(images))} of {len(images):,}"),
        setter("Later", {"from": start + per_page}, disabled=start + per_page >= len(images)),
    )


def _card(
    view: View, stimulus: Stimulus, image: ImageResult, card: Card, page: str, overlay: str | None
) -> html.A:
    picture = picture_url(view.study, stimulus, grey=overlay is not None, side_px=THUMBNAIL_PX)
    layers = [html.Img(src=source, alt="") for source in (picture, overlay, card.outline) if source]
    frame = html.Div(
        layers, className="layers", style={"aspectRatio": f"{stimulus.width_px} / {stimulus.height_px}"}
    )
    words = [
        html.H3(image.stimulus, title=image.stimulus),
        badge(image),
        *map(caption, card.lines),
    ]
    changes = {"image": stimulus.name} | dict.fromkeys(("show", "find", "from", "x", "y"))
    return link_with([frame, html.Div(words, className="text")], page, changes, className="panel image-card")
