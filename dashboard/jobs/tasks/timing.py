"""The job that times AlexNet."""

import platform
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any, ClassVar, Literal

from analysis import AlexNetRequest, Comparison, Study
from analysis.interface.methods import Networks, TimeEstimate, usual_preset
from analysis.interface.storage import Reporter, digest, forget_old, private_folder, read_record, write_record


@dataclass(frozen=True)
class TimingTask:
    """Finds the device and its speed, which would otherwise load torch into the server."""

    comparison: Comparison
    preset: Any  # None for the device's default
    kind: Literal["timing"] = "timing"
    is_long: ClassVar[bool] = False
    page: ClassVar[str] = "/jobs"
    title: ClassVar[str] = "Timing AlexNet on this computer"
    address: ClassVar[dict[str, object]] = {}

    subject: ClassVar[str] = ""

    def run(self, study: Study, report: Reporter) -> None:
        preset: Any = self.preset or usual_preset()
        estimate = Networks(study, AlexNetRequest(comparison=self.comparison, preset=preset)).estimate(report)
        forget_old(private_folder("timings").iterdir(), 2 * 86_400)
        for preset in {self.preset, estimate.preset}:
            write_record(_timing_file(preset), estimate)

    def stored(self) -> TimeEstimate | None:
        return read_record(_timing_file(self.preset), TimeEstimate)


def _timing_file(preset: str | None) -> Path:
    # Timed afresh each day: a GPU may have come or gone.
    return private_folder("timings") / f"{digest(platform.node(), date.today(), preset)}.json"
