"""A setting is declared once, as a field with a type, a default and a `Setting`. Its other names follow."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cache
from typing import Any

from analysis._base.checked import field_types


@dataclass(frozen=True)
class Setting:
    """Describes one field of a request, for the command line, the dashboard and this reference.

    It goes beside the field's type, as in the example.

    Parameters
    ----------
    help
        What the setting does, in a phrase. The default is added where it is shown.
    flag
        Its flag on the command line. By default that is `--bin-ms` for `bin_ms`, or `--no-NAME` for a setting that is
        on. None gives it no flag.
    key
        Its name in a page's address. By default that is the field's name.
    argument
        Its name in the method's function. By default that is the field's name. It is None where the function lacks
        it.
    value_name
        What stands for its value in the command's help.
    takes_several
        Whether any number of values follow its flag. Otherwise a list is made by repeating the flag.
    switches_to
        Makes its flag take no value and its argument a bool. Setting either chooses this value.
    label
        The label of its control on a page, and its name in an address's errors. Without one, a page shows no control
        unasked.
    choices
        What its control calls each value.
    unset
        What its empty field shows, where the default is None.
    is_unused
        Whether the method has no use for it. A request then takes the default, so that any value names the same run.

    Examples
    --------
    >>> from dataclasses import dataclass
    >>> from typing import Annotated
    >>> @dataclass(frozen=True, kw_only=True)
    ... class BinsRequest(Request):
    ...     bin_ms: Annotated[float, Setting("the width of a bin", label="Bin (ms)")] = 100
    >>> BinsRequest(comparison=comparison).bin_ms
    100.0
    """

    help: str = ""
    flag: str | None = ""
    key: str = ""
    argument: str | None = ""
    value_name: str = "N"
    takes_several: bool = False
    switches_to: str | None = None
    label: str = ""
    choices: Mapping[object, str] = field(default_factory=dict, hash=False)
    unset: str = ""
    is_unused: bool = False


def settings_of(kind: Any) -> dict[str, Setting]:
    """The `Setting` of each field of a dataclass, with its flag, key and argument filled in."""
    settings = {}
    for own in fields(kind):
        beside_type = getattr(field_types(kind)[own.name], "__metadata__", ())
        declared = next((each for each in reversed(beside_type) if isinstance(each, Setting)), Setting())
        usual_flag = ("--no-" if own.default is True else "--") + own.name.replace("_", "-")
        settings[own.name] = replace(
            declared,
            flag=usual_flag if declared.flag == "" else declared.flag,
            key=declared.key or own.name,
            argument=own.name if declared.argument == "" else declared.argument,
        )
    return settings


@cache
def unused_defaults(kind: Any) -> Mapping[str, Any]:
    """The default of each of a dataclass's settings that `is_unused`."""
    settings = settings_of(kind)
    return {each.name: each.default for each in fields(kind) if settings[each.name].is_unused}
