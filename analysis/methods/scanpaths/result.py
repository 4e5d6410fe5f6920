"""What the order of looks shows."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from analysis._base.arrays import Floats, StoredArray, for_json, share
from analysis.methods.compare.result import PartTest
from analysis.methods.scanpaths import wording
from analysis.pipeline.finding import Finding
from analysis.pipeline.tested import Tested

PARTS = ("transitions", "entropy", "order")


@dataclass(frozen=True, kw_only=True, eq=False)
class Transition(Finding):
    """The finding on one transition's share of a trial's steps. Its p is corrected over all transitions."""

    start: str
    end: str


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Scanpaths(Tested[Any]):
    """What `scanpaths` returns. It has all that a `Result` has.

    Attributes
    ----------
    headline
        One test that covers the three parts.
    parts
        The tests of the transitions, their entropy, and order alone. Only the last cannot follow from where people
        look.
    states
        The names of the ROIs, or of the picture's ninths.
    counts
        The mean number of steps in a trial, as an array of levels by starting states by ending states.
    transitions
        The size and the test of each transition that occurs.
    entropy
        The levels' mean entropy in bits, and its difference.

    Examples
    --------
    >>> scanpaths(study, comparison).counts.shape
    (2, 3, 3)
    """

    parts: tuple[PartTest, ...]
    states: tuple[str, ...]
    has_rois: bool  # else the states are the picture's ninths
    counts: StoredArray  # (cells, from, to) a trial, averaged over participants
    transitions: tuple[Transition, ...]  # those that occur
    entropy: Finding
    entropies: StoredArray  # (participants, cells)
    entropy_steps: int  # of each trial, that its entropy is taken from
    steps_over_gaps: int  # that no test took

    @property
    def probabilities(self) -> Floats:
        """(cells, from, to) where the gaze goes next."""
        return share(self.counts, self.counts.sum(axis=2, keepdims=True))

    @property
    def shares(self) -> Floats:
        """(cells, from, to) each transition's mean share of a trial's steps."""
        shares = np.zeros(self.counts.shape)
        for each in self.transitions:
            shares[:, self.states.index(each.start), self.states.index(each.end)] = each.means
        return shares

    @property
    def found(self) -> list[Transition]:
        """The transitions that differ, the strongest first."""
        passing = (each for each in self.transitions if each.holds_like(self.headline))
        return sorted(passing, key=lambda each: (each.rank[:2], -(each.F or 0)))

    @property
    def claims(self) -> Mapping[str, PartTest]:
        return {wording.name_of(self, each.name): each for each in self.parts}

    @property
    def lead_claim(self) -> str | None:
        """The claim that the answer gives first.

        That is order if it passes, since place alone can change the other two.
        """
        transitions, entropy, order = self.parts
        passing = (each for each in (order, transitions, entropy) if each.holds_like(self.headline))
        return next((wording.name_of(self, each.name) for each in passing), None)

    @property
    def subject(self) -> str:
        return self.lead_claim or f"the path through the {wording.states_of(self)}"

    @property
    def particulars_in_full(self) -> list[str]:
        return wording.details(self)

    @property
    def table(self) -> pd.DataFrame:
        """A row for each test."""
        return pd.DataFrame({"test": each.name} | each.row for each in self.parts)

    @property
    def more_tables(self) -> Mapping[str, pd.DataFrame]:
        rows = pd.MultiIndex.from_product(
            [self.term.cells, self.states, self.states], names=["level", "from_roi", "to_roi"]
        )
        matrices = {"transitions": self.counts, "probability": self.probabilities, "share": self.shares}
        return {
            "each transition": pd.DataFrame(map(_row, self.transitions)),
            "entropy": pd.DataFrame([self.entropy.full_row]),
            **super().more_tables,
            "transitions": pd.DataFrame(
                {name: own.ravel() for name, own in matrices.items()}, rows
            ).reset_index(),
        }

    @property
    def description(self) -> str:
        return wording.method_text(self)

    def results(self) -> str:
        return wording.results_text(self)

    def numbers(self) -> dict[str, Any]:
        return {
            "states": self.states,
            "transitions": for_json(self.counts),
            "probabilities": for_json(np.nan_to_num(self.probabilities)),
            "each_transition": [
                {"from_roi": each.start, "to_roi": each.end} | each.as_json() for each in self.transitions
            ],
            "entropy_bits": self.entropy.means,
            "tests": super().numbers()["table"],
            "pooled": {"p": self.p, "p_population": self.p_population},
        }


def _row(transition: Transition) -> dict[str, Any]:
    return {"from_roi": transition.start, "to_roi": transition.end} | transition.full_row
