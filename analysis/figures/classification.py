"""Classification images over their pictures."""

import numpy as np

from analysis.figures.outlines import line_trace, mask_outline
from analysis.figures.overlays import difference_overlay, effect_colours, winner_overlay
from analysis.figures.panels import ColourBar, Panel, panels_figure
from analysis.figures.theme import ON_PICTURE, Figure, colours_of
from analysis.methods.compare.result import DecodingResult
from analysis.study.model import Stimulus


def classification_overlay(result: DecodingResult, name: str) -> str:
    """All levels in one picture: each place has the colour of the level that stands out there."""
    return winner_overlay(
        result.classification_image(name, with_stable=False).values, colours_of(result.term)
    )


def classification_figure(
    result: DecodingResult, name: str, stimulus: Stimulus, picture: str, opacity: float
) -> Figure:
    """Two levels share a panel. More get one each."""
    image, term = result.classification_image(name), result.term
    top = float(np.abs(image.values).max())
    if len(term.levels) == 2:
        lines = [
            line for values in image.values for line in mask_outline(image.stable[0] & (values > 0), stimulus)
        ]
        overlay = difference_overlay(image.values[0], top, effect_colours(term))
        panel = Panel(
            f"{name}: {result[name].verdict.lower()}", overlay, [line_trace(lines, color=ON_PICTURE, width=2)]
        )
        title = f"← decoded as {term.levels[1]}  ·  decoded as {term.levels[0]} →"
        return panels_figure(
            stimulus, picture, [panel], [ColourBar(effect_colours(term), (-1, 1), title, (0.2, 0.8))], opacity
        )
    panels = [
        Panel(
            f"Decoded as {level}",
            difference_overlay(np.maximum(values, 0), top, (colour, "#ffffff", colour)),
            [line_trace(mask_outline(stable & (values > 0), stimulus), color=ON_PICTURE, width=2)],
            colour,
        )
        for level, colour, values, stable in zip(
            term.levels, colours_of(term), image.values, image.stable, strict=True
        )
    ]
    return panels_figure(stimulus, picture, panels, [], opacity)
