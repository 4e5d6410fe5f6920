"""What a study can be asked, and the data that a question keeps."""

from analysis.question.comparison import IDENTITY
from analysis.question.covariates import covariate_names
from analysis.question.design import Design, design_of
from analysis.question.images import picture_of
from analysis.question.selection import Selection, select
from analysis.question.term import MOST_LEVELS

__all__ = [
    "IDENTITY",
    "MOST_LEVELS",
    "Design",
    "Selection",
    "covariate_names",
    "design_of",
    "picture_of",
    "select",
]
