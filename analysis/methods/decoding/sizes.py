"""Which way, by how much and where: the overall answer in points of the looks.

Each sentence is made together with the row of a table that holds its numbers.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

import pandas as pd

from analysis._base.words import ALPHA, image_called, signed
from analysis.methods.spots import RADIUS_DEG, Spot, bent, largest_allowed, strongest_spot
from analysis.question.design import Design

if TYPE_CHECKING:
    from analysis.methods.decoding.result import DecodingResult

_MOST_SPOTS = 3
# Each takes some hundredths of a second, whenever the result is shown.
_MOST_SEARCHED = 12
# A bend is a second chance to claim an effect, beside the overall test's 5%.
_ALPHA_OF_BEND = 0.01
_NOT_NONE = "That does not show that there is none"


@dataclass(frozen=True)
class Size:
    sentence: str
    row: dict[str, Any]


_known: WeakKeyDictionary[DecodingResult, list[Size]] = WeakKeyDictionary()


def sizes(result: DecodingResult) -> list[str]:
    """Where place differs, its size there. Where nothing does, the largest effect that the data still allow."""
    return [each.sentence for each in _sizes(result)]


def spot_table(result: DecodingResult) -> pd.DataFrame:
    """A row for each of the sentences of `sizes`. Shares are in percent, and their differences in points."""
    return pd.DataFrame([each.row for each in _sizes(result)])


def size_methods(result: DecodingResult) -> str:
    """How the sizes were found, for a methods text. Nothing where there are none."""
    columns, lines = spot_table(result).columns, []
    if "place" in columns:
        lines.append(
            "An effect's size was taken at the place where it was largest. Towards zero, its confidence interval "
            "was widened by Bonferroni's inequality for the choice of that place and image."
        )
    if "images searched" in columns:
        lines.append(
            "The largest effect that the data allow is the farthest end of any place's 95% confidence interval."
        )
    robust = ["Standard errors there were heteroskedasticity-consistent (HC2; MacKinnon & White, 1985)."]
    return " ".join(lines and lines + robust)


def _sizes(result: DecodingResult) -> list[Size]:
    if result not in _known:
        design = None if result.network else _signed(result)
        _known[result] = _worked_out(result, design) if design else []
    return _known[result]


def _signed(result: DecodingResult) -> Design | None:
    """The design itself if its effect has a direction, or else that of its strongest pair."""
    design = result.design()
    if design.term.is_signed:
        return design
    best = min(
        (each for each in result.follow_ups if each.term.is_signed), key=lambda each: each.rank, default=None
    )
    return next((each for each in design.follow_ups() if best and each.term == best.term), None)


def _worked_out(result: DecodingResult, design: Design) -> list[Size]:
    names = [each.stimulus for each in result.by_p if each.stimulus in design.names]
    if found := [name for name in names if result[name].holds_like(result.headline)][:_MOST_SPOTS]:
        # Intervals for r of m candidates have the level α r / m (Benjamini and Yekutieli 2005, JASA 100, 71).
        candidates = len(names) * (1 if design.term == result.term else len(result.follow_ups))
        spots = [strongest_spot(design, name, ALPHA * len(found) / candidates) for name in found]
        spots = [spot for spot in spots if math.isfinite(sum(spot.interval))]
        # An effect that is spread over the picture need not be clear at any one spot.
        return [size_at(design, spot) for spot in [spot for spot in spots if spot.is_clear] or spots[:1]]
    if result.headline.passes or not names:
        return []
    searched = names[:_MOST_SEARCHED]
    curved = bent(design) if design.term.is_slope else None
    if curved and (bend := _clear_bend(design, curved, searched)):
        return [bend]
    return _bound(design, curved, searched, len(names))


def size_at(design: Design, spot: Spot) -> Size:
    """Of a signed effect. A slope is given over its column's range, since one unit of that may be next to nothing."""
    term, (place, row) = design.term, place_of(design, spot)
    cells, others = term.levels, term.other_levels
    sign = -1 if spot.difference < 0 and (term.other or not term.is_slope) else 1
    scale = sign * 100.0
    if term.is_slope:
        span, ends = _range_of(design)
        row |= ends | {f"slope (points per unit of {term.column})": scale * spot.difference}
        scale *= ends[f"highest {term.column}"] - ends[f"lowest {term.column}"]
    else:
        row |= {f"{cell} (%)": 100 * mean for cell, mean in zip(term.cells, spot.means, strict=True)}
    size = scale * spot.difference
    low, high = sorted(scale * end for end in spot.interval)
    if term.has_classes:
        low, high = max(low, -100.0), min(high, 100.0)
    interval, shares = f"95% CI {_number(low)} to {_number(high)}", ""
    if term.other:
        own = f"change {span}" if term.is_slope else f"difference {cells[0]} − {cells[1]}"
        more, less = others[::sign]
        effect = f"{own}, {more} less {less}"
        text = f"the {own} in the share of looks {place} is {size:.1f} points higher with {more} than with {less}"
    elif term.is_slope:
        effect, way = f"change {span}", "falls" if size < 0 else "rises"
        text = f"the share of looks {place} {way} by {abs(size):.1f} points {span}"
        interval = f"95% CI of the change {signed(low, '.1f')} to {signed(high, '.1f')}"
    else:
        more, less = cells[::sign]
        effect = f"{more} − {less}"
        text = f"{size:.1f} points more of the looks fall {place} with {more} than with {less}"
        shares = "; {:.1%} against {:.1%}".format(*spot.means[::sign])
    row |= {"effect": effect, "difference (points)": size, "ci_low": low, "ci_high": high}
    if design.people == 1:
        interval = interval.replace("CI", "CI over trials", 1)
    if not spot.is_clear:
        text = f"no one place shows the effect clearly: at the strongest, {text}"
    return Size(
        f"On {image_called(spot.image)}, {text} ({interval}, allowing for the choice of place{shares}).", row
    )


def _clear_bend(design: Design, curved: Design, names: list[str]) -> Size | None:
    if design.term.other:  # The bound then gives the bend.
        return None
    spots = (strongest_spot(curved, name, _ALPHA_OF_BEND / len(names)) for name in names)
    spot = max((each for each in spots if each.is_clear), key=lambda each: abs(each.difference), default=None)
    if spot is None:
        return None
    (place, row), (span, ends) = place_of(design, spot), _range_of(design)
    sign = math.copysign(100, spot.difference)
    size, (low, high) = sign * spot.difference, sorted(sign * end for end in spot.interval)
    higher, lower = ("at both ends", "in the middle")[:: 1 if sign > 0 else -1]
    numbers = {"effect": f"{higher} − {lower}", "difference (points)": size, "ci_low": low, "ci_high": high}
    return Size(
        f"But that tests a straight line, and the data follow a curve: {span}, the share of looks on "
        f"{image_called(spot.image)} {place} is {size:.1f} points higher {higher} than {lower} "
        f"(95% CI {low:.1f} to {high:.1f}).",
        row | ends | numbers,
    )


def _bound(design: Design, curved: Design | None, names: list[str], tested: int) -> list[Size]:
    term = design.term
    limits = pd.Series({name: 100 * largest_allowed(design, name) for name in names}).dropna()
    if limits.empty:
        return []
    radius, radius_row = _radius(design, str(limits.idxmax()))
    row = {"image": limits.idxmax(), "images searched": len(names), **radius_row, "effect": term.effect}
    limit = limits.max()
    if term.is_slope:
        span, ends = _range_of(design)
        limit *= ends[f"highest {term.column}"] - ends[f"lowest {term.column}"]
        row |= ends
        allowed = f"a steady change of up to {limit:.1f} percentage points {span}"
    else:
        allowed = f"a difference of up to {limit:.1f} percentage points"
    row["largest allowed (points)"] = limit
    if curved and math.isfinite(bend := pd.Series([largest_allowed(curved, name) for name in names]).max()):
        row["largest bend allowed (points)"] = 100 * bend
        allowed += f", or a bend of up to {100 * bend:.1f} between that range's middle and its ends,"
    if limit >= 100:
        return [Size(f"{_NOT_NONE}: the data are too few to rule out an effect of any size.", row)]
    which = "" if len(names) == tested else f" on the {len(names)} images that came closest"
    of_what = "" if term.is_slope and not term.other else f", for {term.effect}"
    text = f"{_NOT_NONE}: the data still allow {allowed} in the share of looks within {radius} of one place"
    return [Size(f"{text}{which}{of_what}.", row)]


def _range_of(design: Design) -> tuple[str, dict[str, float]]:
    """A slope's range in words, and as columns of a table."""
    column, values = design.term.column, design.trials["value"]
    lowest, highest = float(values.min()), float(values.max())
    words = f"from the lowest {column} ({lowest:g}) to the highest ({highest:g})"
    return words.replace("(-", "(−"), {f"lowest {column}": lowest, f"highest {column}": highest}


def place_of(design: Design, spot: Spot) -> tuple[str, dict[str, Any]]:
    """In words that need no picture beside them, and as columns of a table."""
    if spot.roi:
        return f"on the ROI ‘{spot.roi}’", {"image": spot.image, "place": f"ROI ‘{spot.roi}’"}
    study = design.selection.study
    stimulus = study.stimuli[spot.picture]
    unit, unit_px, form = ("°", study.px_per_degree, ".1f") if study.px_per_degree else (" px", 1, ".0f")
    right = (spot.x_px - stimulus.width_px / 2) / unit_px
    above = (stimulus.height_px / 2 - spot.y_px) / unit_px
    point = (
        f"{abs(right):{form}}{unit} {'right' if right >= 0 else 'left'} of and "
        f"{abs(above):{form}}{unit} {'above' if above >= 0 else 'below'} the centre"
    )
    row = ("top", "", "bottom")[max(0, min(2, int(3 * spot.y_px / stimulus.height_px)))]
    column = ("left", "", "right")[max(0, min(2, int(3 * spot.x_px / stimulus.width_px)))]
    ninth = f"{row} {column}".strip() or "centre"
    radius, radius_row = _radius(design, spot.image)
    columns = {f"right of centre ({unit.strip()})": right, f"above centre ({unit.strip()})": above}
    return (
        f"at the {ninth} of the image (within {radius} of a point {point})",
        {"image": spot.image, "place": ninth, **columns, **radius_row},
    )


def _radius(design: Design, name: str) -> tuple[str, dict[str, float]]:
    """In pixels where the visual angle is unknown."""
    study = design.selection.study
    if study.px_per_degree:
        return f"{RADIUS_DEG}°", {"radius (°)": RADIUS_DEG}
    radius_px = RADIUS_DEG * study.degree_px(study.stimuli[design.picture_for(name)])
    return f"{radius_px:.0f} px", {"radius (px)": radius_px}


def _number(points: float) -> str:
    return f"{points:.1f}".replace("-", "−")
