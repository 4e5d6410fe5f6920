"""Two things pass for a difference in content: looking nearer the centre, and noisier tracking. Each is held equal."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from analysis._base.arrays import Floats
from analysis._base.errors import GazediffError
from analysis._base.words import ALPHA
from analysis.methods.measures.of_trials import centre_distance_px
from analysis.methods.measures.scan import Scan
from analysis.methods.similarity.scores import scores
from analysis.pipeline.finding import Finding
from analysis.pipeline.numbers import Numbers
from analysis.pipeline.run import Run
from analysis.question.confounds.copies import with_viewings
from analysis.question.design import Design, testable

CENTRE, TRACKING = "distance from the centre", "tracking quality"
_COLUMN = "held equal for content"


@dataclass(frozen=True)
class Guard:
    """A kind's test, repeated with one thing held equal. Without a `p`, the design did not allow that."""

    held: str
    p: float | None = None  # corrected over the kinds, and as wide in its reach as the finding's own
    difference: float | None = None
    is_reversed: bool = False

    @property
    def holds(self) -> bool:
        return self.p is not None and self.p <= ALPHA and not self.is_reversed


def guards_of(run: Run, scan: Scan, shares: Floats, findings: list[Finding]) -> list[tuple[Guard, ...]]:
    """For each kind. shares: (the run's trials, kinds)."""
    covariates = {CENTRE: _centre_distance(scan), TRACKING: _typicality(run.design, scan)}
    by_guard = [_guard(run, name, values, shares, findings) for name, values in covariates.items()]
    return list(zip(*by_guard, strict=True))


def _centre_distance(scan: Scan) -> Floats:
    """(trials,) as a share of the picture's longer side."""
    return centre_distance_px(scan) / scan.study.sizes_px[scan.picture].max(axis=1)


def _typicality(design: Design, scan: Scan) -> Floats:
    """(trials,) the person's mean similarity to other people, which noise lowers.

    Tracking can differ between one person's sessions, so each level gets its own mean. It cannot differ with the
    picture, whereas similarity does.
    """
    similarity = scores(scan)
    # A lone picture has no others to set it against.
    values = similarity.matched if np.isnan(similarity.net).all() else similarity.net
    cell = np.zeros_like(design.cell) if design.by_pictures else design.cell
    return pd.Series(values).groupby([scan.person, cell]).transform("mean").to_numpy()


def _guard(run: Run, name: str, covariate: Floats, shares: Floats, findings: list[Finding]) -> list[Guard]:
    is_known = ~np.isnan(covariate)
    if not is_known.any():
        return [Guard(name)] * len(findings)
    try:
        design = testable(_given(run.design.only(is_known), covariate[is_known]))
        numbers = Numbers(Run(design, run.shuffles, run.report), shares[is_known], shuffles_trials=False)
        repeated = numbers.findings("kinds").values()
    except GazediffError:
        return [Guard(name)] * len(findings)
    return [
        Guard(name, _p_like(finding, held), held.difference, _is_reversed(finding, held))
        for finding, held in zip(findings, repeated, strict=True)
    ]


def _p_like(finding: Finding, held: Finding) -> float | None:
    """For whom and what the finding claims."""
    if finding.can_generalise and not held.can_generalise:
        return None
    return max(held.deciding_p, held.p_pictures or 0) if finding.differs_over_pictures else held.deciding_p


def _is_reversed(finding: Finding, held: Finding) -> bool:
    """Whether the effect now runs against what it was."""
    if finding.difference is not None and held.difference is not None:
        return finding.difference * held.difference < 0
    before, after = (_pattern(each) for each in (finding, held))
    return float(np.vdot(before, after)) < 0


def _pattern(finding: Finding) -> Floats:
    """The cells' means, less all that is not the term's own effect."""
    term = finding.term
    means = np.array(finding.means, float).reshape(len(term.other_levels), len(term.levels))
    means -= means.mean(axis=1, keepdims=True)
    return means - means.mean(axis=0) if term.other else means


def _given(design: Design, covariate: Floats) -> Design:
    """The design with one more column to hold equal, in a copy of its study."""
    study = design.selection.study
    of_trials = np.zeros(len(study.trial_labels))
    of_trials[design.trial_id] = covariate
    labels = pd.Categorical(of_trials.round(6).astype(str))[study.trial_id]
    copy = with_viewings(
        replace(study, fixations=study.fixations.assign(**{_COLUMN: labels})), study.viewing_columns
    )
    term = replace(design.term, adjust=(*design.term.adjust, _COLUMN))
    return replace(design, selection=replace(design.selection, study=copy), term=term)
