"""The measures that a request asks for, whether it compares levels or not."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Annotated

from analysis._base.arrays import Floats
from analysis._base.errors import GazediffError, listed
from analysis._base.setting import Setting
from analysis.method.request import Answer
from analysis.methods.measures.areas import Areas, OnRois
from analysis.methods.measures.columns import measured_columns
from analysis.methods.measures.definitions import roi_measures, standard_names, trial_measures
from analysis.methods.measures.result import Key, Wait
from analysis.question.design import Design


@dataclass(frozen=True, kw_only=True, repr=False)
class OnMeasures(OnRois[Answer]):
    only: Annotated[
        tuple[str, ...],
        Setting(
            "only this measure", flag="--measure", value_name="NAME", label="Test only", unset="All measures"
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
        if self.names:
            object.__setattr__(self, "names", tuple(dict.fromkeys(self.names + self.versus)))

    def columns(
        self, design: Design, areas: Areas, versus: Sequence[str]
    ) -> tuple[dict[Key, Floats], list[Wait]]:
        """As `measured_columns` gives them. Refuses a measure or an ROI that the study lacks."""
        study = design.selection.study
        known = [*dict.fromkeys([*trial_measures(study), *roi_measures(study)])]
        if unknown := [name for name in self.only if name not in known]:
            raise GazediffError(f"This study has no measure {listed(unknown)}. It has {listed(known, 20)}.")
        if unknown := [name for name in self.versus if name not in areas.names]:
            raise GazediffError(
                f"To compare ROIs, an image needs several. No image has {listed(unknown)} beside another."
            )
        columns, waits = measured_columns(design, areas, self.only or standard_names(study), versus)
        if not columns:
            raise GazediffError("No trial has any of these measures.")
        return columns, waits

    def require_differences(self, keys: Iterable[Key]) -> None:
        if self.versus and not any(key.versus for key in keys):
            raise GazediffError(
                f"No other ROI shares a picture, and these measures, with {listed(self.versus)}."
            )
