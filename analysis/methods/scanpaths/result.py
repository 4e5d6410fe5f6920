"""What the order of looks shows."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from analysis._base.arrays import Floats, StoredArray, for_json, share
from analysis._base.words import joined, p_equals
from analysis.method.tested import Tested
from analysis.methods.decoding.result import Part
from analysis.methods.measures.definitions import ENTROPY
from analysis.methods.measures.result import Finding
from analysis.methods.measures.wording import statistics

PARTS = ("transitions", "entropy", "order")


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Scanpaths(Tested[Any]):
    """`parts` test the matrices, their entropy, and order alone. Only the last cannot follow from place."""

    parts: tuple[Part, ...]
    states: tuple[str, ...]
    has_rois: bool  # else the states are the picture's ninths
    counts: StoredArray  # (cells, from, to) a trial, averaged over participants
    entropy: Finding
    entropies: StoredArray  # (participants, cells)
    entropy_steps: int  # of each trial, that its entropy is taken from

    @property
    def probabilities(self) -> Floats:
        """(cells, from, to) where the gaze goes next."""
        return share(self.counts, self.counts.sum(axis=2, keepdims=True))

    @property
    def subject(self) -> str:
        return f"the path through the {'ROIs' if self.has_rois else 'ninths of the picture'}"

    @property
    def particulars(self) -> str:
        return (
            ", in "
            f"{joined([each.name for each in self.parts if each.holds_like(self.headline)]) or 'no one respect'}"
        )

    @property
    def particulars_in_full(self) -> list[str]:
        transitions, _, order = self.parts
        if order.holds_like(self.headline):
            own = "The order differs beyond what the places visited imply."
        elif transitions.holds_like(self.headline):
            own = (
                "Transitions also change when gaze merely favours other places, and "
                f"order alone gives {p_equals(order.deciding_p)}."
            )
        else:
            own = ""
        return [own]

    @property
    def table(self) -> pd.DataFrame:
        """A row for each test."""
        return pd.DataFrame({"test": each.name} | each.row for each in self.parts)

    @property
    def more_tables(self) -> Mapping[str, pd.DataFrame]:
        rows = pd.MultiIndex.from_product(
            [self.term.cells, self.states, self.states], names=["level", "from_roi", "to_roi"]
        )
        matrices = pd.DataFrame(
            {"transitions": self.counts.ravel(), "probability": self.probabilities.ravel()}, rows
        )
        return {**super().more_tables, "transitions": matrices.reset_index()}

    @property
    def description(self) -> str:
        states = "ROIs, with all else as one more state" if self.has_rois else "the ninths of the picture"
        stays = "including" if self.request.stays else "leaving out"
        return (
            f"We counted transitions between {states}, {stays} steps that stay in the same one. "
            "There were three tests: of the transition "
            "matrices; of transition entropy (Krejtz "
            f"et al., 2014), from each trial's first {self.entropy_steps} steps; and "
            "of order alone, which removes what a random "
            "order of the same fixations would give."
        )

    def results(self) -> str:
        transitions, _, order = (p_equals(each.deciding_p) for each in self.parts)
        entropy = statistics(self.entropy, ENTROPY, self.kind in ("within", "counterbalanced"))
        return (
            f"{self.statement} The matrices gave adjusted {transitions}, and order "
            f"alone adjusted {order}. For entropy, {entropy}."
        )

    def numbers(self) -> dict[str, Any]:
        return {
            "states": self.states,
            "transitions": for_json(self.counts),
            "probabilities": for_json(np.nan_to_num(self.probabilities)),
            "entropy_bits": self.entropy.means,
            "tests": super().numbers()["table"],
            "pooled": {"p": self.p, "p_population": self.p_population},
        }
