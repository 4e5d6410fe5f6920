"""MultiMatch of the same pairs of the study's scanpaths, in gazediff and in multimatch-gaze."""

import numpy as np

from analysis import Comparison, Study
from analysis.methods.measures.scan import Scan
from analysis.methods.similarity.kinds import ordered_scores
from benchmarks.peers.timing import Timed, Work, seconds_of, warm

PAIRS = 3_000


def pairs_of(study: Study) -> tuple[Scan, np.ndarray, np.ndarray]:
    """Random trials, each with the next one of its picture."""
    scan = Scan.of(study, Comparison(), np.arange(len(study.trials)))
    by_picture = np.argsort(scan.picture, kind="stable")
    places = np.random.default_rng(0).choice(np.flatnonzero(np.diff(scan.picture[by_picture]) == 0), PAIRS)
    return scan, by_picture[places], by_picture[places + 1]


def our_multimatch(work: Work) -> Timed:
    scan, first, second = pairs_of(work.study)
    return warm(lambda: ordered_scores("multimatch", scan, first, scan, second))


def their_arguments(scan: Scan, first: np.ndarray, second: np.ndarray) -> list[tuple]:
    def records(trial: int) -> np.ndarray:
        rows = (
            np.flatnonzero(scan.on_picture[scan.starts[trial] :][: scan.counts[trial]]) + scan.starts[trial]
        )
        columns = [*scan.position_px[rows].T, scan.duration_ms[rows]]
        return np.asarray(
            np.rec.fromarrays(columns, dtype=[(name, float) for name in ("start_x", "start_y", "duration")])
        )

    sizes_px = scan.study.sizes_px[scan.picture]
    return [(records(i), records(j), sizes_px[i].tolist()) for i, j in zip(first, second, strict=True)]


def multimatch_gaze(work: Work) -> Timed:
    from multimatch_gaze import docomparison

    arguments = their_arguments(*pairs_of(work.study))
    return Timed(seconds_of(lambda: [docomparison(*each) for each in arguments]))
