"""The one way in which a saved study changes.

A change takes the study's lock. It is refused if what it alters is no longer as the page or the `Study` last saw it. To
notice that, each thing in a file has a mark, which is a digest of its content.
"""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

from analysis._base.errors import GazediffError
from analysis._base.files import changing, digest, write_atomically
from analysis.study.gaze_files import crc32_of
from analysis.study.model import Study
from analysis.study.seen import DATA, Marks, Seen
from analysis.study.settings_file import StudySettings, part_folder, read_settings

Content = TypeVar("Content")


class StaleChangeError(GazediffError):
    def __init__(self, thing: str) -> None:
        super().__init__(
            f"This was not saved, because {thing} changed elsewhere in the meantime, perhaps in another tab. "
            "Reload the page or open the study again, and see what it holds now."
        )


@dataclass(frozen=True, kw_only=True)
class SavedFile(Generic[Content]):
    """One of the study's files, whose things, such as pins or exclusions, change one by one."""

    name: str
    empty: Content  # where there is no file
    parse: Callable[[bytes], Content]
    to_bytes: Callable[[Content], bytes | None]  # None deletes the file
    things: Callable[[Content], Mapping[str, object]]  # each by the words that identify it
    cure: str = "Correct it, or delete it."
    needs_same_data: bool = True  # whether a change is chosen by looking at the gaze
    is_part_of_study: bool = False  # whether a `Study` shows all of it

    def read(self, folder: Path) -> Content:
        path = folder / self.name
        try:
            return self.parse(path.read_bytes()) if path.exists() else self.empty
        except GazediffError:
            raise
        except (OSError, ValueError) as error:
            raise GazediffError(f"{path} is damaged. {self.cure}") from error

    def write(self, folder: Path, content: Content) -> None:
        if (encoded := self.to_bytes(content)) is None:
            (folder / self.name).unlink(missing_ok=True)
        else:
            write_atomically(folder / self.name, encoded)

    def marks(self, content: Content) -> Marks:
        return {name: digest(thing) for name, thing in self.things(content).items()}

    def marks_in(self, seen: Seen) -> Marks:
        """The mark of each thing as it was last seen. A thing that was not there has the mark "", or none."""
        try:
            opened = self.parse(seen.files[self.name])
        except (KeyError, ValueError):  # It was not there, or was damaged and has been mended since.
            opened = self.empty
        return self.marks(opened) | seen.marks.get(self.name, {})


def folder_of(study: Study) -> Path:
    if study.folder is None:
        raise GazediffError("Save the study before changing it.")
    return study.folder


def data_mark(settings: StudySettings, folder: Path) -> str:
    """A digest of the study's data. It changes with an addition, its undoing, and an edit of the tables by hand."""
    tables = [(number, crc32_of(part_folder(folder, number))) for number in settings.parts]
    return digest(tables, [(each.name, each.width_px, each.height_px) for each in settings.stimuli])


def require_same_data(study: Study) -> None:
    folder = folder_of(study)
    if study.seen.data == data_mark(read_settings(folder), folder):
        return
    if DATA in study.seen.outdated:
        raise GazediffError(
            "This was not saved, because this study is from before your addition, undoing or redoing. Go on from "
            "the study that it returned, as in `study = add_participants(study, files)`."
        )
    raise StaleChangeError("the study's data")


@contextmanager
def changing_data(study: Study) -> Iterator[Path]:
    """A context for changing the data themselves. It yields the folder, which holds exactly the data of `study`."""
    with changing(folder := folder_of(study)):
        require_same_data(study)
        yield folder
    study.seen.outdated.add(DATA)


def change(
    study: Study,
    file: SavedFile[Content],
    changed: Callable[[Content], Content],
    *,
    checks_itself: bool = False,
) -> Content:
    """Apply `changed` to the file's present content, under the lock. Save the new content and return it.

    If the content is already as it should be, nothing happens, so a change that is sent twice acts once. Otherwise each
    thing that it alters must still be as `study` saw it. Other things may have changed.

    checks_itself: whether `changed` itself refuses any state other than the one that it was made on.
    """
    with changing(folder := folder_of(study)):
        if file.needs_same_data:
            require_same_data(study)
        before = file.read(folder)
        after = changed(before)
        old, new = file.things(before), file.things(after)
        altered = [name for name in {**old, **new} if old.get(name) != new.get(name)]
        if not checks_itself:
            seen = file.marks_in(study.seen)
            for name in altered:
                if seen.get(name, "") != _mark(old, name):
                    raise StaleChangeError(name)
        if after != before:
            file.write(folder, after)
            new = file.things(file.read(folder))  # As the next change will find them.
    now_seen = {*file.marks_in(study.seen), *new} if file.is_part_of_study else altered
    study.seen.marks.setdefault(file.name, {}).update({name: _mark(new, name) for name in now_seen})
    return after


def _mark(things: Mapping[str, object], name: str) -> str:
    return digest(things[name]) if name in things else ""
