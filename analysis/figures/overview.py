"""What the Overview says and shows of sizes, beneath the overall answer."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from analysis._base.words import capitalised, image_called, joined, p_equals
from analysis.figures.crops import MOST_CROPS, crops_figure, spot_overlay
from analysis.figures.evidence import evidence_figure
from analysis.figures.exhibit import Shown
from analysis.figures.opening import PAGE_OF_PLACES, Changes, opens_follow_up, opens_image, opens_picture
from analysis.figures.sizes import (
    MOST_ON_TWO_LINES,
    follow_up_figure,
    follow_up_name,
    parts_figure,
    sized_follow_ups,
)
from analysis.methods.compare.result import DecodingResult, ImageResult
from analysis.methods.compare.sizes import headline_sizes, image_sizes
from analysis.methods.gridmap.result import GridResult
from analysis.methods.scanpaths.result import Scanpaths
from analysis.methods.scanpaths.wording import details
from analysis.pipeline.result import Result
from analysis.question.design import ALL_PICTURES

_MOST_TESTS = 15
SIZES_KEY = (
    "Filled dots pass at α = .05, corrected over all tests of their kind. A size in points is that of the place where "
    "it is largest, so it tends to be too large, and its interval allows for that."
)
CARDS_KEY = (
    "A size in points is that of the outlined place, where it is largest, and its interval allows for that choice. "
    "Each p allows for the number of images."
)


@dataclass(frozen=True)
class Card:
    """One image among many."""

    lines: list[str]  # sizes, and then p
    outline: str | None  # of the place where its effect lies, to lay over the picture
    opens: Changes


def image_card(result: DecodingResult, image: ImageResult) -> Card:
    lines, outline = [], None
    if (size := image_sizes(result).get(image.stimulus)) and size.spot:
        lines.append(f"{size.amount} for {size.row['effect']} ({size.interval_text})")
        outline = spot_overlay(result.study, size.spot)
    if decoded := image.decoded:
        low, high = decoded.interval
        chance = 1 / len(result.term.levels)
        lines.append(f"Accuracy {decoded.value:.0%} (95% CI {low:.0%} to {high:.0%}), chance {chance:.0%}")
    opens = opens_image(result, image.stimulus, PAGE_OF_PLACES)
    return Card([*lines, p_equals(image.verdict_p)], outline, opens)


def headline_crops(result: DecodingResult) -> Shown | None:
    """The places that the sentences of `result.sizes` speak of."""
    crops = [
        (_called(size.spot.image), size, opens_picture(size.spot.picture, PAGE_OF_PLACES))
        for size in headline_sizes(result)
        if size.spot
    ]
    if not crops:
        return None
    return Shown(
        "places", crops_figure(result.study, crops), len(crops), "the strongest place on each named image"
    )


def _called(name: str) -> str:
    return "common map" if name == ALL_PICTURES else image_called(name)


def follow_ups_title(result: DecodingResult) -> str:
    if result.simple_effects:
        return "Simple effects and pairs" if result.pairs else "Simple effects"
    return "Which pairs"


def follow_up_sizes_shown(result: DecodingResult) -> Shown | None:
    """Where nothing differs there is no place to take a size at, and their p is drawn."""
    if not result.follow_ups:
        return None
    kinds = joined(["simple effect"] * bool(result.simple_effects) + ["pair of levels"] * bool(result.pairs))
    name, sized = f"{result.request.name}-follow-ups", sized_follow_ups(result)
    tests = [each for each, _ in sized] or sorted(result.follow_ups, key=lambda each: each.rank)[:_MOST_TESTS]
    rest = "" if len(tests) == len(result.follow_ups) else f" ({len(tests)} of {len(result.follow_ups)})"
    if sized:
        width = 1.8 if len(sized) <= MOST_ON_TWO_LINES else 3
        return Shown(name, follow_up_figure(result), width, f"the size of each {kinds}{rest}")
    opens = [opens_follow_up(result.comparison, each.term) for each in tests]
    drawn = evidence_figure([each.title for each in tests], tests, result.headline, "Comparisons", opens)
    return Shown(name, drawn, 1.8, f"the adjusted p of each {kinds}{rest}")


def follow_up_crops(result: DecodingResult) -> Shown | None:
    """Crops for the pairs and simple effects that pass, and are clear at one place."""
    crops = [
        (
            follow_up_name(each, size),
            size,
            opens_follow_up(result.comparison, each.term) | opens_picture(size.spot.picture, PAGE_OF_PLACES),
        )
        for each, size in sized_follow_ups(result)
        if size.spot and size.spot.is_clear and each.holds_like(result.headline)
    ][:MOST_CROPS]
    if not crops:
        return None
    shows = f"the strongest place found for {joined([name for name, *_ in crops])}"
    return Shown("places-of-follow-ups", crops_figure(result.study, crops), min(3, len(crops)), shows)


def parts_shown(result: DecodingResult) -> Shown | None:
    return (
        Shown("parts", parts_figure(result), 1.8, "the size of each part of the test")
        if result.parts
        else None
    )


def size_of_finding(result: Result[Any]) -> str:
    """For a method whose first sentence has no size. Empty where it has one, or none is known."""
    if isinstance(result, Scanpaths):
        return " ".join(details(result)[1:2])
    if not isinstance(result, GridResult) or result.stimuli[0].accuracy is None:
        return ""
    values = [each.accuracy or 0 for each in result.stimuli]
    spread = f" on average, from {min(values):.0%} to {max(values):.0%} by image" if len(values) > 1 else ""
    return f"Accuracy is {np.mean(values):.0%}{spread} (chance: {1 / len(result.term.levels):.0%})."


def refusals_once(refusals: Iterable[tuple[str, str]], said_above: str = "") -> list[tuple[str, str]]:
    """Group methods by why they cannot run, so that each reason is given once. Each pair is titles and a reason."""
    titles: dict[str, list[str]] = {}
    for title, reason in dict.fromkeys(refusals):
        titles.setdefault(reason, []).append(title)
    return [
        (
            capitalised(joined(own, len(own))),
            "Not run, for the reason above." if reason == said_above else reason,
        )
        for reason, own in titles.items()
    ]
