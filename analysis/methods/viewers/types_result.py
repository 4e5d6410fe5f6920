"""The matrix of people and their types, in tables and sentences."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import pandas as pd

from analysis._base.arrays import Floats, StoredArray, for_json
from analysis._base.words import ALPHA, counted, joined, p_equals
from analysis.methods.measures.participants import columns_of_people
from analysis.methods.similarity.maps import SIGMA_DEG
from analysis.methods.viewers.clustering import FEWEST_IN_TYPE, FEWEST_TO_CUT, Partition
from analysis.methods.viewers.links import Link
from analysis.methods.viewers.matrix import FEWEST_PICTURES, HALVINGS, MOST_OTHER_PICTURES
from analysis.pipeline.result import Result


@dataclass(frozen=True)
class CountCheck:
    """The test again, by a similarity that the number of fixations does not raise."""

    fixations: tuple[float, ...]  # each type's mean on a picture
    types: int
    p: float


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class ViewerTypes(Result[Any]):
    """What `viewer_types` returns. It has all that a `Result` has.

    Attributes
    ----------
    participants
        The participants' names.
    type_of
        Each one's type, from 0 for the largest. All are 0 where no types are found.
    p
        The p-value for there being more than one type.
    matrix
        Each pair's similarity on the same pictures less that on different ones, as Fisher's z. It is NaN where a pair
        has none.

    Examples
    --------
    >>> set(viewer_types(study, shuffles=199).type_of)
    {0}
    """

    participants: tuple[str, ...]
    type_of: tuple[int, ...]  # each one's, from 0 for the largest. All are 0 where no types are found.
    matrix: (
        StoredArray  # (participants, participants) Fisher's z, less its baseline; NaN where a pair has none
    )
    order: tuple[int, ...]  # in which the matrix is drawn
    cuts: tuple[
        Partition, ...
    ]  # that were tested, that of everyone first. None where there is too little to test.
    links: tuple[Link, ...]
    count_check: CountCheck | None  # where the types differ in their number of fixations
    pictures: int
    has_repeats: bool

    @property
    def types(self) -> int:
        return max(self.type_of) + 1

    @property
    def sizes(self) -> list[int]:
        return np.bincount(self.type_of).tolist()

    @property
    def p(self) -> float | None:
        """The p of the claim that there is more than one type."""
        return self.cuts[0].p if self.cuts else None

    @property
    def answer(self) -> str:
        people = counted(len(self.participants), "participant")
        if not self.cuts:
            return (
                f"Types of viewer cannot be tested with {people} and {counted(self.pictures, 'picture')}: "
                f"that takes at least {FEWEST_TO_CUT} and {FEWEST_PICTURES}."
            )
        if self.types == 1:
            return f"Only one type of viewer is found among the {people} ({p_equals(self.cuts[0].p)})."
        sizes = joined([str(each) for each in self.sizes], 8)
        linked = f" and go with {joined([each.factor for each in self.links], 3)}" if self.links else ""
        return (
            f"The {people} fall into {self.types} types of viewer, of {sizes} people, which hold on other "
            f"pictures{linked}{self._count_caveat}."
        )

    @property
    def _count_caveat(self) -> str:
        if not (check := self.count_check) or check.types >= self.types:
            return ""
        found = "only one type is" if check.types == 1 else f"only {check.types} types are"
        return (
            f"; but they differ in their number of fixations, and with that allowed for {found} found "
            f"({p_equals(check.p)})"
        )

    @property
    def detail(self) -> str:
        if not self.cuts:
            return "The matrix still shows how alike each pair looks."
        is_close = any(ALPHA / 2 < each.p < 2 * ALPHA for each in self.cuts)
        close = " A cut's p is near .05, so another seed could give another number of types."
        return self._evidence + close * is_close

    @property
    def _evidence(self) -> str:
        first = self.cuts[0]
        holds, dip = p_equals(first.p_holds), f"dip = {first.dip:.3f}, {p_equals(first.p_dip)}"
        if self.types > 1:
            lines = [
                f"The first cut into two clusters holds on other pictures ({holds}), with a gap between ({dip})."
            ]
            later = [each.p for each in self.cuts[1:] if each.passes]
            lines += (
                [f"{counted(len(later), 'further cut')} passed both tests ({_at_most(later)})."]
                if later
                else []
            )
            return " ".join([*lines, *map(self._in_words, self.links[:1])])
        caution = "Types that overlap, or that few people have, could be missed."
        if first.p_holds <= ALPHA:
            return (
                f"People do differ: two clusters found on half of the pictures differ on the rest too ({holds}). "
                f"But no gap is shown between them ({dip}), so the difference may be one of degree. {caution}"
            )
        return f"Two clusters found on half of the pictures are not shown to differ on the rest ({holds}). {caution}"

    def _in_words(self, link: Link) -> str:
        is_of_people = link.factor in columns_of_people(self.study)
        return (
            f"On a picture, two people of one type had the same {link.factor} {link.within_types:.0%} of the time, and "
            f"two of different types {link.between_types:.0%}."
            + " So the types may be the design's lists, and no kinds of people."
            * (not is_of_people)
        )

    def methods(self) -> str:
        repeats = " A participant's viewings of one image were averaged into one map." * self.has_repeats
        lines = [
            f"For each pair of participants we correlated their maps of each image (σ = {SIGMA_DEG:g}°), took Fisher's "
            f"z, subtracted its mean with one of the two on up to {MOST_OTHER_PICTURES} other images of like size, "
            f"and averaged over the images.{repeats}",
            *self.preparation,
        ]
        if self.cuts:
            lines += [
                "To find types of viewer, each image's mean and each participant's general similarity were taken out "
                "of this matrix, and participants were cut in two along its leading eigenvector, where the variance "
                f"between the two clusters was greatest and each had at least {FEWEST_IN_TYPE}. No factor was used.",
                f"The images were halved at random {HALVINGS} times, each half with its own baselines. Clusters were "
                "found on either half, and similarity within them was tested against that between them on the other, "
                f"by {self.request.shuffles:,} permutations of the participants; p is twice the median of these "
                "(Meinshausen et al., 2009).",
                "Since any cut through a continuum would pass that, we also averaged each participant's held-out "
                "similarity to one cluster less the other, and tested these scores for more than one mode with the dip "
                "test (Hartigan & Hartigan, 1985). A cut had to pass both tests.",
                f"Its clusters were then cut and tested in turn if they had at least {FEWEST_TO_CUT} participants, "
                "each at α = .05." * (self.types > 1),
            ]
        if self.count_check:
            counts = joined([f"{each:.1f}" for each in self.count_check.fixations], 8)
            lines.append(
                f"The types differed in their number of fixations on an image ({counts}; p ≤ .05 by ranks), which "
                "alone raises a correlation of maps. So we repeated the search with the covariance of the densities."
            )
        return " ".join(filter(None, lines))

    @property
    def table(self) -> pd.DataFrame:
        """A row for each type. Similarities are plain means over the matrix's pairs."""
        type_of = np.array(self.type_of)
        return pd.DataFrame(
            {
                "type": index + 1,
                "people": size,
                "similarity_within": _mean(self.matrix[type_of == index][:, type_of == index]),
                "similarity_to_other_types": _mean(self.matrix[type_of == index][:, type_of != index]),
            }
            for index, size in enumerate(self.sizes)
        )

    @property
    def more_tables(self) -> Mapping[str, pd.DataFrame]:
        names = np.array(self.participants)
        first, second = np.triu_indices(len(names), 1)
        tables = {
            "cuts": pd.DataFrame(map(self._cut_row, self.cuts)),
            "types by level": pd.DataFrame(self._by_level()),
            "participants": pd.DataFrame(self._people()),
            "matrix": pd.DataFrame(
                {"participant": names[first], "other": names[second]}
                | {"similarity": self.matrix[first, second].astype(float)}
            ),
        }
        return {name: table for name, table in tables.items() if len(table)}

    def _cut_row(self, cut: Partition) -> dict[str, Any]:
        types = sorted({self.type_of[person] + 1 for person in cut.people})
        return {
            "of_types": ", ".join(map(str, types)),
            "first_cluster": sum(cut.is_first),
            "second_cluster": len(cut.people) - sum(cut.is_first),
            "dip": cut.dip,
            "p_holds": cut.p_holds,
            "p_dip": cut.p_dip,
            "verdict": "Separate types" if cut.passes else "Not shown to be types",
        }

    def _people(self) -> list[dict[str, Any]]:
        scores = self.cuts[0].scores if self.cuts else [None] * len(self.participants)
        return [
            {"participant": name, "type": own + 1, "mean_similarity": _mean(row), "held_out_score": score}
            for name, own, row, score in zip(
                self.participants, self.type_of, self.matrix, scores, strict=True
            )
        ]

    def _by_level(self) -> list[dict[str, Any]]:
        """Table rows with each level's number of people of each type, for the factors that the types go with."""
        labels = self.study.trial_labels.drop_duplicates("participant").set_index("participant")
        rows = []
        for factor in (each.factor for each in self.links if each.factor in columns_of_people(self.study)):
            levels = labels[factor].loc[list(self.participants)].astype(str).to_numpy()
            for level, counts in pd.crosstab(levels, np.array(self.type_of)).iterrows():
                people = {f"type {index + 1}": int(count) for index, count in enumerate(counts)}
                rows.append({"factor": factor, "level": level} | people)
        return rows

    def numbers(self) -> dict[str, Any]:
        return super().numbers() | {
            "detail": self.detail,
            "types": self.types if self.cuts else None,
            "p": self.p,
            "cuts": [self._cut_row(each) for each in self.cuts],
            "goes_with": [asdict(each) for each in self.links],
            "count_check": asdict(self.count_check) if self.count_check else None,
            "participants": self._people(),
            "matrix": for_json(self.matrix.astype(float).round(4)),
        }


def _mean(values: Floats) -> float | None:
    known = values[~np.isnan(values)]
    return float(known.mean()) if known.size else None


def _at_most(p_values: list[float]) -> str:
    return p_equals(max(p_values), "p" if len(p_values) == 1 else "largest p")
