"""A setting's control, made from its declaration: its type, default, label and choices."""

from collections.abc import Callable, Iterable
from dataclasses import fields
from typing import Any, Literal, get_args, get_origin

from analysis.interface.addresses import field_types, settings_of, types_in
from analysis.interface.words import capitalised
from dashboard.components import live
from dashboard.components.choices import Choices, menu, several, slider, toggle, typed
from dashboard.components.parts import options
from dashboard.state.view import View

# More choices, or longer ones, make a menu.
_MOST_TOGGLE_CHARS = 36
_SHARED = ("comparison", "shuffles", "seed")


def setting(
    kind: type,
    name: str,
    *,
    choices: Callable[[View], Choices] | None = None,
    applies: Callable[[View], object] = lambda _: True,
    slides: tuple[float, float, float] | None = None,
    **rule: Any,
) -> live.Draw:
    """The control for a field of a request, or of any other dataclass of settings.

    choices: those that the study offers. By default the type's own. With fewer than two there is no control.
    slides: the lowest value, highest value and step of a slider. By default a number is typed.
    """
    declared, field_type = settings_of(kind)[name], field_types(kind)[name]
    label, key = declared.label, declared.key
    default: Any = next(each.default for each in fields(kind) if each.name == name)
    is_list = any(get_origin(each) is tuple for each in types_in(field_type))
    own = {
        str(value): declared.choices.get(value, capitalised(str(value)))
        for value in declared.choices or _values_of(field_type)
    }

    def draw(view: View) -> Any:
        if not applies(view):
            return None
        if slides:
            return slider(view, label, key, default, *slides)
        if not (choices or own):
            is_number = bool({int, float} & {*filter(callable, types_in(field_type))})
            return typed(view, label, key, declared.unset or _as_text(default), is_number, **rule)
        listed = options(choices(view) if choices else own)
        offered = {each["value"]: own.get(each["value"], each["label"]) for each in listed}
        if is_list:
            return several(label, key, offered, view.query.get(key, []), declared.unset or "None", **rule)
        offered = ({"": declared.unset} if declared.unset else {}) | offered
        value = view.get(key, _as_text(default))
        if len(offered) < 2 and value in offered:
            return None
        is_short = own and value in offered and sum(map(len, offered.values())) <= _MOST_TOGGLE_CHARS
        return (toggle if is_short else menu)(label, key, offered, value, **rule)

    return draw


def settings(kind: type) -> list[live.Draw]:
    """The controls of all of a request's own settings that have a label."""
    return [
        setting(kind, name) for name, each in settings_of(kind).items() if each.label and name not in _SHARED
    ]


def _values_of(field_type: Any) -> Iterable[Any]:
    parts = types_in(field_type)
    literals = [value for each in parts if get_origin(each) is Literal for value in get_args(each)]
    return literals or ((False, True) if any(each is bool for each in parts) else ())


def _as_text(default: Any) -> str:
    return "" if default is None else f"{default:g}" if isinstance(default, float) else str(default)
