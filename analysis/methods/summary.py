"""The study's data as a method's result, so that they can be pinned and reported like one."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from analysis._base.progress import Reporter
from analysis._base.records import read_record
from analysis._base.words import counted, joined
from analysis.importing.importer import IMPORT_FILE, SavedImport
from analysis.importing.settings import ImportSettings
from analysis.pipeline.request import Request
from analysis.pipeline.result import Result
from analysis.question.covariates import LONGEST_SACCADE_MS, lost_in_trials
from analysis.question.cutting import Fate, cut
from analysis.study.cleaning import cleaned, cleaning_counts
from analysis.study.model import Study
from analysis.study.quality import quality_of
from analysis.study.summary import describe_study

_REASONS = {
    Fate.EXCLUDED: "that were excluded",
    Fate.NOT_SHOWN: "before or after the image",
    Fate.CLEANED: "by the cleaning rules",
    Fate.BLANK: "without a position",
    Fate.OFF_IMAGE: "off the image",
}


def to_add(what: str) -> str:
    """Marks what only the author knows."""
    return f"[AUTHOR: {what}]"


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Summary(Result["SummaryRequest"]):
    @property
    def answer(self) -> str:
        return describe_study(self.study)[0]

    @property
    def detail(self) -> str:
        return " ".join(describe_study(self.study)[1:4])

    @property
    def table(self) -> pd.DataFrame:
        return quality_of(self.study).participants.reset_index()

    @property
    def cites(self) -> tuple[str, ...]:
        return (
            ("Dunn et al., 2024", "Salvucci & Goldberg, 2000")
            if self.study.detector
            else ("Dunn et al., 2024",)
        )

    def methods(self) -> str:
        """The items that a paper on eye tracking should report, as far as the files give them."""
        return "\n\n".join(
            " ".join(filter(None, part(self.study))) for part in (_participants, _apparatus, _processing)
        )

    def results(self) -> str:
        return ""


@dataclass(frozen=True, kw_only=True, repr=False)
class SummaryRequest(Request[Summary]):
    """A description of the study's participants, apparatus and data, for a methods section.

    Parameters
    ----------
    {SummaryRequest}

    Examples
    --------
    >>> print(SummaryRequest(comparison=Comparison()).run(study).methods())
    These data are simulated. The whole study has 80 trials of 10 participants on 4 images...
    """

    name = "participants"
    title = "Data"
    is_stored = False

    def compute(self, study: Study, report: Reporter) -> Summary:
        return Summary()


def _participants(study: Study) -> list[str]:
    people = study.trials.drop_duplicates("participant")
    lines = [
        "These data are simulated." if study.simulated else "",
        f"The whole study has {counted(len(study.trials), 'trial')} of {counted(len(people), 'participant')} "
        f"on {counted(len(study.stimuli), 'image')}.",
    ]
    for name in [each for each in study.factors if study.columns[each].belongs_to == "participant"][:6]:
        values = people[name]
        if study.columns[name].is_number and values.nunique() > 4:
            lines.append(f"Their {name} was M = {values.mean():.1f}, SD = {values.std():.1f}.")
        elif 1 < values.nunique() <= 8:
            counts = values.value_counts(sort=False)
            lines.append(
                f"By {name}: {joined([f'{level} (n = {n})' for level, n in counts[counts > 0].items()], 8)}."
            )
    return [*lines, to_add("recruitment, vision, consent and ethics approval; the task and instructions")]


def _distinct(values: Iterable[Any]) -> list[Any]:
    return [each for each in dict.fromkeys(values) if each is not None]


def _import_settings(study: Study) -> ImportSettings:
    """What the user said at the import, where the study keeps it."""
    saved = study.folder and read_record(study.folder / IMPORT_FILE, SavedImport)
    return saved.settings if saved else ImportSettings()


def _apparatus(study: Study) -> list[str]:
    def known(name: str, form: str, lack: str, given: str | None = None) -> str:
        return (
            " or ".join(
                form.format(each) for each in _distinct(getattr(each, name) for each in study.setups)[:3]
            )
            or given
            or to_add(lack)
        )

    settings = _import_settings(study)
    given_px = "{} × {} pixels".format(*settings.screen_px) if settings.screen_px else None
    screen = known("screen_px", "{0[0]} × {0[1]} pixels", "resolution", given_px)
    has_geometry = settings.screen_width_cm and settings.distance_cm
    sizes = _distinct(f"{each.width_px} × {each.height_px}" for each in study.stimuli.values())
    shown_ms = study.shown_ms[~np.isnan(study.shown_ms)]
    lines = [
        f"Gaze was recorded with {known('tracker', '{}', 'tracker')} (software: "
        f"{known('software', '{}', 'name and version')}) at "
        f"{known('rate_hz', '{:g} Hz', 'sampling rate')}. The eye analysed was: "
        f"{known('eye', '{}', 'left, right or both')}.",
        f"The screen had {screen}, and the images {joined(sizes[:3])} pixels"
        + (f", among {len(sizes):,} sizes." if len(sizes) > 3 else "."),
        f"The screen was {settings.screen_width_cm:g} cm wide, and {settings.distance_cm:g} cm away."
        if has_geometry
        else "",
        f"One degree spanned {study.px_per_degree:g} image pixels."
        if study.px_per_degree
        else "The visual angle was unknown, so 1/30 of an image's longer side stands for 1° below.",
        f"Images were shown for a median of {np.median(shown_ms):,.0f} ms."
        if len(shown_ms)
        else to_add("viewing time"),
    ]
    errors = {
        name: [error for each in study.setups if (error := getattr(each, f"{name}_error_deg")) is not None]
        for name in ("calibration", "validation")
    }
    lines += [
        f"The mean {name} error was {np.mean(own):.2f}° ({min(own):.2f}° to {max(own):.2f}° by file)."
        for name, own in errors.items()
        if own
    ]
    unknown = "precision" if any(errors.values()) else "measured accuracy and precision"
    return [
        *lines,
        to_add(
            f"{'' if has_geometry else 'screen size and distance, '}head restraint, lighting, the calibration "
            f"procedure, and {unknown}; see Dunn et al., 2024"
        ),
    ]


def _losses(study: Study) -> str:
    lost, with_gaps = quality_of(study).trials["lost"].mean(), lost_in_trials(study).mean()
    if lost or study.samples or study.recorded_trials["blink_ms"].notna().any():
        gaps = (
            f", or {with_gaps:.1%} if long gaps between fixations count" if with_gaps > lost + 0.001 else ""
        )
        return f"Over the whole study, on average {lost:.1%} of a trial's data was lost{gaps}."
    if study.has("onset") and study.has("duration"):
        return (
            f"The data mark no loss; over the whole study, gaps of over {LONGEST_SACCADE_MS:g} ms between fixations "
            f"took {with_gaps:.1%} of a trial."
        )
    return to_add("data loss")


def _edges(study: Study) -> list[str]:
    """What was done where the image appeared and where it went, at the import or since."""
    if not study.has("onset"):
        return []
    onset_ms, parts = study.fixations["onset"], cut(study)
    whole_ms = cleaned(study, study.cleaning).duration_ms
    is_cut = (parts.fate == Fate.KEPT) & ((onset_ms < 0) | (parts.duration_ms <= whole_ms - 1))
    was_cut = any(note.startswith("Cut at the picture's") for note in study.notes)
    dropped = sum(
        counts.get("begun before the picture", 0)
        for each in study.accounts
        for counts in (each.left_out, each.fixations_left_out)
    )
    starts_at_0 = (onset_ms.groupby(study.trial_id).min().dropna() == 0).all()
    began_earlier = (study.recorded_trials["early_ms"] > 0).any()
    return [
        "In every trial, time 0 is the start of the first fixation."
        if starts_at_0 and not began_earlier
        else "",
        f"On import, we dropped {counted(dropped, 'fixation')} that began before the image appeared."
        if dropped
        else "",
        "Fixations were cut to the time for which the image was shown." if was_cut or is_cut.any() else "",
    ]


def _left_out(study: Study) -> str:
    """A sentence on the fixations that were left out. It gives the same reasons, in the same order, as an analysis."""
    counts = np.bincount(cut(study).fate, minlength=len(Fate))
    fixations = counted(len(study.fixations), "fixation")
    if not (left_out := [f"{counts[fate]:,} {why}" for fate, why in _REASONS.items() if counts[fate]]):
        return f"All {fixations} lay on the image."
    return (
        f"Of {fixations}, we left out {joined(left_out)}. That leaves {counts[Fate.KEPT]:,} in all, of which each "
        "analysis took those of the trials that it compares."
    )


def _processing(study: Study) -> list[str]:
    if study.detector:
        found = f"Fixations were detected by {study.detector.describe()} (Salvucci & Goldberg, 2000)."
    else:
        found = f"Fixations were taken as exported {to_add('the detection algorithm and its settings')}."
    lines = [
        found,
        _losses(study),
        *_edges(study),
        _left_out(study),
    ]
    if study.cleaning.rules:
        counts = cleaning_counts(study, study.cleaning).itertuples()
        lines.append(
            f"Cleaning rules: {'; '.join(f'{each.rule} ({each.fixations:,} fixations)' for each in counts)}."
        )
    return [
        *lines,
        *(
            [f"Excluded: {each.describe()}." for each in study.exclusions]
            or ["No participant or trial was excluded by hand."]
        ),
    ]
