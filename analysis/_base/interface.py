"""The interface that is in use, so that a message names an option as its reader would give it."""

import re
import shlex
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from analysis._base.errors import GazediffError

InterfaceKind = Literal["python", "command", "page"]


@dataclass(frozen=True)
class Option:
    """argument, flag, label: its name in Python, on the command line and on a page.

    hint: the form of its value on the command line. A switch has neither that nor `choices`.
    choices: what a page calls each value.
    home: the command that has it, for readers whose own interface does not. Without one, only Python has it.
    """

    argument: str
    flag: str
    label: str
    hint: str = ""
    choices: Mapping[str, str] = field(default_factory=dict, hash=False)
    home: str = ""

    def named(self, value: str = "") -> str:
        """The option as the user would give it, in the present interface. With a value, it is set to that value."""
        kind, where = self._way_to_give()
        if kind == "page":
            return f"“{self.label}” set to “{self.choices.get(value, value)}”" if value else f"“{self.label}”"
        if kind == "python":
            return f"{self.argument}={self._in_python(value)}{where}"
        shown = shlex.quote(value) if value else "" if self.choices else self.hint
        return f"{self.flag} {shown}".strip() + where

    def mapping(self, role: str, column: str = "", blank: str = "COLUMN") -> str:
        """For the option that gives columns their roles. `blank` stands for a column that the reader is to choose."""
        kind, where = self._way_to_give()
        value = f'"{column}"' if column else blank
        if kind == "python":
            return f'{self.argument}={{"{role}": {value}}}{where}'
        if kind == "command":
            pair = f"{role}={value}" if role.isidentifier() else f'"{role}={column or blank}"'
            return f"{self.flag} {pair}{where}"
        fields = _in_use.get().role_fields
        if fields is not None and role not in fields:
            return f"“{role}={column or blank}” in “{OTHER_NAMES}” under {self.label}"
        return f"“{column}” as “{role}” under {self.label}" if column else f"“{role}” under {self.label}"

    def _way_to_give(self) -> tuple[InterfaceKind, str]:
        interface = _in_use.get()
        if interface.options is None or self in interface.options:
            return interface.kind, ""
        return ("command", f" (in `{self.home}`)") if self.home else ("python", " (in Python)")

    def _in_python(self, value: str) -> str:
        if self.hint == "WxH":
            return f"({value.replace('x', ', ') or 'width, height'})"
        return f'"{value}"' if value else "..." if self.hint or self.choices else "True"


@dataclass(frozen=True)
class Interface:
    """options: those that it has. None is all.

    role_fields: on a page, the columns' roles that have a field of their own. None is all.
    uploads: the folder in which a page keeps each upload's own folder.
    """

    kind: InterfaceKind
    options: Collection[Option] | None = None
    role_fields: Collection[str] | None = None
    uploads: Path | None = None


# The label of a page's field for the roles that have none of their own.
OTHER_NAMES = "Other names"
PYTHON = Interface("python")
COMMAND = Interface("command")
# Says where each option is to be found, as text that is saved with a study must.
ANY_READER = Interface("command", options=())

_in_use: ContextVar[Interface] = ContextVar("interface", default=PYTHON)


@contextmanager
def worded_for(interface: Interface) -> Iterator[None]:
    """Within this block, or a function that it decorates, messages use this interface's words."""
    before = _in_use.set(interface)
    try:
        yield
    except (GazediffError, OSError) as error:
        # The system and other libraries name a file by its whole path.
        if interface.uploads and str(interface.uploads) in str(error):
            batch = re.escape(str(interface.uploads)) + r"[/\\][^/\\]+[/\\]"
            raise GazediffError(re.sub(batch, "", str(error))) from error
        raise
    finally:
        _in_use.reset(before)


def in_its_words(*, python: str, command: str, page: str) -> str:
    return {"python": python, "command": command, "page": page}[_in_use.get().kind]


def path_name(path: Path) -> str:
    """The folder that an upload is kept in means nothing to the user."""
    uploads = _in_use.get().uploads
    if uploads is None or not path.is_relative_to(uploads):
        return str(path)
    own_parts = path.relative_to(uploads).parts[1:]
    return str(Path(*own_parts)) if own_parts else "The upload"
