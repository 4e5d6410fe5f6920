"""The state in which a study in Python, or a page, last saw the study's folder."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

EXCLUSIONS_FILE, CLEANING_FILE, ROLES_FILE = "exclusions.json", "cleaning.json", "roles.json"
ROIS_FILE, PINS_FILE, PLANNED_FILE = "rois.json", "pins.json", "planned.json"
MAPS_FILE, KINDS_FILE = "maps.json", "kinds.json"
CHANGING_FILES = (
    EXCLUSIONS_FILE,
    CLEANING_FILE,
    ROLES_FILE,
    ROIS_FILE,
    PINS_FILE,
    PLANNED_FILE,
    MAPS_FILE,
    KINDS_FILE,
)
DATA = "data"

# A digest of each thing in a file, by the thing's name.
Marks = dict[str, str]


@dataclass(frozen=True, eq=False)
class Seen:
    """What a `Study` or a page knows of the study's folder, against which its changes are checked.

    data: a digest of the gaze and the images.
    files: the `CHANGING_FILES` as they were opened. They are parsed only when a change needs them.
    marks: for each file, the marks of the things that it has changed itself since. A page has only marks.
    outdated: `DATA` or `CLEANING_FILE`, if its own change has made it out of date there. The study that the change
        returned is up to date.
    """

    data: str = ""
    files: Mapping[str, bytes] = field(default_factory=dict)
    marks: dict[str, Marks] = field(default_factory=dict)
    outdated: set[str] = field(default_factory=set)

    def copy(self) -> "Seen":
        return replace(
            self, marks={name: dict(marks) for name, marks in self.marks.items()}, outdated=set(self.outdated)
        )
