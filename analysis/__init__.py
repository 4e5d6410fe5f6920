"""gazediff's library: do conditions or groups look at pictures differently, and where?"""

from analysis._base.docstrings import fill_in_settings as _fill_in_settings
from analysis._base.errors import GazediffError
from analysis._base.setting import Setting
from analysis._base.version import __version__
from analysis._base.workers import on_cluster
from analysis.checking.false_alarms import AlarmsRequest, FalseAlarms, false_alarms
from analysis.checking.planting import PlantedEffect
from analysis.checking.power import Power, PowerRequest, power
from analysis.content.finding import check_found_roi, find_roi, points_to_ask, points_to_check
from analysis.content.found import FoundRoi, found_roi
from analysis.content.kind_finding import find_kinds
from analysis.importing.adding import add_participants
from analysis.importing.importer import import_study, study_from_table
from analysis.importing.maps.adding import add_maps, remove_maps
from analysis.importing.roi_files import read_rois
from analysis.importing.settings import ImportSettings
from analysis.methods.arrivals import Arrivals, ArrivalsRequest, arrivals
from analysis.methods.compare.published import BootstrapSettings
from analysis.methods.compare.request import CompareRequest, compare
from analysis.methods.compare.result import DecodingResult, ImageResult
from analysis.methods.describing.means import MeansRequest, means
from analysis.methods.describing.over_time import RoiShares, RoiSharesRequest, roi_shares
from analysis.methods.describing.paths import Paths, PathsRequest, paths
from analysis.methods.describing.result import Means
from analysis.methods.gridmap.request import GridRequest, grid_maps
from analysis.methods.gridmap.result import GridResult
from analysis.methods.heatmaps import Heatmaps, HeatmapsRequest, heatmaps
from analysis.methods.individuals.request import IndividualsRequest, individuals
from analysis.methods.individuals.result import Individuals
from analysis.methods.kinds.request import ContentRequest, MeanContentRequest, content_shares
from analysis.methods.kinds.result import Content, MeanContent
from analysis.methods.maps.request import MapsRequest, difference_maps
from analysis.methods.maps.result import MapsResult
from analysis.methods.measures.request import MeasuresRequest, measures
from analysis.methods.measures.result import Measures
from analysis.methods.measures.tables import data_dictionary, table
from analysis.methods.model.request import ModelRequest, model
from analysis.methods.model.result import ModelResult
from analysis.methods.network.run import AlexNetRequest, alexnet
from analysis.methods.network.settings import PRESETS, Augmentation, NetworkSettings
from analysis.methods.observers.result import ObserversResult
from analysis.methods.observers.run import ObserversRequest, decode_observers
from analysis.methods.roi.result import RoiSweep
from analysis.methods.roi.sweep import RoiRequest, roi_sweep
from analysis.methods.saccades import Saccades, SaccadesRequest, saccades
from analysis.methods.salience.request import SalienceRequest, salience
from analysis.methods.salience.result import Salience
from analysis.methods.scanpaths.request import ScanpathsRequest, scanpaths
from analysis.methods.scanpaths.result import Scanpaths
from analysis.methods.summary import SummaryRequest
from analysis.methods.time_course.request import (
    CourseRequest,
    RoiCourseRequest,
    decoding_time_course,
    roi_time_course,
)
from analysis.methods.time_course.result import TimeCourse
from analysis.methods.viewers.matched import MeanSimilarityRequest, SimilarityRequest, similarity
from analysis.methods.viewers.matched_result import MeanSimilarity, Similarity
from analysis.methods.viewers.types import ViewerTypesRequest, viewer_types
from analysis.methods.viewers.types_result import ViewerTypes
from analysis.pipeline.request import Request
from analysis.pipeline.result import Result
from analysis.question.comparison import Comparison
from analysis.reporting.planned import mark_planned, planned_test
from analysis.reporting.report import write_report
from analysis.simulation.gaze import Hotspot, Scene, Viewers, simulate_study
from analysis.study.accounts import FileAccount, Setup
from analysis.study.additions import redo_addition, undo_addition
from analysis.study.cleaning import cleaning_counts
from analysis.study.cleaning_rules import Cleaning
from analysis.study.events.detector import DETECTORS, Detector
from analysis.study.excluding import clean, exclude, include_again, undo_cleaning
from analysis.study.exclusions import Exclusion
from analysis.study.folder import open_study, save_study
from analysis.study.glance import at_a_glance
from analysis.study.known_pictures import accept_pictures
from analysis.study.model import Stimulus, Study
from analysis.study.quality import quality_of
from analysis.study.rois.filling import empty_slots, fill_slots, remove_rois
from analysis.study.rois.saved import copied_to, save_rois, saved_rois
from analysis.study.rois.searches import Example
from analysis.study.rois.shapes import Ellipse, Polygon, Rectangle, Roi
from analysis.study.roles import roles_of, set_role
from analysis.study.saved_kinds import name_kind

__all__ = [
    "DETECTORS",
    "PRESETS",
    "AlarmsRequest",
    "AlexNetRequest",
    "Arrivals",
    "ArrivalsRequest",
    "Augmentation",
    "BootstrapSettings",
    "Cleaning",
    "CompareRequest",
    "Comparison",
    "Content",
    "ContentRequest",
    "CourseRequest",
    "DecodingResult",
    "Detector",
    "Ellipse",
    "Example",
    "Exclusion",
    "FalseAlarms",
    "FileAccount",
    "FoundRoi",
    "GazediffError",
    "GridRequest",
    "GridResult",
    "Heatmaps",
    "HeatmapsRequest",
    "Hotspot",
    "ImageResult",
    "ImportSettings",
    "Individuals",
    "IndividualsRequest",
    "MapsRequest",
    "MapsResult",
    "MeanContent",
    "MeanContentRequest",
    "MeanSimilarity",
    "MeanSimilarityRequest",
    "Means",
    "MeansRequest",
    "Measures",
    "MeasuresRequest",
    "ModelRequest",
    "ModelResult",
    "NetworkSettings",
    "ObserversRequest",
    "ObserversResult",
    "Paths",
    "PathsRequest",
    "PlantedEffect",
    "Polygon",
    "Power",
    "PowerRequest",
    "Rectangle",
    "Request",
    "Result",
    "Roi",
    "RoiCourseRequest",
    "RoiRequest",
    "RoiShares",
    "RoiSharesRequest",
    "RoiSweep",
    "Saccades",
    "SaccadesRequest",
    "Salience",
    "SalienceRequest",
    "Scanpaths",
    "ScanpathsRequest",
    "Scene",
    "Setting",
    "Setup",
    "Similarity",
    "SimilarityRequest",
    "Stimulus",
    "Study",
    "SummaryRequest",
    "TimeCourse",
    "ViewerTypes",
    "ViewerTypesRequest",
    "Viewers",
    "__version__",
    "accept_pictures",
    "add_maps",
    "add_participants",
    "alexnet",
    "arrivals",
    "at_a_glance",
    "check_found_roi",
    "clean",
    "cleaning_counts",
    "compare",
    "content_shares",
    "copied_to",
    "data_dictionary",
    "decode_observers",
    "decoding_time_course",
    "difference_maps",
    "empty_slots",
    "exclude",
    "false_alarms",
    "fill_slots",
    "find_kinds",
    "find_roi",
    "found_roi",
    "grid_maps",
    "heatmaps",
    "import_study",
    "include_again",
    "individuals",
    "mark_planned",
    "means",
    "measures",
    "model",
    "name_kind",
    "on_cluster",
    "open_study",
    "paths",
    "planned_test",
    "points_to_ask",
    "points_to_check",
    "power",
    "quality_of",
    "read_rois",
    "redo_addition",
    "remove_maps",
    "remove_rois",
    "roi_shares",
    "roi_sweep",
    "roi_time_course",
    "roles_of",
    "saccades",
    "salience",
    "save_rois",
    "save_study",
    "saved_rois",
    "scanpaths",
    "set_role",
    "similarity",
    "simulate_study",
    "study_from_table",
    "table",
    "undo_addition",
    "undo_cleaning",
    "viewer_types",
    "write_report",
]

_fill_in_settings({name: globals()[name] for name in __all__})
