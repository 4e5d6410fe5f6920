"""What a study offers each method, and the parts of their results."""

from analysis.inference.verdicts import Test, Verdict
from analysis.methods.compare.sizes import place_of, size_at
from analysis.methods.compare.wording import published_disagreements
from analysis.methods.gridmap.request import GRID_SIDES
from analysis.methods.individuals.request import scorable
from analysis.methods.measures.definitions import ROI_MEASURES, listed_names, roi_measures, trial_measures
from analysis.methods.measures.own_columns import measurable_columns
from analysis.methods.measures.tables import Per
from analysis.methods.measures.wording import label_of
from analysis.methods.model.outcomes import ROI, outcome_names
from analysis.methods.model.r_code import DATA_FILE, SCRIPT_FILE
from analysis.methods.model.request import NO_FACTOR
from analysis.methods.model.rows import factor_names
from analysis.methods.network.doctor import diagnosis
from analysis.methods.network.run import Networks, TimeEstimate, usual_preset
from analysis.methods.observers import wording
from analysis.methods.observers.scanpath import binned_scanpath
from analysis.methods.roi.settings import MEASURES
from analysis.methods.similarity.kinds import KINDS
from analysis.methods.spots import Spot, spot_at
from analysis.methods.viewers.matched import similarity_scores
from analysis.pipeline.request import Answer
from analysis.pipeline.tested import Tested
from analysis.question.salience.maps import map_names

__all__ = [
    "DATA_FILE",
    "GRID_SIDES",
    "KINDS",
    "MEASURES",
    "NO_FACTOR",
    "ROI",
    "ROI_MEASURES",
    "SCRIPT_FILE",
    "Answer",
    "Networks",
    "Per",
    "Spot",
    "Test",
    "Tested",
    "TimeEstimate",
    "Verdict",
    "binned_scanpath",
    "diagnosis",
    "factor_names",
    "label_of",
    "listed_names",
    "map_names",
    "measurable_columns",
    "outcome_names",
    "place_of",
    "published_disagreements",
    "roi_measures",
    "scorable",
    "similarity_scores",
    "size_at",
    "spot_at",
    "trial_measures",
    "usual_preset",
    "wording",
]
