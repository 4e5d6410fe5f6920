"""Questions on the real studies. The folder holds one for each, with the plain table as `fixations.csv`."""

from pathlib import Path

import numpy as np
import pandas as pd

from analysis import Comparison, Ellipse, Roi, Stimulus, Study
from analysis.study.columns import typed_table

# Width, height and pixels per degree.
_GEOMETRY = {
    "prosser2026": (1024, 1024, 46),
    "imap_blindspot": (390, 382, None),
    "uniss_fgd": (562, 762, 29),
    "figrim": (1000, 1000, None),
}


def real_study(folder: Path, name: str) -> Study:
    table = pd.read_csv(folder / name / "fixations.csv").drop(columns="fixation_index", errors="ignore")
    people, pictures = (pd.factorize(table[column])[0] for column in ("participant", "stimulus"))
    rng = np.random.default_rng(0)
    # Made up, for questions that the study has no column for.
    table["score"] = rng.exponential(10, people.max() + 1).round(1)[people]
    table["half"] = np.where(pictures % 2, "odd", "even")
    table["lot"] = np.where(people < 6, "few", "many")
    is_lost = rng.random((people.max() + 1, pictures.max() + 1))[people, pictures] < 0.3
    table["square"] = np.select([is_lost, (people + pictures) % 2 == 1], ["", "a"], "b")
    if name == "uniss_fgd":
        table["face"] = table["stimulus"].str[:4]
    width_px, height_px, px_per_degree = _GEOMETRY[name]
    stimuli = {each: Stimulus(each, width_px, height_px) for each in table["stimulus"].unique()}
    return Study(name, typed_table(table), stimuli, px_per_degree)


def made_up_rois(study: Study) -> list[Roi]:
    """One above and one below the centre of each picture."""
    return [
        Roi(
            name,
            roi,
            Ellipse(each.width_px / 2, down * each.height_px, each.width_px / 4, each.height_px / 8),
        )
        for name, each in study.stimuli.items()
        for roi, down in (("upper", 0.37), ("lower", 0.63))
    ]


def real_questions(folder: Path) -> dict[str, tuple[Study, Comparison]]:
    prosser, imap, uniss, figrim = (real_study(folder, name) for name in _GEOMETRY)
    first_eight = {"participant": imap.levels("participant")[:8]}
    first_twelve = {"participant": uniss.levels("participant")[:12]}
    return {
        "prosser2026: five levels, 6 people": (prosser, Comparison("condition")),
        "prosser2026: one level against two": (
            prosser,
            Comparison("condition", ["consistent"], against=["pink", "random"]),
        ),
        "imap_blindspot: four levels, 8 people": (imap, Comparison("condition", where=first_eight)),
        "imap_blindspot: interaction": (imap, Comparison("group", interaction="condition")),
        "imap_blindspot: slope": (imap, Comparison(slope="score")),
        "imap_blindspot: groups, given a score": (imap, Comparison("group", adjust="score")),
        "uniss_fgd: groups": (uniss, Comparison("group")),
        "uniss_fgd: groups of 6 and 14": (uniss, Comparison("lot")),
        "uniss_fgd: Latin square, 12 people, 30% missing": (uniss, Comparison("square", where=first_twelve)),
        "uniss_fgd: groups on one aligned map": (uniss, Comparison("group", aligned=True)),
        "uniss_fgd: a factor of the pictures": (uniss, Comparison("condition")),
        "uniss_fgd: versions of items": (uniss, Comparison("condition", item="face")),
        "figrim: three viewings, incomplete": (figrim, Comparison("condition")),
        "figrim: halves of the pictures": (figrim, Comparison("half")),
    }
