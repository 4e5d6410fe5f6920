"""`study.json`, which says what belongs to a study. It is always written last."""

import json
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, Field, PositiveInt, ValidationError

from analysis._base.errors import GazediffError
from analysis._base.files import write_atomically
from analysis._base.interface import in_its_words
from analysis.migrations import upgraded_settings
from analysis.study.events.detector import Detector
from analysis.study.gaze_files import Written

FORMAT_VERSION = 4
SETTINGS_FILE = "study.json"
PICTURES_FOLDER, ADDED_FOLDER = "pictures", "added"


class StimulusEntry(BaseModel):
    name: str
    width_px: int
    height_px: int
    # A bare file name, so that a study from elsewhere cannot point outside itself.
    picture: Annotated[str, Field(pattern=r"^\w[\w.-]*$")] | None
    on_screen_px: tuple[float, ...] | None = None
    sha256: str | None = None  # of the picture. Older formats did not keep it.


class Undone(BaseModel):
    """An addition that was taken back. Its files are still there, and this is the rest of it."""

    number: PositiveInt
    notes: tuple[str, ...]
    stimuli: dict[int, StimulusEntry]  # by their place among the study's


class StudySettings(BaseModel):
    format_version: int
    name: str
    simulated: bool
    px_per_degree: float | None
    detector: Detector | None = None
    zero_is_lost: bool = True
    notes: tuple[str, ...] = ()
    added: list[PositiveInt] = []  # later imports, by their folders in added/. No number is given twice.
    undone: list[Undone] = []  # since the last addition, in the order of their undoing
    written: dict[int, Written] = {}  # for the first import, 0, and for each addition
    stimuli: list[StimulusEntry]

    @property
    def parts(self) -> list[int]:
        """The first import, 0, and the additions."""
        return [0, *self.added]

    def write(self, folder: Path) -> None:
        self.format_version = FORMAT_VERSION
        write_atomically(folder / SETTINGS_FILE, self.model_dump_json(indent=2).encode())


def part_folder(folder: Path, number: int) -> Path:
    """Where the first import, 0, or an addition keeps its files."""
    return folder / ADDED_FOLDER / str(number) if number else folder


def read_settings(folder: Path) -> StudySettings:
    path = folder / SETTINGS_FILE
    if not path.is_file():
        way = in_its_words(
            python="with `import_study`", command="with `gazediff import`", page="under “Import a new study”"
        )
        raise GazediffError(f"{path.parent} is not a study: it has no {SETTINGS_FILE}. Make one {way}.")
    try:
        raw = json.loads(path.read_bytes())
        version = int(raw["format_version"])
    except (ValueError, KeyError, TypeError) as error:
        raise GazediffError(f"{path} is damaged: no format version can be read ({error}).") from error
    if version > FORMAT_VERSION:
        raise GazediffError(
            f"{path.parent} has format version {version}, and this gazediff reads up to {FORMAT_VERSION}. "
            "Upgrade gazediff."
        )
    try:
        return StudySettings.model_validate(upgraded_settings(raw, version))
    except ValidationError as error:
        problem = error.errors()[0]
        place = ".".join(map(str, problem["loc"]))
        raise GazediffError(f"{path} is damaged at {place}: {problem['msg']}.") from error
