"""A setting is declared once, as a field with a type, a default and a `Setting`. Its other names follow."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any

from analysis._base.checked import field_types


@dataclass(frozen=True)
class Setting:
    """Goes beside a field's type: `bin_ms: Annotated[float, Setting("the width of a bin")] = 100`.

    help: what it does, in a phrase. The default is added where it is shown.
    flag: on the command line. By default `--bin-ms`, or `--no-NAME` for one that is on. None for no flag.
    key: in a page's address. By default the field's name.
    argument: of the method's function. By default the field's name. None where the function lacks it.
    value_name: what stands for its value in the command's help.
    takes_several: its flag is followed by any number of values. Otherwise a list is made by repeating the flag.
    switches_to: its flag takes no value and its argument is a bool, and they choose this.
    label: of its control on a page, and in the errors of an address. Without one, a page shows no control unasked.
    choices: what its control calls each value.
    unset: what its empty field shows, where the default is None.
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


def settings_of(kind: Any) -> dict[str, Setting]:
    """Of a dataclass, by field, with all their names filled in."""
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
