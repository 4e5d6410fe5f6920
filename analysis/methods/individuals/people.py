"""What is known of each person, and what a comparison means for a study of individuals."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from analysis._base.arrays import Floats, Ints
from analysis._base.errors import GazediffError, listed
from analysis._base.words import joined
from analysis.inference.verdicts import FEWEST_IN_CELL
from analysis.methods.measures.participants import columns_of_people
from analysis.question.comparison import IDENTITY, Comparison, check_names
from analysis.question.covariates import covariate_names
from analysis.question.term import MOST_LEVELS
from analysis.study.model import Study


def people_of(study: Study) -> pd.DataFrame:
    """A row for each participant, by name, with numbers as numbers."""
    first = study.trials.drop_duplicates("participant")
    return first[columns_of_people(study)].set_axis(first["participant"].astype(str))


def trait_names(study: Study) -> list[str]:
    """The columns of numbers that differ between people, and never within one."""
    people = people_of(study)
    return [name for name in people if study.columns[name].is_number and people[name].nunique() > 1]


def _makes_groups(study: Study, name: str) -> bool:
    """Whether a column sorts people into groups. Numbers do so only if they are codes that several people share."""
    sizes = people_of(study)[name].value_counts()
    return not study.columns[name].is_number or (len(sizes) <= MOST_LEVELS and sizes.min() >= FEWEST_IN_CELL)


@dataclass(frozen=True)
class Roles:
    """What a comparison's columns mean in a study of individuals.

    `within` is the comparison with only its filters, and with any factor that varies within people.
    """

    within: Comparison
    groups: tuple[str, ...]
    covariates: tuple[str, ...]
    unused: tuple[str, ...]

    @property
    def held(self) -> tuple[str, ...]:
        return self.groups + self.covariates


def roles_in(study: Study, asked: Comparison) -> Roles:
    """Give each of the comparison's columns its role.

    Columns of people are held equal, except a trait that is the slope.
    """
    factors = [name for name in (asked.factor, asked.interaction) if name not in ("", IDENTITY)]
    named = [*factors, *filter(None, [asked.slope]), *asked.adjust]
    if unknown := [name for name in named if name not in (*study.factors, *covariate_names(study), "trial")]:
        known = f"Its factors are {listed(study.factors)}." if study.factors else "It has none."
        raise GazediffError(f"The study has no factor {listed(unknown)}. {known}")
    of_people = columns_of_people(study)
    groups = [name for name in factors if name in of_people and _makes_groups(study, name)]
    adjusted = [name for name in asked.adjust if name in of_people]
    groups += [name for name in adjusted if not study.columns[name].is_number]
    covariates = [name for name in adjusted if name not in groups]

    chosen = [(asked.factor, level) for level in asked.levels + asked.against if asked.factor in groups]
    check_names(study, chosen)
    factor = next((name for name in factors if name not in of_people), "")
    within = replace(asked.without_term, factor=factor, where=(*asked.where, *chosen), item=asked.item)
    if factor and factor == asked.factor:
        within = replace(within, levels=asked.levels, against=asked.against)
    unused = [name for name in named if name not in (*of_people, factor)]
    return Roles(within, tuple(groups), tuple(covariates), tuple(unused))


@dataclass(frozen=True, eq=False)
class People:
    """The people who are scored. Each array has a row for each person."""

    rows: pd.DataFrame
    group: Ints
    group_names: tuple[str, ...]
    held: Floats  # each group's constant, and the covariates
    notes: tuple[str, ...]


def people_among(study: Study, names: list[str], roles: Roles) -> People:
    """These people, less anyone who lacks a value in a column that is held equal."""
    rows, notes = people_of(study).loc[names], []
    for name in roles.held:
        if (is_empty := rows[name].isna() | (rows[name] == "")).any():
            notes.append(f"Left out for an empty '{name}' cell: {joined(list(rows.index[is_empty]), 12)}.")
            rows = rows[~is_empty]
    if not len(rows):
        raise GazediffError(f"Nobody has all of {listed(roles.held)}.")
    labels = study.trial_labels.drop_duplicates("participant").set_index("participant").loc[rows.index]
    cells = [", ".join(own) for own in labels[list(roles.groups)].to_numpy().tolist()]
    group_names, group = np.unique(cells, return_inverse=True)
    held = np.column_stack([np.eye(len(group_names))[group], rows[list(roles.covariates)].to_numpy(float)])
    return People(rows, group, tuple(group_names.tolist()), held, tuple(notes))
