"""Named ROIs as the areas that are measured, and the requests that take them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from typing import Annotated, ClassVar, Self

import numpy as np

from analysis._base.arrays import Bools, Ints, group_rows
from analysis._base.errors import GazediffError
from analysis._base.setting import Setting
from analysis.method.request import Answer, Request
from analysis.methods.measures.scan import Scan
from analysis.study.model import Study
from analysis.study.rois.region import Region, region_of
from analysis.study.rois.saved import chosen_rois, saved_rois
from analysis.study.rois.shapes import Roi, Shape

ANY_ROI = "ROI"
# The second serves where an ROI has the first for its name.
ELSEWHERE = ("elsewhere", "elsewhere (no ROI)")
MOST_TESTED = 300


@dataclass(frozen=True, kw_only=True, repr=False)
class OnRois(Request[Answer]):
    """A request about the given ROIs or else the study's own, and only those with one of `names` if any are given."""

    rois: Annotated[tuple[Roi, ...] | None, Setting("these ROIs in place of the study's")] = None
    names: Annotated[
        tuple[str, ...],
        Setting(
            "only ROIs of this name",
            flag="--roi",
            key="roi",
            value_name="NAME",
            label="Only these ROIs",
            unset="All",
        ),
    ] = ()
    union: Annotated[bool, Setting("take each image's ROIs together")] = False

    needs_rois: ClassVar[bool] = True

    def suits(self, study: Study) -> bool:
        return (not self.needs_rois or bool(self.rois or saved_rois(study))) and super().suits(study)

    def completed(self, study: Study) -> Self:
        return replace(self, rois=self.chosen(study), names=())

    def chosen(self, study: Study) -> tuple[Roi, ...]:
        rois = saved_rois(study) if self.rois is None else self.rois
        return chosen_rois(study, rois, self.names) if rois or self.names or self.needs_rois else ()

    def areas(self, study: Study) -> "Areas":
        """Each name apart where an image has several. Otherwise an image's one ROI counts, whatever its name."""
        areas = Areas(study, self.chosen(study))
        if len(areas.names) > 1 and (self.union or max(map(len, areas.on.values())) == 1):
            return areas.together()
        if len(areas.names) > MOST_TESTED:
            raise GazediffError(
                f"There are {len(areas.names):,} ROI names, and at most {MOST_TESTED} can be tested apart. "
                "Choose some, or take their union."
            )
        return areas


class Areas:
    """All shapes of one name on one picture make an area. They are rasterised only when asked for."""

    def __init__(self, study: Study, rois: Sequence[Roi]) -> None:
        self._study, self._rois = study, rois
        self.names = list(dict.fromkeys(each.name for each in rois))
        self.on: dict[str, dict[str, list[Shape]]] = {}
        for roi in rois:
            self.on.setdefault(roi.stimulus, {}).setdefault(roi.name, []).append(roi.shape)
        self.elsewhere = ELSEWHERE[1] if ELSEWHERE[0] in self.names else ELSEWHERE[0]

    def pictures_with(self, name: str) -> set[str]:
        return {picture for picture, own in self.on.items() if name in own}

    def together(self) -> "Areas":
        """One area a picture. A lone name is kept."""
        if len(self.names) < 2:
            return self
        return Areas(self._study, [replace(each, name=ANY_ROI) for each in self._rois])

    def commonest(self, most: int) -> "Areas":
        """The names that the most pictures have."""
        names = sorted(self.names, key=lambda name: -len(self.pictures_with(name)))[:most]
        return Areas(self._study, [each for each in self._rois if each.name in names])

    def region(self, picture: str, name: str) -> Region | None:
        shapes = self.on.get(picture, {}).get(name)
        return region_of(shapes, self._study.stimuli[picture]) if shapes else None

    def regions(self, picture: str) -> Mapping[str, Region]:
        return {
            name: region_of(shapes, self._study.stimuli[picture])
            for name, shapes in self.on.get(picture, {}).items()
        }

    def meeting(self, reach_px: float) -> tuple[str, str, float] | None:
        """The first two areas to meet when all are dilated, and the margin at which they do."""
        first = None
        distinct = {repr(own): picture for picture, own in self.on.items() if len(own) > 1}
        for picture in distinct.values():
            for (name, one), (other, two) in combinations(self.regions(picture).items(), 2):
                if reach_px > 0 and (margin_px := one.gap_px(two, 2 * reach_px) / 2) < reach_px:
                    first = name, other, margin_px
                    reach_px = margin_px
        return first


class Membership:
    """Which fixations lie in which area. Each picture has its own areas in the first slots, and 'elsewhere' last."""

    def __init__(self, scan: Scan, areas: Areas) -> None:
        self._scan = scan
        slots = max(map(len, areas.on.values()), default=0) + 1
        self.names = [*areas.names, areas.elsewhere]
        codes = {name: code for code, name in enumerate(self.names)}
        self.is_inside: Bools = np.zeros((len(scan.trial), slots), bool)
        by_picture = np.full((len(scan.study.sizes_px), slots), -1)
        self._sizes = np.full(by_picture.shape, np.inf)
        for code, picture, rows in pictures_of(scan, scan.picture[scan.trial], areas):
            for slot, (name, region) in enumerate(areas.regions(picture).items()):
                self.is_inside[rows, slot] = region.holds(scan.position_px[rows]) & scan.on_picture[rows]
                by_picture[code, slot] = codes[name]
                self._sizes[code, slot] = region.area_px
        self.is_inside[:, -1] = scan.on_picture & ~self.is_inside.any(axis=1)
        by_picture[:, -1] = len(areas.names)
        self.area: Ints = by_picture[scan.picture]  # (trials, slots) index into `names`, or -1

    @cached_property
    def slot(self) -> Ints:
        """(fixations,) the smallest area that holds each. Beside the picture is elsewhere too."""
        sizes = np.where(self.is_inside, self._sizes[self._scan.picture[self._scan.trial]], np.inf)
        return np.where(np.isinf(sizes.min(axis=1)), sizes.shape[1] - 1, sizes.argmin(axis=1))

    @cached_property
    def state(self) -> Ints:
        """(fixations,) index into `names`."""
        return self.area[self._scan.trial, self.slot]


def pictures_of(scan: Scan, picture: Ints, areas: Areas) -> Iterator[tuple[int, str, Ints]]:
    """The code and name of each picture that has an area, and where it stands in `picture`."""
    rows, names = group_rows(picture), scan.study.trial_labels["stimulus"].cat.categories
    return (
        (code, names[code], rows.get(code, np.zeros(0, int)))
        for code in np.unique(scan.picture)
        if names[code] in areas.on
    )
