"""Finished results, kept beside the data that they came from."""

import hashlib
import json
import logging
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

from analysis._base.cache import kept_folder, private_folder, trim
from analysis._base.files import stamp_of, write_atomically
from analysis._base.records import Record, record_bytes, record_from
from analysis.study.model import Study

RESULTS_FOLDER = "results"
MOST_BYTES = 1_000_000_000
_KEY_DIGITS = 20
_ANY_KEY = "[0-9a-f]" * _KEY_DIGITS


def key_of(method: str, *parts: object) -> str:
    """From canonical JSON, in which 2 and 2.0 are one number."""
    plain = json.loads(
        json.dumps(parts), parse_float=lambda text: int(x) if (x := float(text)).is_integer() else x
    )
    return f"{method}-{hashlib.sha256(json.dumps(plain, sort_keys=True).encode()).hexdigest()[:_KEY_DIGITS]}"


class Store:
    """A study's results. Those in a `permanent_folder` take so long to compute that they are never trimmed.

    code: names the code that computes them. A result that was saved under another name does not load.
    """

    def __init__(self, study: Study, permanent_folder: str = "", code: str = "") -> None:
        self._study_folder, self._permanent_folder, self._code = study.folder, permanent_folder, code

    def folders(self) -> Iterator[Path]:
        """In the study, and then in the user's own folders, which take what the study cannot."""
        if self._study_folder is None:
            return
        yield self._study_folder / RESULTS_FOLDER / self._permanent_folder
        with suppress(OSError):
            yield (kept_folder if self._permanent_folder else private_folder)(
                RESULTS_FOLDER
            ) / self._permanent_folder

    def load(self, key: str, kind: type[Record]) -> Record | None:
        for folder in self.folders():
            with suppress(OSError, ValueError, EOFError):
                path = folder / f"{key}.json"
                return _read(path, kind, self._code, stamp_of(path))  # type: ignore[arg-type]
        return None

    def save(self, key: str, result: object, label: object) -> None:
        """Wherever there is room. A result that cannot be stored is still good, so that is no error."""
        problem = None
        for folder in self.folders():
            record = record_bytes(result)
            record_from(record, type(result))  # Fail now if it could not be read back.
            try:
                content = _sealed(key + self._code, json.dumps(label).encode(), record)
                write_atomically(folder / f"{key}.json", content)
            except OSError as error:
                problem = problem or error
                continue
            if not self._permanent_folder:
                trim(folder.glob(f"*-{_ANY_KEY}.json"), MOST_BYTES)
            return
        if problem:
            logging.getLogger("gazediff").warning("The result could not be stored: %s", problem)

    def labels(self, method: str) -> dict[str, bytes]:
        """By key, the oldest first."""
        labels = {}
        paths = [path for folder in self.folders() for path in folder.glob(f"{method}-{_ANY_KEY}.json")]
        with suppress(OSError):  # Another process may be trimming.
            paths.sort(key=stamp_of)
        for path in paths:
            with suppress(OSError), path.open("rb") as file:
                labels[path.stem] = _label_in(file.readline())
        return labels


@lru_cache(maxsize=24)
def _read(path: Path, kind: Any, code: str, _changed: tuple[int, ...]) -> Any:
    content = path.read_bytes()
    first_line, _, record = content.split(b"\n", 2)
    record = record.removeprefix(b'"result": ').removesuffix(b"}")
    if content != _sealed(path.stem + code, _label_in(first_line), record):
        raise ValueError("The file is damaged, or other code computed it.")
    return record_from(record, kind)


def _label_in(first_line: bytes) -> bytes:
    return first_line.strip().removeprefix(b'{"request": ').removesuffix(b",")


def _sealed(name: str, label: bytes, record: bytes) -> bytes:
    """JSON whose first line says what was asked. It has a checksum, since a damaged digit is valid JSON too."""
    checksum = hashlib.sha256(name.encode() + record).hexdigest().encode()
    return b'{"request": %s,\n"sha256": "%s",\n"result": %s}' % (label, checksum, record)
