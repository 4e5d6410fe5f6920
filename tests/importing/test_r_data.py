"""R's own files."""

import pandas as pd
import pytest
import rdata

from analysis import GazediffError, import_study
from tests.support import columns_of

SIZE = {"size_px": (400, 300)}
LOOKS = pd.DataFrame(
    {
        "Subject": pd.Categorical(["007", "Zoë"]),
        "image": pd.array(["pier", "kite"], pd.StringDtype("python")),
        "x": [10.5, 20.0],
        "y": [30.0, 40.0],
        "duration": pd.array([200, None], "Int32"),
    }
)
PEOPLE = pd.DataFrame({"subject": pd.Categorical(["007", "Zoë"]), "group": pd.Categorical(["a", "b"])})


@pytest.mark.parametrize("form", [{}, {"compression": "xz"}, {"file_format": "ascii", "compression": None}])
def test_a_data_frame_is_read_like_a_table(tmp_path, form):
    rdata.write_rds(tmp_path / "looks.rds", LOOKS, **form)
    rdata.write_rds(tmp_path / "people.rds", PEOPLE, **form)
    study = import_study(tmp_path / "looks.rds", tmp_path / "study", design=tmp_path / "people.rds", **SIZE)
    assert columns_of(study, "participant", "group", "x") == [["007", "a", 10.5], ["Zoë", "b", 20]]
    assert study.fixations["duration"].fillna(-1).tolist() == [200, -1]


def test_of_several_tables_the_one_with_gaze_is_read_or_asked_for(tmp_path):
    rdata.write_rda(path := tmp_path / "all.RData", {"people": PEOPLE, "looks": LOOKS, "n": 2})
    assert len(import_study(path, tmp_path / "one", **SIZE).fixations) == 2
    rdata.write_rda(path, {"looks": LOOKS, "more": {"pilot": LOOKS.assign(x=[1.0, 2.0])}})
    with pytest.raises(GazediffError, match=r"'looks', 'more\$pilot'.*--r-object"):
        import_study(path, tmp_path / "two", **SIZE)
    assert columns_of(import_study(path, tmp_path / "two", r_object="more$pilot", **SIZE), "x") == [[1], [2]]


def test_a_file_without_a_table_or_cut_short_is_refused(tmp_path):
    rdata.write_rds(path := tmp_path / "a.rds", "words")
    with pytest.raises(GazediffError, match="no data frame"):
        import_study(path, tmp_path / "study", **SIZE)
    rdata.write_rds(path, LOOKS, compression=None)
    path.write_bytes(path.read_bytes()[:150])
    with pytest.raises(GazediffError, match="cannot be read as R's data"):
        import_study(path, tmp_path / "study", **SIZE)
