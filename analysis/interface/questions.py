"""What a study can be asked, and the data that a question keeps."""

from analysis.question.comparison import IDENTITY, OverTime
from analysis.question.covariates import adjustable_names, covariate_names
from analysis.question.design import Design, design_of
from analysis.question.events import TRIAL_END, event_columns
from analysis.question.images import picture_of
from analysis.question.selection import Selection, select
from analysis.question.term import MOST_LEVELS

__all__ = [
    "IDENTITY",
    "MOST_LEVELS",
    "TRIAL_END",
    "Design",
    "OverTime",
    "Selection",
    "adjustable_names",
    "covariate_names",
    "design_of",
    "event_columns",
    "picture_of",
    "select",
]
