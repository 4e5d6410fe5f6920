"""The parts of a page that follow the address, and finding out which of them have changed.

A page is laid out once. Each `Part` in it is a function of the view, and is sent to the browser again only when what
it draws has changed. So a field in use is left alone while the results around it change.
"""

import hashlib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from dash import dcc, html
from dash.development.base_component import Component
from pydantic_core import to_json, to_jsonable_python

from analysis import GazediffError
from dashboard.state.view import View

Draw = Callable[[View], Any]
# Each has its own callback. Controls answer at once, and tables wait until the figures are on screen.
Stage = Literal["controls", "results", "tables"]


class Part:
    """`name` is for a part that moves among its neighbours. The others are known by their place."""

    def __init__(self, draw: Draw, stage: Stage, *, is_layout: bool = False, name: str = "") -> None:
        self.draw, self.stage, self.is_layout, self.name = draw, stage, is_layout, name


# These stand wherever a component can, and so are typed as anything.
def control(draw: Draw, name: str = "") -> Any:
    """Quick to draw. Where the library refuses the view, it stays as it was."""
    return Part(draw, "controls", name=name)


def result(draw: Draw, name: str = "") -> Any:
    """Where the library refuses the view, the reason takes its place."""
    return Part(draw, "results", name=name)


def tables(draw: Draw, name: str = "") -> Any:
    """A result that is drawn after the others."""
    return Part(draw, "tables", name=name)


def layout(draw: Draw) -> Any:
    """Chooses among layouts, as for tabs. It must be quick. Parts inside any other kind share its stage."""
    return Part(draw, "results", is_layout=True)


def movable_id(kind: str, name: Any) -> dict[str, Any]:
    """For a component that gets updates, and may be drawn in another part, or in two. Its part's name is filled in.

    Dash can no longer update an id that two parts have held at once, if only for a moment.
    """
    return {kind: name, "in": ""}


@dataclass(frozen=True)
class _Drawn:
    content: Any
    digest: str  # of the content, without what its parts draw and its controls hold
    parts: list[tuple[Part, str, Stage]]  # those inside it, each with its name and the stage that updates it
    values: dict[str, Any]  # of its controls
    figures: dict[str, Any]  # by name


@dataclass
class Drawing:
    """One callback's drawing of one view. `explain` shows a refusal, and is told if that is the first result."""

    view: View
    explain: Callable[[Exception, bool], Any]
    problems: list[str] = field(default_factory=list)  # Each is shown once.
    _has_result: bool = False

    def whole(self, part: Part, name: str) -> Any:
        """For a first visit. The tables are left empty."""
        return self._holder(part, name, part.stage, ("controls", "results"))

    def changes(
        self, part: Part, name: str, stage: Stage, digests: Mapping[str, str], values: Mapping[str, Any]
    ) -> dict[str, tuple[Any, str]]:
        """The content and digest of each of a stage's parts that differs from the one on screen."""

        def within(part: Part, name: str, own_stage: Stage) -> Iterator[tuple[str, tuple[Any, str]]]:
            is_due = own_stage == stage and name in digests
            if not (is_due or part.is_layout) or (drawn := self._drawn(part, name, own_stage)) is None:
                return
            is_same = all(_alike(value, values.get(key)) for key, value in drawn.values.items())
            if is_due and not (is_same and drawn.digest == digests[name]):
                yield name, (self._filled(drawn, name, ("controls", stage)), drawn.digest)
                return
            for inner in drawn.parts:
                yield from within(*inner)

        self._has_result = stage == "tables"
        return dict(within(part, name, part.stage))

    def figures(self, part: Part) -> dict[str, Any]:
        """All that are in it, by name."""
        if (drawn := self._drawn(part, "", part.stage)) is None:
            return {}
        return drawn.figures | {
            name: each for inner, *_ in drawn.parts for name, each in self.figures(inner).items()
        }

    def _holder(self, part: Part, name: str, stage: Stage, due: tuple[Stage, ...]) -> Any:
        drawn = self._drawn(part, name, stage) if stage in due else None
        return html.Div(
            self._filled(drawn, name, due) if drawn else None,
            id={"part": name, "stage": stage},
            className=f"part {'layout' if part.is_layout else part.stage}-part",
            **{"data-digest": drawn.digest if drawn else ""},  # type: ignore[arg-type]
        ).to_plotly_json()

    def _filled(self, drawn: _Drawn, name: str, due: tuple[Stage, ...]) -> Any:
        holders = iter([self._holder(*inner, due) for inner in drawn.parts])
        return to_jsonable_python(
            drawn.content,
            inf_nan_mode="null",
            fallback=lambda piece: next(holders) if isinstance(piece, Part) else _placed(piece, name),
        )

    def _drawn(self, part: Part, name: str, stage: Stage) -> _Drawn | None:
        try:
            content = part.draw(self.view)
        except (GazediffError, OSError) as error:
            if part.stage == "controls":
                return None
            content = None if str(error) in self.problems else self.explain(error, not self._has_result)
            self.problems.append(str(error))
        self._has_result |= part.stage != "controls" and not part.is_layout and bool(content)
        parts: list[tuple[Part, str, Stage]] = []
        values: dict[str, Any] = {}
        figures: dict[str, Any] = {}

        def outline(piece: Any) -> Any:
            if isinstance(piece, Part):
                own_stage = piece.stage if part.is_layout else stage
                parts.append((piece, f"{name} {piece.name or len(parts)}", own_stage))
                return [piece.name, piece.stage]
            plain = _plain(piece)
            own_id = getattr(piece, "id", None)
            if isinstance(own_id, dict) and own_id.keys() & {"control", "typed"}:
                value = plain["props"].pop("value", None)
                values.update({own_id["control"]: value} if "control" in own_id else {})
            if isinstance(piece, dcc.Graph) and isinstance(own_id, dict) and "figure" in own_id:
                figures[own_id["figure"]] = plain["props"]["figure"]
            return plain

        text = to_json(content, inf_nan_mode="null", fallback=outline)
        return _Drawn(content, hashlib.sha256(text).hexdigest()[:16], parts, values, figures)


def _plain(piece: Any) -> Any:
    return piece.to_plotly_json() if isinstance(piece, Component) else piece.tolist()


def _placed(piece: Any, part_name: str) -> Any:
    plain = _plain(piece)
    if isinstance(own_id := getattr(piece, "id", None), dict) and "in" in own_id:
        plain["props"]["id"] = own_id | {"in": part_name}
    return plain


def _alike(wanted: Any, shown: Any) -> bool:
    """A control that the user has just set holds the wanted value already, and must not be sent it again."""
    if isinstance(wanted, list):
        return sorted(wanted) == sorted(shown or [])
    return str(wanted) == str(shown)
