"""Means and their chances in plain sentences. Only what lies beyond both size and place is called above chance."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from analysis._base.words import capitalised, counted, joined, p_equals
from analysis.methods.measures.areas import ANY_ROI
from analysis.methods.measures.waits import limit_in_words, waits_step
from analysis.methods.measures.wording import what_was_measured
from analysis.pipeline.sentences import reach_in_words

if TYPE_CHECKING:
    from analysis.methods.describing.estimates import MeanEstimate
    from analysis.methods.describing.result import Mean, Means

_MOST_NAMED = 4


def called(roi: str | None) -> str:
    return "the ROI" if roi == ANY_ROI else f"‘{roi}’"


def _label(result: Means, mean: Mean) -> str:
    return f"the {result.definition(mean.key).called}"


def verdict_of(mean: Mean) -> str | None:
    """The verdict in a few words, for a table."""
    if not mean.baselines:
        return None
    if mean.p_chance is None:
        return "Too little to test"
    if not mean.direction:
        return "Not shown"
    side = "Above" if mean.direction > 0 else "Below"
    return f"{side} chance" if mean.by_others else f"{side} its area's; may be its place"


def ranked(means: Iterable[Mean]) -> list[Mean]:
    """The strongest evidence first, and of equal evidence the one with the most pictures."""
    return sorted(
        means,
        key=lambda each: (
            not each.is_beyond_chance,
            1 if each.p_chance is None else each.p_chance,
            -each.estimate.pictures,
            -each.estimate.value,
        ),
    )


def _rois(group: Sequence[Mean]) -> list[Mean]:
    """The means of single ROIs, ranked. Pairs of ROIs and 'elsewhere' are left out."""
    return ranked(each for each in group if each.baselines and not each.key.versus)


def _pairs(group: Sequence[Mean]) -> list[Mean]:
    return ranked(each for each in group if each.key.versus)


def _names(means: Sequence[Mean], last: str = "and") -> str:
    return joined([called(each.key.roi) for each in means], _MOST_NAMED, last)


def _sides(pair: Mean) -> tuple[str, str]:
    """The names of a pair's two sides, with the higher one first."""
    others = joined([called(each) for each in pair.key.versus])
    sides = called(pair.key.roi), others if len(pair.key.versus) == 1 else f"the mean of {others}"
    return sides if pair.estimate.value >= 0 else sides[::-1]


def answer_of(result: Means, group: Sequence[Mean]) -> str:
    first, rois = group[0], _rois(group)
    measure, label = result.definition(first.key), capitalised(_label(result, first))
    if not first.key.roi:
        return f"{label} is on average {_amount(result, first)}."
    if not any(each.by_others and each.p_chance is not None for each in rois):
        means = [f"{measure.amount(each.estimate.value)} in {called(each.key.roi)}" for each in rois or group]
        return f"{label} is on average {joined(means, _MOST_NAMED)}."
    claims = [
        f"{side} chance in {_names(own)}"
        for direction, side in ((1, "above"), (-1, "below"))
        if (own := [each for each in rois if each.is_beyond_chance and each.direction == direction])
    ]
    found = [each for each in _pairs(group) if each.is_beyond_chance][:1]
    claims += [
        "higher in {} than in {} beyond their sizes and places".format(*_sides(each)) for each in found
    ]
    if not claims:
        tested = [each for each in rois if each.by_others]
        return f"{label} is not shown to differ from chance in {_names(tested, 'or')}."
    return f"{label} is {', and '.join(claims)}."


def _amount(result: Means, mean: Mean) -> str:
    measure, own = result.definition(mean.key), mean.estimate
    return measure.amount(own.value) + (
        " (95% CI {} to {})".format(*map(measure.number, own.ci)) if own.ci else ""
    )


def _chances(result: Means, mean: Mean, sign: int = 1) -> str:
    measure = result.definition(mean.key)
    written = measure.change if mean.key.versus else measure.amount
    sources = (mean.by_area, "by area"), (mean.by_others, f"by other {result.others}")
    return joined([f"{written(sign * each.chance)} {source}" for each, source in sources if each])


def _test(mean: Mean) -> str:
    return "too little to test" if mean.p_chance is None else p_equals(mean.p_chance, "adjusted p")


def _of_roi(result: Means, mean: Mean) -> str:
    return (
        f"In {called(mean.key.roi)} it is {_amount(result, mean)}, where chance is {_chances(result, mean)}; "
        f"{_test(mean)}."
    )


def _of_pair(result: Means, pair: Mean) -> str:
    measure, own = result.definition(pair.key), pair.estimate
    sign = -1 if own.value < 0 else 1
    ends = sorted(sign * end for end in own.ci or ())
    interval = (
        " (95% CI {} to {})".format(*(measure.change(end, with_unit=False) for end in ends)) if ends else ""
    )
    both = "On the trials" if result.others == "trials" else f"On the {counted(own.pictures, 'picture')}"
    where = f"{both} with both, " if len(pair.key.versus) == 1 else ""
    return capitalised(
        "{}{} less {} is ".format(where, *_sides(pair))
        + f"{measure.change(sign * own.value)}{interval}, where chance is {_chances(result, pair, sign)}; "
        + f"{_test(pair)}."
    )


def _reach(estimates: Sequence[MeanEstimate]) -> str:
    """Without numbers, since the estimates may rest on different ones."""
    return reach_in_words(
        all(each.holds_for_people for each in estimates),
        all(each.holds_for_pictures for each in estimates),
        people=1 if all(each.people == 1 for each in estimates) else None,
        pictures=1 if all(each.pictures == 1 for each in estimates) else None,
    )


def limits_of(result: Means) -> dict[str, str]:
    """For each waiting time, the limit of its restricted mean, in words. All ROIs have the same limit."""
    time_from = result.comparison.time_from
    return {
        each.key.measure: limit_in_words(each.key.measure, each.limit, time_from) for each in result.waits
    }


def details_of(result: Means, group: Sequence[Mean], most_rois: int = 2, most_pairs: int = 1) -> list[str]:
    """The numbers behind a measure's answer."""
    rois, own = _rois(group), group[0].estimate
    if not rois:
        data = f"{counted(own.people, 'participant')} and {counted(own.pictures, 'picture')}"
        return [f"It rests on {data}." + f" The interval is for {_reach([own])}." * bool(own.ci)]
    lines = []
    if placed := [each for each in rois if not each.by_others]:
        lines.append(
            f"Whether {_names(placed, 'or')} draws gaze by its content or only by its place cannot be told, since "
            f"nobody saw other {result.others} without it in that place."
        )
    shown = rois[:most_rois]
    pairs = _pairs(group)[:most_pairs]
    lines += [*(_of_roi(result, each) for each in shown), *(_of_pair(result, each) for each in pairs)]
    if limit := limits_of(result).get(group[0].key.measure):
        lines.append(f"These are restricted means, up to {limit}.")
    if found := [test for each in group if each.is_beyond_chance for test in each.tests if test]:
        reach = _reach(found)
        is_even = all(_reach([each]) == reach for each in found)
        lines.append(f"{'What' if is_even else 'Some of what'} is beyond chance holds for {reach}.")
    return lines


def other_measures(result: Means) -> list[str]:
    lead = result.groups[0]
    count, found = len(result.tested), [each for each in result.tested if each.is_beyond_chance]
    if count <= 1:
        return []
    line = f"All {count} tests are corrected together"
    if found and not any(each in lead for each in found):
        labels = list(dict.fromkeys(_label(result, each) for each in found))
        return [f"{line}, and some pass for {joined(labels, _MOST_NAMED)}."]
    return [f"{line}."]


def results_text(result: Means) -> str:
    lead, *others = result.groups
    paragraphs = [" ".join([result.answer, *details_of(result, lead, 8, 6), *other_measures(result)])]
    for is_of_rois in (True, False):
        paragraphs.append(
            " ".join(answer_of(result, each) for each in others if bool(each[0].key.roi) == is_of_rois)
        )
    return "\n\n".join(filter(None, paragraphs))


def method_text(result: Means) -> str:
    measured = what_was_measured(result.definition, [each.key for each in result.means])
    limits = " or ".join(limits_of(result).values())
    waits = [waits_step(False, f"{limits} for all ROIs")] if limits else []
    lines = [*measured, *result.preparation, *waits, *result.steps]
    return "\n\n".join(filter(None, [" ".join(lines), " ".join(_chance_steps(result))]))


def _chance_steps(result: Means) -> list[str]:
    if not (rois := [each for each in result.means if each.baselines]):
        return []
    lines = ["An ROI counted on the trials that have it."]
    amounts = {result.definition(each.key).is_amount for each in rois}
    if True in amounts:
        lines.append(
            "Chance by area, for an amount of gaze, was the trial's amount times the ROI's share of the picture."
        )
    if False in amounts:
        lines.append(
            f"{'For the other measures it' if True in amounts else 'Chance by area'} was the mean over {result.paths} "
            "random shifts of the trial's own scanpath, wrapped around the picture's edges."
        )
    if any(each.by_others for each in rois):
        lines.append(
            f"Since gaze favours some places whatever is there, chance by other {result.others} was the same measure "
            f"for up to {result.paths} of the same participant's scanpaths from other {result.others}, scaled to the "
            "picture."
        )
        if result.allows_for_length:
            but = ", except for restricted means" * bool(result.waits)
            lines.append(
                "Where enough scanpaths were lent, it was adjusted to the trial's own length by linear regression "
                f"among them, on the number of fixations, its logarithm and any summed durations{but}."
            )
    if result.pairs:
        lines.append(
            "ROIs were compared by each trial's difference between them, on the trials that have both."
        )
    if result.tested:
        lines.append(
            "Each trial's excess over each chance was tested in the model, two-sided. All of these tests had to pass "
            f"in one direction{', and for a pair so had the difference itself' if result.pairs else ''}, so p is "
            "the largest of theirs."
        )
    if len(result.tested) > 1:
        lines.append(
            f"The {len(result.tested)} p-values were corrected together (Holm, 1979); intervals are not adjusted."
        )
    return lines
