"""What pictures show."""

from analysis.content.features import lacking_features, make_features
from analysis.content.model import download_notice, model_problem

__all__ = ["download_notice", "lacking_features", "make_features", "model_problem"]
