"""Exhibits of what was looked at."""

from dataclasses import replace

import numpy as np

from analysis.content.kind_shares import kind_map
from analysis.figures.exhibit import Exhibit, Look, Shown, image_called
from analysis.figures.kinds import on_picture_figure, shares_figure
from analysis.methods.kinds.result import Content, MeanContent


def content(result: Content | MeanContent, look: Look) -> Exhibit:
    """With a chosen kind, also that kind on the picture."""
    figures = [Shown("content", shares_figure(result), shows="each kind's share of the fixations")]
    if look.kind_number is not None and (chosen := kind_on_picture(result, look)):
        figures = [replace(figures[0], width=2.6), chosen]
    lines = [
        "Diamonds are the model's means, with 95% intervals.",
        "Under each kind are crops around its four most typical fixations and, below them, two random ones.",
    ]
    if isinstance(result, Content):
        lines += ["A slope is shown by its column's lower and upper half."] * result.term.is_slope
        if any(each.holds_like(result.headline) for each in result.findings):
            lines.append("* It passes the corrected test.")
        if any(each.is_about_content for each in result.findings):
            lines.append("** (shaded) It also passes every guard.")
    lines += ["† It is mostly one picture."] * any(each.is_one_picture for each in result.examples)
    return Exhibit(result.answer, result.detail, figures, " ".join(lines))


def chosen_kind(result: Content | MeanContent, look: Look) -> int:
    """By default the one that the answer is about."""
    if look.kind_number is not None and look.kind_number in result.kinds.numbers:
        return look.kind_number
    if isinstance(result, Content):
        return result.ranked[0].examples.number
    return int(np.argmax([each.value for each in result.estimates])) + 1


def kind_on_picture(result: Content | MeanContent, look: Look) -> Shown | None:
    """None if the kinds were not mapped on that image."""
    study, stimulus, number = result.study, look.image(result.study), chosen_kind(result, look)
    if kind_map(study, stimulus) is None:
        return None
    drawn = on_picture_figure(study, result.kinds, number, stimulus, look.opacity)
    shows = f"{result.kinds.called(number)} on {image_called(stimulus.name)}"
    return Shown(f"kind-{number}-{stimulus.name}", drawn, shows=shows)
