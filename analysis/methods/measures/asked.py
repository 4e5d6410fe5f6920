"""The measures that a request asks for, whether it compares levels or not."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Annotated

from analysis._base.arrays import Floats
from analysis._base.errors import GazediffError, listed
from analysis._base.setting import Setting
from analysis.methods.measures.areas import Areas, OnRois
from analysis.methods.measures.columns import measured_columns
from analysis.methods.measures.definitions import (
    listed_names,
    refuse_angles,
    roi_measures,
    standard_names,
    trial_measures,
)
from analysis.methods.measures.own_columns import measurable_columns
from analysis.methods.measures.result import Key, Wait
from analysis.methods.measures.scan import Scan
from analysis.pipeline.request import Answer
from analysis.question.design import Design
from analysis.study.model import Study


@dataclass(frozen=True, kw_only=True, repr=False)
class OnMeasures(OnRois[Answer]):
    only: Annotated[
        tuple[str, ...],
        Setting(
            "use only the measures that are named, in place of the standard ones",
            flag="--measure",
            value_name="NAME",
            label="Test only",
            unset="The standard measures",
        ),
    ] = ()
    versus: Annotated[
        tuple[str, ...],
        Setting(
            "also test each other ROI against the mean of these",
            value_name="ROI",
            takes_several=True,
            label="Compare ROIs with the mean of",
        ),
    ] = ()

    needs_rois = False

    def __post_init__(self) -> None:
        super().__post_init__()
        # Columns are imported in lower case. A level or a map after a colon keeps its own.
        object.__setattr__(self, "only", tuple(name if ":" in name else name.lower() for name in self.only))
        if self.names:
            object.__setattr__(self, "names", tuple(dict.fromkeys(self.names + self.versus)))

    def reads_rois(self, study: Study) -> bool:
        readers = {
            *roi_measures(study),
            *(name for name, each in trial_measures(study).items() if each.reads_rois),
        }
        return not self.only or not readers.isdisjoint([*self.only, *self.comparison.adjust])

    def columns(
        self, design: Design, areas: Areas, versus: Sequence[str], scan: Scan | None = None
    ) -> tuple[dict[Key, Floats], list[Wait]]:
        """The values of the measures that are asked for, from `measured_columns`. Refuses an unknown measure or ROI."""
        study = design.selection.study
        known = [*(trial_measures(study) | roi_measures(study)), *measurable_columns(study)]
        asked = design.selection.comparison
        if both := [
            name for name in self.only if name in (asked.column, asked.interaction) and name in known
        ]:
            raise GazediffError(f"{listed(both)} is what is compared, so it cannot be the measure too.")
        if unknown := [name for name in self.only if name not in known]:
            refuse_angles(unknown)
            names = listed(listed_names(study, known), 60)
            raise GazediffError(f"This study has no measure {listed(unknown)}. It has {names}.")
        if unknown := [name for name in self.versus if name not in areas.names]:
            raise GazediffError(
                f"To compare ROIs, an image needs several. No image has {listed(unknown)} beside another."
            )
        columns, waits = measured_columns(design, areas, self.only or standard_names(study), versus, scan)
        if not columns:
            raise GazediffError(" ".join(["No trial has any of these measures.", *_rules(study, self.only)]))
        return columns, waits

    def absence_notes(self, study: Study, keys: Iterable[Key]) -> list[str]:
        """A note on the measures that were asked for by name, but have no values to test."""
        present = {key.measure for key in keys}
        absent = [name for name in self.only if name not in present]
        note = f"Left out, since it is blank or 0 in every trial: {listed(absent)}."
        return [" ".join([note, *_rules(study, absent)])] if absent else []

    def require_differences(self, keys: Iterable[Key]) -> None:
        if self.versus and not any(key.versus for key in keys):
            raise GazediffError(
                f"No other ROI shares a picture, and these measures, with {listed(self.versus)}."
            )


def _rules(study: Study, names: Iterable[str]) -> list[str]:
    """The definitions of those measures that are not standard. They say what a trial needs to have a value."""
    known = roi_measures(study) | trial_measures(study)
    return [known[name].in_words for name in names if name in known and not known[name].is_standard]
