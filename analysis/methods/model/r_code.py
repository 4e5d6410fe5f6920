"""R code that fits the same model with lmerTest and emmeans, and the data that it reads."""

import re
import textwrap
from dataclasses import dataclass

import numpy as np
import pandas as pd

from analysis._base.arrays import StoredArray
from analysis.inference.mixed import Fit, MixedModel, Predictor
from analysis.methods.model.r_formula import Formula
from analysis.methods.model.rows import Rows
from analysis.study.csv_text import escaped

DATA_FILE, SCRIPT_FILE = "trials.csv", "model.R"

_START = f"""# The same model as gazediff's. Put {DATA_FILE} in the working folder.
library(lmerTest)
library(emmeans)
emm_options(lmer.df = "satterthwaite", lmerTest.limit = Inf, cov.keep = character(0))

trials <- read.csv("{DATA_FILE}", colClasses = "character", na.strings = "", encoding = "UTF-8")
trials$row <- factor(seq_len(nrow(trials)))
# Orthogonal contrasts of mean square 1. The random slopes need them as columns of numbers.
coding <- function(n) scale(contr.helmert(n)) * sqrt(n / (n - 1))"""
_SLOTS = """# The rows of one {repeats} covary negatively. lmer can fit that as a variance of their contrasts.
slot <- ave(seq_len(nrow(trials)), {columns}, FUN = seq_along)
trials[paste0("slot.", 1:(max(slot) - 1))] <- coding(max(slot))[slot, ]"""
_GROUPS = "# lmer has one residual variance, so the noisier groups get theirs by an effect of each row."
_UNIT_MEANS = (
    "# The unit.mean columns are participants' or images' centred means of covariates and contrasts."
)
_CONTROL = """control <- lmerControl(optimizer = "bobyqa", optCtrl = list(rhoend = 1e-9, maxfun = 1e6),
  calc.derivs = FALSE, check.conv.singular = "ignore", check.nobs.vs.nlev = "ignore", check.nobs.vs.nRE = "ignore")"""
_PLAIN_FIT = "model <- lmer(formula, trials, control = control)"
_FIT_WITH_SHARED_VARIANCES = r"""# The contrasts of one term share a variance, which takes lmer apart into its steps.
parts <- lFormula(formula, trials, control = control)
term <- paste(names(parts$reTrms$cnms), gsub("\\.[0-9]+", "", unlist(parts$reTrms$cnms)))
shared <- match(term, unique(term))
parts$reTrms$Lind <- shared[parts$reTrms$Lind]
parts$reTrms$theta <- rep(1, max(shared))
parts$reTrms$lower <- rep(0, max(shared))
deviance <- do.call(mkLmerDevfun, parts)
optimum <- optimizeLmer(deviance, "bobyqa", control = control$optCtrl, calc.derivs = FALSE)
fitted <- mkMerMod(environment(deviance), optimum, parts$reTrms, parts$fr, quote(lmer(formula, trials)))
model <- lmerTest:::as_lmerModLT(fitted, deviance)"""
_ORTHOGONAL_TESTS = """# Type III tests, of each term's orthogonal contrasts.
owner <- attr(getME(model, "X"), "assign")
labels <- attr(terms(model), "term.labels")
tests <- lapply(unique(owner[-1]), function(k) contest(model, diag(length(owner))[owner == k, , drop = FALSE]))
effects <- data.frame(do.call(rbind, tests), row.names = labels[unique(owner[-1])], check.names = FALSE)"""
_CONTRASTS = """# Each factor's pairs of levels: alone, and then within the other factors of each interaction.
families <- list()
for (order in seq_along(factors)) for (term in combn(factors, order, simplify = FALSE)) for (name in term) {
  family <- pairs(emmeans(grid, name, by = if (order > 1) setdiff(term, name)))
  families <- c(families, list(summary(family, by = NULL, adjust = "sidak", infer = TRUE)))
}
print(families)"""


@dataclass(frozen=True, eq=False)
class Script:
    """`names` has the R names of the outcome, the factors and the covariates. `extra` is (rows, extra names)."""

    code: str
    formula: str
    names: tuple[str, ...]
    extra_names: tuple[str, ...]
    extra: StoredArray


def script_for(fit: Fit, rows: Rows, outcome: str, is_logged: bool) -> Script:
    formula = Formula(fit, rows, outcome, is_logged)
    parts = [
        [_START, *_columns(formula, fit.model, rows)],
        _fitting(formula, fit.model, rows),
        _questions(formula, rows, is_logged),
    ]
    return Script(
        code="\n\n".join("\n".join(lines) for lines in parts) + "\n",
        formula=formula.text,
        names=tuple(formula.names.values()),
        extra_names=tuple(formula.extra),
        extra=np.column_stack([np.empty((len(rows.values), 0)), *formula.extra.values()]),
    )


def data_for(script: Script, rows: Rows) -> pd.DataFrame:
    """The table that the R code reads. R does not use its first column, so a byte order mark there does no harm."""

    def column(predictor: Predictor) -> object:
        if not predictor.levels:
            return predictor.values
        return pd.Categorical.from_codes(predictor.values, predictor.levels)

    units = {"participant": column(rows.participant), "stimulus": column(rows.picture)}
    own = [rows.values, *map(column, rows.factors), *map(column, rows.covariates)]
    return pd.DataFrame(
        {"row": np.arange(len(rows.values)) + 1}
        | units
        | dict(zip(script.names, own, strict=True))
        | dict(zip(script.extra_names, script.extra.T, strict=True))
    )


def _columns(formula: Formula, model: MixedModel, rows: Rows) -> list[str]:
    numbers = [formula.names[each.name] for each in rows.covariates if not each.levels]
    lines = [
        f"numbers <- {_vector([formula.outcome, *numbers, *formula.extra])}",
        "trials[numbers] <- lapply(trials[numbers], as.numeric)",
    ]
    for each in (*rows.factors, *model.fixed.kept):
        name, count = formula.names[each.name], len(each.levels)
        if count:
            lines += [
                f"trials${name} <- factor(trials${name}, {_vector([escaped(level) for level in each.levels])})",
                f"contrasts(trials${name}) <- coding({count})",
                f'trials[paste0("{name}.", 1:{count - 1})] <- coding({count})[trials${name}, ]',
            ]
        elif any(each in units.covariates for units in model.equations.units):
            lines.append(f"trials${name}.z <- c(scale(trials${name}))")
    if model.fixed_pictures:
        lines.append("trials$stimulus <- factor(trials$stimulus)")
        lines.append(f"contrasts(trials$stimulus) <- coding({model.pictures.count})")
    if formula.slots:
        columns = ", ".join(f"trials${name}" for name in formula.repeats.split(":"))
        lines.append(_SLOTS.format(repeats=formula.repeats, columns=columns))
    return lines


def _fitting(formula: Formula, model: MixedModel, rows: Rows) -> list[str]:
    lines = [_UNIT_MEANS] * bool(formula.unit_means) + [_GROUPS] * (len(model.groups.names) > 1)
    # Lines break only after a plus, where R knows that more is to come.
    unbreakable = formula.text.replace(" ", "\0").replace("\0+\0", "\0+ ")
    wrapped = textwrap.wrap(unbreakable, 100, break_long_words=False, break_on_hyphens=False)
    lines.append("formula <- " + "\n  ".join(wrapped).replace("\0", " "))
    if formula.random:
        lines += [_CONTROL, _FIT_WITH_SHARED_VARIANCES if formula.shares_variances else _PLAIN_FIT]
        has_one_basis = all(len(each.levels) <= 2 for each in (*rows.factors, *rows.covariates))
        tests = "effects <- anova(model)" if model.pool_variances or has_one_basis else _ORTHOGONAL_TESTS
    else:
        lines.append("model <- lm(formula, trials)")
        tests = 'effects <- drop1(model, . ~ ., test = "F")[-1, ]'
    return lines + [tests, "print(effects)"] * bool(rows.factors or model.fixed.kept)


def _questions(formula: Formula, rows: Rows, is_logged: bool) -> list[str]:
    centres = ", ".join(f"{name} = 0" for name in formula.unit_means)
    lines = [
        f"grid <- ref_grid(model, data = trials, nesting = NULL{f', at = list({centres})' * bool(centres)})"
    ]
    if is_logged:
        lines.append('grid <- update(grid, tran = "log", predict.type = "response")')
    if not rows.factors:
        return [*lines, "means <- emmeans(grid, ~1)", "print(means)"]
    factors = _vector([formula.names[factor.name] for factor in rows.factors])
    return [*lines, f"factors <- {factors}", "means <- emmeans(grid, factors)", "print(means)", _CONTRASTS]


def _vector(texts: list[str]) -> str:
    """Whatever is not plain ASCII is written by its number, so that no text can end its string."""
    quoted = (re.sub(r'[^ -~]|["\\]', lambda found: f"\\U{{{ord(found[0]):x}}}", text) for text in texts)
    return "c({})".format(", ".join(f'"{text}"' for text in quoted))
