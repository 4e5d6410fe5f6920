"""Each column's role, and the buttons that change it."""

from typing import Any

from dash import html

from analysis import roles_of, set_role
from dashboard.components.actions import Click, action, action_button
from dashboard.components.parts import caption, section
from dashboard.state.view import View

_OTHER = {"design": ("outcome", "Make it an outcome"), "outcome": ("design", "Make it design")}


@action
def change_role(click: Click, column: str, role: Any) -> None:
    set_role(click.study, column, role)


def roles(view: View) -> html.Section | None:
    study, rows = view.study, []
    for name, each in roles_of(study).items():
        other, label = _OTHER[each.role]
        button = (
            action_button(
                "Guess again", change_role, title=f"Forget the role set for {name}", column=name, role=None
            )
            if name in study.roles
            else action_button(
                label, change_role, title=f"Change the role of {name}", column=name, role=other
            )
        )
        rows.append(
            html.Tr([html.Td(name), html.Td(html.Strong(each.role)), html.Td(each.reason), html.Td(button)])
        )
    if not rows:
        return None
    head = html.Thead(html.Tr([html.Th(title) for title in ("Column", "Role", "Why", "Change")]))
    return section(
        "Roles of the columns",
        caption(
            "A column of the design was fixed before the trial, and every test checks it as a confound. An outcome "
            "follows the trial, and is held equal only if you ask."
        ),
        html.Table([head, html.Tbody(rows)], className="table table-sm align-middle"),
    )
