"""A request's settings as a command's flags, and a parser that takes a single value only once."""

import argparse
from collections.abc import Callable
from dataclasses import fields
from pathlib import Path
from types import UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from analysis import Roi, Setting
from analysis.interface.addresses import field_types, settings_of


class Parser(argparse.ArgumentParser):
    """argparse would let a second `--by` replace the first, and so answer another question unsaid."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.register("action", None, _StoreOnce)


class _StoreOnce(argparse.Action):
    def __call__(self, parser: Any, arguments: Any, value: Any, flag: str | None = None) -> None:
        seen = vars(arguments).setdefault("given_once", set())
        if self.dest in seen:
            raise argparse.ArgumentError(self, "is given twice. Give it once.")
        seen.add(self.dest)
        setattr(arguments, self.dest, value)


def add_settings(add: Callable[..., object], *kinds: Any, only: tuple[str, ...] | None = None) -> None:
    """A flag for each setting of these requests. Its value is stored under the field's name, or None if not given."""
    owners: dict[str, list[Any]] = {}
    for kind in kinds:
        for name, setting in settings_of(kind).items():
            if setting.flag and (only is None or name in only):
                owners.setdefault(name, []).append(kind)
    for name, (kind, *others) in owners.items():
        setting = settings_of(kind)[name]
        how = _how_to_read(field_types(kind)[name], _default(kind, name), setting)
        text = setting.help + ("; repeatable" if how.get("action") == "append" else "")
        if "const" not in how:
            text += _defaults_in_words(name, [kind, *others])
        add(setting.flag, dest=name, help=text.replace("%", "%%"), **how)


def _how_to_read(declared: Any, default: Any, setting: Setting) -> dict[str, Any]:
    """The arguments of `add_argument` that suit this type."""
    kind = _plain_type(declared)
    if kind is bool or setting.switches_to:
        return {"action": "store_const", "const": setting.switches_to or not default}
    if get_origin(kind) is Literal:
        return {"choices": get_args(kind)}
    if get_origin(kind) is not tuple:
        return {"type": kind, "metavar": setting.value_name}
    if (item := get_args(kind)[0]) is Roi:
        return {"type": Path, "metavar": "FILE"}
    if item is float:  # As separate words, negative numbers could be taken for flags.
        return {"type": _numbers, "metavar": "LIST"}
    how = {"action": "extend", "nargs": "+"} if setting.takes_several else {"action": "append"}
    return how | {"metavar": setting.value_name}


def _plain_type(declared: Any) -> Any:
    """Without what is annotated, and of alternatives the first."""
    while get_origin(declared) in (Annotated, Union, UnionType):
        declared = get_args(declared)[0]
    return declared


def _default(kind: Any, name: str) -> Any:
    return next(field.default for field in fields(kind) if field.name == name)


def _defaults_in_words(name: str, kinds: list[Any]) -> str:
    """Nothing where the default is empty, or where the help says what it is."""
    defaults = {kind: _default(kind, name) for kind in kinds}
    if defaults[kinds[0]] in (None, (), "") or "default" in settings_of(kinds[0])[name].help:
        return ""
    if len({*defaults.values()}) == 1:
        return f" (default: {defaults[kinds[0]]})"
    each = ", ".join(f"{default} for {kind.title.lower()}" for kind, default in defaults.items())
    return f" (default: {each})"


def _numbers(text: str) -> list[float]:
    try:
        return [float(each) for each in text.split(",")]
    except ValueError as error:
        raise argparse.ArgumentTypeError(f"'{text}' is not a list of numbers, such as -36,0,23") from error
