"""What a user may say about a file of ROIs, where the file leaves it open."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from analysis._base.errors import GazediffError, listed
from analysis.study.model import Study

Coordinates = Literal["image", "screen"]
Background = Literal["black", "white"]
ALLOWED = {"coordinates": ("image", "screen"), "background": ("black", "white")}


@dataclass(frozen=True)
class RoiFileChoices:
    """`read_rois` describes each."""

    columns: Mapping[str, str | int] = field(default_factory=dict)
    file_names: str | None = None
    coordinates: Coordinates | None = None
    background: Background | None = None
    ignore_times: bool = False
    study: Study | None = None  # whose trials' columns a table may have

    def __post_init__(self) -> None:
        for name, allowed in ALLOWED.items():
            if (value := getattr(self, name)) not in (None, *allowed):
                raise GazediffError(f"{name} must be one of {listed(allowed)}, not {str(value)[:80]!r}.")
