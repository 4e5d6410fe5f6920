"""The design that the data have: who saw which level on which image, and what can be tested."""

from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import combinations
from typing import Literal

import numpy as np
import pandas as pd

from analysis._base.arrays import Bools, Floats, Ints, group_rows
from analysis._base.errors import GazediffError, listed
from analysis._base.words import counted, joined
from analysis.question.blocks import blocks_of, viewing_order
from analysis.question.coding import Coding, coding_of, factors_of, unexplained_share, varying_units
from analysis.question.covariates import as_columns, covariate
from analysis.question.selection import Selection
from analysis.question.term import Term

# within: people saw several levels of an image. counterbalanced: one level of each image, but not always the
# same. between: one level throughout. mixed: an interaction of the two. pictures: each image has one level.
Kind = Literal["within", "counterbalanced", "between", "mixed", "pictures"]
ALL_PICTURES = "all pictures"
# With a factor of the pictures. Fewer too often agree by chance, and then look like people who never differ.
FEWEST_WITH_PICTURES = 8
# Two groups or a slope take two degrees of freedom, and these leave two more to estimate the noise.
FEWEST_IN_GROUP, _FEWEST_FOR_SLOPE = 2, 4
# An image counts as compared within people if this share of its trials is of people who have several levels of it.
_LEAST_SHARE_WITHIN = 0.5
_ROUNDING = 1e-6
_MANY_IMAGES = 30


@dataclass(frozen=True)
class NotTested:
    stimulus: str
    reason: str


@dataclass(frozen=True)
class ImageDesign:
    kind: Literal["within", "between"]
    participants: tuple[int, ...]  # in each cell
    trials: tuple[int, ...]
    left_out: tuple[str, ...]  # people with one level, where too few others have one to compare them with

    def describe(self) -> str:
        people, trials = (
            joined([str(each) for each in counts], 12) for counts in (self.participants, self.trials)
        )
        if self.kind == "within":
            text = f"Within {counted(max(self.participants), 'participant')}, {trials} trials."
        else:
            text = f"Between {people} participants, {trials} trials."
        return (
            f"{text} Left out for having one level only: {joined(list(self.left_out))}."
            if self.left_out
            else text
        )


@dataclass(frozen=True, eq=False)
class Design:
    """`trials` are the selection's, with the `image` that each is tested under: its picture, or its item."""

    selection: Selection
    term: Term
    trials: pd.DataFrame
    more_notes: tuple[str, ...] = ()
    left_out: tuple[NotTested, ...] = ()
    takes_all: bool = False  # tests even an image with too few people for a verdict

    @cached_property
    def cell(self) -> Ints:
        return self.trials["cell"].to_numpy()

    @cached_property
    def trial_id(self) -> Ints:
        return self.trials.index.to_numpy()

    @cached_property
    def shown(self) -> tuple[np.ndarray, Ints]:
        """The study's pictures, and (trials,) each one's place among them. Arrays are far quicker to index."""
        return _names_and_codes(self.trials["stimulus"])

    @cached_property
    def viewers(self) -> tuple[np.ndarray, Ints]:
        """The same for the participants."""
        return _names_and_codes(self.trials["participant"])

    @cached_property
    def factors(self) -> list[Floats]:
        return factors_of(
            self.term, self.cell, self.trials["value"].to_numpy() if self.term.is_slope else None
        )

    def _coding(self, column: str) -> Coding:
        study, timing = self.selection.study, self.selection.comparison.timing
        columns = [
            as_columns(covariate(study, name, timing).iloc[self.trial_id]) for name in self.term.adjust
        ]
        covariates = np.hstack([np.zeros((len(self.trials), 0)), *columns])
        unit = np.unique(self.trials[column].cat.codes, return_inverse=True)[1]
        return coding_of(unit, self.factors, covariates)

    @cached_property
    def by_people(self) -> Coding:
        return self._coding("participant")

    @cached_property
    def by_pictures(self) -> Coding | None:
        """Only where the pictures are a sample too: each has one level, or is one item's version on a common map."""
        if not self.term.column:
            return None
        comparison = self.selection.comparison
        column = "stimulus" if comparison.aligned else "image"
        picture = self.trials[column].cat.codes.to_numpy()
        is_of_pictures = any(not varying_units(each, picture).any() for each in self.factors)
        return self._coding("image") if is_of_pictures and len(self.all_rows) > 1 else None

    @property
    def has_one_map(self) -> bool:
        return self.by_pictures is not None or (self.selection.comparison.aligned and len(self.rows) > 1)

    @property
    def people(self) -> int:
        return int(self.by_people.unit.max() + 1)

    @property
    def generalises(self) -> bool:
        """Whether there is a test of people in general."""
        return self.people >= (FEWEST_WITH_PICTURES if self.by_pictures else 2)

    @cached_property
    def all_rows(self) -> dict[str, Ints]:
        """Each image's rows of `trials`, whether it can be tested or not."""
        images = self.trials["image"].cat
        return {images.categories[code]: rows for code, rows in group_rows(images.codes.to_numpy()).items()}

    @cached_property
    def _outcomes(self) -> dict[str, Ints | str]:
        if self.takes_all or self.by_pictures:
            return dict(self.all_rows)
        return {name: self._usable(rows) for name, rows in self.all_rows.items()}

    @cached_property
    def rows(self) -> dict[str, Ints]:
        """For each image that can be tested, its rows of `trials`."""
        return {name: rows for name, rows in self._outcomes.items() if not isinstance(rows, str)}

    @cached_property
    def not_tested(self) -> tuple[NotTested, ...]:
        if not len(self.trials):
            return self.left_out
        seen = set(self.trials["stimulus"].unique())
        seen |= {each.stimulus for each in self.left_out}
        empty = [
            NotTested(name, "It has no fixation in these levels.")
            for name in self.selection.images()
            if name not in seen
        ]
        return (
            *empty,
            *self.left_out,
            *(NotTested(name, why) for name, why in self._outcomes.items() if isinstance(why, str)),
        )

    def _usable(self, rows: Ints) -> Ints | str:
        """An image's rows that can tell the levels apart, or the reason why none can."""
        if lacking := self._lacking_level(rows):
            return f"It has no fixation in level '{lacking}'."
        # People with one level can only be compared with other such people.
        is_single = ~self.by_people.of(rows).varies_in_unit
        if not self._can_compare_between_people(rows[is_single], are_all=bool(is_single.all())):
            rows = rows[~is_single]
        if not len(rows) or self._lacking_level(rows):
            if self.term.is_slope:
                return f"Too few participants: a slope needs at least {_FEWEST_FOR_SLOPE}."
            return f"Too few participants: each level needs at least {FEWEST_IN_GROUP}."
        coding, trials_in_cell = self.by_people.of(rows), self._trials_in_cells(rows)
        if len(np.unique(coding.unit)) == 1 and trials_in_cell.min() < 2:
            return "Too few trials: one participant needs at least 2 in each level."
        if coding.nuisance.size and unexplained_share(coding) < _ROUNDING:
            return "Its trials cannot tell the effect apart from the other columns."
        return rows

    def _trials_in_cells(self, rows: Ints) -> Ints:
        return np.bincount(self.cell[rows], minlength=len(self.term.cells))

    def _lacking_level(self, rows: Ints) -> str | None:
        counts = self._trials_in_cells(rows)
        return None if self.term.is_slope or counts.all() else self.term.cells[counts.argmin()]

    def _can_compare_between_people(self, rows: Ints, are_all: bool) -> bool:
        """Alone they must fill every cell. Beside people with several levels, two cells will do."""
        coding, cells = self.by_people.of(rows), len(self.term.cells)
        people = _people_in_cells(coding.unit, self.cell[rows], cells)
        if self.term.is_slope:
            return bool(people.sum() >= _FEWEST_FOR_SLOPE and np.ptp(coding.term, axis=0).any())
        return int(np.count_nonzero(people >= FEWEST_IN_GROUP)) >= (cells if are_all else 2)

    @cached_property
    def _within_shares(self) -> list[float]:
        return [float(self.by_people.of(rows).varies_in_unit.mean()) for rows in self.rows.values()]

    @cached_property
    def kind(self) -> Kind:
        if self.by_pictures:
            return "pictures"
        if self.by_people.between_contrast is not None:
            return "between" if self.by_people.is_between else "mixed"
        return "within" if min(self._within_shares) >= _LEAST_SHARE_WITHIN else "counterbalanced"

    @property
    def can_decode(self) -> bool:
        """Whether there are levels to name, and more to them than which picture was shown."""
        return self.term.has_classes and self.kind != "pictures"

    @cached_property
    def has_repeats(self) -> bool:
        """Whether people repeat a level of an image, so that their trials or blocks could give a test of their own."""
        if self.kind != "within" or self.term.other or self.term.adjust or self.has_one_map:
            return False
        return self.term.is_slope or bool(self.trials.duplicated(["participant", "image", "cell"]).any())

    @cached_property
    def _level(self) -> Ints:
        """(trials,) the cell, or which of a slope's values."""
        return np.unique(self.by_people.within_contrast, axis=0, return_inverse=True)[1]

    @cached_property
    def block(self) -> Ints | None:
        """(trials,) from 0, where those repeats came in blocks of one level."""
        if not self.has_repeats:
            return None
        return blocks_of(self.selection.study, self.trial_id, self.by_people.unit, self._level)

    @property
    def can_shuffle_trials(self) -> bool:
        return self.has_repeats and self.block is None

    @property
    def gives_order(self) -> bool:
        """Whether the study tells anything of the order of the trials."""
        return (
            viewing_order(self.selection.study, self.trial_id, self.by_people.unit, self._level) is not None
        )

    def summary(self, name: str) -> ImageDesign:
        rows = np.concatenate(list(self.rows.values())) if self.has_one_map else self.rows[name]
        coding, cells = self.by_people.of(rows), len(self.term.cells)
        lacking = np.setdiff1d(rows if self.has_one_map else self.all_rows[name], rows, assume_unique=True)
        return ImageDesign(
            kind="within" if coding.varies_in_unit.mean() >= _LEAST_SHARE_WITHIN else "between",
            participants=tuple(_people_in_cells(coding.unit, self.cell[rows], cells).tolist()),
            trials=tuple(self._trials_in_cells(rows).tolist()),
            left_out=tuple(self.trials["participant"].iloc[lacking].unique()) if len(lacking) else (),
        )

    def only(self, is_kept: Bools) -> "Design":
        return replace(self, trials=self.trials[is_kept])

    def by_trial(self) -> "Design":
        """With each trial in a participant's place, or each block if the levels came in blocks."""
        unit = self.trial_id if self.block is None else self.block
        return replace(self, trials=self.trials.assign(participant=pd.Categorical(unit)), takes_all=True)

    def on_pictures(self, names: Collection[str], lack: str) -> "Design":
        """Refuses if that leaves nothing to test. `lack` says why the others are left out."""
        stimulus = self.trials["stimulus"]
        others = tuple(NotTested(name, lack) for name in stimulus.unique() if name not in names)
        return testable(
            replace(self.only(stimulus.isin(names).to_numpy()), left_out=(*self.left_out, *others))
            if others
            else self
        )

    @cached_property
    def is_tested(self) -> Bools:
        """(trials,)"""
        return np.bincount(np.concatenate(list(self.rows.values())), minlength=len(self.trials)) > 0

    @property
    def names(self) -> list[str]:
        """Of what gets a test and a map of its own."""
        return [ALL_PICTURES] if self.has_one_map else list(self.rows)

    def name_for(self, stimulus: str) -> str:
        """What a picture is tested under."""
        if self.has_one_map:
            return ALL_PICTURES
        return str(next(iter(self.trials["image"][self.trials["stimulus"] == stimulus]), stimulus))

    def picture_for(self, name: str) -> str:
        """The picture that what is tested under this name is drawn on."""
        return str(self.trials["stimulus"].iloc[self.all_rows.get(name, [0])[0]])

    def follow_ups(self) -> list["Design"]:
        """The pairs of more than two levels, and an interaction's simple effects, as far as they can be tested."""
        term, tested = self.term, self.only(self.is_tested)
        pairs = combinations(range(len(term.levels)), 2) if len(term.levels) > 2 else ()
        designs = [tested.pair(levels) for levels in pairs]
        designs += [tested.simple_effect(level) for level in range(len(term.other_levels)) if term.other]
        usable = []
        for design in designs:
            with suppress(GazediffError):
                usable.append(testable(design))
        return usable

    def pair(self, levels: Sequence[int]) -> "Design":
        """Of these two levels alone."""
        term = self.term
        other, level = np.divmod(self.cell, len(term.levels))
        trials = self.trials.assign(cell=np.where(level == levels[0], 0, 1) + 2 * other)
        term = replace(
            term,
            levels=tuple(term.levels[index] for index in levels),
            colours=tuple(term.colours[index] for index in levels),
        )
        return Design(self.selection, term, trials[np.isin(level, levels)], takes_all=self.takes_all)

    def simple_effect(self, other_level: int) -> "Design":
        """Of the term within one level of the other factor."""
        other, level = np.divmod(self.cell, len(self.term.levels))
        term = replace(self.term, other="", other_levels=("",), within=self.term.other_levels[other_level])
        return Design(
            self.selection,
            term,
            self.trials.assign(cell=level)[other == other_level],
            takes_all=self.takes_all,
        )

    @property
    def notes(self) -> list[str]:
        lacking = [name for name, rows in self.rows.items() if len(rows) < len(self.all_rows[name])]
        notes = [
            f"{name}: {self.summary(name).describe()}" for name in ([] if self.has_one_map else lacking[:12])
        ]
        if self.block is not None:
            notes.append(
                "By the order of the trials, the levels came in blocks. A block's trials share its calibration, so "
                "single trials were not shuffled."
            )
        return [*notes, *self.more_notes]


def _names_and_codes(column: pd.Series) -> tuple[np.ndarray, Ints]:
    return column.cat.categories.to_numpy(object), column.cat.codes.to_numpy()


def _people_in_cells(unit: Ints, cell: Ints, cells: int) -> Ints:
    return np.bincount(np.unique(unit * cells + cell) % cells, minlength=cells)


def work_out_design(selection: Selection, with_empty_trials: bool = False) -> Design:
    """Refuses if no image can be tested."""
    return testable(design_of(selection, with_empty_trials))


def with_every_picture(design: Design) -> Design:
    """For a number a trial, which needs no picture to have all levels. Refuses if there is nothing to compare."""
    if not len(design.trials) or design.people == 1:
        return testable(design)
    if lacking := design._lacking_level(np.arange(len(design.trials))):
        raise GazediffError(f"No trial is left in level '{lacking}'.")
    people = _people_in_cells(design.by_people.unit, design.cell, len(design.term.cells))
    if (
        design.term.is_slope
        and design.by_people.between_contrast is not None
        and design.people < _FEWEST_FOR_SLOPE
    ):
        raise GazediffError(f"Too few participants: a slope needs at least {_FEWEST_FOR_SLOPE}.")
    if not design.term.is_slope and people.min() < FEWEST_IN_GROUP:
        raise GazediffError(f"Too few participants: each level needs at least {FEWEST_IN_GROUP}.")
    return testable(replace(design, takes_all=True))


@lru_cache(maxsize=4)
def design_of(selection: Selection, with_empty_trials: bool) -> Design:
    """`with_empty_trials` suits measures that are 0, not unknown, where a trial has no fixation on the image."""
    selection = selection.of_viewers()
    trials, item = selection.trials, selection.comparison.item
    if not with_empty_trials:
        trials = trials[np.isin(trials.index, selection.fixations["trial_id"], kind="table")]
    image = selection.study.trial_labels[item or "stimulus"].iloc[trials.index]
    return Design(selection, selection.term, trials.assign(image=image), takes_all=not selection.term.column)


def testable(design: Design) -> Design:
    has_levels = len(np.unique(design.cell)) > 1
    if has_levels and design.term.adjust and unexplained_share(design.by_people) < _ROUNDING:
        raise GazediffError(
            f"'{design.term.column}' cannot be told apart from {listed(design.term.adjust)}: with that held equal, "
            "nothing is left to compare."
        )
    if not len(design.trials) or not design.rows:
        raise nothing_to_test(design.not_tested)
    if pictures := design.by_pictures:
        counts = _people_in_cells(pictures.unit, design.cell, len(design.term.cells))
        if counts.min() < FEWEST_IN_GROUP:
            raise GazediffError(
                f"'{design.term.column}' is a property of the pictures, so each level needs at least 2 of them, and "
                f"'{design.term.cells[counts.argmin()]}' has {counts.min()}. To compare versions of one picture, "
                "name the column that pairs them as the item."
            )
    elif design.people == 1 and not design.has_repeats:
        raise GazediffError(
            "One participant allows only a plain comparison: no interaction, covariate or common map."
        )
    return design


def nothing_to_test(not_tested: Iterable[NotTested]) -> GazediffError:
    reasons = [f"'{each.stimulus}': {each.reason}" for each in not_tested]
    rest = f" Nor can the other {len(reasons) - 3}." if len(reasons) > 3 else ""
    if len(reasons) > _MANY_IMAGES:
        rest += (
            " This method compares the levels picture by picture, so each needs several viewers. Measures, the model "
            "and an ROI's time course do not, and pictures that share a layout can be taken as aligned."
        )
    elif any("in level '" in each for each in reasons):
        rest += " If a level is rare, compare the others alone."
    return GazediffError(f"No image can be tested. {' '.join(reasons[:3])}{rest}")
