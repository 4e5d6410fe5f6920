"""The gaze that a trial is compared with, where levels differ in size."""

import numpy as np
import pytest

from analysis.methods.features.place import Places
from tests.support import groups, images_of, table_of


@pytest.mark.parametrize(
    "cells", [groups(10, 24), {f"P{n}": (1, 4) for n in range(10)}], ids=["people", "trials of each person"]
)
def test_the_level_with_more_data_is_no_more_typical_for_looking_elsewhere(cells):
    """Counted by heads, the larger level would have 2.4 or 4 times the density: logs of 0.9 and 1.4."""
    (image,) = images_of(table_of(cells, fixations=200, shift_px=300, spread_px=30))
    typicality = Places(image).typicality()
    assert np.mean(typicality[image.cell == 0]) == pytest.approx(
        np.mean(typicality[image.cell == 1]), abs=0.1
    )
