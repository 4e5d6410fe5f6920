"""An ROI sweep in plain sentences, the same on screen and on the command line."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from analysis._base.words import counted, joined, p_equals, p_value, signed
from analysis.inference.anova import Effect
from analysis.method.tested import Tested
from analysis.methods.measures.areas import ANY_ROI
from analysis.methods.measures.result import Key, finding_of
from analysis.methods.measures.wording import size_of

if TYPE_CHECKING:
    from analysis.methods.roi.result import AreaSweep, RoiSweep

ANOVA_HEADINGS = ("Effect", "F", "df", "p", "Classical p", "Partial η²")
_CENSORING = (
    "Waits are restricted means up to {}, which every level was watched for. A trial that has not got "
    "there by then counts as that, and one that ends sooner as what longer trials went on to take."
)


def margin(sweep: RoiSweep, margin_px: float) -> str:
    pixels, px_per_degree = f"{signed(margin_px, 'g')} px", sweep.study.px_per_degree
    return f"{signed(margin_px / px_per_degree, '.2f')}° ({pixels})" if px_per_degree else pixels


def _called(area: AreaSweep) -> str:
    return "the ROI" if area.name == ANY_ROI else f"‘{area.name}’"


def subject(sweep: RoiSweep) -> str:
    where = (
        _called(sweep.area())
        if sweep.headline.passes or len(sweep.areas) == 1
        else f"any of {len(sweep.areas)} ROIs"
    )
    return f"the {sweep.measure.label.lower()} in {where}"


def _telling_index(sweep: RoiSweep) -> int:
    """Of the ROI as drawn or, if the sweep owes its verdict to other margins, of the nearest that passes."""
    main = sweep.area().main
    if not sweep.headline.passes or main is None or not main.is_significant.any():
        return sweep.drawn_index
    passing = [index for index, passes in enumerate(main.is_significant) if passes]
    return min(passing, key=lambda index: abs(sweep.margins_px[index]))


def particulars(sweep: RoiSweep) -> str:
    area, index = sweep.area(), _telling_index(sweep)
    size = size_of(
        finding_of(Key("", area.name), sweep.term, area, area.estimate, index, area.by_person[:, :, index]),
        sweep.measure,
    )
    where = "as drawn" if sweep.margins_px[index] == 0 else f"at {margin(sweep, sweep.margins_px[index])}"
    return size and f": {where}, {size}"


def leads(sweep: RoiSweep) -> list[str]:
    """Single images, and single margins."""
    images = [
        each.stimulus for area in sweep.areas for each in area.stimuli if each.holds_like(sweep.headline)
    ]
    margins = sum(int(area.main.is_significant.sum()) for area in sweep.areas if area.main)
    return [*dict.fromkeys(images), *([counted(margins, "margin")] if margins else [])]


def over_images(area: AreaSweep) -> str:
    names = list(area.depths_px)
    return f"of {names[0]} alone" if len(names) == 1 else f"means over {len(names):,} images"


def details(sweep: RoiSweep) -> list[str]:
    lead = sweep.area()
    margins = counted(len(sweep.margins_px), "margin")
    covered = f"{margins} of {len(sweep.areas)} ROIs" if len(sweep.areas) > 1 else margins
    lines = [f"That p covers {covered}.", f"The numbers are {over_images(lead)}."]
    if others := [each.name for each in sweep.areas if each is not lead and each.holds_like(sweep.headline)]:
        lines.append(f"It also differs in {joined([f'‘{name}’' for name in others])}.")
    if lead.main:
        passing = int(lead.main.is_significant.sum())
        if lead.flips_px(sweep.margins_px):
            how_many = f"{counted(passing, 'margin')}, so its verdict depends on the margin"
        else:
            how_many = "every margin" if passing else "no margin"
        lines.append(f"Taken one by one, {_called(lead)} passes at {how_many}.")
    if sweep.meeting:
        one, other, margin_px = sweep.meeting
        how = f"begin to meet at {margin(sweep, math.ceil(margin_px))}" if margin_px else "overlap as drawn"
        lines.append(f"‘{one}’ and ‘{other}’ {how}.")
    return lines


def means_at(sweep: RoiSweep, area: AreaSweep, index: int) -> str:
    def one(name: str, mean: float, reached: float) -> str:
        got_there = f" ({reached:.0%} of trials got there)" if sweep.measure.is_wait else ""
        return f"{name} {'–' if math.isnan(mean) else sweep.measure.amount(mean)}{got_there}"

    return "; ".join(map(one, sweep.term.cells, area.means[:, index], area.reached[:, index]))


def test_at(area: AreaSweep, index: int) -> str:
    if (main := area.main) is None:
        return "too few participants for an ANOVA"
    return f"F({main.df1}, {main.df2}) = {_number(main.F[index], '.2f')}, {p_equals(main.p_valid[index])}"


def eroded_at(sweep: RoiSweep, area: AreaSweep, index: int) -> str:
    names = area.eroded_away(sweep.margins_px[index])
    return f"Eroded away, and so never fixated: {joined(names)}." if names else ""


def anova_row(area: AreaSweep, effect: Effect, index: int) -> list[str]:
    return [
        area.anova.name_of(effect),
        _number(effect.F[index], ".2f"),
        f"{effect.df1}, {effect.df2}",
        p_value(effect.p_valid[index]),
        p_value(effect.p[index]),
        _number(effect.partial_eta_squared[index], ".2f").removeprefix("0"),
    ]


def _number(value: float, form: str) -> str:
    return "–" if math.isnan(value) else format(value, form)


def smaller_versus_larger(sweep: RoiSweep, area: AreaSweep, smaller_px: float) -> list[str]:
    """Prosser et al.'s comparison: the ROIs as drawn against eroded ones."""
    larger, smaller = (sweep.margins_px.index(each) for each in (0, smaller_px))
    lines = [
        f"Larger ROIs, as drawn: {test_at(area, larger)}.",
        f"Smaller ROIs, {margin(sweep, smaller_px)}: {test_at(area, smaller)}.",
    ]
    if main := area.main:
        lines.append(
            "The verdicts agree."
            if main.is_significant[larger] == main.is_significant[smaller]
            else "The verdict flips."
        )
    return lines


def method_notes(sweep: RoiSweep) -> list[str]:
    names, lead = sorted({roi.name for roi in sweep.request.chosen(sweep.study)}), sweep.area()
    how = "" if len(names) == 1 else ", taken together" if len(sweep.areas) == 1 else ", each apart"
    limit = [_CENSORING.format(sweep.measure.amount(lead.limit))] if lead.limit is not None else []
    return [f"ROI: {joined(names)}{how}.", *limit, lead.anova.description]


def method_text(sweep: RoiSweep) -> str:
    return (
        "To see whether the ROIs' size mattered (Prosser et al., 2026), we "
        f"took the {sweep.measure.label.lower()} with "
        f"each ROI eroded and dilated by a Euclidean disk, at {counted(len(sweep.margins_px), 'margin')} from "
        f"{margin(sweep, min(sweep.margins_px))} to {margin(sweep, max(sweep.margins_px))}. "
        "One permutation p covered all "
        f"margins and ROIs by the maximum statistic. {' '.join(method_notes(sweep)[1:])} Classical p-values were "
        "Greenhouse–Geisser corrected within participants, and taken from sign flips between groups."
    )


def results_text(sweep: RoiSweep) -> str:
    area, index, sentences = sweep.area(), sweep.drawn_index, []
    for effect in area.anova.effects:
        name, ratio, degrees, _, _, size = anova_row(area, effect, index)
        sphericity = ""
        if effect.epsilon is not None and effect.p_flipped is None:
            sphericity = ", ε = " + f"{effect.epsilon[index]:.2f}".removeprefix("0")
        p = p_equals(effect.p_valid[index])
        sentences.append(f"{name}, F({degrees}) = {ratio}{sphericity}, {p}, ηp² = {size}")
    effects = f" The ANOVA gave: {'; '.join(sentences)}." if sentences else ""
    means = (
        f"For {_called(area)} at a margin of {margin(sweep, sweep.margins_px[index])}, "
        f"the means were: {means_at(sweep, area, index)}."
    )
    return f"{Tested.results(sweep)} {means}{effects}"
