"""Named ROIs as the areas that are measured, and the requests that take them."""

from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, combinations
from typing import Annotated, ClassVar, Self

import numpy as np
from annotated_types import Interval

from analysis._base.arrays import Bools, Floats, Ints, group_rows
from analysis._base.errors import GazediffError
from analysis._base.setting import Setting
from analysis._base.words import counted
from analysis.content.found import FoundRoi, model_labelled
from analysis.methods.measures.scan import Scan
from analysis.pipeline.request import Answer, Request
from analysis.question.design import FEWEST_IN_GROUP, Design, testable
from analysis.study.model import MAX_SIDE_PX, Study
from analysis.study.rois.displays import Display, displays_of
from analysis.study.rois.region import Region, region_of
from analysis.study.rois.saved import chosen_rois, rois_vary_by_trial, saved_rois
from analysis.study.rois.searches import saved_searches
from analysis.study.rois.shapes import Roi, Shape

ANY_ROI = "ROI"
# The second serves where an ROI has the first for its name.
ELSEWHERE = ("elsewhere", "elsewhere (no ROI)")
MOST_TESTED = 300
MarginPx = Annotated[
    float,
    Interval(ge=-MAX_SIDE_PX, le=MAX_SIDE_PX),
    Setting("grow each ROI by this many pixels; a negative margin shrinks it", label="ROI margin (px)"),
]
# For a request that sets its own margins.
NO_MARGIN = Setting("not used", flag=None, argument=None)


@dataclass(frozen=True, kw_only=True, repr=False)
class OnRois(Request[Answer]):
    """A request about the given ROIs or else the study's own, and only those with one of `names` if any are given."""

    rois: Annotated[tuple[Roi, ...] | None, Setting("the ROIs to use in place of the study's saved ones")] = (
        None
    )
    names: Annotated[
        tuple[str, ...],
        Setting(
            "use only the ROIs that are named",
            flag="--roi",
            key="roi",
            value_name="NAME",
            label="Only these ROIs",
            unset="All",
        ),
    ] = ()
    union: Annotated[bool, Setting("take each image's ROIs together")] = False
    margin_px: MarginPx = 0

    needs_rois: ClassVar[bool] = True

    def suits(self, study: Study) -> bool:
        return (not self.needs_rois or bool(self.rois or saved_rois(study))) and super().suits(study)

    def completed(self, study: Study) -> Self:
        return replace(self, rois=self.chosen(study), names=())

    def chosen(self, study: Study) -> tuple[Roi, ...]:
        rois = saved_rois(study) if self.rois is None else self.rois
        return chosen_rois(study, rois, self.names) if rois or self.names or self.needs_rois else ()

    def reads_rois(self, study: Study) -> bool:
        return True

    def preparation(self, study: Study) -> list[str]:
        if not self.reads_rois(study):
            return super().preparation(study)
        lines = [*super().preparation(study), *(each.methods() for each in self._model_labelled(study))]
        if not (self.margin_px and self.chosen(study)):
            return lines
        size = f"{abs(self.margin_px):g} px"
        if study.px_per_degree:
            size += f" ({abs(self.margin_px) / study.px_per_degree:.2f}°)"
        margin = f"Each ROI was {'grown' if self.margin_px > 0 else 'shrunk'} by a margin of {size}."
        return [*lines, margin]

    def _model_labelled(self, study: Study) -> list[FoundRoi]:
        return model_labelled(study, self.chosen(study)) if saved_searches(study) else []

    def areas(self, study: Study) -> "Areas":
        """Each name apart where an image has several. Otherwise an image's one ROI counts, whatever its name.

        ROIs that vary by trial are named for their roles, and found ones for what they are, so both always
        keep their names.
        """
        areas = Areas(study, self.chosen(study), self.margin_px)
        are_alike = areas.most_at_once == 1 and not areas.vary_by_trial
        if len(areas.names) > 1 and (self.union or (are_alike and not self._model_labelled(study))):
            return areas.together()
        if len(areas.names) > MOST_TESTED:
            raise GazediffError(
                f"There are {len(areas.names):,} ROI names, and at most {MOST_TESTED} can be tested apart. "
                "Choose some, or take their union."
            )
        return areas


class Areas:
    """The ROIs as they are measured. All shapes of one name that hold on a trial together make one area.

    Two trials of one picture may have different areas. So gaze is measured for each display, which is a set of trials
    with the same areas: see `displays_in`. An area is turned into pixels only when they are needed.
    """

    def __init__(self, study: Study, rois: Sequence[Roi], margin_px: float = 0) -> None:
        self._study, self._rois, self.margin_px = study, rois, margin_px
        self.names = list(dict.fromkeys(each.name for each in rois))
        self.vary_by_trial = rois_vary_by_trial(study, rois)
        # `display` is (the study's trials,) an index into `displays`, or -1 where there is no area.
        self.displays, self.display = displays_of(study, tuple(rois))
        self.most_at_once = max((len(each.shapes) for each in self.displays), default=0)
        self.elsewhere = ELSEWHERE[1] if ELSEWHERE[0] in self.names else ELSEWHERE[0]

    def pictures_with(self, name: str) -> set[str]:
        """The pictures that have this area on any of their trials."""
        return set(self._study.trial_labels["stimulus"][self.trials_with(name)].unique())

    def trials_with(self, name: str) -> Bools:
        """(the study's trials,) whether each has this area."""
        return np.array([*(name in each.shapes for each in self.displays), False])[self.display]

    def together(self) -> "Areas":
        """The areas joined into one for each picture. If there is only one name, it is kept."""
        if len(self.names) < 2:
            return self
        union = copy(self)
        union.names, union.most_at_once, union.elsewhere = [ANY_ROI], 1, ELSEWHERE[0]
        union.displays = [
            Display(each.stimulus, {ANY_ROI: list(chain(*each.shapes.values()))}) for each in self.displays
        ]
        return union

    def commonest(self, most: int) -> "Areas":
        """The names that the most pictures have."""
        if len(self.names) <= most:
            return self
        names = sorted(self.names, key=lambda name: -len(self.pictures_with(name)))[:most]
        return Areas(self._study, [each for each in self._rois if each.name in names], self.margin_px)

    def region_in(self, display: Display, name: str) -> Region:
        return region_of(display.shapes[name], display.stimulus).with_margin(self.margin_px)

    def regions_in(self, display: Display) -> Mapping[str, Region]:
        return {name: self.region_in(display, name) for name in display.shapes}

    def displays_in(self, trial_id: Ints) -> Iterator[tuple[Display, Ints]]:
        """Each display that these trials have, with its trials' indices in `trial_id`, which may repeat a trial."""
        by_display = group_rows(self.display[trial_id])
        return ((self.displays[index], rows) for index, rows in by_display.items() if index >= 0)

    def region(self, picture: str, name: str) -> Region | None:
        """This area on this picture. It is None unless all of the picture's trials have it in the same place."""
        display = self._fixed_on(picture)
        return self.region_in(display, name) if name in display.shapes else None

    def regions(self, picture: str) -> Mapping[str, Region]:
        """The areas that all of the picture's trials have in the same place, by name."""
        return self.regions_in(self._fixed_on(picture))

    def usual_on(self, picture: str, name: str) -> tuple[Region | None, Ints]:
        """Where an area most often lies on this picture, and the trials on which it lies there.

        If the picture lacks the area, it gives None and all of the picture's trials.
        """
        trials = self._trials_of.get(picture, np.zeros(0, int))
        by_place: dict[tuple[Shape, ...], list[int]] = {}
        for display, rows in self.displays_in(trials):
            if name in display.shapes:
                by_place.setdefault(tuple(display.shapes[name]), []).extend(trials[rows])
        if not by_place:
            return None, trials
        usual = np.array(max(by_place.values(), key=len))
        return self.region_in(self.displays[self.display[usual[0]]], name), usual

    def _fixed_on(self, picture: str) -> Display:
        own = np.unique(self.display[self._trials_of.get(picture, [])])
        each: list[dict[str, list[Shape]]] = [self.displays[i].shapes if i >= 0 else {} for i in own] or [{}]
        fixed = {name: shapes for name, shapes in each[0].items() if all(x.get(name) == shapes for x in each)}
        return Display(self._study.stimuli[picture], fixed)

    @cached_property
    def _trials_of(self) -> dict[str, Ints]:
        return self._study.trial_labels.groupby("stimulus", observed=True).indices

    def where_any(self, design: Design, lack: str) -> Design:
        """The design with only the trials that have an area. `lack` says why a picture without any is left out."""
        has_area = self.display[design.trial_id] >= 0
        _require_in_each_level(design, has_area)
        design = design.on_pictures(set(design.trials["stimulus"][has_area].unique()), lack)
        if (has_area := self.display[design.trial_id] >= 0).all():
            return design
        note = f"Left out, since no ROI holds on them: {counted(int((~has_area).sum()), 'trial')}."
        return testable(replace(design.only(has_area), more_notes=(*design.more_notes, note)))

    def meeting(self, reach_px: float) -> tuple[str, str, float] | None:
        """The first two areas to meet when all are dilated, and the margin at which they do."""
        first = None
        for display in (each for each in self.displays if len(each.shapes) > 1):
            for (name, one), (other, two) in combinations(self.regions_in(display).items(), 2):
                if reach_px > 0 and (margin_px := one.gap_px(two, 2 * reach_px) / 2) < reach_px:
                    first = name, other, margin_px
                    reach_px = margin_px
        return first


class Membership:
    """Which fixations lie in which area.

    Trials may have different areas, so the arrays have numbered columns, called slots. A trial's own areas are in the
    first slots, and 'elsewhere' is in the last.
    """

    def __init__(self, scan: Scan, areas: Areas) -> None:
        self._scan, self._areas = scan, areas
        slots = areas.most_at_once + 1
        self.names = [*areas.names, areas.elsewhere]
        codes = {name: code for code, name in enumerate(self.names)}
        self.is_inside: Bools = np.zeros((len(scan.trial), slots), bool)
        self.area: Ints = np.full(
            (len(scan.trial_id), slots), -1
        )  # (trials, slots) index into `names`, or -1
        self._sizes = np.full(self.area.shape, np.inf)
        for display, trials in areas.displays_in(scan.trial_id):
            rows = scan.places_of(trials)[0]
            for slot, (name, region) in enumerate(areas.regions_in(display).items()):
                self.is_inside[rows, slot] = region.holds(scan.position_px[rows]) & scan.on_picture[rows]
                self.area[trials, slot] = codes[name]
                self._sizes[trials, slot] = region.area_px
        self.is_inside[:, -1] = scan.on_picture & ~self.is_inside.any(axis=1)
        self.area[:, -1] = len(areas.names)

    @property
    def is_in_any(self) -> Bools:
        """(fixations,) whether each lies in any area."""
        return self._scan.on_picture & ~self.is_inside[:, -1]

    @cached_property
    def area_shares(self) -> Floats:
        """(trials, slots) how much of the picture each area takes. NaN for 'elsewhere'."""
        shares = np.full(self.area.shape, np.nan)
        for display, trials in self._areas.displays_in(self._scan.trial_id):
            own = [region.share_of_picture for region in self._areas.regions_in(display).values()]
            shares[trials, : len(own)] = own
        return shares

    @cached_property
    def slot(self) -> Ints:
        """(fixations,) the slot of the smallest area that holds each. One beside the picture counts as 'elsewhere'."""
        sizes = np.where(self.is_inside, self._sizes[self._scan.trial], np.inf)
        return np.where(np.isinf(sizes.min(axis=1)), sizes.shape[1] - 1, sizes.argmin(axis=1))

    @cached_property
    def state(self) -> Ints:
        """(fixations,) index into `names`."""
        return self.area[self._scan.trial, self.slot]


def _require_in_each_level(design: Design, has_area: Bools) -> None:
    """Says that ROIs are lacking, where the design that they leave could only say that trials or pictures are."""
    if design.term.is_slope or has_area.all() or not has_area.any():
        return
    left = design.only(has_area)
    for cell in np.unique(design.cell):
        pictures, level = left.trials["image"][left.cell == cell].nunique(), design.term.cells[cell]
        if not pictures:
            raise GazediffError(
                f"No trial of level '{level}' has an ROI. Draw or copy one onto its pictures."
            )
        if left.by_pictures and pictures < FEWEST_IN_GROUP:
            raise GazediffError(
                f"Only {counted(pictures, 'picture')} of level '{level}' has an ROI, and each level needs "
                f"{FEWEST_IN_GROUP}. Draw or copy it onto more."
            )
