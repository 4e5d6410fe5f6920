"""The size of the overall answer: which way gaze differs, where, and by how many percentage points of the looks.

Each sentence is made together with the table row that holds its numbers, so that the two always agree.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any

import pandas as pd

from analysis._base.words import ALPHA, image_called, signed
from analysis.methods.spots import RADIUS_DEG, Spot, bent, largest_allowed, strongest_spot
from analysis.question.design import Design
from analysis.question.term import Term
from analysis.study.rois.saved import saved_rois
from analysis.study.rois.shapes import Roi

if TYPE_CHECKING:
    from analysis.methods.compare.result import DecodingResult

_MOST_SPOTS = 3
# Each takes some hundredths of a second, whenever the result is shown.
_MOST_SEARCHED = 12
_MOST_FOR_FOLLOW_UPS = 15
# A bend is a second chance to claim an effect, beside the overall test's 5%.
_ALPHA_OF_BEND = 0.01
_NOT_NONE = "That does not show that there is none"


@dataclass(frozen=True)
class PlaceSize:
    """The size of an effect at one place, its `spot`. An upper bound for all places has no spot."""

    sentence: str
    row: dict[str, Any]
    spot: Spot | None = None

    @property
    def points(self) -> float:
        return self.row["difference (points)"]

    @property
    def interval(self) -> tuple[float, float]:
        return self.row["ci_low"], self.row["ci_high"]

    @property
    def amount(self) -> str:
        return f"{_number(self.points)} points"

    @property
    def interval_text(self) -> str:
        return "95% CI {} to {}".format(*map(_number, self.interval))

    @property
    def in_short(self) -> str:
        return f"{self.amount} for {self.row['effect']} on {image_called(self.row['image'])}, {self.interval_text}"

    @property
    def brief_row(self) -> dict[str, Any]:
        names = "effect", "difference (points)", "ci_low", "ci_high", "image", "place"
        return {name: self.row[name] for name in names}


def sizes(result: DecodingResult) -> list[str]:
    """Where place differs, its size there. Where nothing does, the largest effect that the data still allow."""
    return [each.sentence for each in headline_sizes(result)]


def headline_sizes(result: DecodingResult) -> list[PlaceSize]:
    return [] if result.network else _search_for(result).of_headline


def follow_up_sizes(result: DecodingResult) -> dict[Term, PlaceSize]:
    """The sizes of the pairs and simple effects with the least p, each at the place where it is strongest."""
    return {} if result.network else _search_for(result).of_follow_ups


def image_sizes(result: DecodingResult) -> dict[str, PlaceSize]:
    """The size of the headline's effect on each of the first images on which place differs."""
    return {} if result.network else _search_for(result).of_images


def spot_table(result: DecodingResult) -> pd.DataFrame:
    """A row for each of the sentences of `sizes`. Shares are in percent, and their differences in points."""
    return pd.DataFrame([each.row for each in headline_sizes(result)])


def size_methods(result: DecodingResult) -> str:
    """How the sizes were found, for a methods text. Nothing where there are none."""
    columns, lines = spot_table(result).columns, []
    if "place" in columns or follow_up_sizes(result):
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


def _search_for(result: DecodingResult) -> _Search:
    """The search for a result's strongest places.

    Each view of a page has its own copy of the result. So searches are cached by what they rest on, not by the result.
    """
    images = tuple((each.stimulus, each.holds_like(result.headline)) for each in result.by_p)
    follow_ups = tuple(
        (each.term, each.rank) for each in sorted(result.follow_ups, key=lambda each: each.rank)
    )
    return _kept_search(result.design(), images, follow_ups, result.headline.passes, saved_rois(result.study))


@dataclass(eq=False)
class _Search:
    design: Design
    images: tuple[tuple[str, bool], ...]  # the least p first, and whether place differs on it
    follow_ups: tuple[tuple[Term, tuple[float, ...]], ...]  # the least p first, with its rank
    passes: bool
    rois: tuple[Roi, ...]  # a size may be that of one

    def __post_init__(self) -> None:
        self._known: dict[tuple[Term, str], PlaceSize | None] = {}
        tested = set(self.design.names)
        self._names = [name for name, _ in self.images if name in tested]
        self._found = [name for name, differs in self.images if differs and name in tested]

    @cached_property
    def of_headline(self) -> list[PlaceSize]:
        if (design := self._leading) is None:
            return []
        if self._found:
            found = self._on_each(design, self._found[:_MOST_SPOTS])
            # An effect that is spread over the picture need not be clear at any one spot.
            return [each for each in found if _is_clear(each)] or found[:1]
        names = [name for name in self._names if name in design.names]
        if self.passes or not names:
            return []
        searched = names[:_MOST_SEARCHED]
        curved = bent(design) if design.term.is_slope else None
        if curved and (bend := _clear_bend(design, curved, searched)):
            return [bend]
        return _bound(design, curved, searched, len(names))

    @cached_property
    def of_images(self) -> dict[str, PlaceSize]:
        found = self._on_each(self._leading, self._found[:_MOST_SEARCHED]) if self._leading else []
        return {each.row["image"]: each for each in found}

    @cached_property
    def of_follow_ups(self) -> dict[Term, PlaceSize]:
        return {term: size for term, (_, size) in self._strongest.items()}

    @cached_property
    def _signed(self) -> list[tuple[Term, Design]]:
        """The follow-up tests whose effects have a direction.

        A simple effect of many levels is replaced by its pairs.
        """
        designs = {each.term: each for each in self.design.follow_ups()} if self.follow_ups else {}
        found: list[tuple[Term, Design]] = []
        for term, _ in self.follow_ups:
            if term in designs and len(found) < _MOST_FOR_FOLLOW_UPS:
                own = designs[term].follow_ups() if term.within and not term.is_signed else [designs[term]]
                found += [(term, each) for each in own if each.term.is_signed][:_MOST_FOR_FOLLOW_UPS]
        return found

    @cached_property
    def _strongest(self) -> dict[Term, tuple[Design, PlaceSize]]:
        """Each follow-up's strongest place, among the images with the least p.

        A clear size comes before a larger one.
        """
        if not (self.passes or self._found):
            return {}
        images = min(_MOST_SPOTS, max(1, _MOST_FOR_FOLLOW_UPS // max(1, len(self._signed))))
        names = (self._found or self._names)[:images]
        found: dict[Term, list[tuple[Design, PlaceSize]]] = {}
        for term, design in self._signed:
            for size in self._on_each(design, names):
                found.setdefault(term, []).append((design, size))
        return {term: max(own, key=lambda each: _strength(each[1])) for term, own in found.items()}

    @cached_property
    def _leading(self) -> Design | None:
        """The design itself if its effect has a direction, or else the follow-up with the least p and largest size."""
        if self.design.term.is_signed:
            return self.design
        ranks = dict(self.follow_ups)
        best = min(
            (term for term in self._strongest if term.is_signed),
            key=lambda term: (ranks[term], -abs(self._strongest[term][1].points)),
            default=None,
        )
        return (
            self._strongest[best][0]
            if best
            else next((own for term, own in self._signed if term.is_signed), None)
        )

    def _on_each(self, design: Design, names: list[str]) -> list[PlaceSize]:
        for name in names:
            if (design.term, name) not in self._known:
                spot = strongest_spot(design, name, self._alpha(design)) if name in design.names else None
                is_known = spot and math.isfinite(sum(spot.interval))
                self._known[design.term, name] = size_at(design, spot) if spot and is_known else None
        return [size for name in names if (size := self._known[design.term, name])]

    def _alpha(self, design: Design) -> float:
        """The level of an interval, allowing for the choice of its place.

        Where r of m candidates are chosen, it is α r / m (Benjamini and Yekutieli 2005, JASA 100, 71). r is always the
        number in the headline's sentences, so that a place has the same interval wherever it is shown.
        """
        term = self.design.term
        others = len(term.other_levels)
        effects = 1 if design is self.design else math.comb(len(term.levels), 2) * (others + (others == 2))
        return ALPHA * max(1, len(self._found[:_MOST_SPOTS])) / (len(self._names) * effects)


_kept_search = lru_cache(maxsize=4)(_Search)


def _is_clear(size: PlaceSize) -> bool:
    return bool(size.spot and size.spot.is_clear)


def _strength(size: PlaceSize) -> tuple[bool, float]:
    return _is_clear(size), abs(size.points)


def size_at(design: Design, spot: Spot) -> PlaceSize:
    """The size at one spot of an effect that has a direction.

    A slope is given over its column's whole range, since one unit of the column may be next to nothing.
    """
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
    return PlaceSize(
        f"On {image_called(spot.image)}, {text} ({interval}, allowing for the choice of place{shares}).",
        row,
        spot,
    )


def _clear_bend(design: Design, curved: Design, names: list[str]) -> PlaceSize | None:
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
    return PlaceSize(
        f"But that tests a straight line, and the data follow a curve: {span}, the share of looks on "
        f"{image_called(spot.image)} {place} is {size:.1f} points higher {higher} than {lower} "
        f"(95% CI {low:.1f} to {high:.1f}).",
        row | ends | numbers,
        spot,
    )


def _bound(design: Design, curved: Design | None, names: list[str], tested: int) -> list[PlaceSize]:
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
        return [PlaceSize(f"{_NOT_NONE}: the data are too few to rule out an effect of any size.", row)]
    which = "" if len(names) == tested else f" on the {len(names)} images that came closest"
    of_what = "" if term.is_slope and not term.other else f", for {term.effect}"
    text = f"{_NOT_NONE}: the data still allow {allowed} in the share of looks within {radius} of one place"
    return [PlaceSize(f"{text}{which}{of_what}.", row)]


def _range_of(design: Design) -> tuple[str, dict[str, float]]:
    """A slope's range in words, and as columns of a table."""
    column, values = design.term.column, design.trials["value"]
    lowest, highest = float(values.min()), float(values.max())
    words = f"from the lowest {column} ({lowest:g}) to the highest ({highest:g})"
    return words.replace("(-", "(−"), {f"lowest {column}": lowest, f"highest {column}": highest}


def place_of(design: Design, spot: Spot) -> tuple[str, dict[str, Any]]:
    """Where a spot lies, both in words that need no picture beside them and as columns of a table."""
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
    """A spot's radius, in words and as a table's column. It is in pixels if the visual angle is unknown."""
    study = design.selection.study
    if study.px_per_degree:
        return f"{RADIUS_DEG}°", {"radius (°)": RADIUS_DEG}
    radius_px = RADIUS_DEG * study.degree_px(study.stimuli[design.picture_for(name)])
    return f"{radius_px:.0f} px", {"radius (px)": radius_px}


def _number(points: float) -> str:
    return f"{points:.1f}".replace("-", "−")
