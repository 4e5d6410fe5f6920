"""The exhibit of a mixed model."""

import math

from analysis._base.words import joined
from analysis.figures.exhibit import Exhibit, Look, Shown
from analysis.figures.model import means_figure, residuals_figure
from analysis.methods.model.result import ModelResult
from analysis.methods.model.wording import subject_of

_MOST_PANELS = 6


def model(result: ModelResult, look: Look) -> Exhibit:
    """Two factors to a panel, and a panel for each cell of the others, or else the mean over them."""
    factors = list(result.request.crossed)
    while math.prod(len(result.levels[name]) for name in factors[2:]) > _MOST_PANELS:
        factors.pop()
    figures = []
    for panel in (mean.levels for mean in result.means_by(*factors[2:])):
        by = f" by {joined(factors[:2])}" if factors else ""
        where = "".join(f", with {name} = {level}" for name, level in panel.items())
        shows = f"{subject_of(result)}{by}{where}"
        figures.append(
            Shown(
                "-".join(["model-means", *panel.values()]), means_figure(result, factors, panel), shows=shows
            )
        )
    caption = (
        f"Dots are the model's {'geometric' if result.is_logged else 'marginal'} means, with 95% intervals"
    )
    if averaged := [name for name in result.request.crossed if name not in factors]:
        caption += f", averaged over {joined(averaged)}"
    caption += "."
    if factors:
        caption += " Two means can differ though their intervals overlap: the contrasts test that."
    if result.residuals:
        shows = "the model's residuals against a normal distribution"
        figures.append(Shown("model-residuals", residuals_figure(result.residuals), 0.8, shows))
        caption += " Residuals that are normal lie on the dashed line."
    return Exhibit(result.answer, result.detail, figures, caption)
