"""Families, sites or classes that each lie wholly in one group.

No regression can hold such a label equal, since it explains the group itself. But whole clusters can be shuffled.
"""

import math
import re
from collections import Counter
from dataclasses import replace

import pandas as pd

from analysis._base.arrays import Ints
from analysis._base.words import ALPHA
from analysis.question.confounds.copies import Draft, with_viewings
from analysis.question.confounds.strata import values_of_people
from analysis.question.design import Design
from analysis.question.selection import Selection, select
from analysis.study.model import Study
from analysis.study.viewings import first_rows

# Numbers under these names are labels.
_CLUSTER_WORDS = re.compile(
    r"(family|fam|household|twin|pair|dyad|couple|site|lab|cent(re|er)|clinic|hospital|school|class(room)?|team"
    r"|cohort|village|cluster)[\W_]*(id|no|nr|num(ber)?|code)?"
)
_MEMBER = "member of the cluster"


def names_clusters(study: Study, name: str) -> bool:
    """Whether it is a label of people, even if written as numbers."""
    column = study.columns.get(name)
    if column is None or column.belongs_to != "participant":
        return False
    return not column.is_number or bool(_CLUSTER_WORDS.fullmatch(name))


def nested_clusters(design: Design, name: str) -> Ints | None:
    """(people,) each one's cluster, if those lie within the groups and there are enough of them to shuffle."""
    study = design.selection.study
    if not names_clusters(study, name) or (group := values_of_people(design)) is None:
        return None
    people = study.trial_labels.iloc[design.trial_id[first_rows(design.by_people.unit)]]
    cluster = pd.factorize(_cluster_labels(people, name))[0]
    by_cluster = pd.Series(group).groupby(cluster)
    if by_cluster.ngroups == len(cluster) or by_cluster.nunique().max() > 1:
        return None
    return cluster if _smallest_p(by_cluster.first().value_counts().tolist()) <= ALPHA else None


def _smallest_p(sizes: list[int]) -> float:
    """The least p that permuting whole clusters can give: the share of assignments that equal the real one,
    or only swap groups of equal size.
    """
    if max(sizes) == 1:  # A slope, with a value for each cluster. Its reverse counts as well.
        return 2 / math.factorial(len(sizes))
    alike = math.prod(map(math.factorial, [*sizes, *Counter(sizes).values()]))
    return alike / math.factorial(sum(sizes))


def _cluster_labels(table: pd.DataFrame, name: str) -> pd.Series:
    """Someone without a label is a cluster of one."""
    label = table[name].astype(str)
    return ("in " + label).where(label != "", "alone " + table["participant"].astype(str))


def with_clusters_as_people(selection: Selection, name: str) -> tuple[Selection, str]:
    """A copy of the data in which each cluster counts as one participant, and the methods sentence."""
    study = Draft.of(selection.study).as_study()
    people = study.trial_labels.drop_duplicates("participant")
    cluster_of = dict(zip(people["participant"], _cluster_labels(people, name), strict=True))

    def relabelled(table: pd.DataFrame) -> pd.DataFrame:
        cluster = pd.Categorical(table["participant"].map(cluster_of), sorted(set(cluster_of.values())))
        return table.assign(**{_MEMBER: table["participant"], "participant": cluster})

    copy = replace(study, fixations=relabelled(study.fixations), recorded=relabelled(study.recorded_trials))
    comparison = selection.comparison
    where = [(_MEMBER if column == "participant" else column, value) for column, value in comparison.where]
    return (
        select(
            with_viewings(copy, [*study.viewing_columns, _MEMBER]), replace(comparison, where=tuple(where))
        ),
        f"Participants who shared a value of '{name}' counted as one, and were shuffled together.",
    )
