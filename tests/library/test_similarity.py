"""Similarity scores against cases worked by hand, and against independent programs."""

import numpy as np
import pandas as pd
from scipy.ndimage import gaussian_filter

from analysis import Comparison, study_from_table
from analysis.methods.measures.scan import Scan
from analysis.methods.similarity.maps import unit_maps

SIZE_PX = 300, 200


def study_of(paths, size_px=SIZE_PX, **settings):
    """paths: by each trial's labels, its (x, y, duration) rows."""
    rows = [
        {**dict(labels), "x": x, "y": y, "onset": 1_000 * number, "duration": duration}
        for labels, path in paths.items()
        for number, (x, y, duration) in enumerate(path)
    ]
    return study_from_table(pd.DataFrame(rows), size_px=size_px, **settings)


def trial(participant, stimulus, **more):
    return (("participant", participant), ("stimulus", stimulus), *more.items())


def random_path(rng, count):
    return np.column_stack([rng.uniform((1, 1), SIZE_PX, (count, 2)), rng.uniform(100, 500, count)])


def whole_scan(study):
    return Scan.of(study, Comparison(), np.arange(len(study.trials)))


def drawn_map(path):
    """Pixel by pixel. A thirtieth of the longer side stands for a degree."""
    pixels = np.zeros(SIZE_PX)
    np.add.at(pixels, tuple(path[:, :2].astype(int).T), path[:, 2])
    return gaussian_filter(pixels, 10, mode="reflect").ravel()


def on_pixels(path):
    return np.column_stack([np.floor(path[:, :2]) + 0.5, path[:, 2]])


def test_maps_correlate_as_maps_drawn_pixel_by_pixel_do():
    rng = np.random.default_rng(0)
    paths = [on_pixels(random_path(rng, count)) for count in (1, 5, 12, 30, 60)]
    maps = unit_maps(whole_scan(study_of({trial(f"p{n}", "a"): path for n, path in enumerate(paths)})))
    np.testing.assert_allclose(maps @ maps.T, np.corrcoef([drawn_map(each) for each in paths]), atol=0.002)
