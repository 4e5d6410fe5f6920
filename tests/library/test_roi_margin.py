"""One margin for every analysis of ROIs: it gives what ROIs that were drawn so much larger give."""

import numpy as np
import pandas as pd
import pytest

from analysis import (
    GazediffError,
    MeasuresRequest,
    Rectangle,
    Roi,
    RoiRequest,
    measures,
    model,
    roi_time_course,
    scanpaths,
    table,
)
from analysis.reporting.address import address_of
from analysis.reporting.contents import current_requests
from tests.support import AB, study_of, table_of, within


def stripe(half_width_px):
    """From above the picture to below it, so that a margin rounds no corner that gaze could reach."""
    return [Roi("scene", "stripe", Rectangle(280, 200, half_width_px, 300))]


@pytest.fixture(scope="module")
def study():
    return study_of(table_of(within(6, 2), fixations=5, shift_px=60))


@pytest.mark.parametrize("margin_px", [20, -20])
def test_a_table_with_a_margin_is_that_of_a_larger_or_smaller_roi(study, margin_px):
    for per in ("trial", "roi", "fixation", "transition"):
        pd.testing.assert_frame_equal(
            table(study, per, stripe(30), margin_px=margin_px), table(study, per, stripe(30 + margin_px))
        )
    assert not table(study, "roi", stripe(30), margin_px=margin_px).equals(table(study, "roi", stripe(30)))


@pytest.mark.parametrize(
    "run",
    [
        lambda study, **rois: measures(study, AB, only=["dwell_share"], shuffles=19, **rois),
        lambda study, **rois: model(study, "dwell_share", ["condition"], **rois),
        lambda study, **rois: roi_time_course(study, AB, shuffles=19, **rois),
        lambda study, **rois: scanpaths(study, AB, shuffles=19, **rois),
    ],
    ids=["measures", "model", "time course", "scanpaths"],
)
def test_each_method_takes_the_margin_and_says_so(study, run):
    grown, drawn = run(study, rois=stripe(30), margin_px=20), run(study, rois=stripe(50))
    pd.testing.assert_frame_equal(grown.table, drawn.table)
    said = "Each ROI was grown by a margin of 20 px (1.00°)."
    assert said in grown.methods()
    assert said in grown.account
    assert "a margin" not in drawn.methods()


def test_an_roi_that_is_shrunk_to_nothing_holds_no_gaze(study):
    rows = table(study, "roi", stripe(30), margin_px=-40)
    assert rows.loc[rows["roi"] == "stripe", "fixations"].sum() == 0


@pytest.mark.parametrize("margin_px", [np.nan, 1e9, "wide"])
def test_an_impossible_margin_is_refused(study, margin_px):
    with pytest.raises(GazediffError, match="margin_px"):
        table(study, "roi", stripe(30), margin_px=margin_px)


def test_a_report_passes_its_margin_on_but_the_sweep_keeps_its_own(study):
    settings = {"rois": stripe(30), "margin_px": 20}
    (tested,), (sweep,) = (
        current_requests(kind, study, AB, settings) for kind in (MeasuresRequest, RoiRequest)
    )
    assert (tested.margin_px, sweep.margin_px) == (20, 0)
    assert float(*address_of(tested)[1]["margin_px"]) == 20
