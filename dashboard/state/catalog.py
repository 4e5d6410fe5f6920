"""The studies that one server shows."""

from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from flask import Flask, current_app

from analysis import GazediffError, Study, open_study
from analysis.interface.figures import key_of
from analysis.interface.storage import kept_folder, read_record, record_bytes, write_atomically
from analysis.interface.studies import last_change, study_name


class Catalog:
    """Studies by a short key: those that the server began with, and those that this user has imported or opened."""

    def __init__(self, folders: Iterable[Path], shows_demos: bool = False) -> None:
        self.shows_demos = shows_demos
        self._given = [folder.resolve() for folder in folders]

    @property
    def folders(self) -> dict[str, Path]:
        return {key_of(folder): folder for folder in (*self._given, *sorted(_remembered().values()))}

    @property
    def names(self) -> dict[str, str]:
        """Of those that can be read. Namesakes also get the end of their path."""
        folders, names = self.folders, {}
        for key, folder in folders.items():
            with suppress(GazediffError, OSError):  # Moved or deleted since.
                names[key] = study_name(folder)
        labels = {}
        for key, name in names.items():
            namesakes = [folders[other] for other in names if other != key and names[other] == name]
            labels[key] = f"{name} ({_own_ending(folders[key], namesakes)})" if namesakes else name
        return labels

    def was_given(self, key: str) -> bool:
        return key in map(key_of, self._given)

    @property
    def first_key(self) -> str:
        return key_of(self._given[0])

    def open(self, key: str) -> Study:
        if (folder := self.folders.get(key)) is None:
            raise GazediffError(
                "This address belongs to a study that the server does not have open. "
                "Choose one from the Study menu, or find its folder with “Open or import…”."
            )
        return _open(folder, last_change(folder))

    def attach(self, server: Flask) -> None:
        server.extensions["gazediff.catalog"] = self


def remember(folder: Path) -> None:
    write_atomically(kept_folder("studies") / f"{key_of(folder)}.json", record_bytes(folder.resolve(), Path))


def forget(key: str) -> None:
    """The study's own files stay."""
    for record, folder in _remembered().items():
        if key_of(folder) == key:
            record.unlink(missing_ok=True)


def _remembered() -> dict[Path, Path]:
    """Each folder, by the file that records it."""
    records = kept_folder("studies").glob("*.json")
    return {record: folder for record in records if (folder := read_record(record, Path))}


def _own_ending(folder: Path, others: list[Path]) -> Path:
    """The shortest end of its path that none of the others has."""
    for length in range(1, len(folder.parts)):
        ending = folder.parts[-length:]
        if all(other.parts[-length:] != ending for other in others):
            return Path(*ending)
    return folder


def current_catalog() -> Catalog:
    return current_app.extensions["gazediff.catalog"]


@lru_cache(maxsize=3)
def _open(folder: Path, _changed: tuple[int, ...]) -> Study:
    return open_study(folder)
