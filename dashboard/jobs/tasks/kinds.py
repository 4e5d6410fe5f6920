"""The job that finds a study's kinds."""

from dataclasses import dataclass
from typing import ClassVar, Literal

from analysis import Study, find_kinds
from analysis.interface.content import with_new_pictures_mapped
from analysis.interface.storage import Reporter


@dataclass(frozen=True)
class KindsTask:
    count: int | None  # None keeps the saved kinds, and carries them to new pictures
    model_folder: str = ""
    kind: Literal["kinds"] = "kinds"
    is_long: ClassVar[bool] = True
    page: ClassVar[str] = "/content"
    title: ClassVar[str] = "Finding the kinds"
    subject: ClassVar[str] = "of thing that were looked at"
    address: ClassVar[dict[str, object]] = {}

    def run(self, study: Study, report: Reporter) -> None:
        if self.count is None:
            with_new_pictures_mapped(study, self.model_folder, report)
        else:
            find_kinds(study, self.count, model_folder=self.model_folder, report=report)
