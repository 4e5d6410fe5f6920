"""Trials scored against a set of reference trials, on their own picture and on other pictures."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from analysis._base.arrays import Bools, Floats, Ints, group_means, group_rows, group_sums, stretches
from analysis.methods.measures.scan import Scan, ratio
from analysis.methods.similarity.baseline import OtherPictures, fixed_ranks
from analysis.methods.similarity.kinds import SimilarityMethod, ordered_scores
from analysis.methods.similarity.maps import fisher_z, to_unit_length

# Scanpaths are compared pair by pair, so these keep the work in proportion to the number of trials.
MOST_OWN_PICTURES, MOST_OTHERS_PICTURES, MOST_OTHERS_VIEWINGS = 10, 4, 20
_TARGETS_AT_ONCE = 20_000

# For trials and a picture each: the reference trials, the place in the arguments that each is for, and its weight.
PairsOfViewings = Callable[[Ints, Ints], tuple[Ints, Ints, Floats]]


@dataclass(frozen=True, eq=False)
class Side:
    """Some of a scan's trials, all with enough fixations. Maps are given only where they are what is compared."""

    scan: Scan
    trials: Ints
    maps: Floats | None = None  # (the scan's trials, waves)

    @property
    def person(self) -> Ints:
        return self.scan.person[self.trials].astype(int)

    @property
    def picture(self) -> Ints:
        return self.scan.picture[self.trials].astype(int)

    def maps_of(self, places: Ints | slice) -> Floats:
        if self.maps is None:
            raise ValueError("Only a comparison of maps has maps.")
        return self.maps[self.trials[places]]


def against_own(method: SimilarityMethod, scored: Side, reference: Side) -> Floats:
    """(2, scored trials, the method's scores) matched and mismatched, with the same person's reference trials.

    Maps of several viewings are pooled, so the reference's must not be of unit length. Scanpaths' scores are averaged.
    """
    pictures = len(scored.scan.study.sizes_px)
    seen = _pictures_by_person(reference.person, reference.picture)
    if method == "maps":
        of_person, picture = group_rows(reference.person), reference.picture

        def pooled(person: int, available: Ints) -> Floats:
            own = of_person[person]
            return to_unit_length(
                group_sums(reference.maps_of(own), np.searchsorted(available, picture[own]))
            )

        return _by_maps(scored, seen, pooled)
    key, person = reference.person * pictures + reference.picture, scored.person
    order = np.argsort(key, kind="stable")

    def viewings(trials: Ints, picture: Ints) -> tuple[Ints, Ints, Floats]:
        start, stop = (np.searchsorted(key[order], person[trials] * pictures + picture + n) for n in (0, 1))
        places, target = stretches(start, stop - start)
        return order[places], target, np.ones(len(places))

    return _by_pairs(method, scored, reference, _targets(scored, seen, MOST_OWN_PICTURES), viewings)


def against_others(method: SimilarityMethod, scored: Side, reference: Side, seen: dict[int, Ints]) -> Floats:
    """Like `against_own`, but each score is the mean over the other people among the reference trials.

    Their correlations are averaged, and their maps are not pooled. A map that is pooled over more people is less noisy,
    so it would give higher scores to those who are compared with more people.

    seen: the pictures that each person saw, in rising order. The baseline is taken from those.
    """
    pictures, people = len(scored.scan.study.sizes_px), len(scored.scan.study.levels("participant")) + 1
    rank = fixed_ranks(people)
    key = reference.picture * people + rank[reference.person]
    units, unit, repeats = np.unique(key, return_inverse=True, return_counts=True)
    weights, viewers = 1 / repeats[unit], np.bincount(units // people, minlength=pictures)
    own_pictures = _pictures_by_person(reference.person, reference.picture)
    available = {
        person: own[viewers[own] > np.isin(own, own_pictures.get(person, []))] for person, own in seen.items()
    }
    if method == "maps":
        of_person, picture = group_rows(reference.person), reference.picture
        totals = _totals(reference, weights, pictures)

        def of_the_rest(person: int, shown: Ints) -> Floats:
            sums, counts = totals[shown], viewers[shown]
            own = of_person.get(person, np.zeros(0, int))
            if len(own := own[np.isin(picture[own], shown)]):
                places, place = np.unique(np.searchsorted(shown, picture[own]), return_inverse=True)
                sums[places] -= group_means(reference.maps_of(own), place)
                counts[places] -= 1
            return np.divide(sums, counts[:, None], dtype=np.float32)

        return _by_maps(scored, available, of_the_rest)
    order, own_rank = np.argsort(key, kind="stable"), rank[scored.person]

    def viewings(trials: Ints, picture: Ints) -> tuple[Ints, Ints, Floats]:
        """The viewings by the people who come after this person in a fixed circle.

        So a person is compared with the same people on every picture that all saw.
        """
        start, own_start, own_stop, stop = (
            np.searchsorted(key[order], picture * people + offset)
            for offset in (0, own_rank[trials], own_rank[trials] + 1, people)
        )
        others = (stop - start) - (own_stop - own_start)
        steps, target = stretches(own_stop - start, np.minimum(others, MOST_OTHERS_VIEWINGS))
        found = order[start[target] + steps % (stop - start)[target]]
        return found, target, weights[found]

    return _by_pairs(method, scored, reference, _targets(scored, available, MOST_OTHERS_PICTURES), viewings)


def pictures_seen(scan: Scan) -> dict[int, Ints]:
    return _pictures_by_person(scan.person, scan.picture)


def _pictures_by_person(person: Ints, picture: Ints) -> dict[int, Ints]:
    return {each: np.unique(picture[own]).astype(int) for each, own in group_rows(person).items()}


def _totals(reference: Side, weights: Floats, pictures: int) -> Floats:
    """(pictures, waves) each picture's weighted sum of maps. It works in parts, to save memory."""
    parts = (slice(start, start + _TARGETS_AT_ONCE) for start in range(0, len(weights), _TARGETS_AT_ONCE))
    picture = reference.picture
    return np.sum(
        [group_sums(reference.maps_of(own), picture[own], weights[own], pictures) for own in parts], axis=0
    )


def _by_person(scored: Side, available: dict[int, Ints]) -> Iterator[tuple[int, Ints, Ints]]:
    """Each person, those of their trials whose picture has a reference, and those pictures."""
    picture = scored.picture
    for person, trials in group_rows(scored.person).items():
        if len(own := trials[np.isin(picture[trials], available.get(person, []))]):
            yield person, own, picture[own]


def _by_maps(
    scored: Side, available: dict[int, Ints], references_of: Callable[[int, Ints], Floats]
) -> Floats:
    scores, other_pictures = np.full((2, len(scored.trials), 1), np.nan), OtherPictures(scored.scan.study)
    for person, trials, picture in _by_person(scored, available):
        maps, references = scored.maps_of(trials), references_of(person, available[person])
        pool, is_used = other_pictures.of(picture, available[person])
        matched = fisher_z(np.vecdot(maps, references[np.searchsorted(available[person], picture)]))
        mismatched = ratio((fisher_z(maps @ references[pool].T) * is_used).sum(axis=1), is_used.sum(axis=1))
        scores[:, trials, 0] = matched, mismatched
    return scores


def _targets(scored: Side, available: dict[int, Ints], most: int) -> tuple[Ints, Ints]:
    """Each scored trial with its own picture, and with each picture of its baseline."""
    other_pictures, targets = OtherPictures(scored.scan.study), [np.zeros((2, 0), int)]
    for person, trials, picture in _by_person(scored, available):
        pool, is_used = other_pictures.of(picture, available[person], most)
        row, column = np.nonzero(is_used)
        targets += [np.array([trials, picture]), np.array([trials[row], available[person][pool[column]]])]
    trial, picture = np.hstack(targets)
    order = np.argsort(scored.picture[trial], kind="stable")  # So a picture's ROIs are met once.
    return trial[order], picture[order]


def _by_pairs(
    method: SimilarityMethod,
    scored: Side,
    reference: Side,
    targets: tuple[Ints, Ints],
    viewings: PairsOfViewings,
) -> Floats:
    trial, picture = targets
    of_targets = []
    for own in np.split(np.arange(len(trial)), range(_TARGETS_AT_ONCE, len(trial), _TARGETS_AT_ONCE)):
        found, target, weights = viewings(trial[own], picture[own])
        first, second = scored.trials[trial[own][target]], reference.trials[found]
        scores = ordered_scores(method, scored.scan, first, reference.scan, second)
        of_targets.append(_means(scores, target, weights, len(own)))
    is_matched = picture == scored.picture[trial]
    return np.array(
        [_means(np.vstack(of_targets), trial, part, len(scored.trials)) for part in (is_matched, ~is_matched)]
    )


def _means(values: Floats, group: Ints, weights: Floats | Bools, groups: int) -> Floats:
    """(groups, columns) each group's weighted means, leaving out NaN."""
    is_known = ~np.isnan(values)
    sums = group_sums(np.where(is_known, values, 0), group, weights, groups)
    return ratio(sums, group_sums(is_known.astype(float), group, weights, groups))
