"""The job that makes the pictures' features."""

from dataclasses import dataclass
from typing import ClassVar, Literal

from analysis import Study
from analysis.interface.content import make_features
from analysis.interface.storage import Reporter


@dataclass(frozen=True)
class FeaturesTask:
    model_folder: str = ""
    kind: Literal["features"] = "features"
    is_long: ClassVar[bool] = True
    page: ClassVar[str] = "/roi"
    title: ClassVar[str] = "Reading the pictures"
    subject: ClassVar[str] = "with a pretrained network"
    address: ClassVar[dict[str, object]] = {}

    def run(self, study: Study, report: Reporter) -> None:
        make_features(study, report, self.model_folder)
