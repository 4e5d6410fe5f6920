"""What the first sentence claims, and what it owns up to."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from analysis import CompareRequest, Comparison, Rectangle, Roi, compare, grid_maps, measures, roi_sweep
from analysis._base.progress import silent
from analysis._base.words import p_equals
from analysis.inference.pvalues import Null
from analysis.inference.shuffles import Shuffles
from analysis.inference.verdicts import Verdict, family_of, until_clear
from analysis.inference.whom import Whom
from analysis.pipeline.run import Run
from analysis.question.balance import balance_of
from analysis.question.design import design_of
from analysis.question.matching import matched
from analysis.question.selection import select
from benchmarks.designs import Design, Layout, rois_of
from benchmarks.scenarios import BALANCED, CONDITION, CONFOUNDED, GROUP, NO_EFFECT, in_first_level
from tests.support import AB, groups, one_pass, study_of, table_of, within

LEFT = Rectangle(150, 200, 150, 200)


def unordered(table):
    """Without trial numbers, which go with the level in these tables."""
    return study_of(table.assign(trial="t" + table["trial"].astype(str)))


@pytest.mark.parametrize(
    ("name", "column"),
    [
        ("4 s against 2 s", "viewing time"),
        ("A task on 75% against 25%", "task"),
        ("Always first, with 0.5° of drift", "trial order"),
    ],
)
def test_a_column_is_named_where_holding_it_equal_moves_the_answer(name, column):
    design = CONFOUNDED[name]
    if "drift_px" in design.planted:
        design = Design(
            Layout(), CONDITION, {"pace": lambda trials, _: trials["trial"].rank(pct=True)}, design.columns
        )
    results = (compare(design.study(seed), CONDITION, shuffles=199) for seed in range(30))
    claim = next(each for each in results if each.headline.passes)
    assert f"confounded with {column}, and with that" in claim.answer
    assert "held equal no effect was found" in claim.answer
    assert claim.more_tables["balance"].set_index("column")["confound"][column]


def test_an_imbalance_that_moves_nothing_is_in_the_table_but_not_in_the_headline():
    result = compare(CONFOUNDED["3 s against 2.4 s"].study(0), CONDITION, shuffles=199)
    assert result.more_tables["balance"].set_index("column")["goes_with_factor"]["viewing time"]
    assert not result.confounds
    assert "confounded" not in result.answer


def test_what_cannot_be_held_equal_is_always_named():
    result = compare(CONFOUNDED["Always the first viewing"].study(0), CONDITION, shuffles=199)
    assert "condition cannot be told apart from repetition" in result.answer


def test_lost_data_is_named_beside_the_dwell_time_that_it_shortens():
    study = CONFOUNDED["40% lost against 2%"].study(0)
    result = measures(study, CONDITION, rois_of(study), only=["dwell_ms"], shuffles=499)
    assert "; but condition is confounded with lost data" in result.answer


def test_calibrations_of_counterbalanced_blocks_make_no_claim_about_people():
    design = CONFOUNDED["Blocks with their own calibrations, 7 people"]
    headlines = [compare(design.study(seed), CONDITION, shuffles=199).headline for seed in range(10)]
    assert sum(each.differs_in_population for each in headlines) <= 2


def test_a_real_effect_survives_holding_a_confound_equal():
    confounded = CONFOUNDED["4 s against 2 s"]
    planted = confounded.planted | {"added": lambda trials, _: 0.4 * (trials["level"] == 0)}
    result = compare(Design(Layout(), CONDITION, planted).study(0), CONDITION, shuffles=499)
    assert result.held_equal.passes
    assert "viewing time" in result.held_columns


def test_a_balanced_study_seldom_gets_such_a_sentence():
    designs = [*BALANCED.values(), NO_EFFECT["Slope on trial order"], NO_EFFECT["Latin square, three levels"]]
    named = [
        any(
            each.is_unbalanced and each.p <= 0.01
            for each in balance_of(design_of(select(design.study(seed), design.comparison), True))
        )
        for design in designs
        for seed in range(10)
    ]
    assert sum(named) <= 4


def test_a_few_lost_trials_of_one_group_do_not_confound_it_with_a_condition():
    table = Design(Layout((10, 10), 2, images=20), CONDITION).study(0).fixations
    first_group, first_level, first_image = table.loc[0, ["group", "condition", "stimulus"]]
    is_lost = (
        (table["group"] == first_group)
        & (table["condition"] == first_level)
        & (table["stimulus"] == first_image)
    )
    design = design_of(select(study_of(table[~is_lost]), Comparison("group")), True)
    assert not next(each for each in balance_of(design) if each.column == "condition").is_unbalanced


def test_personal_effects_differ_in_these_participants_only():
    """Six people have the effect one way round, and three the other."""
    planted = {"added": lambda trials, _: 0.5 * (trials["level"] == (trials["person"] < 3))}
    study = Design(Layout((9,), repetitions=6), CONDITION, planted).study(0)
    result = compare(study, CONDITION, shuffles=999)
    assert result.p < 0.01 < 0.1 < result.p_population
    assert result.answer.startswith("No difference in gaze")
    assert "in these participants only" in result.detail


@pytest.mark.parametrize(
    ("cells", "start", "end"),
    [
        (within(5, 4), "In these 5 participants only", "takes at least 6 participants."),
        (within(6, 4), "Gaze differs between a and b (p = .031)", "."),
        (groups(3, 3), "There is too little data", "takes at least 4 participants in each group."),
    ],
)
def test_too_few_people_are_told_how_many_it_takes(cells, start, end):
    answer = compare(unordered(table_of(cells, shift_px=200).drop(columns="onset")), AB, shuffles=999).answer
    assert answer.startswith(start)
    assert answer.endswith(end)


def test_images_that_few_people_saw_are_not_said_to_show_no_difference():
    """Two groups of 20. Each of 20 images is seen by 5 of each, who look only left or only right."""
    rng, names = np.random.default_rng(0), [f"scene{each}" for each in range(20)]
    table = table_of(groups(20, 20), shift_px=400, spread_px=20, stimuli=names)
    seen = [
        (name, f"P{first + each}") for name in names for first in (0, 20) for each in rng.permutation(20)[:5]
    ]
    result = compare(
        study_of(table[pd.MultiIndex.from_frame(table[["stimulus", "participant"]]).isin(seen)]),
        AB,
        shuffles=999,
    )
    assert result.headline.differs_in_population
    assert {each.accuracy for each in result.stimuli} == {1}
    assert Verdict.NO_EVIDENCE not in {each.verdict for each in result.stimuli}


def test_images_that_differ_in_opposite_ways_are_named_although_their_mean_is_nothing():
    one = table_of(within(8, 2), shift_px=150, stimuli=["one"])
    table = pd.concat([one, one.assign(stimulus="two", x=600 - one["x"])])
    result = roi_sweep(
        unordered(table), AB, [Roi(name, "left", LEFT) for name in ("one", "two")], margins_px=[0]
    )
    assert "one and two pass the corrected test of single images" in result.answer


def test_the_same_difference_in_everyone_is_a_difference():
    table = table_of(within(7, 1)).assign(x=lambda rows: np.where(rows["condition"] == "a", 100, 500))
    result = roi_sweep(unordered(table), AB, [Roi("scene", "left", LEFT)], margins_px=[0, 10])
    assert result.answer.startswith("The share of fixations in ‘left’ differs between a and b (p = .016)")
    assert "passes at every margin" in result.detail


def test_where_nothing_varies_the_number_of_people_is_not_blamed():
    result = compare(
        unordered(table_of(within(9, 1)).assign(x=50.0, y=50.0, duration=200)), Comparison("condition")
    )
    assert result.answer.endswith("every shuffle gives the same result.")


def test_a_verdict_close_to_the_line_gets_more_shuffles_and_does_not_turn_on_the_seed():
    """The participants' differences give a t of 2.13, which is p = .05."""
    differences = stats.zscore(stats.norm.ppf((np.arange(16) + 0.5) / 16), ddof=1) + 2.13 / 4
    rows = table_of(within(16, 1), fixations=1).drop(columns="onset").assign(duration=200.0)
    rows.loc[rows["condition"] == "a", "duration"] += 30 * differences
    study = unordered(rows)
    results = [measures(study, AB, only=["mean_duration_ms"], shuffles=200, seed=seed) for seed in range(12)]
    assert min(each.p for each in results) < 0.05 < max(each.p for each in results)
    assert {each.shuffles.count for each in results} == {2_000}
    assert {each.headline.verdict for each in results} == {Verdict.BORDERLINE}
    assert "borderline" in results[0].answer


@pytest.mark.parametrize(
    ("asked", "p", "tried"),
    [
        (10_000, 0.2, [10_000]),
        (10_000, 0.045, [10_000, 30_000]),
        (10_000, 0.049, [10_000, 30_000, 100_000]),
        (50_000, 0.05, [50_000, 100_000]),
    ],
)
def test_shuffles_grow_only_until_the_verdict_is_clear(asked, p, tried):
    counts = []

    def run(shuffles):
        counts.append(shuffles.count)
        beats_the_real = np.arange(shuffles.count) < p * shuffles.count
        return family_of([{Whom.PEOPLE: Null(np.r_[0.5, beats_the_real])}], shuffles)[0][0]

    until_clear(run, Shuffles(asked), lambda test: [test])
    assert counts == tried


@pytest.mark.parametrize("method", [compare, grid_maps])
def test_trials_left_out_to_match_groups_are_owned_up_to(method):
    result = method(
        study_of(table_of({f"P{n}": (1, 0) if n < 4 else (0, 3) for n in range(8)})), AB, shuffles=99
    )
    assert "The analysis took 32 fixations. Left out: 32 to match the groups." in result.account
    assert "the test left out 8 trials" in result.methods()


def test_a_number_a_trial_needs_no_matching_and_takes_every_fixation():
    simulated = NO_EFFECT["The 6 with a fifth of the fixations"]
    study = simulated.study(0)
    sweep = roi_sweep(study, simulated.comparison, rois_of(study), margins_px=[0], shuffles=99)
    assert sweep.fixations.kept == (~study.off_image).sum()


def test_no_single_draw_decides_where_groups_are_matched():
    simulated = NO_EFFECT["The 6 with a fifth of the fixations"]
    study = simulated.study(1)
    design = design_of(select(study, simulated.comparison), False)
    request, shuffles = CompareRequest(comparison=simulated.comparison), Shuffles(199)
    draws = (matched(design, "trials and fixations", shuffles.generator("draw", str(n)))[0] for n in range(5))
    p = [request.tested(Run(each, shuffles, silent)).p_population for each in draws]
    result = one_pass(CompareRequest, study, simulated.comparison)
    assert min(p) < result.p_population == np.median(p) < max(p)
    assert "the draw with the median p" in " ".join(result.steps)


def test_the_p_beside_a_measure_held_equal_is_that_measures_own():
    planted = {"viewing_ms": in_first_level(4_000, 2_000), "added": in_first_level(0.3)}
    study = Design(Layout(), CONDITION, planted).study(0)
    result = measures(study, CONDITION, rois_of(study), shuffles=499)
    assert "object 0" in result.lead_claim
    assert (
        f"there is an effect ({p_equals(result.held_claims[result.lead_claim].deciding_p)})" in result.answer
    )
    assert "though no longer in the number of fixations, the total dwell time" in result.answer


def test_the_methods_name_the_correction_and_the_statistic_that_ran():
    unlike_groups = Design(Layout((4, 5, 6), 1, images=2), GROUP).study(0)
    result = compare(unlike_groups, GROUP, shuffles=999)
    assert "over the 3 pairs by Holm's method" in result.methods()
    assert {"Holm, 1979", "Winkler et al., 2014"} <= {*result.cites}
    assert "Hemerik et al., 2020" not in result.cites
    assert "Holm" in result.as_json()["correction"]
    of_pictures = Design(Layout((8,), 2, "pictures", images=8), CONDITION).study(0)
    assert "Chen & Qin, 2010" not in compare(of_pictures, CONDITION, shuffles=99).cites
