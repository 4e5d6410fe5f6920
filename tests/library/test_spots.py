"""The size of the overall answer: at which place, how large, and what the data allow without one."""

import re
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from analysis import Comparison, Ellipse, Rectangle, Roi, compare, save_rois, save_study, table
from analysis.methods.compare.sizes import _clear_bend, size_methods, spot_table
from analysis.methods.spots import bent, spot_at, strongest_spot
from analysis.question.design import work_out_design
from analysis.question.images import image_named
from analysis.question.selection import select
from benchmarks.designs import SPOTS_PX, Design, Layout

CONDITION, AGE = Comparison("condition"), Comparison(slope="age")
MONTHS = {"age": lambda trials, rng: rng.uniform(240, 840, 99).round()[trials["person"]]}


def first_level(trials, _):
    return 0.3 * (trials["level"] == 0)


def of_age(shape, images=2):
    """`shape` gives the share of looks that move, from an age between -1 and 1."""
    planted = {"added": lambda trials, _: shape((trials["age"] - 540) / 300)}
    return Design(Layout((40,), 1, images=images, repetitions=2), AGE, planted, MONTHS)


def design_for(study, comparison):
    return work_out_design(select(study, comparison))


DESIGNS = {
    "within": Design(Layout((12,), repetitions=3, missing=0.3), CONDITION, {"added": first_level}),
    "some have one level": Design(Layout((30,), missing=0.4), CONDITION, {"added": first_level}),
    "held equal": Design(
        Layout((12,), repetitions=2), replace(CONDITION, adjust="order"), {"added": first_level}
    ),
    "pictures": Design(Layout((12,), assignment="pictures", images=12), CONDITION, {"added": first_level}),
    "three levels": Design(Layout((12,), 3, repetitions=2), CONDITION, {"added": first_level}),
    "interaction": Design(
        Layout((10, 14), repetitions=2, missing=0.2),
        replace(CONDITION, interaction="group"),
        {"added": lambda trials, _: 0.5 * (trials["level"] == 0) * trials["group"]},
    ),
    "nothing": Design(Layout((12,), images=14), CONDITION),
    "slope": of_age(lambda age: 0.2 - 0.2 * age),
    "no slope": of_age(lambda age: 0 * age),
    "curve": of_age(lambda age: 0.5 * age**2),
}


@pytest.mark.parametrize("degree_px", [36, None])
@pytest.mark.parametrize("design", DESIGNS.values(), ids=DESIGNS)
def test_every_number_is_in_the_table_and_a_difference_is_that_of_its_means(design, degree_px):
    result = compare(replace(design.study(1), px_per_degree=degree_px), design.comparison, shuffles=99)
    rows = spot_table(result)
    assert len(rows) == len(result.sizes) > 0
    assert size_methods(result)
    for sentence, (_, row) in zip(result.sizes, rows.iterrows(), strict=True):
        known = [abs(each) for each in row if not isinstance(each, str)]
        for number, decimals in re.findall(r"(?<![\w.])(\d+(?:\.(\d+))?)", sentence.replace("95% CI", "")):
            assert number in [f"{each:.{len(decimals)}f}" for each in known], sentence
        assert ("°" in sentence) <= bool(degree_px)
        if len(means := row.filter(like="(%)").to_numpy(float)):
            signs = [1, -1, -1, 1][: len(means)]
            assert abs(means @ signs) == pytest.approx(row["difference (points)"])


def test_a_place_chosen_beforehand_has_the_paired_t_interval():
    study = Design(Layout((9,), images=1, repetitions=3), CONDITION, {"added": first_level}).study(0)
    design = design_for(study, CONDITION)
    spot = spot_at(design, image_named(design, "scene0"), *SPOTS_PX[0])
    looks = study.fixations.assign(near=np.hypot(*(study.fixations[["x", "y"]] - SPOTS_PX[0]).T.values) <= 72)
    looks = (
        looks[~study.off_image].groupby(["participant", "condition", "trial"], observed=True)["near"].mean()
    )
    people = looks.groupby(["participant", "condition"], observed=True).mean().unstack()
    assert spot.means == pytest.approx(people.mean().to_numpy())
    assert spot.interval == pytest.approx(stats.ttest_rel(people["a"], people["b"]).confidence_interval())


def test_a_size_on_an_roi_is_that_roi_s_own(tmp_path):
    study = Design(Layout((12,), images=1, repetitions=3), CONDITION, {"added": first_level}).study(0)
    study = save_study(study, tmp_path / "study")
    save_rois(study, [Roi("scene0", "all", Rectangle(512, 384, 1024, 768))])
    assert "ROI" not in compare(study, CONDITION, shuffles=99).sizes[0]
    save_rois(study, [Roi("scene0", "target", Ellipse(*SPOTS_PX[0], 200, 60))])
    result = compare(study, CONDITION, shuffles=99)
    rows = (
        table(study, "roi", names=["target"])
        .query("roi == 'target'")
        .groupby("condition", observed=True)["fixation_share"]
        .mean()
    )
    assert (
        f"{100 * (rows['a'] - rows['b']):.1f} points more of the looks fall on the ROI ‘target’"
        in result.sizes[0]
    )


def test_the_strongest_place_in_noise_seldom_has_an_interval_without_0():
    noise = Design(Layout((12,), images=1, repetitions=2), CONDITION)
    spots = [strongest_spot(design_for(noise.study(seed), CONDITION), "scene0") for seed in range(60)]
    assert sum(each.is_clear for each in spots) <= 6  # With plain intervals, about half are.


def test_a_slope_s_bound_is_over_its_range_whatever_the_unit():
    months = DESIGNS["no slope"].study(1)
    years = replace(
        months,
        fixations=months.fixations.assign(
            age=months.fixations["age"].cat.rename_categories(lambda age: str(float(age) / 12))
        ),
    )
    one, other = (spot_table(compare(each, AGE, shuffles=99)) for each in (months, years))
    assert 5 < one["largest allowed (points)"][0] == pytest.approx(other["largest allowed (points)"][0])


def test_a_u_shape_is_named_and_noise_is_not():
    result = compare(DESIGNS["curve"].study(1), AGE, shuffles=99)
    assert re.search(
        r"follow a curve.* right of the image .* higher at both ends than in the middle", result.detail
    )
    assert 25 < spot_table(result)["difference (points)"][0] < 55
    designs = [design_for(of_age(lambda age: 0 * age, 1).study(seed), AGE) for seed in range(40)]
    assert sum(bool(_clear_bend(each, bent(each), ["scene0"])) for each in designs) <= 1
