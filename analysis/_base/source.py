"""Names for code, which change whenever the code does."""

import re
import sys
from functools import cache
from pathlib import Path

from analysis._base.files import digest
from analysis._base.version import __version__

_ROOT = Path(__file__).parents[2]
# Parsing the files would take a third of a second. The library has only this form of import, as a test checks.
_IMPORT = re.compile(r"^ *from (analysis[\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)
# These draw, cite and sign a result. None of its stored numbers come from them.
_PRESENTING = {"analysis.catalogue", "analysis._base.references", "analysis._base.version"}


@cache
def library_digest() -> str:
    return digest(sorted(path.read_text(encoding="utf-8") for path in (_ROOT / "analysis").rglob("*.py")))


@cache
def code_digest(*modules: str) -> str:
    """A digest of the source of these modules, and of all that they import from the library."""
    sources = sources_behind(*modules)
    # An installation without source files has only its version to go by.
    return digest(sorted(sources.items()) or __version__)


def sources_behind(*modules: str) -> dict[str, str]:
    """The source of these modules and of all that they import, by module. Imports inside functions count too."""
    sources: dict[str, str] = {}
    waiting = list(modules)
    while waiting:
        module = waiting.pop()
        if module in sources or module in _PRESENTING or (source := _source_of(module)) is None:
            continue
        sources[module] = source
        for origin, names in _IMPORT.findall(source):
            waiting += [origin, *(f"{origin}.{name}" for name in re.findall(r"\w+", names))]
    return sources


@cache
def _source_of(module: str) -> str | None:
    """A module's source. It is None for a name that is not a module, and for Python's own modules."""
    package = module.partition(".")[0]
    if package == "analysis":
        place = _ROOT.joinpath(*module.split("."))
        paths = [place.with_suffix(".py"), place / "__init__.py"]
    elif package in sys.stdlib_module_names:
        return None
    else:  # A user's own method.
        paths = [Path(getattr(sys.modules.get(module), "__file__", None) or "")]
    found = (path for path in paths if path.suffix == ".py" and path.is_file())
    return next((path.read_text(encoding="utf-8") for path in found), None)
