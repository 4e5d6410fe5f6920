"""ROIs from examples, on pictures of coloured discs, with a stand-in network that knows only colour."""

import math
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.linear_model import LogisticRegression

from analysis import (
    Comparison,
    Ellipse,
    Example,
    GazediffError,
    Roi,
    check_found_roi,
    find_roi,
    found_roi,
    means,
    open_study,
    points_to_ask,
    points_to_check,
    remove_rois,
    save_rois,
    save_study,
    saved_rois,
    table,
)
from analysis.content import classifier, features, finding, model
from analysis.content.accuracy import accuracy_of, wilson_share
from analysis.study.rois.region import region_of
from analysis.study.rois.saved import RoiEdit, edit_rois
from analysis.study.rois.searches import Check
from tests.discs import CLICKS, RADIUS_PX, RED_PX, disc_study, is_red

pytestmark = pytest.mark.usefixtures("colour_network")


@pytest.fixture(scope="module")
def discs(tmp_path_factory):
    return disc_study(tmp_path_factory.mktemp("discs"))


@pytest.fixture
def study(discs, tmp_path):
    return save_study(discs, tmp_path / "study")


@pytest.fixture(scope="module")
def examples(discs, colour_network):
    """Two clicks, and two screens of right answers."""
    examples = [Example(*point) for point in CLICKS]
    for _ in range(2):
        examples += [Example(*point, is_red(*point)) for point in points_to_ask(discs, examples)]
    return examples


def shapes_on(study, picture):
    return [roi.shape for roi in saved_rois(study) if roi.stimulus == picture]


def test_the_saved_outlines_are_the_red_discs_and_not_the_orange_ones(study, examples):
    assert len({each[:3] for each in examples}) == 2 + 24
    found = find_roi(study, "red", examples)
    assert found.answer == "‘red’ is outlined on 5 of 6 pictures."
    x_px, y_px = np.meshgrid(np.arange(320) + 0.5, np.arange(240) + 0.5)
    for picture, (x, y) in RED_PX.items():
        region = region_of(shapes_on(open_study(study.folder), picture), study.stimuli[picture])
        inside = region.holds(np.column_stack([x_px.ravel(), y_px.ravel()]))
        disc = np.hypot(x_px - x, y_px - y).ravel() < RADIUS_PX
        assert (inside & disc).sum() / (inside | disc).sum() > 0.8


def test_clicks_alone_also_take_the_orange_discs_that_answers_rule_out(study):
    found = find_roi(study, "red", CLICKS)
    assert found.answer == "‘red’ is outlined on 6 of 6 pictures."
    assert "by similarity in the patch features" in found.methods()
    later = replace(study, stimuli={**study.stimuli, "new": replace(study.stimuli["p0"], name="new")})
    assert replace(found, study=later).answer.endswith("6 of 6 pictures, and was not searched for on 1 more.")


def test_neither_the_questions_nor_the_outlines_depend_on_the_levels(discs, study, examples, tmp_path):
    fixations = discs.fixations.assign(condition=discs.fixations["condition"].to_numpy()[::-1])
    other = save_study(replace(discs, fixations=fixations), tmp_path / "other")
    assert points_to_ask(other, examples) == points_to_ask(study, examples)
    assert find_roi(other, "red", examples).rois == find_roi(study, "red", examples).rois


def test_what_was_drawn_changed_or_deleted_by_hand_is_never_overwritten(study, examples):
    drawn, corrected = Roi("p0", "Red", Ellipse(50, 50, 9, 9)), Roi("p1", "Red", Ellipse(60, 60, 9, 9))
    save_rois(study, [drawn])
    first = find_roi(study, "red", CLICKS)
    save_rois(study, [corrected])
    edit_rois(study, RoiEdit(removed=tuple(first.by_picture["p2"])))
    second = find_roi(study, "red", examples)
    assert [second.by_picture[name] for name in ("p0", "p1", "p2")] == [[drawn], [corrected], []]
    assert second.by_picture["p3"] != first.by_picture["p3"]
    assert (second.by_hand, sorted(second.least_certain)) == (["p0", "p1", "p2"], ["p3", "p4", "p5"])
    assert "drawn or corrected by hand on 3 pictures" in second.methods()


def test_a_picture_stays_a_persons_after_they_delete_their_own_shape(study):
    save_rois(study, [drawn := Roi("p0", "red", Ellipse(50, 50, 9, 9))])
    find_roi(study, "red", CLICKS)
    edit_rois(study, RoiEdit(removed=(drawn,)))
    assert not found_roi(study, "red").not_searched
    again = find_roi(study, "red")
    assert (again.by_picture["p0"], again.by_hand) == ([], ["p0"])


@pytest.mark.parametrize("is_written", [False, True])
def test_a_save_that_is_cut_short_passes_nothing_off_as_drawn(study, examples, monkeypatch, is_written):
    def dies(study, edit):
        if is_written:
            edit_rois(study, edit)
        raise KeyboardInterrupt

    find_roi(study, "red", CLICKS)
    with monkeypatch.context() as patch:
        patch.setattr(finding, "edit_rois", dies)
        with pytest.raises(KeyboardInterrupt):
            find_roi(study, "red", examples)
    assert found_roi(study, "red").by_hand == []
    assert find_roi(study, "red", examples).answer == "‘red’ is outlined on 5 of 6 pictures."


def test_results_call_it_model_labelled_and_need_no_torch(study, examples, monkeypatch, tmp_path):
    find_roi(study, "red", examples)
    save_rois(study, [Roi("p5", "drawn", Ellipse(50, 50, 30, 30))])
    before = table(study, "roi")
    monkeypatch.setattr(features, "load_network", model.load_network)
    monkeypatch.setitem(sys.modules, "torch", None)
    monkeypatch.setenv("GAZEDIFF_CACHE", str(tmp_path / "empty"))
    copy = save_study(open_study(study.folder), tmp_path / "copy")
    pd.testing.assert_frame_equal(table(copy, "roi"), before)
    assert {*before["roi"]} >= {"red", "drawn"}
    assert "‘red’ was model-labelled" in means(copy, Comparison()).methods()
    assert "model-labelled" not in means(copy, Comparison(), names=["drawn"]).methods()
    assert "model-labelled" not in means(copy, Comparison(), only=["spread_px"]).methods()
    with pytest.raises(GazediffError, match=r"torch is not installed\. Everything else works"):
        find_roi(copy, "red")


def test_removing_it_forgets_its_examples(study):
    find_roi(study, "red", CLICKS)
    remove_rois(study, ["red"])
    assert not saved_rois(study)
    with pytest.raises(GazediffError, match="no example of 'red'"):
        find_roi(study, "red")


def test_the_check_counts_the_answers_and_says_when_the_shapes_changed_since(study, examples):
    find_roi(study, "red", examples)
    points = points_to_check(study, "red")
    inside = table(study, "fixation").query("roi == 'red'")
    assert (len(points), len({*points} & {*classifier.points_of(inside[["stimulus", "x_px", "y_px"]])})) == (
        48,
        24,
    )
    found = check_found_roi(study, "red", [(*point, True) for point in points])
    assert "24 of 24 inside the outlines" in found.methods()
    assert "against 0% for no outlines" in found.methods()
    assert found.accuracy.value == pytest.approx(len(inside) / len(study.fixations))
    save_rois(study, [Roi("p0", "red", Ellipse(50, 50, 9, 9))])
    assert "made before the last changes by hand" in found_roi(study, "red").methods()
    with pytest.raises(GazediffError, match="not the points that were drawn"):
        check_found_roi(study, "red", points)
    assert find_roi(study, "red", CLICKS).accuracy is None


@pytest.mark.parametrize("hits", [0, 7, 24])
def test_a_shares_interval_is_wilsons(hits):
    share, expected = wilson_share(hits, 24), stats.binomtest(hits, 24).proportion_ci(method="wilson")
    assert (share.low, share.high) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize(
    ("share_inside", "right"), [(0.25, (0.9, 0.96)), (0.05, (0.6, 0.98)), (0.5, (0.7, 0.7))]
)
def test_the_accuracys_interval_covers_the_truth(share_inside, right):
    truth, coverage = np.dot((share_inside, 1 - share_inside), right), 0
    for hits in np.ndindex(25, 25):
        inside = [Example("p", 0, 0, nth < hits[0]) for nth in range(24)]
        outside = [Example("p", 0, 0, nth >= hits[1]) for nth in range(24)]
        accuracy = accuracy_of(Check(inside, outside, share_inside, ""))
        if accuracy.low <= truth <= accuracy.high:
            coverage += np.prod(
                [math.comb(24, k) * p**k * (1 - p) ** (24 - k) for k, p in zip(hits, right, strict=True)]
            )
    assert coverage > 0.92


def test_the_regression_is_scikit_learns():
    rng = np.random.default_rng(0)
    values, importance = rng.normal(size=(60, 5)), rng.uniform(0.1, 3, 60)
    is_yes = values[:, 0] + rng.normal(size=60) > 0.5
    weights, intercept = classifier.logistic_regression(values, is_yes, importance, np.zeros(60))
    # A constant column of this size gives the intercept its own prior.
    size = (classifier._INTERCEPT_VARIANCE / classifier._WEIGHT_VARIANCE) ** 0.5
    peer = LogisticRegression(C=classifier._WEIGHT_VARIANCE, fit_intercept=False, tol=1e-8)
    peer.fit(np.column_stack([values, np.full(60, size)]), is_yes, importance)
    assert [*weights, intercept / size] == pytest.approx(peer.coef_[0], abs=1e-3)


def test_the_command_reads_examples_as_a_spreadsheet_saves_them(study, gazediff, tmp_path):
    (file := tmp_path / "e.csv").write_text("Image;X;Y;Is\np0.png;60,5;60;1\np1;250;70;yes\np0;160;180;0\n")
    gazediff("rois", study.folder, "--find", "red", "--examples", file)
    found = found_roi(study, "red")
    assert found.examples == (("p0", 60.5, 60, True), ("p1", 250, 70, True), ("p0", 160, 180, False))
    assert found.rois == saved_rois(study) != ()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("stimulus,x\np0,60", "has no column 'y'"),
        ("stimulus,x,y\np9,60,60", "line 2 names the image 'p9'"),
        ("stimulus,x,y\np0,60,60\np0,320,60", "line 3 is at 320, 60, which is off"),
        ("stimulus,x,y\np0,60,", "lacks x or y"),
        ("stimulus,x,y\np0,0.2,0.3\np1,0.7,0.3", "as fractions"),
        ("stimulus,x,y,is\np0,60,60,maybe", "'maybe' in 'is'"),
        ("stimulus,x,y,is\np0,60,60,0", "no example of 'red'"),
        ("stimulus,x,y,is\np0,60,60,1\np0,60,60,0", "with the other answer"),
        ("stimulus,x,y,red\np0,60,60,1\np0,9,9,0", "name it 'is'"),
        ("stimulus,x,y,red\np0,60,60,1\np0,9,9,0\np0,9,8,", "name it 'is'"),
        ("stimulus,x,y,label\np0,60,60,red\np0,9,9,other", "name it 'is'"),
    ],
)
def test_bad_examples_are_refused_with_their_cause(study, gazediff, tmp_path, text, cause):
    (file := tmp_path / "e.csv").write_text(text)
    assert cause in gazediff("rois", study.folder, "--find", "red", "--examples", file, fails=True)
    assert not saved_rois(study)
