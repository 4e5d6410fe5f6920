"""Matched beside mismatched similarity, in Python, the command, the figures and the report."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from analysis import (
    Comparison,
    GazediffError,
    MeanSimilarityRequest,
    SimilarityRequest,
    ViewerTypesRequest,
    means,
    measures,
    save_study,
    similarity,
    viewer_types,
)
from analysis.catalogue import exhibit_of
from analysis.figures.exhibit import Look
from analysis.figures.exhibits.viewers import shown_pair
from analysis.figures.printing.files import sheet_of
from analysis.figures.printing.paper import NOTEBOOK
from analysis.reporting.contents import contents_of
from benchmarks.viewers import TYPED, Viewers
from tests.support import study_of

OWN = "similarity_to:phase=study"
BY_TYPE = Comparison("planted")
TYPES = replace(TYPED, people=12, pictures=5).study(np.random.default_rng(0))


@pytest.fixture(scope="module")
def seen_twice():
    """At test, gaze is exactly that at study."""
    table = Viewers(people=7, pictures=4).study(np.random.default_rng(0)).fixations.astype(str)
    return study_of(pd.concat([table.assign(phase=each, trial=each) for each in ("study", "test")]))


def test_with_a_term_it_is_the_test_of_the_measure():
    result = similarity(TYPES, BY_TYPE, shuffles=199)
    same = measures(TYPES, BY_TYPE, only=["similarity_to_others"], shuffles=199)
    assert result.answer == same.answer
    assert result.table.equals(same.table)
    people = result.more_tables["participants"]
    assert people["difference"].tolist() == pytest.approx(same.more_tables["participants"]["mean"].tolist())
    assert (people["matched"] > people["mismatched"]).all()
    titles = [each.figure["layout"]["yaxis"]["title"]["text"] for each in exhibit_of(result, Look()).figures]
    assert titles == ["Map similarity", "Same picture less others"]


def test_without_a_term_it_tests_the_mean_of_the_measure(seen_twice):
    result = similarity(seen_twice, measure=OWN)
    assert result.estimate == means(seen_twice, Comparison(), only=[OWN]).means[0].estimate
    assert "is higher for the same picture than for others" in result.answer
    assert "7 of 7 participants" in result.detail
    assert result.more_tables["participants"]["matched"].tolist() == pytest.approx(
        [np.arctanh(0.999)] * 7, 1e-3
    )


def test_gaze_that_shares_only_the_centre_is_not_called_alike():
    result = similarity(Viewers(people=8, pictures=6).study(np.random.default_rng(1)))
    assert "is not shown to differ" in result.answer


def test_a_pair_begins_as_a_trial_and_its_reference_even_if_that_is_filtered_out(seen_twice):
    request = MeanSimilarityRequest(comparison=Comparison(where=[("phase", "test")]), measure=OWN)
    pair = shown_pair(seen_twice, request, Look("2", left="gone"))
    trials = seen_twice.trial_labels.iloc[pair.design.trial_id[pair.rows]]
    assert trials[["participant", "stimulus", "phase"]].to_numpy().tolist() == [
        ["0", "2", "test"],
        ["0", "2", "study"],
    ]
    scores = pair.scores(request)
    assert scores.pop("similarity") == pytest.approx(np.arctanh(0.999), 1e-3)
    assert list(scores.values()) == pytest.approx([1] * 5)
    other = shown_pair(seen_twice, request, Look("2", right_image="3", right=list(pair.choices[0])[-1]))
    assert other.design.trials.iloc[other.rows[1]][["participant", "stimulus"]].tolist() == ["6", "3"]
    assert other.scores(request)["multimatch_position"] < 0.95


def test_every_view_can_be_printed():
    compared, types = similarity(TYPES, BY_TYPE, shuffles=199), viewer_types(TYPES, shuffles=199)
    for result, show, count in ((compared, "pairs", 2), (types, "one", 2), (types, "all", 1)):
        figures = exhibit_of(result, Look(show=show)).figures
        assert len([sheet_of(each.figure, TYPES, NOTEBOOK) for each in figures]) == count
    titles = [each["text"] for each in figures[0].figure["layout"]["annotations"]]
    assert titles == ["<b>Type 1: 6 participants</b>", "<b>Type 2: 6 participants</b>"]


@pytest.mark.parametrize("name", ["dwell_ms", "matched_similarity_to_others", "similarity_to:phase=study"])
def test_another_measure_is_refused_with_those_that_there_are(name):
    with pytest.raises(
        GazediffError, match=r"is no similarity that this study has. It has 'similarity_to_others'"
    ):
        similarity(TYPES, measure=name)


def test_a_report_has_it_only_once_it_is_asked_for(tmp_path, gazediff):
    study = save_study(TYPES, tmp_path / "study")

    def reported():
        kinds = {*map(type, contents_of(study, BY_TYPE, [], {}, False).requests)}
        return kinds & {SimilarityRequest, MeanSimilarityRequest, ViewerTypesRequest}

    assert not reported()
    asked = "similarity", study.folder, "--shuffles", 199, "--json"
    assert len(gazediff(*asked, "--by", "planted")["participants"]) == 12
    assert gazediff(*asked, "--types")["types"] == 2
    assert gazediff(*asked)["measures"][0]["p"] < 0.05
    assert reported() == {SimilarityRequest, ViewerTypesRequest}
    assert ViewerTypesRequest(comparison=Comparison(), shuffles=199).stored(study).sizes == [6, 6]
    assert "no measure" in gazediff(*asked, "--types", "--measure", OWN, fails=True)
