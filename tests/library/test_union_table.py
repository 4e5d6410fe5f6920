"""The tidy table of ROIs that are taken together."""

import io

import pandas as pd

from analysis import Rectangle, Roi, save_study, table
from tests.support import study_of, table_of, within


def test_a_fixation_in_two_rois_counts_once_in_their_union(tmp_path, gazediff):
    rois = [
        Roi("scene", "left", Rectangle(200, 100, 120, 200)),
        Roi("scene", "right", Rectangle(280, 100, 120, 200)),
    ]
    study = save_study(study_of(table_of(within(3, 2))), tmp_path / "study", rois)
    together = table(study, "roi", union=True)
    drawn_as_one = table(study, "roi", [Roi("scene", "ROI", Rectangle(240, 100, 160, 200))])
    pd.testing.assert_frame_equal(together, drawn_as_one)
    assert together.loc[together["roi"] == "ROI", "fixations"].sum() > 0
    printed = pd.read_csv(io.StringIO(gazediff("table", study.folder, "--per", "roi", "--union")))
    assert printed["fixations"].tolist() == together["fixations"].tolist()
