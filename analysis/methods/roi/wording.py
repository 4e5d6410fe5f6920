"""An ROI sweep in plain sentences, the same on screen and on the command line."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np

from analysis._base.words import (
    capitalised,
    counted,
    image_called,
    joined,
    joined_images,
    p_equals,
    p_value,
    signed,
)
from analysis.inference.anova import AnovaRow
from analysis.methods.measures.areas import ANY_ROI
from analysis.methods.measures.sizes import caveats_of, in_apa_style, size_of
from analysis.methods.measures.waits import waits_step
from analysis.methods.roi.settings import paper_margin_px
from analysis.pipeline import sentences

if TYPE_CHECKING:
    from analysis.methods.roi.result import AreaSweep, RoiSweep

ANOVA_HEADINGS = ("Effect", "F", "df", "Plain p", "Robust p", "Partial η²")


def margin(sweep: RoiSweep, margin_px: float) -> str:
    pixels, px_per_degree = f"{signed(margin_px, 'g')} px", sweep.study.px_per_degree
    return f"{signed(margin_px / px_per_degree, '.2f')}° ({pixels})" if px_per_degree else pixels


def _called(area: AreaSweep) -> str:
    return "the ROI" if area.name == ANY_ROI else f"‘{area.name}’"


def name_of(sweep: RoiSweep, area: AreaSweep) -> str:
    return f"the {sweep.measure.label.lower()} in {_called(area)}"


def subject(sweep: RoiSweep) -> str:
    if sweep.headline.passes or len(sweep.areas) == 1:
        return name_of(sweep, sweep.area())
    return f"the {sweep.measure.label.lower()} in any of {len(sweep.areas)} ROIs"


def telling_index(sweep: RoiSweep, area: AreaSweep) -> int:
    """The index of the margin that the text describes: the nearest to 0 that passes as the sweep does, or else 0's."""
    passing = [index for index, each in enumerate(area.findings) if each.holds_like(sweep.headline)]
    return min(passing, key=lambda index: abs(sweep.margins_px[index]), default=sweep.drawn_index)


def _where(sweep: RoiSweep, index: int) -> str:
    return "as drawn" if sweep.margins_px[index] == 0 else f"at {margin(sweep, sweep.margins_px[index])}"


def particulars(sweep: RoiSweep) -> str:
    index = telling_index(sweep, area := sweep.area())
    size = size_of(area.findings[index], sweep.measure)
    return size and f": {_where(sweep, index)}, {size}"


def leads(sweep: RoiSweep) -> list[str]:
    images = (
        each.stimulus for area in sweep.areas for each in area.stimuli if each.holds_like(sweep.headline)
    )
    return list(dict.fromkeys(images))


def over_images(area: AreaSweep) -> str:
    names = list(area.depths_px)
    return f"of {image_called(names[0])} alone" if len(names) == 1 else f"means over {len(names):,} images"


def details(sweep: RoiSweep) -> list[str]:
    lead = sweep.area()
    margins = counted(len(sweep.margins_px), "margin")
    covered = f"{margins} of {len(sweep.areas)} ROIs" if len(sweep.areas) > 1 else margins
    lines = [f"That p covers {covered}."]
    if sweep.headline.passes:
        lines += [*caveats_of(lead.findings[telling_index(sweep, lead)], sweep.measure), *_waits(sweep, lead)]
    return [*lines, *_over_margins(sweep)]


def _waits(sweep: RoiSweep, area: AreaSweep) -> list[str]:
    if area.limit is None:
        return []
    reached = area.reached[:, telling_index(sweep, area)]
    shares = [
        f"{share:.0%} of trials with {cell}" for cell, share in zip(sweep.term.cells, reached, strict=True)
    ]
    limit = sweep.measure.amount(area.limit)
    return [f"These are restricted means, up to {limit}; the ROI was reached in {joined(shares, 12)}."]


def _passing_margins(sweep: RoiSweep, area: AreaSweep) -> str:
    """Say at which margins the ANOVA passes.

    The result is said to depend on the edge only if it changes at a margin that a researcher might well have chosen.
    """
    passing = sorted(np.array(sweep.margins_px)[area.main.is_significant])
    if len(passing) in (0, len(sweep.margins_px)):
        return "every margin" if passing else "no margin"
    text = f"{len(passing)} of {counted(len(sweep.margins_px), 'margin')}"
    flips_px = area.flips_px(sweep.margins_px)
    if len(passing) > 1 and not any(passing[0] < each < passing[-1] for each in flips_px):
        text += f", from {margin(sweep, passing[0])} to {margin(sweep, passing[-1])}"
    is_fragile = any(abs(each) <= abs(paper_margin_px(sweep.study)) for each in flips_px)
    return f"{text}, so it depends on where the edge is drawn" if is_fragile else text


def _over_margins(sweep: RoiSweep) -> list[str]:
    lead, lines = sweep.area(), []
    if sweep.headline.passes and len(sweep.margins_px) > 1:
        test = "the model's test" if lead.anova.is_of_model else "the ANOVA"
        lines.append(
            f"Without that correction, {test} of {_called(lead)} passes at {_passing_margins(sweep, lead)}."
        )
    if others := [each.name for each in sweep.areas if each is not lead and each.holds_like(sweep.headline)]:
        lines.append(f"The sweep also passes in {joined([f'‘{name}’' for name in others])}.")
    if sweep.meeting:
        one, other, margin_px = sweep.meeting
        how = f"begin to meet at {margin(sweep, math.ceil(margin_px))}" if margin_px else "overlap as drawn"
        lines.append(f"‘{one}’ and ‘{other}’ {how}.")
    return lines


def means_at(sweep: RoiSweep, area: AreaSweep, index: int) -> str:
    def one(name: str, mean: float, reached: float) -> str:
        got_there = f" ({reached:.0%} of trials got there)" if sweep.measure.is_wait else ""
        return f"{name}: {'–' if math.isnan(mean) else sweep.measure.amount(mean)}{got_there}"

    return "; ".join(map(one, sweep.term.cells, area.means[:, index], area.reached[:, index]))


def df2_at(effect: AnovaRow, index: int) -> float | None:
    df = float(effect.df2[index])
    return None if math.isnan(df) else int(df) if df.is_integer() else df


def _degrees(effect: AnovaRow, index: int) -> str:
    return f"{effect.df1}, {_number(effect.df2[index], '.1f').removesuffix('.0')}"


def _test(effect: AnovaRow, index: int) -> str:
    """An ANOVA's test in APA style. An F is printed only beside the p that belongs to it."""
    ratio, valid_p = _number(effect.F[index], ".2f"), p_equals(effect.p_valid[index])
    classical = f"F({_degrees(effect, index)}) = {ratio}"
    if effect.p_flipped is not None:
        return f"permutation {valid_p} (assuming equal variances, {classical}, {p_equals(effect.p[index])})"
    if effect.is_permuted:
        return f"F = {ratio}, permutation {valid_p}"
    if effect.epsilon is not None:
        return f"{classical}, ε = {f'{effect.epsilon[index]:.2f}'.removeprefix('0')}, {valid_p}"
    return f"{classical}, {valid_p}"


def test_at(area: AreaSweep, index: int) -> str:
    return _test(area.main, index)


def eroded_at(sweep: RoiSweep, area: AreaSweep, index: int) -> str:
    names = area.eroded_away(sweep.margins_px[index])
    return f"Eroded away, and so never fixated: {joined_images(names)}." if names else ""


def anova_row(area: AreaSweep, effect: AnovaRow, index: int) -> list[str]:
    return [
        area.anova.name_of(effect),
        _number(effect.F[index], ".2f"),
        _degrees(effect, index),
        p_value(effect.p[index]),
        p_value(effect.p_valid[index]),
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
    do_agree = area.main.is_significant[larger] == area.main.is_significant[smaller]
    return [*lines, "The verdicts agree." if do_agree else "The verdict flips."]


def method_notes(sweep: RoiSweep) -> list[str]:
    names, lead = sorted({roi.name for roi in sweep.request.chosen(sweep.study)}), sweep.area()
    how = "" if len(names) == 1 else ", taken together" if len(sweep.areas) == 1 else ", each apart"
    return [f"ROI: {joined(names)}{how}.", lead.anova.description]


def method_text(sweep: RoiSweep) -> str:
    margins_px, area = sweep.margins_px, sweep.area()
    lines = [
        f"To see whether the ROIs' size mattered (Prosser et al., 2026), we took the {sweep.measure.label.lower()} "
        f"with each ROI eroded and dilated by a Euclidean disk, at {counted(len(margins_px), 'margin')} from "
        f"{margin(sweep, min(margins_px))} to {margin(sweep, max(margins_px))}.",
        waits_step() if area.limit is not None else "",
        *_anova_steps(sweep),
        "Each image's ROI was also tested alone, as drawn."
        if any(each.stimuli for each in sweep.areas)
        else "",
    ]
    return " ".join(filter(None, lines))


def _anova_steps(sweep: RoiSweep) -> list[str]:
    anova = sweep.area().anova
    if anova.is_of_model:
        return []
    pooled = ", with a participant's trials of an image pooled" if sweep.measure.is_share_of_gaze else ""
    lines = [
        f"Each margin also had an ANOVA, which holds for these pictures only{pooled}. {anova.description}"
    ]
    if any(each.p_flipped is not None for each in anova.effects):
        lines.append(
            "Since groups may be unequally noisy, its p-values come from sign flips (Hemerik et al., 2020)."
        )
    elif any(each.epsilon is not None for each in anova.effects):
        lines.append("Its p-values were corrected for sphericity (Greenhouse & Geisser, 1959).")
    return lines


def results_text(sweep: RoiSweep) -> str:
    area = sweep.area()
    index = telling_index(sweep, area)
    finding, where = area.findings[index], f"{_called(area)} {_where(sweep, index)}"
    is_adjusted = len(sweep.margins_px) > 1 or len(sweep.areas) > 1
    lines = []
    if not sweep.headline.passes:
        lines.append(sweep.statement)
        if is_adjusted:
            lines.append("That p is of the whole sweep: the least adjusted p at any margin of any ROI.")
    if finding.is_estimated:
        lead = f"{capitalised(sweep.term.claim(sweep.subject))}. " if sweep.headline.passes else ""
        lines.append(f"{lead}For {where}: {in_apa_style(finding, sweep.measure, is_adjusted)}.")
        lines += [f"This holds {finding.reach}."] if sweep.headline.passes else []
        lines += [*caveats_of(finding, sweep.measure, with_pictures=False), *_waits(sweep, area)]
    if is_adjusted:
        lines.append("Adjusted p-values allow for all margins and ROIs.")
    lines += [*_over_margins(sweep), *sentences.details(sweep)]
    if area.anova.is_of_model:
        return " ".join(lines)
    effects = [
        f"{area.anova.name_of(each)}, ηp² = {anova_row(area, each, index)[-1]}, {_test(each, index)}"
        for each in area.anova.effects
    ]
    if not effects:
        return " ".join(lines)
    values = "shares pooled over trials" if sweep.measure.is_share_of_gaze else "the plain means of trials"
    anova = (
        f"For {where}, the ANOVA gave: {'; '.join(effects)}. It takes {values}, whose means can differ from "
        f"the model's above{', and its p-values are not adjusted for the sweep' if is_adjusted else ''}."
    )
    return f"{' '.join(lines)}\n\n{anova}"
