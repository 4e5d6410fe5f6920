"""Many images at once, as plain pictures, a page at a time."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from dash import html

from analysis import Stimulus
from analysis._base.words import natural_order
from analysis.figures.overview import CARDS_KEY, Card, image_card
from analysis.figures.picture_urls import THUMBNAIL_PX, picture_url
from analysis.methods.decoding.result import DecodingResult, ImageResult
from analysis.reporting.address import value_in
from dashboard.components.choices import menu, setter, text
from dashboard.components.parts import Children, badge, caption, controls
from dashboard.state.view import View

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
    order = view.get("sort") if view.get("sort") in _ORDERS else "evidence"
    wanted = view.get("find").casefold()
    images = sorted(
        (each for each in result.stimuli if wanted in each.stimulus.casefold()), key=_ORDERS[order]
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
        href = page + view.search(image=name, show=None, find=None, x=None, y=None, **{"from": None})
        cards.append(_card(view, view.study.stimuli[name], image, image_card(result, image), href, overlay))
    chooser = controls(
        text(view, "Find an image", "find", ["from"]),
        menu("Sort by", "sort", list(_ORDERS), order, clears=["from"]),
        *_pager(start, per_page, images),
    )
    return [
        chooser if len(result.stimuli) > 4 else None,
        gallery(cards),
        caption(CARDS_KEY),
    ]


def _pager(start: int, per_page: int, images: Sequence[Any]) -> Children:
    if len(images) <= per_page:
        return [None if images else html.Span("No image has that in its name.")]
    return [
        setter("Earlier", {"from": start - per_page}, disabled=not start),
        html.Span(f"{start + 1} to {min(start + per_page, len(images))} of {len(images):,}"),
        setter("Later", {"from": start + per_page}, disabled=start + per_page >= len(images)),
    ]


def _card(
    view: View, stimulus: Stimulus, image: ImageResult, card: Card, href: str, overlay: str | None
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
    return html.A([frame, html.Div(words, className="text")], href=href, className="panel image-card")
