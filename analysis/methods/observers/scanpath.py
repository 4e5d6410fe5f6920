"""One trial's path at 60 Hz, with each step's velocity bin."""

import numpy as np

from analysis._base.arrays import Floats, Ints
from analysis.methods.observers.result import ObserversResult
from analysis.study.events.steps import resampled_path, velocities_deg_s
from analysis.study.model import Study


def binned_scanpath(
    study: Study, result: ObserversResult, participant: str, stimulus: str
) -> tuple[Floats, Ints] | None:
    """The path of a person's first trial on an image, and the bin of each step's speed.

    Bins count from 0. A step across lost samples has -1.
    """
    trials = list(zip(result.participants, result.stimuli, strict=True))
    if study.samples is None or result.sample_trials is None or (participant, stimulus) not in trials:
        return None
    path_px = resampled_path(study.samples.trace(result.sample_trials[trials.index((participant, stimulus))]))
    speeds = np.hypot(*velocities_deg_s(path_px, study.degree_px(study.stimulus(stimulus))).T)
    return path_px, np.where(
        np.isnan(speeds), -1, np.searchsorted(result.features.bin_edges["Velocities"], speeds)
    )
