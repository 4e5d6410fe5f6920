"""R code that fits the same model with lmerTest and emmeans, and the data that it reads.

Users' names reach the code only as plain identifiers, or inside quoted strings.
"""

import re
import textwrap
from dataclasses import dataclass

import numpy as np
import pandas as pd

from analysis._base.arrays import StoredArray
from analysis.inference.mixed import Fit, Predictor
from analysis.inference.mixed.random import PARTICIPANT, REPEATS, RESIDUAL, Units, Variance
from analysis.methods.model.findings import terms_of
from analysis.methods.model.rows import Rows
from analysis.study.csv_text import escaped

DATA_FILE, SCRIPT_FILE = "trials.csv", "model.R"
_RESERVED = {"if", "else", "repeat", "while", "function", "for", "in", "next", "break"}
# Columns of our own. The rest of them have a dot in their names, which a user's never has.
_OURS = {"row", "participant", "stimulus"}
_WEIGHT = "residual.weight"

_START = """library(lmerTest)
library(emmeans)
emm_options(lmer.df = "satterthwaite", lmerTest.limit = Inf, cov.keep = character(0))

trials <- read.csv("{file}", colClasses = "character", na.strings = "", encoding = "UTF-8")
# Orthogonal contrasts of mean square 1. The random slopes need them as columns of numbers.
coding <- function(n) scale(contr.helmert(n)) * sqrt(n / (n - 1))
"""
_CONTROL = """control <- lmerControl(optimizer = "bobyqa", optCtrl = list(rhoend = 1e-9, maxfun = 1e6),
                       calc.derivs = FALSE, check.conv.singular = "ignore")"""
_SHARED_VARIANCES = """# The contrasts of one term share a variance, which takes lmer apart into its steps.
parts <- lFormula(formula, trials{weights}, control = control)
term <- paste(names(parts$reTrms$cnms), gsub("\\\\.[0-9]+", "", unlist(parts$reTrms$cnms)))
shared <- match(term, unique(term))
parts$reTrms$Lind <- shared[parts$reTrms$Lind]
parts$reTrms$theta <- rep(1, max(shared))
parts$reTrms$lower <- rep(0, max(shared))
deviance <- do.call(mkLmerDevfun, parts)
optimum <- optimizeLmer(deviance, "bobyqa", control = control$optCtrl, calc.derivs = FALSE)
fitted <- mkMerMod(environment(deviance), optimum, parts$reTrms, parts$fr, quote(lmer(formula, trials)))
model <- lmerTest:::as_lmerModLT(fitted, deviance)"""
_BY_COLUMNS = """# Type III tests of each term's orthogonal contrasts.
owner <- attr(getME(model, "X"), "assign")
labels <- attr(terms(model), "term.labels")
tests <- lapply(unique(owner[-1]), function(k) contest(model, diag(length(owner))[owner == k, , drop = FALSE]))
effects <- data.frame(do.call(rbind, tests), row.names = labels[unique(owner[-1])], check.names = FALSE)"""


@dataclass(frozen=True, eq=False)
class Script:
    """`names` has the R names of the outcome, the factors and the covariates. `extra` is (rows, extra names)."""

    code: str
    formula: str
    names: tuple[str, ...]
    extra_names: tuple[str, ...]
    extra: StoredArray


def data_for(script: Script, rows: Rows) -> pd.DataFrame:
    """The first column is not read, so a byte order mark before its name does no harm."""

    def column(predictor: Predictor) -> object:
        return (
            pd.Categorical.from_codes(predictor.values, predictor.levels)
            if predictor.levels
            else predictor.values
        )

    own = [rows.values, *map(column, rows.factors), *map(column, rows.covariates)]
    return pd.DataFrame(
        {
            "row": np.arange(len(rows.values)) + 1,
            "participant": column(rows.participant),
            "stimulus": column(rows.picture),
        }
        | dict(zip(script.names, own, strict=True))
        | dict(zip(script.extra_names, script.extra.T, strict=True))
    )


def script_for(fit: Fit, rows: Rows, outcome: str, is_logged: bool) -> Script:
    writer = _Writer(fit, rows, outcome, is_logged)
    parts = [
        writer.heading(),
        _START.format(file=DATA_FILE) + writer.columns(),
        writer.fitting(),
        writer.questions(),
    ]
    extra = np.column_stack([np.empty((len(rows.values), 0)), *writer.extra.values()])
    return Script(
        "\n\n".join(parts) + "\n", writer.formula, tuple(writer.names.values()), tuple(writer.extra), extra
    )


class _Writer:
    def __init__(self, fit: Fit, rows: Rows, outcome: str, is_logged: bool) -> None:
        self.fit, self.model, self.rows, self.is_logged = fit, fit.model, rows, is_logged
        self.names = _identifiers([outcome, *(each.name for each in (*rows.factors, *rows.covariates))])
        self.outcome = self.names[outcome]
        model, groups = fit.model, fit.model.groups

        self.extra = {f"unit.mean{n}": column for n, column in enumerate(model.unit_means.T, 1)}
        self.unit_means = list(self.extra)
        self.has_weights = len(groups.names) > 1 and not fit.is_exact
        if len(groups.names) > 1:
            self.extra |= {f"in.group{n + 1}": 1.0 * (groups.of_row == n) for n in range(len(groups.names))}
        if self.has_weights:
            variances = np.array([fit.components[Variance(RESIDUAL, group=name)] for name in groups.names])
            self.extra[_WEIGHT] = (variances.max() / variances)[groups.of_row]

        self.random = [part for units in model.equations.units for part in self._random_effects(units)]
        self.random.sort()
        self.random += [
            f"({self._in_group(variance.group, '1')} | participant:stimulus)"
            for variance in model.variances
            if variance.source == REPEATS
        ]
        response = f"log({self.outcome})" if is_logged else self.outcome
        self.formula = f"{response} ~ {' + '.join([*self._fixed_effects(), *self.random])}"

    def _fixed_effects(self) -> list[str]:
        crossed = [self.names[factor.name] for factor in self.rows.factors]
        added = [self.names[each.name] for each in self.rows.covariates if each in self.model.fixed.kept]
        if self.model.fixed_pictures:
            (crossed if self.model.fixed_pictures == "effects" else added).append("stimulus")
        return [" * ".join(crossed) or "1", *added, *self.unit_means]

    def _random_effects(self, units: Units) -> list[str]:
        """For each group, the unit's columns whose variance is estimated."""
        crossed = [
            ":".join(f"{self.names[name]}.{index}" for name, index in contrast.items()) or "1"
            for contrast in units.crossing.contrasts
        ]
        columns = crossed + [
            f"{self.names[each.name]}.{'1' if each.levels else 'z'}" for each in units.covariates
        ]
        parts = []
        for index in np.unique(units.variance_of, axis=0):
            variances = [units.variances[each] for each in index]
            left_out = self._the_residual_itself(units, variances[: len(crossed)])
            kept = [
                self._in_group(variance.group, column).removeprefix("0 + ")
                for column, variance in zip(columns, variances, strict=True)
                if variance in self.model.variances and variance != left_out
            ]
            if kept:
                kept = sorted(kept, key=lambda column: column.count(":"))
                effects = " + ".join(kept if kept[0] == "1" else ["0", *kept])
                parts.append(f"({effects} {'||' if len(kept) > 1 else '|'} {_unit_name(units)})")
        return parts

    def _the_residual_itself(self, units: Units, variances: list[Variance]) -> Variance | None:
        """With one row in each cell of a unit, the least of its variances has been counted as the residual."""
        is_whole = all(variance in self.model.variances for variance in variances)
        if not (units.has_one_row_a_cell and is_whole):
            return None
        return min(reversed(variances), key=lambda variance: self.fit.components[variance])

    def _in_group(self, group: str, column: str) -> str:
        if len(self.model.groups.names) == 1 or not group:
            return column
        dummy = f"in.group{self.model.groups.names.index(group) + 1}"
        return f"0 + {dummy}" if column == "1" else f"0 + {dummy}:{column}"

    def heading(self) -> str:
        lines = [f"The same model as gazediff's. Put {DATA_FILE} in the working folder."]
        if self.has_weights:
            lines.append(
                "lmer cannot estimate a residual variance for each group, so gazediff's estimates are given as known "
                "weights. Means, standard errors and F are the same. Degrees of freedom, and so p, can differ, since "
                "gazediff allows for having estimated those variances."
            )
        if any(value < 0 for value in self.fit.components.values()):
            lines.append(
                "A participant's values on one image covary negatively. lmer holds that covariance at zero, so its "
                "standard errors and tests differ from gazediff's."
            )
        if len(lines) > 1:
            lines.append("With --pool-variances, gazediff fits a model that lmer fits exactly.")
        if self.unit_means:
            lines.append("The unit.mean columns are participants' and images' centred means of the factors.")
        return "\n".join(f"# {line}" for text in lines for line in textwrap.wrap(text, 108))

    def columns(self) -> str:
        numbers = [
            self.outcome,
            *(self.names[each.name] for each in self.rows.covariates if not each.levels),
            *self.extra,
        ]
        lines = [f"for (name in {_vector(numbers)}) trials[[name]] <- as.numeric(trials[[name]])"]
        for each in (*self.rows.factors, *self.rows.covariates):
            name = self.names[each.name]
            if len(each.levels) > 1:
                columns = [f"{name}.{index}" for index in range(1, len(each.levels))]
                lines += [
                    f"trials${name} <- factor(trials${name}, {_vector([escaped(level) for level in each.levels])})",
                    f"contrasts(trials${name}) <- coding({len(each.levels)})",
                    f"trials[{_vector(columns)}] <- contrasts(trials${name})[trials${name}, ]",
                ]
            elif any(each in units.covariates for units in self.model.equations.units):
                lines.append(f"trials${name}.z <- c(scale(trials${name}))")
        if self.model.fixed_pictures:
            lines.append("trials$stimulus <- factor(trials$stimulus)")
            lines.append(f"contrasts(trials$stimulus) <- coding({self.model.pictures.count})")
        return "\n".join(lines)

    def fitting(self) -> str:
        weights = f", weights = {_WEIGHT}" if self.has_weights else ""
        # A line that ends in + goes on.
        wrapped = textwrap.wrap(
            self.formula.replace(" ", "\0").replace("\0+\0", "\0+ "), 100, break_long_words=False
        )
        lines = ["formula <- " + "\n  ".join(wrapped).replace("\0", " ")]
        has_effects = self.model.fixed.columns.shape[1] > 1
        shares = not self.model.pool_variances and any(
            units.terms.count(term) > 1 for units in self.model.equations.units for term in units.terms
        )
        if not self.random:
            lines.append(f"model <- lm(formula, trials{weights})")
            effects = 'effects <- drop1(model, . ~ ., test = "F")[-1, ]'
        else:
            lines.append(_CONTROL)
            plain = f"model <- lmer(formula, trials{weights}, control = control)"
            lines.append(_SHARED_VARIANCES.format(weights=weights) if shares else plain)
            is_plain = self.model.pool_variances or all(
                len(each.levels) <= 2 for each in (*self.rows.factors, *self.rows.covariates)
            )
            effects = "effects <- anova(model)" if is_plain else _BY_COLUMNS
        return "\n".join([*lines, *([effects, "print(effects)"] if has_effects else [])])

    def questions(self) -> str:
        options = ', type = "response"' if self.is_logged else ""
        if self.unit_means:
            options += f", at = list({', '.join(f'{name} = 0' for name in self.unit_means)})"
        terms = [[self.names[factor.name] for factor in term] for term in terms_of(self.rows.factors)[1:]]
        lines = [f"grid <- ref_grid(model, data = trials, nesting = NULL{options})"]
        if not terms:
            return "\n".join([*lines, "means <- emmeans(grid, ~1)", "print(means)"])
        return "\n".join(
            [
                *lines,
                f"means <- emmeans(grid, {_vector(terms[-1])})",
                "print(means)",
                "# Each factor's pairs of levels, alone and then within the other factors of each interaction.",
                "families <- list()",
                f"for (term in list({', '.join(map(_vector, terms))})) for (name in term) {{",
                "  within <- if (length(term) > 1) setdiff(term, name)",
                "  family <- pairs(emmeans(grid, name, by = within))",
                '  families <- c(families, list(summary(family, by = NULL, adjust = "sidak", infer = TRUE)))',
                "}",
                "print(families)",
            ]
        )


def _unit_name(units: Units) -> str:
    return "participant" if units.name == PARTICIPANT else "stimulus"


def _identifiers(names: list[str]) -> dict[str, str]:
    found: dict[str, str] = {}
    for name in names:
        plain = re.sub(r"[^a-z0-9]+", "_", name.lower()).strip("_")
        plain = plain if plain[:1].isalpha() else f"x{plain}"
        while plain in _RESERVED | _OURS | {*found.values()}:
            plain += "_"
        found[name] = plain
    return found


def _vector(texts: list[str]) -> str:
    """Whatever is not plain ASCII is written by its number, so that no text can end its string."""
    quoted = (re.sub(r'[^ -~]|["\\]', lambda found: f"\\U{{{ord(found[0]):x}}}", text) for text in texts)
    return "c({})".format(", ".join(f'"{text}"' for text in quoted))
