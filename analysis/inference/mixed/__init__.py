"""A linear mixed model of a number a trial, with people and pictures as crossed random effects.

`predictors`, `fixed` and `random` turn a design into columns and variances. `equations`, `likelihood` and
`reml` estimate the variances. `fit` answers questions, and `model` joins them all.
"""

from analysis.inference.mixed.fit import Estimates, Fit, FTest
from analysis.inference.mixed.model import MixedModel
from analysis.inference.mixed.predictors import Predictor, Weights

__all__ = ["Estimates", "FTest", "Fit", "MixedModel", "Predictor", "Weights"]
