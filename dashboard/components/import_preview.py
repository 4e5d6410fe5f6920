"""What an import or an addition reads: where the fixations land, and what becomes of each row and column."""

from collections.abc import Sequence

from dash import html

from analysis import FileAccount, Study
from analysis.interface.figures import dots_picture
from analysis.interface.importing import MARKED_TWICE
from analysis.interface.studies import describe_accounts, describe_study
from analysis.interface.words import joined
from dashboard.components.gallery import gallery
from dashboard.components.glance import glance
from dashboard.components.parts import Children, bullets, caption, problem
from dashboard.components.tables import text_table

_PREVIEWED_IMAGES, _MOST_FILES = 4, 200


def previewed(study: Study, unread_files: int = 0, is_addition: bool = False) -> Children:
    fixations, cards = study.fixations, []
    for name in fixations["stimulus"].value_counts().index[:_PREVIEWED_IMAGES]:
        own = (fixations["stimulus"] == name).to_numpy() & ~study.blank
        source = dots_picture(study.stimuli[name], fixations.loc[own, ["x", "y"]].to_numpy())
        text = caption(f"{name}: {study.off_image[own].sum() / max(1, own.sum()):.0%} off the picture")
        cards.append(html.Div([html.Img(src=source, alt=f"Fixations on {name}", className="w-100"), text]))
    advice = "Dots should lie on what people look at: an offset or a flipped axis shows here."
    return [
        problem(MARKED_TWICE) if MARKED_TWICE in study.notes else None,
        glance(study, unread_files),
        gallery(cards),
        caption(advice),
        bullets(describe_study(study, is_part=is_addition or unread_files > 0)),
        *account_tables(study.accounts),
    ]


def account_tables(accounts: Sequence[FileAccount]) -> Children:
    shown = accounts[:_MOST_FILES]
    rows = [
        [each.name, f"{each.rows:,}", each.describe_rows(), joined(list(each.unused_columns), 40) or "none"]
        for each in shown
    ]
    each_file = text_table("files", ["File", "Rows", "What became of them", "Columns not used"], rows)
    title = "File by file" if len(shown) == len(accounts) else f"The first {len(shown)} files, one by one"
    return [
        bullets(describe_accounts(accounts)),
        html.Details([html.Summary(title), each_file]),
    ]
