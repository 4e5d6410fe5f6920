"""Changing a saved study's exclusions and cleaning rules."""

from collections.abc import Callable
from dataclasses import replace

from analysis._base.checked import checked
from analysis._base.errors import GazediffError
from analysis._base.files import changing
from analysis.study.cleaning import cleaned
from analysis.study.cleaning_rules import NO_CLEANING, Cleaning
from analysis.study.exclusions import Exclusion
from analysis.study.folder import (
    Exclusions,
    read_cleanings,
    read_exclusions,
    write_cleanings,
    write_exclusions,
)
from analysis.study.model import Study


def exclude(study: Study, exclusion: Exclusion) -> Study:
    """Save the exclusion with the study, and return the study under it."""
    if not study.excluded_by(exclusion).any():
        raise GazediffError(f"No fixation matches the exclusion of {exclusion.describe()}.")
    if exclusion.lapses_in(study.fixations):
        raise GazediffError(f"The study does not have all of {exclusion.describe()}. Check their spelling.")
    return _changed(study, lambda saved: tuple(dict.fromkeys([*saved, exclusion])))


def include_again(study: Study, exclusion: Exclusion) -> Study:
    return _changed(study, lambda saved: tuple(each for each in saved if each != exclusion))


def clean(study: Study, cleaning: Cleaning) -> Study:
    """Save these rules in place of the study's, and return the study under them. `cleaning_counts` previews them."""
    if (
        cleaned(study, checked("cleaning", cleaning, Cleaning)).is_removed | study.excluded | study.blank
    ).all():
        raise GazediffError("These cleaning rules would leave no fixation.")
    if study.folder:
        with changing(study.folder):
            if (saved := read_cleanings(study.folder))[-1:] != (cleaning,):
                write_cleanings(study.folder, (*saved, cleaning))
    return replace(study, cleaning=cleaning)


def undo_cleaning(study: Study) -> Study:
    """Go back to the rules that held before the last change."""
    if study.folder is None:
        return replace(study, cleaning=NO_CLEANING)
    with changing(study.folder):
        if not (saved := read_cleanings(study.folder)):
            raise GazediffError("There are no cleaning rules to undo.")
        write_cleanings(study.folder, saved[:-1])
    return replace(study, cleaning=(NO_CLEANING, *saved)[-2])


def _changed(study: Study, change: Callable[[Exclusions], Exclusions]) -> Study:
    if study.folder is None:
        return replace(study, exclusions=change(study.exclusions))
    with changing(study.folder):
        exclusions = change(read_exclusions(study.folder))
        write_exclusions(study.folder, exclusions)
    return replace(study, exclusions=exclusions)
