"""Each column's role, and the buttons that change it."""

from dash import html

from analysis import Study, roles_of
from dashboard.components.parts import action, caption, section

_OTHER = {"design": ("outcome", "Make it an outcome"), "outcome": ("design", "Make it design")}


def roles(study: Study) -> html.Section | None:
    rows = []
    for name, each in roles_of(study).items():
        other, label = _OTHER[each.role]
        button = (
            action("Guess again", "role", title=f"Forget the role set for {name}", column=name, role=None)
            if name in study.roles
            else action(label, "role", title=f"Change the role of {name}", column=name, role=other)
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
