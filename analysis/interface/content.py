"""What pictures show."""

from analysis.content.classifier import Point, classifier_of
from analysis.content.features import lacking_features, make_features, pictured
from analysis.content.finding import change_examples, examples_from, present_examples, usable_name
from analysis.content.kind_finding import FEWEST_KINDS, MOST_KINDS, USUAL_KINDS, with_new_pictures_mapped
from analysis.content.kind_shares import unmapped
from analysis.content.model import download_notice, model_problem
from analysis.content.outlining import outlines_on
from analysis.figures.examples import examples_figure, rois_overlay
from analysis.figures.exhibits.kinds import chosen_kind, kind_on_picture
from analysis.figures.kinds import crops_picture, kind_title
from analysis.methods.kinds.request import with_all_kinds
from analysis.methods.kinds.wording import guard_lines, one_picture
from analysis.study.rois.searches import saved_searches, search_for
from analysis.study.saved_kinds import KINDS, LONGEST_NAME

__all__ = [
    "FEWEST_KINDS",
    "KINDS",
    "LONGEST_NAME",
    "MOST_KINDS",
    "USUAL_KINDS",
    "Point",
    "change_examples",
    "chosen_kind",
    "classifier_of",
    "crops_picture",
    "download_notice",
    "examples_figure",
    "examples_from",
    "guard_lines",
    "kind_on_picture",
    "kind_title",
    "lacking_features",
    "make_features",
    "model_problem",
    "one_picture",
    "outlines_on",
    "pictured",
    "present_examples",
    "rois_overlay",
    "saved_searches",
    "search_for",
    "unmapped",
    "usable_name",
    "with_all_kinds",
    "with_new_pictures_mapped",
]
