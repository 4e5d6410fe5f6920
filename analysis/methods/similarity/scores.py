"""Each trial's similarity to a reference: on its own picture, on other pictures, and the difference."""

from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from analysis._base.arrays import Bools, Floats, Ints
from analysis._base.errors import GazediffError
from analysis.methods.measures.scan import Scan, ratio
from analysis.methods.similarity.kinds import DEFAULT_KIND, KINDS, SimilarityMethod
from analysis.methods.similarity.maps import gaze_maps, unit_maps
from analysis.methods.similarity.multimatch import DIMENSIONS, FEWEST_FIXATIONS
from analysis.methods.similarity.references import OTHERS, Crowd, Reference
from analysis.methods.similarity.scoring import Side, against_others, against_own, pictures_seen
from analysis.question.comparison import Comparison

# (own scores or those as a reference, matched or mismatched, trials, the method's scores), while their scan lives.
_KNOWN: WeakKeyDictionary[Scan, dict[tuple[Reference, SimilarityMethod, float], Floats]] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class SimilarityScores:
    """Arrays are (trials,), and NaN where a trial lacks gaze, a reference, or another picture."""

    matched: Floats
    mismatched: Floats

    @property
    def net(self) -> Floats:
        return self.matched - self.mismatched


def scores(
    scan: Scan, reference: Reference = OTHERS, kind: str = DEFAULT_KIND, as_reference: bool = False
) -> SimilarityScores:
    """The scores of each of the scan's trials. Reference trials come from the study, so the scan need not have them.

    kind: a key of `KINDS`.
    as_reference: give instead what each trial adds to an estimate by being part of the others' reference.
    """
    known, asked = _KNOWN.setdefault(scan, {}), (reference, KINDS[kind].method, KINDS[kind].sigma_deg)
    if asked not in known:
        known[asked] = (_to_own if reference.is_own else _to_others)(scan, *asked)
    return SimilarityScores(*known[asked][int(as_reference), :, :, KINDS[kind].column])


def _has_enough(scan: Scan, method: SimilarityMethod) -> Bools:
    return scan.total(scan.on_picture) >= (FEWEST_FIXATIONS if method == "multimatch" else 1)


def _to_own(scan: Scan, reference: Reference, method: SimilarityMethod, sigma_deg: float) -> Floats:
    """Scores against the person's own reference viewings. Those count whole, whatever the time window."""
    is_at_level = reference.is_at_level(scan.study)
    viewed = Scan.of(scan.study, Comparison(), np.flatnonzero(is_at_level))
    _require_a_second_viewing(scan, viewed, reference)
    trials = np.flatnonzero(_has_enough(scan, method) & ~is_at_level[scan.trial_id])
    own_maps, viewed_maps = (
        (unit_maps(scan, sigma_deg), gaze_maps(viewed, sigma_deg)) if method == "maps" else (None, None)
    )
    both = against_own(
        method,
        Side(scan, trials, own_maps),
        Side(viewed, np.flatnonzero(_has_enough(viewed, method)), viewed_maps),
    )
    found = np.full((2, 2, len(scan.trial_id), both.shape[2]), np.nan)
    found[0][:, trials], found[1] = np.where(np.isnan(both).any(axis=0), np.nan, both), 0
    return found


def _require_a_second_viewing(scan: Scan, viewed: Scan, reference: Reference) -> None:
    is_elsewhere, pictures = ~np.isin(scan.trial_id, viewed.trial_id), len(scan.study.sizes_px)
    own, theirs = (each.person.astype(int) * pictures + each.picture for each in (scan, viewed))
    if not np.isin(own[is_elsewhere], theirs).any():
        at_level = f"{reference.factor} = {reference.level}"
        why = "nobody saw one picture both there and in another of these trials"
        raise GazediffError(
            f"No trial can be compared with the same person's gaze with {at_level}, since "
            f"{why if is_elsewhere.any() else 'all of these trials have that level themselves'}. To compare with other "
            f"people's, use '{DEFAULT_KIND}{replace(reference, is_own=False).suffix}'."
        )


def _to_others(scan: Scan, reference: Reference, method: SimilarityMethod, sigma_deg: float) -> Floats:
    crowd = Crowd.of(scan, reference)
    trial_id = np.union1d(np.flatnonzero(crowd.level >= 0), scan.trial_id)
    everyone = replace(Scan.of(scan.study, scan.comparison, trial_id), areas=scan.areas)
    has_enough, maps = (
        _has_enough(everyone, method),
        unit_maps(everyone, sigma_deg) if method == "maps" else None,
    )
    place = np.searchsorted(trial_id, scan.trial_id)
    trials = np.flatnonzero(has_enough[place])
    scored, seen, level = Side(everyone, place[trials], maps), pictures_seen(everyone), crowd.level[trial_id]
    levels, first, sizes = np.unique(np.where(has_enough, level, -1), return_index=True, return_counts=True)
    levels, example, sizes = levels[levels >= 0], trial_id[first][levels >= 0], sizes[levels >= 0]
    if not len(levels):
        return np.full((2, 2, len(scan.trial_id), len(DIMENSIONS)), np.nan)
    sides = (Side(everyone, np.flatnonzero(has_enough & (level == each)), maps) for each in levels)
    # (2, levels, trials, the method's scores)
    by_level = np.stack([against_others(method, scored, side, seen) for side in sides], axis=1)
    by_level = np.where(np.isnan(by_level).any(axis=0), np.nan, by_level)
    is_used = ~np.isnan(by_level[0]) & crowd.is_reference[example, None, None]
    used = is_used.sum(axis=0)
    found = np.full((2, 2, len(scan.trial_id), used.shape[1]), np.nan)
    found[0][:, trials] = ratio(np.where(is_used, by_level, 0).sum(axis=1), used)
    own_level = np.searchsorted(levels, level[scored.trials])
    is_in_crowd = crowd.is_reference[scan.trial_id[trials], None]
    fellows = _viewers(everyone, level, has_enough)[scored.trials]
    pulls = np.array([_pull(part, crowd.cell[example], sizes, own_level, fellows) for part in by_level])
    found[1][:, trials] = ratio(pulls * is_in_crowd, used)
    return found


def _viewers(scan: Scan, level: Ints, has_enough: Bools) -> Ints:
    """(trials,) how many people of each one's level saw its picture."""
    trials = pd.DataFrame(
        {"level": level, "picture": scan.picture, "person": np.where(has_enough, scan.person, np.nan)}
    )
    return trials.groupby(["level", "picture"])["person"].transform("nunique").to_numpy()


def _pull(by_level: Floats, cell: Ints, sizes: Ints, own_level: Ints, viewers: Ints) -> Floats:
    """(trials, scores) how much more a trial raises the scores in its own cell than in the others, as their reference.

    Similarity is mutual. So this is the trial's similarity to its own cell, less its similarity to the other cells. It
    counts for more where the trial's level is a smaller share of its cell.

    Where n viewers are each other's reference, their scores vary too little. The jackknife's factor n / (n - 2)
    corrects that.

    by_level: (levels, trials, scores).
    cell, sizes: (levels,).
    own_level, viewers: (trials,).
    """
    is_in = np.unique(cell[cell >= 0])[:, None] == cell
    shares = is_in * sizes / (is_in @ sizes)[:, None]  # (cells, levels)
    to_cells = np.tensordot(shares, np.nan_to_num(by_level), 1)
    own_cell = is_in.argmax(axis=0)[own_level]
    to_own = to_cells[own_cell, np.arange(len(own_level))]
    to_others = (to_cells.sum(axis=0) - to_own) / max(1, len(to_cells) - 1)
    stretch = np.where(viewers > 2, viewers / np.maximum(viewers - 2, 1), 1)[:, None]
    return ratio(stretch * to_own - to_others, shares[own_cell, own_level][:, None])
