"""BIDS' JSON sidecars: which apply to a recording, and the keys that gazediff reads, under BIDS' own names."""

import json
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

from pydantic import BaseModel, Field, FiniteFloat, PositiveInt, ValidationError

from analysis._base.errors import GazediffError

Model = TypeVar("Model", bound=BaseModel)

# Subject, session and kind of data lie between a file and the data set's root.
_FOLDERS_UP = 4


class _Column(BaseModel):
    Units: str = ""


class Physio(BaseModel):
    Columns: list[str]
    SamplingFrequency: Annotated[FiniteFloat, Field(gt=0)]
    StartTime: FiniteFloat = 0
    SampleCoordinateSystem: str = "gaze-on-screen"
    x_coordinate: _Column = _Column()
    # These only describe the recording, so no value of theirs stops an import.
    RecordedEye: Any = None
    Manufacturer: Any = ""
    ManufacturersModelName: Any = ""
    SoftwareVersions: Any = ""
    AverageCalibrationError: Any = None


class PhysioEvents(BaseModel):
    Columns: list[str]
    OnsetSource: str | None = None
    ForeignIndexColumn: str | None = None  # its name in drafts of the standard
    duration: _Column = _Column()


class _Screen(BaseModel):
    ScreenResolution: tuple[PositiveInt, PositiveInt] | Literal["n/a"] | None = None
    ScreenOrigin: tuple[str, str] = ("top", "left")


class EventsSidecar(BaseModel):
    StimulusPresentation: _Screen = _Screen()


def entities_of(path: Path) -> set[str]:
    return set(path.name.split("_")[:-1])


def applicable(path: Path, ending: str) -> list[Path]:
    """Files that apply by BIDS' rule of inheritance, the most specific last."""
    found = []
    for folder in path.resolve().parents[:_FOLDERS_UP]:
        own = [
            each
            for each in folder.glob(f"*{ending}")
            if each.name.split("_")[-1] == ending and entities_of(each) <= entities_of(path)
        ]
        found += sorted(own, key=lambda each: -len(entities_of(each)))
        if (folder / "dataset_description.json").exists():
            break
    return found[::-1]


def merged_sidecars(path: Path, suffix: str) -> dict[str, Any]:
    merged: dict[str, Any] = {}
    for each in applicable(path, f"{suffix}.json"):
        try:
            merged |= json.loads(each.read_bytes())
        except (ValueError, TypeError) as error:
            raise GazediffError(f"{each.name} is not a JSON object ({error}). Correct it.") from error
    return merged


def sidecar_of(path: Path, suffix: str, model: type[Model]) -> Model:
    try:
        return model.model_validate(merged_sidecars(path, suffix))
    except ValidationError as error:
        problem = error.errors()[0]
        key = ".".join(map(str, problem["loc"][:2]))
        raise GazediffError(
            f"{path.name}: its _{suffix}.json does not follow BIDS at {key}: {problem['msg']}. "
            "Correct it or, if it is missing, copy the whole data set."
        ) from error
