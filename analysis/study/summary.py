"""A study in a few sentences."""

from analysis._base.words import counted, joined
from analysis.study.model import Study
from analysis.study.set_aside import set_aside_in

_MOST_FACTORS = 10


def describe_study(study: Study, is_part: bool = False) -> list[str]:
    """Describe the data. `is_part` says that they are only some of a study's, so a factor may have more levels."""
    counts = [
        counted(len(study.levels("participant")), "participant"),
        counted(len(study.stimuli), "image"),
        counted(len(study.fixations), "simulated fixation" if study.simulated else "fixation"),
    ]
    varying = [
        name
        for name in study.factors
        if (is_part or len(study.levels(name)) > 1) and name not in study.fixation_columns
    ]
    factors = [f"{name} ({joined(study.levels(name))})" for name in varying[:_MOST_FACTORS]]
    if len(varying) > _MOST_FACTORS:
        factors.append("and more")
    lines = [
        f"{joined(counts)}.",
        f"Factors: {'; '.join(factors)}."
        if factors
        else "There is no factor to compare: add a column such as 'condition'.",
        f"{study.blank.sum():,} blank and {study.off_image.sum():,} off-image fixations stay in the table "
        "and out of every analysis.",
    ]
    if study.exclusions or study.cleaning.rules:
        lines.append(" ".join(set_aside_in(study).sentences))
    if study.fixation_columns:
        lines.append(
            f"These are not factors, since they change within trials: {joined(study.fixation_columns)}."
        )
    if samples := study.samples:
        lost = samples.lost.sum() / len(samples.values)
        lines.append(
            f"{counted(len(samples.values), 'sample')} in {counted(len(samples.trials), 'trial')}, {lost:.1%} lost."
        )
    if study.recorded is not None and study.recorded["blink_ms"].sum() > 0:
        timed = study.recorded.dropna(subset=["blink_ms", "shown_ms"])
        blinks = f"{study.recorded['blink_ms'].sum() / 1_000:,.1f} s"
        share = (
            f", {timed['blink_ms'].sum() / timed['shown_ms'].sum():.1%} of the time," if len(timed) else ""
        )
        lines.append(f"{blinks}{share} are lost to blinks.")
    if study.detector:
        lines.append(f"Fixations are detected by {study.detector.describe()}.")
    lines += [*study.notes, *study.exclusion_notes]
    if study.px_per_degree:
        lines.append(f"{study.px_per_degree:g} pixels per degree.")
    else:
        lines.append(
            "Pixels per degree are not given: 1/30 of an image's longer side will stand for a degree."
        )
    if bare := [name for name, stimulus in study.stimuli.items() if stimulus.picture is None]:
        lines.append(f"No picture for {joined(bare)}.")
    return lines
