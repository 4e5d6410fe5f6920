"""A result's tables as a paper prints them: in the units and digits of its sentences, with one p a row."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from analysis._base.words import as_texts, capitalised, proportion
from analysis.methods.describing.result import Means
from analysis.methods.describing.wording import limits_of
from analysis.methods.individuals.result import Individuals
from analysis.methods.kinds.result import Content, MeanContent
from analysis.methods.measures.result import Measures
from analysis.methods.measures.wording import impossible_means
from analysis.methods.model.result import ModelResult
from analysis.methods.model.wording import reach_of
from analysis.methods.roi.result import RoiSweep
from analysis.methods.salience.result import Salience
from analysis.pipeline.result import Result
from analysis.pipeline.tested import Tested

Formats = Mapping[str, Callable[[float], str]]  # by column

_HEADINGS = {
    "stimulus": "Image",
    "roi": "ROI",
    "margin_px": "Margin (px)",
    "share reaching": "Trials that reached it",
    "people": "Participants",
    "pictures": "Images",
    "p_adjusted": "Adjusted p",
    "p_population": "Adjusted p",
    "p_pictures": "Adjusted p, images random",
    "p_centre_held": "Centre held equal",
    "p_tracking_held": "Tracking held equal",
    "p_chance": "Adjusted p, beyond chance",
    "cohens_d": "d",
    "cohens_f": "f",
    "sd": "SD",
    "nss": "NSS",
    "auc": "AUC",
    "shuffled_auc": "Shuffled AUC",
    "information_gain_bits": "Information gain (bits)",
    "gain_bits": "Gain (bits)",
    "partial_eta_squared": "ηp²",
} | {symbol: symbol for symbol in ("p", "r", "t", "df", "df1", "df2")}
_STATISTICS: Formats = {
    **dict.fromkeys(("cohens_d", "cohens_f", "F", "t"), "{:.2f}".format),
    **dict.fromkeys(("df", "df1", "df2"), lambda df: f"{round(df, 1):g}"),
    "partial_eta_squared": proportion,
}
_NOT_PRINTED = ["verdict", "standard_error", "standard_error_of_log", "median_person"]


@dataclass(frozen=True)
class PaperTable:
    title: str  # as in "Table 2 gives the ..."
    texts: pd.DataFrame
    note: str = ""


def tables_for_text(result: Result[Any]) -> list[PaperTable]:
    """The result's tables that have sizes. A table of p-values alone would only repeat the sentences."""
    if isinstance(result, Means):
        return _of_a_description(result)
    if isinstance(result, Salience):
        return _of_salience(result)
    if isinstance(result, Content | MeanContent):
        return _of_content(result)
    if isinstance(result, Individuals):
        return _of_individuals(result)
    return _of_a_model(result) if isinstance(result, ModelResult) else _of_means(result)


def _of_salience(result: Salience) -> list[PaperTable]:
    scores: Formats = dict.fromkeys(("nss", "information_gain_bits"), "{:.2f}".format)
    scores = {**scores, **dict.fromkeys(("auc", "shuffled_auc", "correlation"), proportion)}
    note = "Means are the mixed model's. Information gain is over the centre."
    tables = [PaperTable("maps' scores", _printed(result.table, [], scores), note)]
    if result.gains:
        bits: Formats = dict.fromkeys(("gain_bits", "ci_low", "ci_high"), "{:.3f}".format)
        gains = _printed(result.more_tables["gains"].drop(columns="p"), [], bits)
        tables.append(PaperTable("maps' gains", gains, "A gain beyond another map is beyond the centre too."))
    return tables + (_of_means(result.levels) if result.levels else [])


def _of_content(result: Content | MeanContent) -> list[PaperTable]:
    if isinstance(result, MeanContent):
        shares: Formats = dict.fromkeys(("mean", "ci_low", "ci_high"), "{:.1%}".format)
        rows = result.table.drop(columns=["main_picture", "main_picture_share"])
        return [PaperTable("kinds' shares", _printed(rows, [], shares), "Means are the mixed model's.")]
    if (guards := result.more_tables.get("guards")) is None:
        return _of_means(result)
    note = (
        "These are the kinds that passed. Each p is adjusted over all kinds. With something held equal, images are "
        "random for the kinds that passed with images random, and the effect must also keep its direction."
    )
    return [*_of_means(result), PaperTable("guards", _printed(guards, []), note)]


def _of_individuals(result: Individuals) -> list[PaperTable]:
    sizes: Formats = dict.fromkeys(("reliability", "r", "ci_low", "ci_high"), proportion)
    names = [capitalised(each.name) for each in result.scores]
    rows = result.table.assign(score=names, grade=result.table["verdict"])
    rows = rows[["score", "reliability", "ci_low", "ci_high", "people", "pictures", "grade"]]
    tables = [
        PaperTable("reliabilities", _printed(rows, [], sizes), "Images are those of the median participant.")
    ]
    if result.correlations:
        rows = result.more_tables["correlations"].assign(
            score=[names[each.score] for each in result.strongest]
        )
        best = rows[["score", "trait", "r", "ci_low", "ci_high", "people", "p_adjusted", "reliability"]].head(
            12
        )
        note = f"These are the {len(best)} strongest of {len(rows)}." if len(best) < len(rows) else ""
        tables.append(PaperTable("correlations", _printed(best, [], sizes), note))
    return tables


def _of_a_description(result: Means) -> list[PaperTable]:
    model = "Means are the mixed model's."
    chance = "Chances are plain means over the trials, and a mean is beyond chance only if it is beyond each."
    if limits := " or ".join(limits_of(result).values()):
        chance += f" Waits are restricted means, up to {limits}."
    parts = (
        ("means in each ROI", [each for each in result.means if each.baselines], f"{model} {chance}"),
        (
            "differences between ROIs",
            list(result.pairs),
            f"Each is of the trials that have its ROIs. {chance}",
        ),
        ("means of whole trials", [each for each in result.means if not each.key.roi], model),
    )
    order = {group[0].key.measure: place for place, group in reversed(list(enumerate(result.groups)))}
    tables = []
    for title, means, note in parts:
        rows = [result.for_a_paper(each) for each in sorted(means, key=lambda each: order[each.key.measure])]
        tables += [PaperTable(title, _printed(pd.DataFrame(rows), []), note)] if rows else []
    return tables


def _of_means(result: Result[Any]) -> list[PaperTable]:
    if (means := result.more_tables.get("means")) is None:
        return []
    if not isinstance(result, Tested):
        return [PaperTable("means", _printed(means, []))]
    note, formats = "", {}
    if isinstance(result, Measures | RoiSweep):
        factors = " and ".join(filter(None, [result.term.column, result.term.other]))
        note = "" if result.term.is_slope else f"Means are the mixed model's marginal means, by {factors}."
    if isinstance(result, Measures) and len(means) < len(result.findings):
        note += f" These are the {len(means)} of {len(result.findings)} measures with the strongest evidence."
    if isinstance(result, Measures):
        note = " ".join([note, *impossible_means(result)])
    if isinstance(result, RoiSweep):
        formats = dict.fromkeys(("mean", "ci_low", "ci_high", "sd"), result.measure.amount)
        note = f"{result.measure.label}. {note} The SD is the model's, of single trials in all levels."
    if {"p_adjusted", "p_population"} <= {*means}:
        unused = "p_adjusted" if result.headline.can_generalise else "p_population"
        means = means.drop(columns=["p", unused], errors="ignore")
    return [PaperTable("means", _printed(means, result.term.cells, formats), note)]


def _of_a_model(result: ModelResult) -> list[PaperTable]:
    more, factors, measure = result.more_tables, list(result.request.crossed), result.measure
    amounts: Formats = dict.fromkeys(("mean", "ci_low", "ci_high", "limit"), measure.amount)
    amounts = {**amounts, "share_reached": "{:.1%}".format}
    size = "{:.2f}".format if result.is_logged else lambda value: measure.change(value, with_unit=False)
    sizes: Formats = dict.fromkeys(("ratio", "difference", "ci_low", "ci_high"), size)
    unit = "percentage points" if measure.unit == "%" else measure.unit
    in_unit = f"Differences are in {unit}. " if unit and not result.is_logged else ""
    note = f"These are the model's {'geometric' if result.is_logged else 'marginal'} means."
    cells = _printed(more["means"].drop(columns="df"), factors, amounts)
    if len(factors) > 1:
        levels = _printed(_of_levels(result, more["marginal means"]), [], amounts)
        tables = [PaperTable("means of each level", levels, note), PaperTable("means of each cell", cells)]
    else:
        tables = [PaperTable("means", cells, note)]
    if not result.effects:
        return tables
    effects = result.table.assign(effect=[" × ".join(each.names) for each in result.effects])
    has_slope = any(each.is_covariate and not result.levels[each.names[0]] for each in result.effects)
    slopes = (
        "For a covariate of numbers, the size is its slope: the change for each unit. " if has_slope else ""
    )
    tables.append(
        PaperTable("effects", _printed(effects, [], sizes), f"{in_unit}{slopes}Tests are of type III.")
    )
    for name, order in (("contrasts", 1), ("simple effects", 2)):
        # They follow up an effect, so without one they stay in their file.
        is_found = any(len(each.names) >= order and reach_of(result, each) for each in result.effects)
        if name in more and len(more[name]) > 1 and is_found:
            note = f"{in_unit}Each is the first level against the second. Intervals are adjusted as p is."
            tables.append(PaperTable(name, _printed(more[name].drop(columns="p"), [], sizes), note))
    return tables


def _of_levels(result: ModelResult, means: pd.DataFrame) -> pd.DataFrame:
    """Each factor's levels, from the table of marginal means, which has a column for each factor and then numbers."""
    factors = result.request.crossed
    means = means[means["effect"].isin(factors)]
    levels = means.iloc[:, 1 : 1 + len(factors)].bfill(axis="columns").iloc[:, 0]
    numbers = means.loc[:, "mean":].drop(columns="df")
    return pd.concat([means["effect"].rename("factor"), levels.rename("level"), numbers], axis="columns")


def _printed(table: pd.DataFrame, labels: list[str], formats: Formats | None = None) -> pd.DataFrame:
    """labels: columns whose names are the user's own, and stay as they are."""
    table = table.drop(columns=_NOT_PRINTED, errors="ignore")
    texts = pd.DataFrame(as_texts(table))
    for column, written in {**_STATISTICS, **(formats or {})}.items():
        if column in texts and column not in labels:
            texts[column] = [
                "–" if pd.isna(each) else written(each).replace("-", "−") for each in table[column]
            ]
    if {"ci_low", "ci_high"} <= {*texts}:
        texts["ci_low"] = ("[" + texts["ci_low"] + ", " + texts["ci_high"] + "]").replace("[–, –]", "–")
        texts = texts.drop(columns="ci_high").rename(columns={"ci_low": "95% CI"})
    return texts.rename(columns=lambda column: column if column in labels else _heading(column))


def _heading(column: str) -> str:
    is_identifier = re.fullmatch(r"\w+", column)
    return _HEADINGS.get(column) or capitalised(column.replace("_", " ") if is_identifier else column)
