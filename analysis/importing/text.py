"""Files as bytes and as text, unpacked if they are compressed."""

import io
import os
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from analysis._base.errors import GazediffError
from analysis._base.interface import path_name

MAX_FILE_BYTES = 8_000_000_000
MAX_WHOLE_BYTES = 2_000_000_000  # of a file that has to be in memory all at once
PACKED_SUFFIXES = (".gz", ".bz2", ".xz", ".zst")
# Small enough for the processor's cache.
PIECE_CHARS = 1_000_000
_SNIFFED_BYTES = 4_000_000
# These lines may be in another encoding than the messages, such as Shift-JIS.
_EYELINK_HEADER = re.compile(rb"^\*\* [^\r\n]*", re.MULTILINE)
_ADVICE = "Export it again, or save it as CSV in UTF-8."


def _require_file(path: Path, most_bytes: int = MAX_FILE_BYTES) -> None:
    if not path.is_file():
        raise GazediffError(f"There is no file {path_name(path)}.")
    _require_size(path, path.stat().st_size, most_bytes)


def _require_size(path: Path, size_bytes: int, most_bytes: int) -> None:
    if size_bytes > most_bytes:
        raise GazediffError(f"{path.name} is larger than the limit of {most_bytes / 1e6:,.0f} MB. Split it.")


def unpacked_name(path: Path) -> Path:
    return path.with_suffix("") if path.suffix.lower() in PACKED_SUFFIXES else path


@contextmanager
def _open_bytes(path: Path) -> Iterator[tuple[IO[bytes], IO[bytes]]]:
    """The content, and the file that it comes from."""
    from xopen import xopen

    _require_file(path)
    # Given a name, xopen would trust its suffix, but browsers unpack a download and leave the .gz on.
    with path.open("rb") as named, os.fdopen(named.fileno(), "rb", closefd=False) as file:
        try:
            yield xopen(file, "rb", threads=0), file
        except (GazediffError, UnicodeError, MemoryError):
            raise
        except Exception as error:  # Each library behind xopen has its own error for damaged data.
            raise GazediffError(f"{path.name} is cut short or damaged ({error}). Copy it again.") from error


def first_bytes(path: Path, count: int) -> bytes:
    with _open_bytes(path) as (content, _):
        return content.read(count)


@contextmanager
def unpacked(path: Path, most_bytes: int = MAX_WHOLE_BYTES) -> Iterator[Path]:
    """The file itself or, if it is packed, its content under the plain name. For libraries that jump about in it."""
    _require_file(path, most_bytes)
    with _open_bytes(path) as (content, file):
        is_packed = content is not file
    if not is_packed:
        yield path
        return
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder) / unpacked_name(path).name
        with copy.open("wb") as out:
            for piece in _byte_pieces(path):
                out.write(piece)
                _require_size(path, out.tell(), most_bytes)
        yield copy


def _byte_pieces(path: Path) -> Iterator[bytes]:
    with _open_bytes(path) as (content, _):
        while piece := content.read(PIECE_CHARS):
            yield piece


def _encoding_of(path: Path, is_strict: bool) -> str | None:
    from charset_normalizer import from_bytes

    with _open_bytes(path) as (content, _):
        head = content.read(_SNIFFED_BYTES) + content.readline(_SNIFFED_BYTES)
    if not is_strict and not head.isascii():
        head = _EYELINK_HEADER.sub(b"", head)
    if b"\0" in head and len(head) % 2:
        head += b"\0"  # The other half of UTF-16's line end.
    encodings = ["utf_8", "utf_16", "cp1252"]
    possible = {each.encoding for each in from_bytes(head, cp_isolation=encodings, threshold=1)}
    return next((name for name in ("ascii", *encodings) if name in possible), None)


def pieces(path: Path, errors: str = "strict", size: int | None = None) -> Iterator[tuple[str, float]]:
    """The text in pieces of whole lines, each with the share of the file read. Any line end becomes a newline."""
    encoding = _encoding_of(path, errors == "strict") or "ascii"
    encoding = "utf_8_sig" if encoding in ("ascii", "utf_8") else encoding
    size_bytes, read_chars = path.stat().st_size, 0
    with _open_bytes(path) as (content, file):
        text = io.TextIOWrapper(content, encoding, errors)
        try:
            while piece := text.read(size or PIECE_CHARS) + text.readline(MAX_WHOLE_BYTES):
                read_chars += len(piece)
                _require_size(path, read_chars, MAX_FILE_BYTES)
                yield piece, file.tell() / size_bytes
        except UnicodeError as error:
            raise GazediffError(f"{path.name} mixes text encodings, or is damaged. {_ADVICE}") from error


def head_of(path: Path) -> str:
    """The first lines, to tell what the file is by."""
    head, _ = next(pieces(path, "replace", 300_000), ("", 0))
    if sum(map(head.count, "\0\1\2\ufffd")) > max(2, 0.01 * len(head)) and not head.startswith("**"):
        raise GazediffError(f"{path.name} is not text, nor any format that gazediff reads. {_ADVICE}")
    if not any(map(str.isalnum, head)):
        raise GazediffError(f"{path.name} is empty.")
    return head


def read_text(path: Path, most_bytes: int) -> str:
    _require_file(path, most_bytes)
    head_of(path)
    parts: list[str] = []
    for piece, _ in pieces(path):
        parts.append(piece)
        _require_size(path, sum(map(len, parts)), most_bytes)
    return "".join(parts)
