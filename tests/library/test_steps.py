"""What each scheme says that it shuffles."""

import pytest

from analysis._base.references import cited_in
from analysis.inference.schemes import schemes_of
from analysis.inference.shuffles import Shuffles
from analysis.question.design import work_out_design
from analysis.question.selection import select
from benchmarks.designs import Design, Layout
from benchmarks.scenarios import CONDITION, GROUP, INTERACTION

FLIPS, PERMUTES, CROSSED = "Hemerik et al., 2020", "Winkler et al., 2014", "Cameron et al., 2011"


def steps_of(layout, comparison=CONDITION):
    design = work_out_design(select(Design(layout, comparison).study(0), comparison))
    return [scheme.step for scheme in schemes_of(design, Shuffles(19)).values()]


@pytest.mark.parametrize(
    ("layout", "comparison", "words", "cited"),
    [
        (Layout((6,)), CONDITION, "flipped the sign", {FLIPS}),
        (Layout((8,), 2, "latin"), CONDITION, "lists", {PERMUTES}),
        (Layout((9,), 3, "latin", images=6), CONDITION, "the 3 counterbalanced lists", {FLIPS, PERMUTES}),
        (Layout((30,), 3, "random", images=9), CONDITION, "flipped the sign", {FLIPS}),
        (Layout((4, 4), 1), GROUP, "whole participants (", {PERMUTES}),
        (Layout((4, 4)), INTERACTION, "whole participants' effects", {PERMUTES}),
        (Layout((8,), 2, "pictures"), CONDITION, "both count as samples", {PERMUTES, CROSSED}),
        (Layout((7,), 2, "pictures"), CONDITION, "whole pictures", {PERMUTES}),
        (Layout((1,), repetitions=6), CONDITION, "the participant's trials", set()),
    ],
)
def test_a_step_names_and_cites_only_what_this_design_shuffles(layout, comparison, words, cited):
    (step,) = steps_of(layout, comparison)
    assert words in step
    assert set(cited_in(step)) == cited
    assert ("lists" in step) == (layout.assignment == "latin")
