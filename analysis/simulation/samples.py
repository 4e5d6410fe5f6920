"""Simulated samples along simulated fixations, with each person's own tremor, drift and blinking."""

from dataclasses import replace

import numpy as np

from analysis._base.arrays import Floats
from analysis.study.events.detector import Detector
from analysis.study.events.idt import detect_fixations
from analysis.study.model import Study
from analysis.study.samples import Samples
from analysis.study.viewings import TRIAL_COLUMNS

_RATE_HZ = 60
_TREMOR_DEG, _DRIFT_DEG_S = 0.05, 0.4
_BLINKS_PER_S, _BLINK_MS = 0.15, 150


def with_samples(study: Study, viewing_ms: float) -> Study:
    """The simulated study as a tracker would record it. Its fixations are then detected from the samples."""
    rng, table, people = np.random.default_rng(0), study.fixations, len(study.levels("participant"))
    time_ms = np.arange(round(viewing_ms * _RATE_HZ / 1_000)) * 1_000 / _RATE_HZ
    tremor_deg = _TREMOR_DEG * rng.lognormal(0, 0.3, (people, 1)) * rng.lognormal(0, 0.12, (people, 2))
    drift_deg_s = rng.normal(0, _DRIFT_DEG_S, (people, 2))
    blinks = _BLINKS_PER_S * viewing_ms / 1_000 * rng.lognormal(0, 0.5, people)
    trials = table.dropna().groupby([name for name in TRIAL_COLUMNS if name in table], observed=True)
    values = []
    for _, rows in trials:
        person = rows["participant"].cat.codes.iloc[0]
        degree_px = study.degrees_px[rows["stimulus"].iloc[0]]
        position_px = _along(
            rows[["onset", "duration", "x", "y"]].to_numpy(), time_ms, drift_deg_s[person] * degree_px
        )
        # No two trials of one person are quite alike.
        position_px += rng.normal(
            0, tremor_deg[person] * degree_px * rng.lognormal(0, 0.08), position_px.shape
        )
        for start_ms in rng.uniform(0, viewing_ms, rng.poisson(blinks[person])):
            position_px[(time_ms >= start_ms) & (time_ms < start_ms + _BLINK_MS)] = np.nan
        values.append(np.column_stack([time_ms, (2 * position_px).round() / 2]))
    labels = table.select_dtypes("category").loc[[rows.index[0] for _, rows in trials]].reset_index(drop=True)
    samples = Samples(labels, np.full(len(labels), len(time_ms)), np.vstack(values).astype(np.float32))
    fixations = detect_fixations(samples, study.degrees_px, Detector())
    return replace(study, fixations=fixations, samples=samples, detector=Detector())


def _along(fixations: Floats, time_ms: Floats, drift_px_s: Floats) -> Floats:
    """Gaze drifts through each fixation, and flies straight to the next."""
    onset_ms, duration_ms, centre_px = fixations[:, 0], fixations[:, 1], fixations[:, 2:]
    half_px = duration_ms[:, None] / 2_000 * drift_px_s
    knots_ms = np.column_stack([onset_ms, onset_ms + duration_ms]).ravel()
    knots_px = np.stack([centre_px - half_px, centre_px + half_px], axis=1).reshape(-1, 2)
    return np.column_stack([np.interp(time_ms, knots_ms, axis) for axis in knots_px.T])
