"""Which trials' scanpaths are drawn, and what each is called."""

import numpy as np

from analysis._base.arrays import Ints
from analysis._base.words import joined
from analysis.figures.exhibit import Look
from analysis.question.design import ALL_PICTURES, Design


def _on_map(design: Design, look: Look) -> Ints:
    """The design's rows that are tested together with the picture's."""
    picture = look.image(design.selection.study).name
    name = design.name_for(picture) if len(design.trials) else picture
    return (
        np.arange(len(design.trials)) if name == ALL_PICTURES else design.all_rows.get(name, np.zeros(0, int))
    )


def _on_picture(design: Design, look: Look) -> Ints:
    """The trials of the chosen picture, and those of its other versions where an item pairs them."""
    picture, rows = look.image(design.selection.study).name, _on_map(design, look)
    is_own = (design.trials["stimulus"].iloc[rows] == picture).to_numpy()
    item = design.trials["image"].iloc[rows]
    return rows[item.isin(item[is_own]).to_numpy()]


def _of_person(design: Design, rows: Ints, participant: str | None) -> Ints:
    return rows[(design.trials["participant"].iloc[rows] == participant).to_numpy()] if participant else rows


def trial_names(design: Design, rows: Ints) -> list[str]:
    """Name trials by what tells one person's trials apart, so that no filter or exclusion changes a name."""
    study = design.selection.study
    labels = study.trial_labels.iloc[design.trial_id[rows]]
    columns = [each for each in study.viewing_columns if each not in ("participant", "stimulus")]
    return [
        ", ".join([trial["stimulus"], *(f"{column} {trial[column]}" for column in columns)])
        for trial in labels.to_dict("records")
    ]


def chosen_trials(design: Design, look: Look) -> Ints:
    """Rows of the design. A trial's name lapses where that person has no such trial."""
    rows = _of_person(design, _on_picture(design, look), look.participant)
    if look.participant and look.trial in (names := trial_names(design, rows)):
        return rows[[names.index(look.trial)]]
    if look.participant and look.nth:
        rows = _of_person(design, _on_map(design, look), look.participant)
        return rows[design.trials.iloc[rows].groupby("cell").cumcount().to_numpy() == look.nth - 1]
    return rows


def viewer_choices(design: Design, look: Look) -> dict[str, str]:
    """Labels by the values of the address's `who`."""
    people = design.trials["participant"].iloc[_on_picture(design, look)].sort_values().unique()
    return {"": "Everyone"} | {name: name for name in [*people, look.participant] if name}


def trial_choices(design: Design, look: Look) -> tuple[dict[str, str], str]:
    """Labels by the values of the address's `trial`, and the value that applies."""
    rows = _of_person(design, _on_picture(design, look), look.participant)
    names, cells = trial_names(design, rows), design.term.cells
    choices = {"": "All"} | {
        name: f"{name} ({cells[cell]})" for name, cell in zip(names, design.cell[rows], strict=True)
    }
    if look.trial not in names and not look.nth:
        return choices, ""
    chosen = joined(trial_names(design, chosen_trials(design, look)))
    return choices | {chosen: choices.get(chosen, chosen)}, chosen
