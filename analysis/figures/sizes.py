"""Effects side by side, by how large they are."""

from collections.abc import Sequence
from dataclasses import dataclass

from analysis._base.words import cut_short, image_called, p_equals, proportion
from analysis.figures.opening import PAGE_OF_PLACES, Changes, on_click, opens_follow_up, opens_picture
from analysis.figures.theme import (
    ACCENT,
    FILLED_DOT,
    HOLLOW_DOT,
    INK,
    Figure,
    Trace,
    as_text,
    axis,
    dots,
    figure,
    reference_line,
    rows_axis,
)
from analysis.inference.verdicts import Test
from analysis.methods.compare.result import DecodingResult, PartTest
from analysis.methods.compare.sizes import PlaceSize, follow_up_sizes, headline_sizes, image_sizes
from analysis.methods.measures.result import MeasureFinding, Measures
from analysis.methods.measures.wording import name_of
from analysis.pipeline.finding import Finding
from analysis.pipeline.run import FollowUp

_IN_POINTS = "Points of the looks at the<br>strongest place, 95% CI"
_TWO_LINES_PX = 44
MOST_ON_TWO_LINES = 6


@dataclass(frozen=True)
class Row:
    name: str
    numbers: str  # written with the name
    size: float | None
    interval: tuple[float, float] | None
    test: Test
    opens: Changes | None = None


def sizes_figure(
    rows: Sequence[Row], headline: Test, title: str, most_on_two_lines: int = MOST_ON_TWO_LINES
) -> Figure:
    """Filled dots pass as the headline does."""
    gap = "<br>" if len(rows) <= most_on_two_lines else ": "
    names = [
        gap.join(as_text(each) for each in (cut_short(row.name, 44), row.numbers) if each) for row in rows
    ]
    ends = [0.0, *(end for row in rows for end in (row.size or 0, *(row.interval or ())))]
    room = 0.06 * (max(ends) - min(ends)) or 1
    row_px = _TWO_LINES_PX if any("<br>" in each for each in names) else 30
    return figure(
        [_points(rows, headline, passes) for passes in (True, False)],
        xaxis=axis(title, range=[min(ends) - room, max(ends) + room]),
        yaxis=rows_axis(names, showgrid=True),
        shapes=[reference_line("x", 0)],
        showlegend=False,
        meta={"height_px": max(len(rows) * row_px, 130) + 90},
    )


def _points(rows: Sequence[Row], headline: Test, passes: bool) -> Trace:
    y = [
        at for at, row in enumerate(rows) if row.size is not None and row.test.holds_like(headline) == passes
    ]
    own, x = [rows[at] for at in y], [rows[at].size or 0 for at in y]
    ends = [row.interval or (size, size) for row, size in zip(own, x, strict=True)]
    bars = {
        "array": [high - size for (_, high), size in zip(ends, x, strict=True)],
        "arrayminus": [size - low for (low, _), size in zip(ends, x, strict=True)],
        "color": ACCENT if passes else INK,
        "width": 0,
        "thickness": 3 if passes else 1.5,
    }
    return dots(
        x,
        y,
        FILLED_DOT if passes else HOLLOW_DOT,
        error_x=bars,
        text=[as_text(f"{row.name}: adjusted {p_equals(row.test.deciding_p)}") for row in own],
        hovertemplate="%{text}<extra></extra>",
        customdata=on_click([row.opens for row in own]),
    )


def _in_points(name: str, size: PlaceSize, test: Test, opens: Changes) -> Row:
    numbers = "{:.1f} [{:.1f}, {:.1f}]".format(size.points, *size.interval).replace("-", "−")
    return Row(name, numbers, size.points, size.interval, test, opens)


def follow_up_name(follow_up: FollowUp, size: PlaceSize) -> str:
    """It says which way the size is taken."""
    return f"{follow_up.term.within}: {size.row['effect']}" if follow_up.term.within else size.row["effect"]


def sized_follow_ups(result: DecodingResult) -> list[tuple[FollowUp, PlaceSize]]:
    """Simple effects come first, and of each kind the largest."""
    sizes = follow_up_sizes(result)
    found = [(each, sizes[each.term]) for each in result.follow_ups if each.term in sizes]
    return sorted(found, key=lambda each: (not each[0].term.within, -abs(each[1].points)))


def follow_up_figure(result: DecodingResult) -> Figure:
    rows = [
        _in_points(follow_up_name(each, size), size, each, opens_follow_up(result.comparison, each.term))
        for each, size in sized_follow_ups(result)
    ]
    return sizes_figure(rows, result.headline, _IN_POINTS)


def images_figure(result: DecodingResult) -> Figure:
    rows = [
        _in_points(image_called(name), size, result[name], opens_picture(size.spot.picture, PAGE_OF_PLACES))
        for name, size in image_sizes(result).items()
        if size.spot
    ]
    return sizes_figure(rows, result.headline, _IN_POINTS)


def parts_figure(result: DecodingResult) -> Figure:
    """Place has its size in another unit, so it is written and not drawn."""
    rows = [
        Row(each.name, _part_numbers(result, each), each.epsilon_squared, each.ci, each)
        for each in result.parts
    ]
    return sizes_figure(rows, result.headline, "Variance explained<br>(partial ε²), 95% CI")


def _part_numbers(result: DecodingResult, part: PartTest) -> str:
    if part.epsilon_squared is not None:
        interval = "[{}, {}]".format(*map(proportion, part.ci)) if part.ci else "(no interval)"
        return f"{proportion(part.epsilon_squared)} {interval}"
    size = next((each for each in headline_sizes(result) if each.spot), None)
    if part is not result.parts[0] or size is None or not part.holds_like(result.headline):
        return p_equals(part.deciding_p)
    return "{} [{:.1f}, {:.1f}]".format(size.amount, *size.interval).replace("-", "−")


def measures_figure(result: Measures, findings: Sequence[MeasureFinding]) -> Figure | None:
    """The measures' effects as Cohen's d, which they all share. It is None where there is no d, as for a slope.

    An effect without a direction is drawn as that of its largest follow-up.
    """
    rows = []
    for finding in findings:
        own = [finding] if result.term.is_signed else result.follow_up_findings
        sized = [each for each in own if each.key == finding.key and each.cohens_d is not None]
        name = name_of(result, finding.key).removeprefix("the ")
        if (largest := max(sized, key=lambda each: abs(each.cohens_d or 0), default=None)) is None:
            rows.append(Row(name, "", None, None, finding))
        elif largest is finding:
            opens: Changes = {"focus": str(result.findings.index(finding))}
            rows.append(Row(name, "", finding.cohens_d, _interval_of_d(finding), finding, opens))
        else:
            term = largest.term
            effect = f"{term.within}: {term.effect}" if term.within else term.effect
            opens = opens_follow_up(result.comparison, term)
            rows.append(
                Row(name, cut_short(effect, 44), largest.cohens_d, _interval_of_d(largest), largest, opens)
            )
    if all(row.size is None for row in rows):
        return None
    effect = as_text(cut_short(result.term.effect, 30)) if result.term.is_signed else "The largest difference"
    return sizes_figure(rows, result.headline, f"{effect}<br>in SDs (d), adjusted 95% CI", len(rows))


def _interval_of_d(finding: Finding) -> tuple[float, float] | None:
    """The difference's, in the same unit."""
    if not (finding.ci_adjusted and finding.difference and finding.cohens_d):
        return None
    low, high = (end * finding.cohens_d / finding.difference for end in finding.ci_adjusted)
    return low, high
