"""Dataclasses as JSON files, checked against their types when read. Nothing is ever unpickled."""

import json
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from pydantic import TypeAdapter

from analysis._base.files import write_atomically

Record = TypeVar("Record")

adapter_for: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)


def record_bytes(record: object, kind: Any = None) -> bytes:
    return adapter_for(kind or type(record)).dump_json(record, indent=1)


def record_from(content: bytes, kind: type[Record]) -> Record:
    """Parse JSON as this type. It may begin with a byte order mark, which editors on Windows add."""
    return adapter_for(kind).validate_json(content.decode(json.detect_encoding(content)))


def write_record(path: Path, record: object) -> None:
    write_atomically(path, record_bytes(record))


def read_record(path: Path, kind: type[Record]) -> Record | None:
    """Read a JSON file, or give None if it is absent or damaged. So use it only for what can be made again."""
    try:
        return record_from(path.read_bytes(), kind)
    except (OSError, ValueError, EOFError):
        return None
