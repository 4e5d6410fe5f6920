"""A model, from a study to a stored result."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal, Self

import numpy as np

from analysis._base.errors import GazediffError
from analysis._base.progress import Progress, Reporter
from analysis._base.setting import Setting
from analysis._base.words import counted
from analysis.inference.mixed import MixedModel
from analysis.inference.mixed.predictors import codes_of
from analysis.inference.shuffles import DEFAULT_SHUFFLES
from analysis.methods.measures.areas import Areas, OnRois
from analysis.methods.measures.definitions import roi_measures, trial_measures
from analysis.methods.model.findings import contrasts_of, effects_of, means_of
from analysis.methods.model.outcomes import ROI, is_latency
from analysis.methods.model.r_code import script_for
from analysis.methods.model.residuals import logs_are_less_skewed, residuals_of
from analysis.methods.model.result import ModelResult, VarianceRow
from analysis.methods.model.rows import Rows, factor_names, has_enough_people, rows_of
from analysis.pipeline.request import ShuffleCount
from analysis.question.comparison import IDENTITY, Comparison, Filters
from analysis.question.cutting import FixationNumbers, WindowMs
from analysis.study.model import Study
from analysis.study.rois.saved import chosen_rois, saved_rois
from analysis.study.rois.shapes import Roi

Scale = Literal["auto", "plain", "log"]
# In place of the factors, where there are none and the comparison's are not meant.
NO_FACTOR = "none"
_USUAL_OUTCOME = "fixations"
_UNUSED = Setting("not used: the model draws nothing at random", flag=None, argument=None, is_unused=True)


def model(
    study: Study,
    outcome: str,
    factors: Sequence[str] = (),
    covariates: Sequence[str] = (),
    *,
    rois: Sequence[Roi] | None = None,
    names: Sequence[str] = (),
    union: bool = False,
    margin_px: float = 0,
    where: Filters = (),
    window_ms: WindowMs | None = None,
    fixation_numbers: FixationNumbers | None = None,
    time_from: str = "",
    scale: Scale = "auto",
    pool_variances: bool = False,
    report: Reporter | None = None,
) -> ModelResult:
    """Fit a mixed model to a measure or column, with both people and pictures as random effects.

    Parameters
    ----------
    {ModelRequest}
    names, rois, union
        Choose ROIs, as in `measures`. With any of them, the outcome is measured in the ROI.
    where, window_ms, fixation_numbers, time_from
        Filters, as in `Comparison`.

    Returns
    -------
    ModelResult
        The tests of all effects, the means and their differences, and R code for the same model.

    Examples
    --------
    >>> result = model(study, "dwell_ms", ["condition", "roi"])
    >>> [effect.names for effect in result.effects]
    [('condition',), ('roi',), ('condition', 'roi')]
    """
    settings: dict[str, Any] = {"factors": factors, "covariates": covariates, "rois": rois, "names": names}
    return ModelRequest(
        comparison=Comparison(IDENTITY, (), where, window_ms, fixation_numbers, time_from=time_from),
        outcome=outcome,
        union=union,
        margin_px=margin_px,
        scale=scale,
        pool_variances=pool_variances,
        **settings,
    ).run(study, report)


@dataclass(frozen=True, kw_only=True, repr=False)
class ModelRequest(OnRois[ModelResult]):
    """The settings of one run of `model`.

    Parameters
    ----------
    {ModelRequest}
    comparison
        The filters. Without `factors`, its own columns become the factors and covariates.

    Examples
    --------
    >>> ModelRequest(comparison=comparison, outcome="fixations").factors
    ('condition',)
    """

    outcome: Annotated[
        str, Setting("the measure, or the column of the trials, to model", value_name="NAME", label="Outcome")
    ] = ""
    factors: Annotated[
        tuple[str, ...],
        Setting(
            "up to four factors, which are crossed, and may include roi",
            value_name="FACTOR",
            label="Factors",
            takes_several=True,
        ),
    ] = ()
    covariates: Annotated[
        tuple[str, ...],
        Setting(
            "columns or measures to adjust for", value_name="COLUMN", label="Covariates", takes_several=True
        ),
    ] = ()
    scale: Annotated[
        Scale,
        Setting(
            "the outcome's scale; auto takes the logarithm of a skewed reaction time",
            label="Scale",
            choices={"auto": "Automatic", "plain": "Plain", "log": "Logarithm"},
        ),
    ] = "auto"
    pool_variances: Annotated[
        bool,
        Setting(
            "fit what plain lmer fits, with the same variances for all groups",
            label="Variances",
            choices={False: "Each group's own", True: "Pooled, as lmer"},
        ),
    ] = False
    shuffles: Annotated[ShuffleCount, _UNUSED] = DEFAULT_SHUFFLES
    seed: Annotated[int, _UNUSED] = 0

    name = "model"
    title = "Mixed model"
    result_type = ModelResult
    needs_rois = False

    def __post_init__(self) -> None:
        super().__post_init__()
        asked = self.comparison
        factors, covariates = (
            [_in_lower_case(name) for name in names] for names in (self.factors, self.covariates)
        )
        if not factors:
            factors = [name for name in (asked.factor, asked.interaction) if name not in ("", IDENTITY)]
            covariates += [name for name in (asked.slope, *asked.adjust) if name and name not in covariates]
        levels = [(asked.factor, level) for level in asked.levels + asked.against if asked.factor in factors]
        vars(self).update(
            comparison=replace(asked.filters_only, where=(*asked.where, *levels)),
            outcome=_in_lower_case(self.outcome),
            factors=tuple(factors) or (NO_FACTOR,),
            covariates=tuple(covariates),
        )

    @property
    def measure(self) -> str:
        return self.outcome or _USUAL_OUTCOME

    @property
    def crossed(self) -> tuple[str, ...]:
        return () if self.factors == (NO_FACTOR,) else self.factors

    def suits(self, study: Study) -> bool:
        return bool(self.outcome)

    def has_roi_factor(self, study: Study) -> bool:
        return ROI in self.factors and ROI not in factor_names(study)

    def is_in_rois(self, study: Study) -> bool:
        """A measure that whole trials have too, such as dwell time, is of an ROI only if one is asked for."""
        is_asked = self.has_roi_factor(study) or self.names or self.union or self.rois is not None
        return self.measure in roi_measures(study) and bool(
            is_asked or self.measure not in trial_measures(study)
        )

    def reads_rois(self, study: Study) -> bool:
        known = trial_measures(study)
        names = (name for name in (self.measure, *self.covariates) if name in known)
        return self.is_in_rois(study) or any(known[name].reads_rois for name in names)

    def completed(self, study: Study) -> Self:
        return super().completed(study) if self.reads_rois(study) else replace(self, rois=None, margin_px=0)

    def chosen(self, study: Study) -> tuple[Roi, ...]:
        if not self.is_in_rois(study):
            return super().chosen(study) if self.reads_rois(study) else ()
        return chosen_rois(study, saved_rois(study) if self.rois is None else self.rois, self.names)

    def areas(self, study: Study) -> Areas:
        """The areas to measure. If the ROI is a factor, the ROIs keep their names even if no image has two."""
        keeps_names = self.has_roi_factor(study) and not self.union
        return Areas(study, self.chosen(study), self.margin_px) if keeps_names else super().areas(study)

    def compute(self, study: Study, report: Reporter) -> ModelResult:
        rows = rows_of(study, self)
        is_logged = self._is_logged(study, rows)
        values = np.log(rows.values) if is_logged else rows.values
        design = MixedModel(
            rows.participant.values,
            rows.picture.values,
            rows.factors,
            rows.covariates,
            self.pool_variances,
            tests_covariates=not self.pool_variances,
            trial=rows.trial_id if len(np.unique(rows.trial_id)) < len(values) else None,
        )
        report(Progress("Fitting the model"))
        fit = design.fit(values)
        effects = effects_of(fit, rows)
        tested = {effect.names for effect in effects}
        untested = [
            f"The covariate '{each.name}' has no test of its own, since it "
            + (
                "has more than two labels."
                if each.name in design.fixed.columns_of
                else "is constant, or follows from the others."
            )
            for each in rows.covariates
            if (each.name,) not in tested
        ]
        return ModelResult(
            fixations=rows.fixations,
            notes=(*rows.notes, *untested),
            measure=rows.measure,
            rois=rows.rois,
            is_logged=is_logged,
            limit=rows.limit,
            levels={each.name: each.levels for each in (*rows.factors, *rows.covariates)},
            effects=effects,
            means=means_of(fit, rows, rows.measure.unit == "%" and not (is_logged or self.pool_variances)),
            contrasts=contrasts_of(fit, rows.factors),
            variances=tuple(
                VarianceRow(*row) for row in fit.variances.drop(columns="sd").to_numpy().tolist()
            ),
            total_sd=fit.total_sd,
            residuals=residuals_of(fit, values),
            is_of_people_in_general=design.people_are_random and has_enough_people(rows),
            pictures_are_random=design.pictures_are_random,
            steps=(*rows.steps, *design.steps),
            script=script_for(fit, rows, self.measure, is_logged),
        )

    def _is_logged(self, study: Study, rows: Rows) -> bool:
        if self.scale == "log" and (count := int((rows.values <= 0).sum())):
            raise GazediffError(
                f"A logarithm needs positive values, and '{self.measure}' is 0 or less in {counted(count, 'trial')}."
            )
        if self.scale == "log" and rows.limit is not None:
            raise GazediffError(f"'{self.measure}' is compared by restricted means, which have no log scale.")
        if self.scale == "auto" and is_latency(study, self.measure):
            cell = codes_of(len(rows.values), *(factor.values for factor in rows.factors))
            return logs_are_less_skewed(rows.values, cell)
        return self.scale == "log"


def _in_lower_case(name: str) -> str:
    """A name in lower case, as columns and measures are named. A level inside a measure's name keeps its capitals."""
    measure, sign, level = name.partition("=")
    return measure.lower() + sign + level
