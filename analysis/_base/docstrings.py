"""Docstrings take the descriptions of settings from the requests that declare them."""

import inspect
import re
from collections.abc import Mapping
from typing import Any

from analysis._base.setting import settings_of

# A section of parameters, up to the next empty line, with a line such as `{CompareRequest}` among them.
_SECTION = re.compile(r"(?<=Parameters\n-{10}\n)((?:.+\n)*?)\{(\w*Request)\}\n((?:.+\n)*)")
_ENTRY = re.compile(r"^(\S.*)\n(?: .*\n)+", re.MULTILINE)
_OF_EVERY_METHOD = {
    "study": "the data",
    "report": "a function that is called with the progress. Without one, a long run shows a bar",
}


def fill_in_settings(public: Mapping[str, Any]) -> None:
    """In these functions and classes, `{SomeRequest}` becomes the parameters that the docstring does not describe."""
    for own in filter(callable, public.values()):
        docstring = inspect.cleandoc(own.__doc__ or "")
        if found := _SECTION.search(docstring):
            parameters = _parameters(own, public[found[2]], written=found[1] + found[3])
            own.__doc__ = docstring.replace(found[0], parameters)


def _parameters(own: Any, request: type, written: str) -> str:
    """In the order of the signature."""
    helps = _OF_EVERY_METHOD | {
        field if inspect.isclass(own) else setting.argument or "": setting.help
        for field, setting in settings_of(request).items()
    }
    entries = {name: f"{name}\n    {text[:1].upper()}{text[1:]}.\n" for name, text in helps.items()}
    entries |= {name: entry[0] for entry in _ENTRY.finditer(written) for name in entry[1].split(", ")}
    return "".join(dict.fromkeys(entries.get(name, "") for name in inspect.signature(own).parameters))
