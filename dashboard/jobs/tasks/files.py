"""Jobs that read files in or write them out."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, ClassVar, Literal

from analysis import Study, add_participants
from analysis.interface.figures import key_of
from analysis.interface.importing import SavedImport, run_import
from analysis.interface.storage import Reporter
from analysis.interface.studies import folder_of, read_settings
from analysis.interface.words import joined
from dashboard.state.catalog import remember
from dashboard.state.import_options import on_the_add_tab, on_the_import_tab


@dataclass(frozen=True)
class ImportTask:
    order: SavedImport
    out: Path
    kind: Literal["import"] = "import"
    is_long: ClassVar[bool] = False
    page: ClassVar[str] = "/"
    title: ClassVar[str] = "Import"

    @property
    def subject(self) -> str:
        return str(self.out)

    @property
    def address(self) -> dict[str, object]:
        return {"study": key_of(self.out)}

    def run(self, study: Study, report: Reporter) -> None:
        with on_the_import_tab():
            run_import(self.order, self.out, report)
        remember(self.out)


@dataclass(frozen=True)
class AddTask:
    files: tuple[Path, ...]  # empty for those of the study's import
    design: Path | None = None  # None for the study's own
    stimuli: Path | None = None
    made_on: str | None = None  # the `Seen.data` of the page that asked for it
    switches: tuple[str, ...] = ()  # those turned on. The others stay as the study's import had them.
    file_names: str = ""
    columns: tuple[tuple[str, str], ...] = ()
    kind: Literal["add"] = "add"
    is_long: ClassVar[bool] = False
    page: ClassVar[str] = "/data"
    title: ClassVar[str] = "Adding participants"
    address: ClassVar[dict[str, object]] = {}

    @property
    def subject(self) -> str:
        return joined([path.name for path in self.files]) or "from the original files and folders"

    @property
    def changes(self) -> dict[str, Any]:
        given = {name: getattr(self, name) for name in ("design", "stimuli", "file_names", "columns")}
        return {name: value for name, value in given.items() if value} | dict.fromkeys(self.switches, True)

    def run(self, study: Study, report: Reporter) -> int:
        """Returns the number of the part that the study gained."""
        if self.made_on:
            study = replace(study, seen=replace(study.seen, data=self.made_on))
        with on_the_add_tab():
            add_participants(study, self.files, report=report, **self.changes)
        return read_settings(folder_of(study)).added[-1]
