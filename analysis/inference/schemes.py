"""The permutation schemes: what may be permuted in each design, if there is no effect.

To speak of people in general, a test must permute whole participants. To speak of these participants alone, it may
permute their trials. A trial's fixations always move together.
"""

import threading
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from analysis._base.arrays import MANY_ROWS, Floats, Ints, group_means, group_rows
from analysis.inference.centring import centred
from analysis.inference.contrast import Contrast, rounding_of
from analysis.inference.counterbalancing import many_lists_of, two_lists_of
from analysis.inference.effects import Effects
from analysis.inference.intercepts import departures_of, has_single_level_viewings
from analysis.inference.noise import NoiseMixing, noise_of
from analysis.inference.permutations import Permutations
from analysis.inference.pools import ListedEffects, PeoplePool, PicturePool, Pool, TrialPool
from analysis.inference.shuffles import Shuffles, rearranged, sign_flips
from analysis.inference.verdicts import FEWEST_PEOPLE
from analysis.inference.whom import Whom, whom_of
from analysis.question.coding import Coding, coding_of
from analysis.question.design import FEWEST_IN_GROUP, FEWEST_WITH_PICTURES, Design

Value = TypeVar("Value")
_MOST_KEPT_BYTES = 200_000_000


class PermutationScheme:
    """A design's trials and the way to permute them. It holds only arrays, so that it can be sent to a cluster.

    `rows` are each image's trials, and `trial_id` rises. The methods take (trials, features) `features`, with the
    rising `trial_id` of their rows. A trial counts only if it is both among those and in the scheme.
    """

    def __init__(self, coding: Coding, shuffles: Shuffles, rows: Mapping[str, Ints], trial_id: Ints) -> None:
        self.coding, self.shuffles, self.rows, self.trial_id = coding, shuffles, rows, trial_id
        self._last: dict[tuple[str, int], tuple[bytes, Any]] = {}  # by purpose and thread

    def effects(self, image: str, trial_id: Ints, features: Floats) -> Effects:
        raise NotImplementedError

    def part(self, image: str, trial_id: Ints, features: Floats) -> Any:
        """What this image adds to a pool."""
        raise NotImplementedError

    def pool(self) -> Pool:
        raise NotImplementedError

    @property
    def step(self) -> str:
        """For a methods text: what is shuffled in this design."""
        raise NotImplementedError

    @property
    def arrangements(self) -> int:
        """Of the whole study."""
        return self.shuffles.count + 1

    def can_use(self, image: str, trial_id: Ints) -> bool:
        return image in self.rows and bool(np.isin(self.trial_id[self.rows[image]], trial_id).any())

    def _shared(self, image: str, trial_id: Ints, features: Floats) -> tuple[Ints, Floats]:
        rows = self.rows[image]
        if np.array_equal(self.trial_id[rows], trial_id):
            return rows, features
        _, own, given = np.intersect1d(self.trial_id[rows], trial_id, assume_unique=True, return_indices=True)
        return rows[own], features[given]

    def _remembered(self, purpose: str, signature: bytes, make: Callable[[], Value]) -> Value:
        """Images of one design, which follow one another, share their costly arrays."""
        kept = (each for (own, _), each in self._last.copy().items() if own == purpose)
        last = next((each for each in kept if each[0] == signature), None)
        # Each thread keeps its own image's, which another's must not push out.
        self._last[purpose, threading.get_ident()] = last = last or (signature, make())
        return last[1]

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_last": {}}


class ParticipantScheme(PermutationScheme):
    """People in general: each person's labels move as a whole, alike on all images, whatever they missed."""

    @cached_property
    def between_contrasts(self) -> Floats:
        """(arrangements, between columns, units)"""
        return self._shuffled_contrasts()

    @cached_property
    def _centred(self) -> Coding:
        return centred(self.coding, self.rows.values())

    @property
    def step(self) -> str:
        if self.coding.between_contrast is not None:
            what = "whole participants" if self.coding.is_between else "whole participants' effects"
            how = f"permuted {what} (Winkler et al., 2014)"
        elif self._permutations:
            how = "permuted whole participants between the two counterbalanced lists (Winkler et al., 2014)"
        else:
            how = "flipped the sign of each participant's effect (Hemerik et al., 2020)"
        alike = ", alike on all images" if len(self.rows) > 1 else ""
        sentences = [f"The test for people in general {how}{alike}."]
        if self._permutations and self._permutations.keeps_counts:
            sentences.append("Any test of a single image kept its number of viewers in each level.")
        if self._centred.expected is not None:
            sentences.append(
                "Participants had the levels in different shares, so the factor was centred within each of them "
                "(Mundlak, 1978)."
            )
        return " ".join(sentences)

    @cached_property
    def _permutations(self) -> Permutations | None:
        """None where signs are flipped."""
        viewers = [np.unique(self.coding.unit[rows]) for rows in self.rows.values()]
        if self.coding.between_contrast is not None:
            values, group = np.unique(self.coding.between_contrast, axis=0, return_inverse=True)
            # Designs of other trials, such as other pairs of groups, get other shuffles.
            rng = self.shuffles.generator("participants", str(self.trial_id[:: len(self.trial_id) // 9 + 1]))
            permuted = rearranged([group.astype(np.int16)], self.shuffles.count, rng)
            return Permutations(permuted, values, None, viewers, self.shuffles)
        if (lists := two_lists_of(self.coding, self.rows.values())) is None:
            return None
        # With lists of equal size, the between contrast is 1 for those who stay and -1 for those who move.
        values = np.array([[0], [1]]) - lists.mean()
        permuted = rearranged([lists], self.shuffles.count, self.shuffles.generator("lists"))
        return Permutations(permuted, values, values[lists, 0], viewers, self.shuffles)

    def _shuffled_contrasts(self) -> Floats:
        if self._permutations:
            return self._permutations.between_contrasts()
        units = self.coding.unit.max() + 1
        signs = sign_flips(units, self.shuffles)[:, None]
        return signs.astype(float if units <= MANY_ROWS else np.float32, copy=False)

    def _contrasts_among(self, units: Ints) -> Floats:
        if self._permutations:
            return self._permutations.contrasts_among(units)
        return self.between_contrasts[:, :, units]

    @property
    def arrangements(self) -> int:
        return len(self.between_contrasts)

    def effects(self, image: str, trial_id: Ints, features: Floats) -> Effects:
        rows, features = self._shared(image, trial_id, features)
        return self.effects_of(self._contrast("image", self._centred.of(rows)), features)

    def _contrast(self, purpose: str, coding: Coding) -> Contrast:
        of_trials = coding.unit, coding.within_contrast, coding.nuisance, coding.expected
        signature = b"".join(each.tobytes() for each in of_trials if each is not None)
        return self._remembered(purpose, signature, lambda: Contrast(coding))

    def effects_of(self, contrast: Contrast, features: Floats) -> Effects:
        def prepared() -> tuple[Floats, Floats, NoiseMixing]:
            has_all = len(contrast.units) == self.between_contrasts.shape[2]
            own = self.between_contrasts if has_all else self._contrasts_among(contrast.units)
            return own, *noise_of(own, [contrast.noise_terms])

        between_contrasts, weights, noise_mixing = self._remembered("weights", contrast.signature, prepared)
        return Effects(
            between_contrasts.__getitem__,
            len(between_contrasts),
            contrast.scores(features),
            weights,
            noise_mixing,
        )

    def part(self, image: str, trial_id: Ints, features: Floats) -> Any:
        rows, features = self._shared(image, trial_id, features)
        # A pool removes participant intercepts itself, by least squares. That is not enough with covariates, whose
        # effects the intercepts would absorb, so there the term is centred as well.
        contrast = self._contrast(
            "pool", (self._centred if self.coding.nuisance.size else self.coding).of(rows)
        )
        return (
            contrast,
            contrast.scores(features),
            departures_of(contrast, features) if self._has_single_level_viewings else None,
        )

    @cached_property
    def _has_single_level_viewings(self) -> bool:
        return has_single_level_viewings(self.coding, self.rows.values())

    def pool(self) -> Pool:
        return PeoplePool(self.coding, self.between_contrasts)


class ListScheme(ParticipantScheme):
    """People in general, on three or more counterbalanced lists. No change of sign moves a person between those.

    So a single image's test permutes people between the lists. A pool has each person's own effect, and flips that.
    """

    def __init__(self, design: Design, shuffles: Shuffles, lists: Ints, levels: Floats) -> None:
        super().__init__(design.by_people, shuffles, design.rows, design.trial_id)
        self._levels = dict(zip(design.rows, levels.swapaxes(0, 1), strict=True))  # (lists, within columns)
        self._list = _repeated(rearranged([lists], shuffles.count, shuffles.generator("lists")), shuffles)

    @property
    def step(self) -> str:
        return (
            f"{super().step} Any test of a single image permuted whole participants between the "
            f"{self._list.max() + 1} counterbalanced lists instead (Winkler et al., 2014)."
        )

    def _shuffled_contrasts(self) -> Floats:
        return _repeated(super()._shuffled_contrasts(), self.shuffles)

    def effects(self, image: str, trial_id: Ints, features: Floats) -> Effects:
        rows, features = self._shared(image, trial_id, features)
        levels, ones = self._levels[image], np.ones((len(rows), 1))
        as_groups = replace(
            self.coding.of(rows),
            within_contrast=ones,
            between_contrast=levels[self._list[0]],
            is_between=True,
        )
        contrast = Contrast(as_groups)
        between_contrasts = np.ascontiguousarray(levels[self._list[:, contrast.units]].swapaxes(1, 2))
        weights, noise_mixing = noise_of(between_contrasts, [contrast.noise_terms])
        return Effects(
            between_contrasts.__getitem__,
            len(between_contrasts),
            contrast.scores(features),
            weights,
            noise_mixing,
        )


def _repeated(arrangements: Any, shuffles: Shuffles) -> Any:
    """Repeats a short list of arrangements until there is one for each shuffle."""
    if len(arrangements) > shuffles.count:
        return arrangements
    return np.resize(arrangements, (shuffles.count + 1, *arrangements.shape[1:]))


class PictureScheme(ParticipantScheme):
    """People and pictures in general. Only a pool can be tested: a single picture has one level."""

    def __init__(self, design: Design, pictures: Coding, shuffles: Shuffles) -> None:
        super().__init__(pictures, shuffles, design.rows, design.trial_id)
        self._person = design.by_people.unit

    @property
    def step(self) -> str:
        if self.coding.between_contrast is None:
            how = "the sign of each picture's effect was flipped (Hemerik et al., 2020)"
        else:
            how = "whole pictures were permuted (Winkler et al., 2014)"
        shuffled = f"The factor is a property of the pictures, so {how}."
        if self._person.max() + 1 < FEWEST_WITH_PICTURES:
            return shuffled
        return (
            f"{shuffled} The variance between participants was added to that between pictures "
            "(Cameron et al., 2011), so that both count as samples."
        )

    def _shuffled_contrasts(self) -> Floats:
        """Each arrangement gets a draw of the people, so a short list is repeated: p would turn on the seed."""
        return _repeated(super()._shuffled_contrasts(), self.shuffles)

    def _contrasts_among(self, units: Ints) -> Floats:
        return self.between_contrasts[:, :, units]

    def part(self, image: str, trial_id: Ints, features: Floats) -> Any:
        return self._shared(image, trial_id, features)

    def pool(self) -> Pool:
        return PicturePool(self.coding, self._person, self.shuffles, self.effects_of, lambda: self._normals)

    @cached_property
    def _normals(self) -> Floats:
        """(arrangements, people) draws for the simulated people's effects, which all of this scheme's pools share."""
        shape = self.arrangements, self._person.max() + 1
        return self.shuffles.generator("people").standard_normal(shape, np.float32)


class BlockScheme(ParticipantScheme):
    """These participants, where levels came in blocks: labels move among each person's own blocks."""

    def __init__(self, design: Design, block: Ints, shuffles: Shuffles) -> None:
        person = design.by_people.unit
        coding = coding_of(block, design.factors, np.eye(design.people)[person])
        super().__init__(coding, shuffles, design.rows, design.trial_id)
        self._person = person[np.unique(block, return_index=True)[1]]  # (blocks,) rising

    @property
    def step(self) -> str:
        if self._person.max() == 0:
            shuffled = "the test permuted the participant's whole blocks"
        else:
            shuffled = "the test of these participants permuted each one's own whole blocks"
        return f"The levels came in blocks, so {shuffled} (Winkler et al., 2014)."

    @cached_property
    def _permutations(self) -> Permutations:
        values, group = np.unique(np.asarray(self.coding.between_contrast), axis=0, return_inverse=True)
        by_person = [group[blocks].astype(np.int16) for blocks in group_rows(self._person).values()]
        permuted = rearranged(by_person, self.shuffles.count, self.shuffles.generator("blocks"))
        return Permutations(permuted, values, None, [], self.shuffles)

    def _contrasts_among(self, units: Ints) -> Floats:
        return self.between_contrasts[:, :, units]


class TrialScheme(PermutationScheme):
    """These participants: labels move among each person's own trials of an image."""

    def __init__(
        self,
        coding: Coding,
        shuffles: Shuffles,
        rows: Mapping[str, Ints],
        trial_id: Ints,
        knows_order: bool = True,
    ) -> None:
        super().__init__(coding, shuffles, rows, trial_id)
        self._knows_order = knows_order

    @property
    def step(self) -> str:
        if self.coding.unit.max() == 0:
            shuffled = "The test permuted the participant's trials of each image."
        else:
            shuffled = "The test of these participants permuted each one's own trials of an image."
        if self._knows_order:
            return shuffled
        return f"{shuffled} The data give no order of trials, so it assumes that the levels were interleaved."

    @cached_property
    def _label(self) -> Ints:
        """(trials,) a code for each one's level: the first trial that has it. The order of the levels' names is
        irrelevant.
        """
        _, first, label = np.unique(
            self.coding.within_contrast, axis=0, return_index=True, return_inverse=True
        )
        return first[label]

    def can_use(self, image: str, trial_id: Ints) -> bool:
        if not super().can_use(image, trial_id):
            return False
        return bool(self.coding.of(self._shared(image, trial_id, trial_id)[0]).varies_in_unit.any())  # type: ignore[arg-type]

    def effects(self, image: str, trial_id: Ints, features: Floats) -> Effects:
        rows, features = self._shared(image, trial_id, features)
        coding = self.coding.of(rows)
        _, first, label = np.unique(self._label[rows], return_index=True, return_inverse=True)
        values = coding.within_contrast[first]
        # In one order for all images, so that those with the same counts share their shuffles.
        order = np.lexsort([label, coding.unit])
        order = order[coding.varies_in_unit[order]]
        person = np.unique(coding.unit[order], return_inverse=True)[1]
        label = label[order].astype(np.int16)
        signature = person.tobytes() + label.tobytes() + values.tobytes()
        between_contrasts, count = self._remembered(
            "trials", signature, lambda: self._shuffled_contrasts(person, label, values)
        )
        scores = _departures(features[order], person)
        weights = _variances(values[label], person)[person]
        joint_rows, residual_df = self._joint_rows(image, count), len(person) - len(np.unique(person))
        return Effects(
            between_contrasts, count, scores[:, None], weights[None], None, joint_rows, residual_df
        )

    def _joint_rows(self, image: str, arrangements: int) -> Ints:
        """Images are shuffled apart, so each draws which of its arrangements it takes in the study's shuffles."""
        rng, count = self.shuffles.generator("shuffles", image), self.shuffles.count
        drawn = 1 + rng.permutation(count) if arrangements > count else rng.integers(arrangements, size=count)
        return np.r_[0, drawn].astype(np.int32)

    def _shuffled_contrasts(
        self, person: Ints, label: Ints, values: Floats
    ) -> tuple[Callable[[slice], Floats], int]:
        blocks = [label[rows] for rows in group_rows(person).values()]
        permuted = rearranged(blocks, self.shuffles.count, self.shuffles.generator("trials"))
        values = values.astype(float if len(label) <= MANY_ROWS else np.float32)

        def between_contrasts(rows: slice) -> Floats:
            # Trials come first in memory, so that one look-up fetches all of a label's contrasts.
            return values.take(permuted[rows].T, axis=0).transpose(1, 2, 0)

        fits = permuted.size * values[0].nbytes <= _MOST_KEPT_BYTES
        return between_contrasts(slice(None)).__getitem__ if fits else between_contrasts, len(permuted)

    def part(self, image: str, trial_id: Ints, features: Floats) -> Any:
        effects = self.effects(image, trial_id, features)
        estimates = np.vstack([effects.estimates(rows) for rows in effects.blocks()])
        return ListedEffects(estimates, effects.noise(slice(1)), effects.residual_df or 0, effects.joint_rows)

    def pool(self) -> Pool:
        return TrialPool()


def _departures(features: Floats, person: Ints) -> Floats:
    """(trials, features) from the person's mean, over their number of trials, so that people weigh equally."""
    departures = features - group_means(features, person)[person]
    departures[np.abs(departures) <= rounding_of(features)] = 0
    return departures / np.bincount(person)[person, None].astype(departures.dtype)


def _variances(within_contrast: Floats, person: Ints) -> Floats:
    """(people,) the variance of the within contrast over each one's trials."""
    squares = ((within_contrast - group_means(within_contrast, person)[person]) ** 2).sum(axis=1)
    return np.bincount(person, squares) / (np.bincount(person) - 1)


def schemes_of(design: Design, shuffles: Shuffles) -> dict[Whom, PermutationScheme]:
    """The design's permutations, by whom their test speaks of. Many designs have only one of the two."""
    if pictures := design.by_pictures:
        return {whom_of(design): PictureScheme(design, pictures, shuffles)}
    is_plain_square = design.kind == "counterbalanced" and not design.by_people.nuisance.size
    if is_plain_square and (lists := many_lists_of(design.by_people, design.rows.values())):
        return {whom_of(design): ListScheme(design, shuffles, *lists)}
    trials = design.by_people, shuffles, design.rows, design.trial_id
    schemes: dict[Whom, PermutationScheme] = {}
    if design.can_shuffle_trials:
        schemes[Whom.PARTICIPANTS] = TrialScheme(*trials, knows_order=design.gives_order)
    elif design.block is not None and (design.people == 1 or _needs_blocks(design, design.block)):
        schemes[Whom.PARTICIPANTS] = BlockScheme(design, design.block, shuffles)
    if design.generalises:
        schemes[Whom.PEOPLE] = ParticipantScheme(*trials)
    return schemes


def _needs_blocks(design: Design, block: Ints) -> bool:
    """Whether people are too few for a test, and each has enough blocks of each level to stand in for them."""
    first = np.unique(block, return_index=True)[1]
    person, cells = design.by_people.unit[first], len(design.term.cells)
    blocks = np.bincount(person * cells + design.cell[first])
    return design.people < FEWEST_PEOPLE and blocks[blocks > 0].min() >= FEWEST_IN_GROUP
