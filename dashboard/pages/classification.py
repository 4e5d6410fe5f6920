"""Where the decoder sees each level: one image large, or many."""

from functools import partial

from dash import html

from analysis import GazediffError
from analysis.catalogue import exhibit_of
from analysis.figures.classification import classification_overlay
from analysis.figures.theme import colours_of
from dashboard.components import frame
from dashboard.components.choices import slider, toggle
from dashboard.components.decoders import chosen_result
from dashboard.components.gallery import image_gallery
from dashboard.components.parts import Children, answer, caption, controls
from dashboard.components.results import exhibited
from dashboard.state.view import View

_IMAGES_A_PAGE = 12


def body(view: View) -> Children:
    decoded, look = chosen_result(view), view.look
    if (result := decoded.result) is None:
        return decoded.waiting()
    fields = [*decoded.fields, toggle("Show", "show", {"one": "One image", "all": "All images"}, look.show)]
    if look.show == "all" and result.has_accuracy:
        swatches = zip(result.term.levels, colours_of(result.term), strict=True)
        key = [html.Span(f"Decoded as {level}", style={"borderColor": colour}) for level, colour in swatches]
        return [
            answer(result.answer),
            controls(*fields),
            *decoded.status,
            html.P(key, className="key"),
            *image_gallery(
                view, result, "/classification", _IMAGES_A_PAGE, partial(classification_overlay, result)
            ),
            caption("Noise makes such pictures too, so read one only where its verdict is a difference."),
        ]
    try:
        exhibit = exhibit_of(result, look, "/classification")
    except GazediffError as error:
        return [answer(str(error)), controls(*fields), *decoded.status]
    first, figures = exhibited(exhibit, *fields, slider("Opacity", "opacity", look.opacity, 0, 1, 0.05))
    return [first, *decoded.status, figures]


frame.PAGES["/classification"] = frame.Page("Classification images", body)
