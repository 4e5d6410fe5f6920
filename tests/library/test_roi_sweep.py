import numpy as np
import pandas as pd
import pingouin
import pytest
from scipy import stats
from statsmodels.stats.anova import AnovaRM

from analysis import (
    Comparison,
    Ellipse,
    GazediffError,
    MeasuresRequest,
    Rectangle,
    Roi,
    RoiRequest,
    roi_sweep,
    save_study,
)
from analysis.methods.roi import wording
from benchmarks.designs import Design, Layout, rois_of
from benchmarks.scenarios import BOTH_MAIN_EFFECTS, CONDITION, INTERACTION
from tests.support import AB, groups, interleaved, most_alarms, one_pass, study_of, table_of, within

LEFT = Rectangle(100, 200, 200, 400)  # x below 300


def sweep(table, shape=LEFT, comparison=AB, **settings):
    rois = [Roi(name, "left", shape) for name in table["stimulus"].unique()]
    return roi_sweep(study_of(table), comparison, rois, **({"margins_px": [0]} | settings))


def two_trials_each():
    rows = [
        ("a", 1, 100, 200, 100), ("a", 1, 400, 400, 100), ("a", 1, 100, 600, 300), ("a", 1, 900, 1000, 50),
        ("a", 2, 400, 100, 700),
        ("b", 3, 400, 100, 100), ("b", 3, 900, 300, 600), ("b", 4, 400, 200, 300),
    ]  # fmt: skip
    table = pd.DataFrame(rows, columns=["condition", "trial", "x", "onset", "duration"])
    return pd.concat(table.assign(participant=name, stimulus="scene", y=200) for name in ("P1", "P2"))


@pytest.mark.parametrize(
    ("measure", "window_ms", "expected"),
    [
        ("share", None, (2 / 3 / 2, 0)),
        ("dwell", None, (400 / 2, 0)),
        ("dwell", (0, 700), (200 / 2, 0)),
        ("first", None, ((200 + 700) / 2, 700)),
        ("first", (0, 700), ((200 + 600) / 2, 600)),
    ],
)
def test_measures_take_on_image_fixations_and_censor_at_one_limit(measure, window_ms, expected):
    result = sweep(
        two_trials_each(), comparison=Comparison("condition", "ab", window_ms=window_ms), measure=measure
    )
    assert result.area().means[:, 0] == pytest.approx(expected)
    assert result.area().reached[:, 0].tolist() == [0.5, 0]


def test_timing_measures_need_timing_and_report_gaps():
    table = table_of(within(3, 2))
    with pytest.raises(GazediffError, match="needs the column 'onset'"):
        sweep(table.drop(columns="onset"), measure="first")
    table.loc[:2, "duration"] = np.nan
    assert "3 without timing" in sweep(table, measure="dwell").fixations.describe()


def test_one_images_test_equals_scipys_permutation_test():
    table = interleaved(table_of({"P0": (5, 6)}, fixations=8, shift_px=25))
    shares = (table["x"] < 300).groupby([table["condition"], table["trial"]]).mean()
    exact = stats.permutation_test(
        (shares["a"], shares["b"]), lambda a, b: abs(a.mean() - b.mean()), alternative="greater"
    )
    result = sweep(table)
    assert result.p == result.stimuli[0].p == pytest.approx(exact.pvalue)
    assert result.p_population is None
    assert "over one participant's trials" in result.area().anova.description
    assert result.area().main.p[0] == pytest.approx(stats.ttest_ind(shares["a"], shares["b"]).pvalue)


def test_the_sweeps_p_equals_a_maximum_t_test_over_margins():
    result = sweep(table_of(within(8, 2), shift_px=12, stimuli=("one", "two")), margins_px=[-40, -10, 0, 30])
    differences = result.area().by_person[:, 0] - result.area().by_person[:, 1]
    exact = stats.permutation_test(
        (np.ones(8),),
        lambda signs: np.abs(stats.ttest_1samp(differences * signs[:, None], 0).statistic).max(),
        permutation_type="samples",
        alternative="greater",
        vectorized=False,
    )
    assert result.p_population == pytest.approx(exact.pvalue)


def test_groups_are_compared_with_their_own_variances():
    result = sweep(table_of(groups(4, 7, 2), fixations=9, shift_px=20))
    samples = [own[~np.isnan(own)] for own in result.area().by_person[:, :, 0].T]
    mean = np.concatenate(samples).mean()

    def z(a, b):
        return abs(a.mean() - b.mean()) / np.sqrt(
            sum(((each - mean) ** 2).mean() / len(each) for each in (a, b))
        )

    exact = stats.permutation_test(samples, z, alternative="greater")
    assert result.stimuli[0].p == pytest.approx(exact.pvalue)
    assert result.area().anova.description.startswith("Between-participants ANOVA")


def test_flips_and_erosion_are_reported():
    result = sweep(
        interleaved(table_of(within(7, 4), shift_px=90)),
        Ellipse(250, 200, 50, 50),
        margins_px=[0, -60, 10, 900],
    )
    area = result.area()
    assert area.flips_px(result.margins_px) == [-30, 455]
    assert (area.eroded_away(-60), area.eroded_away(-40)) == (["scene"], [])
    assert wording.anova_row(area, area.main, 1)[1:4] == ["–", "1, 6", "> .999"]
    assert result.p < 0.001


def test_images_without_an_roi_are_left_out_and_names_choose():
    study = study_of(table_of(within(4, 2), stimuli=("one", "two")))
    rois = [
        Roi("one", "left", LEFT),
        Roi("one", "right", Rectangle(500, 200, 200, 400)),
        Roi("two", "right", LEFT),
    ]
    assert roi_sweep(study, AB, rois, margins_px=[0], union=True).stimuli[0].means == (1, 1)
    apart = roi_sweep(study, AB, rois, margins_px=[0]).areas
    assert {each.name: len(each.stimuli) for each in apart} == {"left": 1, "right": 2}
    result = roi_sweep(study, AB, rois, names=["left"], margins_px=[0])
    assert "Not tested: two. It has no ROI." in result.account
    with pytest.raises(GazediffError, match="no ROI named 'top'"):
        roi_sweep(study, AB, rois, names=["top"])


def test_a_missing_cell_drops_nobody():
    table = table_of(within(7, 2), shift_px=80, stimuli=("one", "two"))
    area = sweep(table.query("not (participant == 'P3' and stimulus == 'two' and condition == 'b')")).area()
    assert (len(area.participants), area.anova.incomplete) == (7, ("P3",))
    assert area.main.p[0] == area.p_population == 2 / 128


def test_the_anova_takes_all_levels_and_another_factor():
    table = table_of(within(8, 2), shift_px=40, stimuli=("one", "two"))
    table.loc[table["trial"] == 4, "condition"] = "c"
    table["group"] = np.where(table["participant"] < "P4", "young", "old")
    anova = sweep(table, all_levels=True, across="group").area().anova
    assert [(anova.name_of(each), each.df1, each.df2[0]) for each in anova.effects] == [
        ("condition", 2, 12), ("group", 1, 6), ("interaction", 2, 12),
    ]  # fmt: skip
    means = (table["x"] < 300).groupby([table[name] for name in ("group", "participant", "condition")]).mean()
    means = means.groupby(["group", "participant"]).mean()
    assert anova.effects[1].p[0] == pytest.approx(stats.ttest_ind(means["young"], means["old"]).pvalue)


def test_crossing_with_another_factor_leaves_the_factors_own_f_alone():
    table = table_of(within(8, 1), shift_px=40, stimuli=("one", "two"), fixations=9)
    table = table.sample(frac=0.7, random_state=0).assign(half=lambda rows: rows["stimulus"] + " half")
    assert pytest.approx(sweep(table).area().main.F) == sweep(table, across="half").area().anova.effects[0].F


def test_a_main_effects_valid_p_weighs_groups_equally_as_its_f_does():
    """The effect is as large in the small group as it is, the other way, in the large one."""
    crossover = {"added": lambda trials, _: 0.2 * ((trials["level"] == 0) == (trials["group"] == 0))}
    design = Design(Layout((8, 24), images=2), CONDITION, crossover)
    studies = (design.study(seed) for seed in range(30))
    sweeps = [
        one_pass(RoiRequest, each, CONDITION, rois=rois_of(each), margins_px=[0], across="group")
        for each in studies
    ]
    assert sum(each.area().anova.effects[0].p_valid[0] <= 0.05 for each in sweeps) <= most_alarms(30)


def test_pure_noise_is_seldom_called_inconclusive():
    studies = (Design(Layout((12,), images=2), CONDITION).study(seed) for seed in range(20))
    margins_px = range(-40, 50, 10)
    sweeps = (
        roi_sweep(each, CONDITION, rois_of(each, 2), margins_px=margins_px, shuffles=99) for each in studies
    )
    assert sum("inconclusive" in each.answer for each in sweeps) <= most_alarms(20)


def test_a_share_is_the_same_number_in_the_sweep_and_among_the_measures():
    study = Design(Layout((8,), images=6, repetitions=3, missing=0.2), CONDITION).study(0)
    as_drawn = one_pass(RoiRequest, study, CONDITION, rois=rois_of(study), margins_px=[0]).area().findings[0]
    measured = one_pass(
        MeasuresRequest, study, CONDITION, rois=rois_of(study), only=["fixation_share"]
    ).findings[0]
    assert (*as_drawn.means, *as_drawn.ci) == pytest.approx((*measured.means, *measured.ci))


def test_an_effect_that_fails_only_at_far_margins_is_not_called_fragile():
    study = study_of(table_of(within(8, 4), shift_px=150))
    result = roi_sweep(study, AB, [Roi("scene", "left", Ellipse(225, 200, 30, 30))], shuffles=999)
    assert "of 61 margins, from" in result.detail
    assert "depends on where the edge is drawn" not in result.detail


def test_the_anovas_valid_p_keeps_its_rate_where_the_small_group_is_noisy():
    cells = {f"P{n}": (1, 0) if n < 6 else (0, 6) for n in range(20)}
    rois = [Roi(name, "left", LEFT) for name in ("one", "two")]
    studies = (study_of(table_of(cells, seed=seed, stimuli=("one", "two"))) for seed in range(60))
    sweeps = (one_pass(RoiRequest, each, AB, 99, rois=rois, margins_px=[0]) for each in studies)
    effects = [each.area().anova.effects for each in sweeps]
    assert np.mean([[each.p[0] <= 0.05 for each in own] for own in effects]) > 0.12
    assert np.mean([[each.p_valid[0] <= 0.05 for each in own] for own in effects]) < 0.09


def test_a_stored_sweep_is_reused_only_for_the_same_rois(tmp_path):
    study = save_study(
        study_of(table_of(within(4, 2), shift_px=60)), tmp_path / "study", [Roi("scene", "left", LEFT)]
    )
    first, again = roi_sweep(study, AB), roi_sweep(study, AB)
    assert again.table.equals(first.table)
    assert again.as_json() == first.as_json()
    assert not roi_sweep(study, AB, [Roi("scene", "left", Ellipse(300, 200, 50, 50))]).table.equals(
        first.table
    )


def shares_and_effects(design, keys, rois=1, **settings):
    """Each cell's share of fixations, counted apart from the library, and the library's ANOVA of the first ROI."""
    study = design.study(0)
    rows = study.fixations[~study.off_image]
    shapes = {each.name: each.shape for each in rois_of(study, rois)}
    x, y = np.floor(rows[["x", "y"]].to_numpy().T) + 0.5
    inside = pd.concat(
        rows.assign(roi=name, share=np.hypot((x - each.cx) / each.rx, (y - each.cy) / each.ry) <= 1)
        for name, each in shapes.items()
    )
    keys = ["participant", *keys]
    by_image = inside.groupby([*dict.fromkeys([*keys, "stimulus"])], observed=True)["share"].mean()
    result = roi_sweep(
        study, design.comparison, rois_of(study, rois), margins_px=[0], shuffles=99, **settings
    )
    effects = result.as_json()["rois"][0]["margins"][0]["anova"]
    return by_image.groupby(keys, observed=True).mean().reset_index(), pd.DataFrame(effects)


@pytest.mark.parametrize(
    ("design", "second", "settings"),
    [
        (Design(Layout((8,), 4, images=3), CONDITION), "stimulus", {}),
        (Design(Layout((8,), 3, images=2), CONDITION), "roi", {"across": "roi", "rois": 3}),
        (
            Design(
                Layout((7,), 3, images=2, repetitions=2),
                Comparison("condition", interaction="block"),
                columns={"block": lambda trials, _: trials["nth"]},
            ),
            "block",
            {},
        ),
    ],
    ids=["four levels", "across ROIs", "two factors within"],
)
def test_f_within_participants_equals_statsmodels(design, second, settings):
    shares, ours = shares_and_effects(design, ["condition", second], **settings)
    theirs = AnovaRM(shares, "share", "participant", ["condition", second]).fit().anova_table
    assert ours["effect"].tolist() == ["condition", second, "interaction"]
    assert ours[["F", "df1", "df2", "p"]].to_numpy() == pytest.approx(theirs.to_numpy())


def test_f_of_groups_by_conditions_equals_pingouin():
    design = Design(Layout((6, 6), 4, images=2), INTERACTION, BOTH_MAIN_EFFECTS)
    shares, ours = shares_and_effects(design, ["group", "condition"])
    theirs = pingouin.mixed_anova(shares, "share", "condition", "participant", "group").iloc[[1, 0, 2]]
    assert ours[["F", "df1", "df2", "p", "partial_eta_squared"]].to_numpy() == pytest.approx(
        theirs[["F", "DF1", "DF2", "p_unc", "np2"]].to_numpy(float)
    )


def test_dilated_rois_say_where_they_begin_to_meet():
    rois = [
        Roi("scene", "left", Rectangle(200, 200, 60, 99)),
        Roi("scene", "right", Rectangle(400, 200, 80, 99)),
    ]
    study = study_of(table_of(within(4, 1)))
    assert roi_sweep(study, AB, rois, margins_px=[0, 40]).meeting == (
        "left",
        "right",
        pytest.approx(30, abs=0.5),
    )
    assert roi_sweep(study, AB, rois, margins_px=[0, 25]).meeting is None


@pytest.mark.parametrize(
    ("drawn_on", "cause"),
    [
        (["a1"], "No trial of level 'b' has an ROI"),
        (["a1", "a2", "b1"], "Only 1 picture of level 'b' has an ROI"),
    ],
)
def test_a_level_whose_pictures_lack_the_roi_is_named(drawn_on, cause):
    table = table_of(within(6, 2))
    table = pd.concat(table.assign(stimulus=table["condition"] + number) for number in "12")
    with pytest.raises(GazediffError, match=cause):
        roi_sweep(study_of(table), AB, [Roi(name, "left", LEFT) for name in drawn_on])
