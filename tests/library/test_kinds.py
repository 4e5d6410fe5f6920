"""Kinds of thing, on pictures of coloured squares, with a stand-in network that knows only colour."""

import re
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from scipy import special, stats
from scipy.interpolate import RegularGridInterpolator

from analysis import (
    Comparison,
    ContentRequest,
    GazediffError,
    MeasuresRequest,
    accept_pictures,
    content_shares,
    find_kinds,
    mark_planned,
    name_kind,
    open_study,
    save_study,
    table,
)
from analysis.content import features
from analysis.content.model import load_network
from analysis.figures.kinds import shares_figure
from analysis.figures.printing.files import printed
from analysis.figures.printing.paper import DOUBLE_COLUMN_MM, Paper
from analysis.methods.kinds.wording import guard_lines, highest_levels
from analysis.reporting.paper_tables import tables_for_text
from dashboard.components import features as offers
from dashboard.components.actions import Click
from tests.squares import COLOURS, CORNERS_PX, MORE_RED, SIDE_PX, Squares, draw
from tests.support import AB, most_alarms, one_pass

pytestmark = pytest.mark.usefixtures("colour_network")


@pytest.fixture(scope="module")
def squares(tmp_path_factory, colour_network):
    return Squares(tmp_path_factory.mktemp("squares"))


@pytest.fixture(scope="module")
def planted(squares):
    return content_shares(squares.study(MORE_RED), AB, shuffles=199)


@pytest.fixture
def saved(squares, tmp_path):
    return save_study(squares.study(MORE_RED), tmp_path / "study")


def colour_at(study, place):
    found = Image.open(study.stimuli[place.stimulus].picture).getpixel((int(place.x), int(place.y)))
    return next((name for name, colour in COLOURS.items() if colour == found), "ground")


def test_the_kinds_are_the_colours_whatever_the_levels(squares, planted):
    colours = [{colour_at(planted.study, place) for place in each.typical} for each in planted.examples]
    assert sorted(map(tuple, colours)) == [("blue",), ("green",), ("red",)]
    study = squares.study()
    relabelled = replace(
        study, fixations=study.fixations.assign(condition=pd.Categorical(study.fixations["x"] > 80))
    )
    assert find_kinds(relabelled, 3).kinds == squares.kinds


def test_more_looks_at_red_are_found_at_their_size_and_pass_every_guard(planted):
    lead = planted.ranked[0]
    assert colour_at(planted.study, lead.examples.typical[0]) == "red"
    assert lead.ci[0] < MORE_RED[0][0] - MORE_RED[1][0] < lead.ci[1]
    assert lead.is_about_content
    assert "even with distance from the centre or tracking quality held equal" in planted.answer
    assert "blind to all conditions" in planted.methods()


def test_shares_and_their_test_agree_with_scipy_on_the_networks_own_features(planted, colour_network):
    study, maps, shares = planted.study, planted.kinds.maps, []
    for name, rows in study.fixations.groupby("stimulus", observed=True):
        grid = colour_network(features.as_the_model_sees(study.stimuli[name]))
        grid = grid / np.linalg.norm(grid, axis=2, keepdims=True) - maps.mean
        cosines = grid / np.linalg.norm(grid, axis=2, keepdims=True) @ maps.centres.T
        middles = (np.arange(len(grid)) + 0.5) * SIDE_PX / len(grid)
        at_fixations = RegularGridInterpolator((middles, middles), cosines)(rows[["y", "x"]].to_numpy())
        shares.append(pd.DataFrame(special.softmax(at_fixations / 0.1, axis=1), rows.index))
    people = pd.concat(shares).groupby([study.fixations["condition"], study.fixations["participant"]]).mean()
    for kind, finding in enumerate(planted.findings):
        a, b = (people.loc[level, kind].dropna() for level in "ab")
        assert finding.means == pytest.approx((a.mean(), b.mean()), abs=1e-3)
        # Random pictures can only add to the error.
        assert 0.7 < finding.t / stats.ttest_ind(a, b).statistic < 1.01
    trials = table(study, "trial", only=["kind:1"])
    assert trials["kind:1"].mean() == pytest.approx(people[0].mean(), abs=1e-3)


def test_equal_groups_rarely_differ(squares):
    runs = 40
    results = [one_pass(ContentRequest, squares.study(seed=seed), AB, seed=seed) for seed in range(runs)]
    assert sum(each.headline.passes for each in results) <= most_alarms(runs)


def guards_of(study):
    result = content_shares(study, AB, shuffles=199)
    assert result.headline.passes
    assert not result.is_about_content
    assert "may not be about content" in result.answer
    return {each.held: each.holds for each in result.ranked[0].guards}


def test_a_kind_that_is_always_central_cannot_be_told_from_the_centre(tmp_path):
    study = Squares(tmp_path, is_red_central=True).study(MORE_RED)
    assert not guards_of(study)["distance from the centre"]


def test_noisier_tracking_is_not_taken_for_content(squares):
    study = find_kinds(squares.study(noise_in_a_px=14), 4)  # The fourth is the ground.
    assert not guards_of(study)["tracking quality"]


def test_a_confound_takes_the_claim_about_content_away(planted):
    rows = planted.study.fixations
    study = replace(
        planted.study, fixations=rows.assign(lab=rows["condition"].cat.rename_categories(["x", "y"]))
    )
    result = content_shares(study, AB, shuffles=199)
    assert "cannot be told apart from lab" in result.answer
    assert result.ranked[0].is_confounded
    assert "may not be about content, since a confound may explain it" in result.results()
    assert not result.table["about_content"].any()


def test_levels_that_are_not_told_apart_are_highest_together(squares):
    study = squares.study([(0.6, 0.1, 0.3), (0.1, 0.6, 0.3)])
    person = study.fixations["participant"].astype(int)
    levels = pd.Categorical(np.where(person % 2, "b", np.where(person % 4, "a1", "a2")))
    study = replace(study, fixations=study.fixations.assign(condition=levels))
    result = content_shares(study, Comparison("condition"), shuffles=199)
    sentence = highest_levels(result, result.found)
    assert "highest with a1 or a2 for kind 1;" in sentence


def test_a_kind_that_is_looked_at_in_one_picture_is_flagged(squares, planted):
    rows, red = planted.study.fixations, planted.ranked[0].examples.number
    red_px = squares.places_px[rows["stimulus"].cat.codes, 0]
    is_on_red = np.linalg.norm(rows[["x", "y"]].to_numpy() - red_px, axis=1) < 30
    kept = rows[~is_on_red | (rows["stimulus"] == "s3")].reset_index(drop=True)
    result = content_shares(replace(planted.study, fixations=kept), AB, shuffles=199)
    assert [(each.number, each.main_picture) for each in result.examples if each.is_one_picture] == [
        (red, "s3")
    ]
    assert f"Kind {red} is mostly one picture" in result.detail


def test_a_report_has_the_guards_table_and_crops_of_each_kind(planted):
    guards = next(each for each in tables_for_text(planted) if each.title == "guards").texts
    assert list(guards["About content"]) == [
        "yes" if each.is_about_content else "no" for each in planted.findings
    ]
    assert planted.results().startswith("Of 3 kinds, 3 passed")
    (svg,) = printed(shares_figure(planted), planted.study, Paper(DOUBLE_COLUMN_MM), "svg")
    assert svg.count(b"<image") == 3
    assert f"Kind {planted.ranked[0].examples.number}**".encode() in svg


def test_without_a_term_the_shares_are_described(planted):
    result = content_shares(planted.study, Comparison())
    assert list(result.table["mean"]) == pytest.approx([np.mean(each.means) for each in planted.findings])
    assert f"kind {planted.ranked[0].examples.number} has the largest share" in result.answer
    (shares,) = tables_for_text(result)
    assert f"{result.estimates[0].value:.1%}" in list(shares.texts.iloc[0])


def take_torch_and_features_away(monkeypatch, folder):
    monkeypatch.setattr(features, "load_network", load_network)
    monkeypatch.setitem(sys.modules, "torch", None)
    monkeypatch.setenv("GAZEDIFF_CACHE", str(folder))


def test_saved_kinds_give_the_same_numbers_without_torch(saved, planted, gazediff, monkeypatch, tmp_path):
    take_torch_and_features_away(monkeypatch, tmp_path / "cache")
    words = "content", saved.folder, "--by", "condition", "--shuffles", 199
    kinds = gazediff(*words, "--name", "2=<b>two</b>", "--json")["kinds"]
    assert [(each["kind"], each["name"]) for each in kinds] == [(1, None), (2, "<b>two</b>"), (3, None)]
    for kind, finding in zip(kinds, planted.findings, strict=True):
        assert [kind["share"], *kind["means"]] == pytest.approx([finding.examples.share, *finding.means])
        assert (kind["p_population"], kind["p_pictures"]) == (finding.p_population, finding.p_pictures)
    assert "torch is not installed" in gazediff(*words, "--kinds", 4, fails=True)
    assert open_study(saved.folder).kinds.names == ("", "<b>two</b>", "")


def test_a_replaced_picture_is_left_out_until_the_model_has_read_it(saved, monkeypatch, tmp_path):
    draw(saved.stimuli["s0"].picture, CORNERS_PX[:3], ground=90)
    accept_pictures(saved.folder)
    with monkeypatch.context() as patch:
        take_torch_and_features_away(patch, tmp_path / "cache")
        without = content_shares(open_study(saved.folder), Comparison())
    assert [each.stimulus for each in without.not_tested] == ["s0"]
    one = MeasuresRequest(comparison=AB, only=["kind:1"], shuffles=199).run(open_study(saved.folder))
    assert one.images == one.findings[0].pictures == 9
    assert [each.stimulus for each in one.not_tested] == ["s0"]
    carried = content_shares(open_study(saved.folder), Comparison())
    assert not carried.not_tested
    np.testing.assert_array_equal(carried.kinds.maps.centres, saved.kinds.maps.centres)


def test_damaged_kinds_are_named_and_can_be_found_again(saved):
    (saved.folder / saved.kinds.file).write_bytes(b"cut short")
    with pytest.raises(GazediffError, match=f"{saved.kinds.file} is missing or damaged"):
        content_shares(open_study(saved.folder), AB)
    found = find_kinds(open_study(saved.folder), 2)
    assert [each.name for each in saved.folder.glob("kinds-*")] == [found.kinds.file]


@pytest.mark.parametrize(
    ("kind", "name", "message"),
    [
        (2, None, "name must be"),
        (1.5, "faces", "whole number"),
        (4, "faces", "between 1 and 3"),
        (2, "Red", "already called 'red'"),
        (2, "Kind 3", "would pass for another"),
        (2, "x" * 41, "at most 40"),
    ],
)
def test_a_bad_name_is_refused(planted, kind, name, message):
    with pytest.raises(GazediffError, match=message):
        name_kind(name_kind(planted.study, 1, "red"), kind, name)


def test_new_kinds_cannot_change_what_the_planned_test_is_of(saved):
    mark_planned(saved, MeasuresRequest(comparison=AB, only=["kind:2"]))
    with pytest.raises(GazediffError, match="planned test names a kind"):
        find_kinds(saved, 4)
    assert open_study(saved.folder).kinds == saved.kinds


def test_names_outlast_a_slip_and_finding_the_same_kinds(saved, gazediff):
    name_kind(find_kinds(saved, 3), 1, "red")
    assert "from 1 to 2" in gazediff("content", saved.folder, "--kinds", 2, "--name", "3=x", fails=True)
    assert find_kinds(open_study(saved.folder), 3).kinds.names == ("red", "", "")


def test_few_people_are_the_reason_given_for_not_reaching_other_pictures(planted):
    finding = replace(planted.ranked[0], smallest_p_population=0.5)
    assert guard_lines(finding)[0] == (False, "Other pictures: too few participants to claim it")
    assert finding.reach.endswith("since too few took part to claim it for other pictures")


def test_a_factor_of_the_pictures_is_not_taken_for_a_taste(squares, planted):
    rows = planted.study.fixations
    is_odd = rows["stimulus"].cat.codes.to_numpy() % 2 == 1
    from_red_px = rows[["x", "y"]].to_numpy() - squares.places_px[rows["stimulus"].cat.codes, 0]
    rows = rows.assign(condition=pd.Categorical(np.where(is_odd, "a", "b")))
    kept = rows[is_odd | (np.linalg.norm(from_red_px, axis=1) > 30)].reset_index(drop=True)
    result = content_shares(replace(planted.study, fixations=kept), AB, shuffles=199)
    assert all("show more of that kind" in text for text in (result.detail, result.results()))
    assert "show more" not in planted.detail


def test_the_models_folder_is_taken_from_any_offer_of_a_page_as_it_was_pasted(monkeypatch):
    monkeypatch.setattr(offers, "download_notice", lambda: "It will be downloaded.")
    first, second = (
        re.search(r"'entry': '(.+?)'", str(offers.reading_offer(label, offers.read_pictures, None)))[1]
        for label in ("Carry them", "Find them")
    )
    assert offers.model_folder_in(Click(None, {first: ' "my model" ', second: ""}, None)) == "my model"
