"""A long table is written by a quicker way than a short one, and must come out the same."""

import numpy as np
import pandas as pd

from analysis.study import csv_text


def test_a_long_table_is_written_as_pandas_writes_it(monkeypatch):
    rows = pd.DataFrame(
        {
            "a, label": ["plain", 'said "so"', "a,b", "two\nlines", "", None, "=1+1"],
            "level": pd.Categorical(["é", None, " x ", "é", "007", "-a", "-1"]),
            "number": [0.0, -0.0, np.nan, 1e-7, 1e22, 1 / 3, -np.inf],
            "single": np.array([0.1, 2, np.nan, 0.1, 5, 6, 7], np.float32),
            "count": pd.array([1, None, 3, 1, 0, -2, 10**12], "Int64"),
            "whole": range(7),
            "flag": [True, False] * 3 + [True],
        }
    )
    by_pandas = csv_text.to_csv(rows)
    monkeypatch.setattr(csv_text, "_ROWS_AT_ONCE", 3)
    assert csv_text.to_csv(rows) == by_pandas
