"""Figures and tables as they are shown, and the methods' pages."""

from analysis.catalogue import ANY_METHODS_PAGE, METHODS, exhibit_of, method_at
from analysis.figures import overview, roi
from analysis.figures.checking import place_figure
from analysis.figures.classification import classification_overlay
from analysis.figures.exhibit import Exhibit, Look, Shown
from analysis.figures.exhibits import places
from analysis.figures.exhibits.places import tests_of
from analysis.figures.exhibits.salience import chosen_of_salience, salience_parts, salience_scores
from analysis.figures.exhibits.viewers import shown_pair
from analysis.figures.grid import grid_size_figure
from analysis.figures.heatmaps import with_ring
from analysis.figures.learning_curve import learning_curve_figure
from analysis.figures.observers import (
    confusion_figure,
    importance_figure,
    models_figure,
    people_figure,
    scatter_figure,
)
from analysis.figures.offsets import offsets_figure
from analysis.figures.overlays import dots_picture
from analysis.figures.overview import CARDS_KEY, Card, image_card
from analysis.figures.picture_urls import FULL_PX, THUMBNAIL_PX, key_of, picture_url, picture_version
from analysis.figures.tables import ShownTable, shown_table
from analysis.figures.theme import LEVEL_COLOURS, Figure, as_json, colours_of
from analysis.figures.trials import trial_choices, viewer_choices
from analysis.figures.velocities import histograms_figure, scanpath_figure

__all__ = [
    "ANY_METHODS_PAGE",
    "CARDS_KEY",
    "FULL_PX",
    "LEVEL_COLOURS",
    "METHODS",
    "THUMBNAIL_PX",
    "Card",
    "Exhibit",
    "Figure",
    "Look",
    "Shown",
    "ShownTable",
    "as_json",
    "chosen_of_salience",
    "classification_overlay",
    "colours_of",
    "confusion_figure",
    "dots_picture",
    "exhibit_of",
    "grid_size_figure",
    "histograms_figure",
    "image_card",
    "importance_figure",
    "key_of",
    "learning_curve_figure",
    "method_at",
    "models_figure",
    "offsets_figure",
    "overview",
    "people_figure",
    "picture_url",
    "picture_version",
    "place_figure",
    "places",
    "roi",
    "salience_parts",
    "salience_scores",
    "scanpath_figure",
    "scatter_figure",
    "shown_pair",
    "shown_table",
    "tests_of",
    "trial_choices",
    "viewer_choices",
    "with_ring",
]
