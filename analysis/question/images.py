"""One image's trials with their fixations, ready to be measured."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from analysis._base.arrays import Bools, Floats, Ints, share, stretches
from analysis.question.design import ALL_PICTURES, Design
from analysis.study.model import Stimulus

_FIXATIONS_A_BATCH = 50_000


@dataclass(frozen=True, eq=False)
class ImageData:
    """Where several pictures count as one, positions are scaled to the first of them, `stimulus`."""

    name: str
    stimulus: Stimulus
    degree_px: float
    trial_id: Ints  # (trials,) rising
    person: Ints  # (trials,) rising from 0 without gaps
    participants: tuple[str, ...]
    cell: Ints  # (trials,)
    cells: int
    fixations: pd.DataFrame
    trial: Ints  # (fixations,) rising index into the trials
    position_px: Floats  # (fixations, 2)

    @cached_property
    def counts(self) -> Ints:
        """(trials,) fixations."""
        return np.bincount(self.trial, minlength=len(self.trial_id))

    @cached_property
    def share_of_trial(self) -> Floats:
        """(fixations,) weights under which all trials count equally."""
        return share(1, self.counts)[self.trial]

    @property
    def unit(self) -> Ints:
        """(trials,) what a decoder holds out: the participant or, if there is but one, the trial."""
        return np.arange(len(self.cell)) if len(self.participants) == 1 else self.person

    def only(self, is_kept: Bools) -> "ImageData":
        """These trials."""
        present, person = np.unique(self.person[is_kept], return_inverse=True)
        rows = is_kept[self.trial]
        return replace(
            self,
            trial_id=self.trial_id[is_kept],
            person=person,
            participants=tuple(self.participants[index] for index in present),
            cell=self.cell[is_kept],
            fixations=self.fixations[rows],
            trial=(np.cumsum(is_kept) - 1)[self.trial[rows]],
            position_px=self.position_px[rows],
        )


def images_of(design: Design) -> Iterator[ImageData]:
    """One at a time, since all at once would copy the whole study."""
    canvas = canvas_of(design) if design.has_one_map else None
    return (_image(design, name, rows, canvas) for name, rows in design.rows.items())


def batches_of(design: Design) -> Iterator[tuple[ImageData, Ints]]:
    """The tested trials, many at a time whatever their pictures, each batch with its rows of the design."""
    tested = np.flatnonzero(design.is_tested)
    for rows in np.array_split(tested, 1 + len(design.selection.fixations) // _FIXATIONS_A_BATCH):
        if len(rows):
            yield _image(design, ALL_PICTURES, rows, None), rows


def one_map_of(design: Design) -> ImageData:
    return _image(
        design, ALL_PICTURES, np.sort(np.concatenate(list(design.rows.values()))), canvas_of(design)
    )


def tested_images(design: Design) -> Iterator[ImageData]:
    """One for each of the design's names."""
    return (image_named(design, name) for name in design.names)


def image_named(design: Design, name: str) -> ImageData:
    return one_map_of(design) if design.has_one_map else _image(design, name, design.rows[name], None)


def picture_of(design: Design, stimulus: Stimulus) -> tuple[ImageData, Ints]:
    """All that is drawn on this picture, tested or not, and its rows of the design."""
    name = design.name_for(stimulus.name) if len(design.trials) else stimulus.name
    rows = (
        np.arange(len(design.trials)) if name == ALL_PICTURES else design.all_rows.get(name, np.zeros(0, int))
    )
    return _image(design, name, rows, stimulus), rows


def canvas_of(design: Design) -> Stimulus:
    first_row = next(iter(design.rows.values()))[0]
    return design.selection.study.stimuli[design.trials["stimulus"].iloc[first_row]]


def _image(design: Design, name: str, rows: Ints, canvas: Stimulus | None) -> ImageData:
    selection, trial_id = design.selection, design.trial_id[rows]
    study, (pictures, picture), (people, participant) = selection.study, design.shown, design.viewers
    canvas = canvas or study.stimuli[pictures[picture[rows].min()]]
    all_ids, all_positions_px = selection.fixation_arrays
    starts = np.searchsorted(all_ids, trial_id)
    own, trial = stretches(starts, np.searchsorted(all_ids, trial_id, "right") - starts)
    zoom = np.array([canvas.width_px, canvas.height_px]) / study.sizes_px[picture[rows]]
    present, person = np.unique(participant[rows], return_inverse=True)
    return ImageData(
        name=name,
        stimulus=canvas,
        degree_px=study.degree_px(canvas),
        trial_id=trial_id,
        person=person,
        participants=tuple(people[present]),
        cell=design.cell[rows],
        cells=len(design.term.cells),
        fixations=selection.fixations.take(own),
        trial=trial,
        position_px=all_positions_px[own] * zoom[trial],
    )
