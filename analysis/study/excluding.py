"""Changing a saved study's exclusions and cleaning rules."""

from dataclasses import dataclass, replace

from analysis._base.checked import checked
from analysis._base.errors import GazediffError
from analysis._base.files import digest
from analysis._base.records import read_record, write_record
from analysis.study.changes import change
from analysis.study.choices import CLEANINGS, EXCLUSIONS, Cleanings, Exclusions, with_own_choices
from analysis.study.cleaning import cleaned
from analysis.study.cleaning_rules import NO_CLEANING, Cleaning
from analysis.study.exclusions import Exclusion
from analysis.study.folder import open_study
from analysis.study.model import Study

NUMBERS_FILE = "exclusion_numbers.json"


@dataclass(frozen=True)
class _Numbered:
    digests: tuple[str, ...]  # of the exclusions up to the last taking back, in the order of their numbers


def exclude(study: Study, exclusion: Exclusion) -> Study:
    """Set data aside, and save that with the study. The data themselves are kept.

    Parameters
    ----------
    study
        The study.
    exclusion
        Which data, and why.

    Returns
    -------
    Study
        The study under that exclusion.

    Examples
    --------
    >>> asleep = Exclusion("fell asleep", where={"participant": "S3"})
    >>> len(exclude(save_study(study, "copy"), asleep).exclusions)
    1
    """

    def with_it(saved: Exclusions) -> Exclusions:
        # A study does not open with an exclusion that its folder's data lack, whatever those in memory have.
        now = open_study(study.folder) if study.folder else study
        takes_a_trial = exclusion.takes_whole_trials and exclusion.rows(now.recorded_trials).any()
        if not (takes_a_trial or now.excluded_by(exclusion).any()):
            raise GazediffError(f"No fixation matches the exclusion of {exclusion.describe()}.")
        if exclusion.lapses_in(now.fixations, now.recorded_trials):
            raise GazediffError(
                f"The study does not have all of {exclusion.describe()}. Check their spelling."
            )
        return tuple(dict.fromkeys([*saved, exclusion]))

    exclusions = change(study, EXCLUSIONS, with_it) if study.folder else with_it(study.exclusions)
    return replace(with_own_choices(study), exclusions=exclusions)


def include_again(study: Study, exclusion: Exclusion) -> Study:
    """Take an exclusion back.

    Parameters
    ----------
    study
        The study.
    exclusion
        One of its `exclusions`.

    Returns
    -------
    Study
        The study without that exclusion.

    Examples
    --------
    >>> asleep = Exclusion("fell asleep", where={"participant": "S3"})
    >>> include_again(exclude(save_study(study, "copy"), asleep), asleep).exclusions
    ()
    """

    def without_it(saved: Exclusions) -> Exclusions:
        if study.folder and exclusion in saved:
            write_record(study.folder / NUMBERS_FILE, _Numbered(_ever_made(study, saved)))
        return tuple(each for each in saved if each != exclusion)

    exclusions = change(study, EXCLUSIONS, without_it) if study.folder else without_it(study.exclusions)
    return replace(with_own_choices(study), exclusions=exclusions)


def numbered_exclusions(study: Study) -> dict[int, Exclusion]:
    """The exclusions by number.

    Each keeps its number when another is taken back, so that repeating `--undo N` cannot take back a second one.
    """
    numbers = {mark: number for number, mark in enumerate(_ever_made(study, study.exclusions), 1)}
    return dict(sorted((numbers[digest(each)], each) for each in dict.fromkeys(study.exclusions)))


def _ever_made(study: Study, present: Exclusions) -> tuple[str, ...]:
    earlier = read_record(study.folder / NUMBERS_FILE, _Numbered) if study.folder else None
    return tuple(dict.fromkeys([*(earlier.digests if earlier else ()), *map(digest, present)]))


def clean(study: Study, cleaning: Cleaning) -> Study:
    """Save cleaning rules in place of the study's own. `cleaning_counts` shows beforehand what they would take.

    Parameters
    ----------
    study
        The study.
    cleaning
        The rules.

    Returns
    -------
    Study
        The study under those rules.

    Examples
    --------
    >>> clean(save_study(study, "copy"), Cleaning(shortest_ms=120)).cleaning.shortest_ms
    120.0
    """
    if (
        cleaned(study, checked("cleaning", cleaning, Cleaning)).is_removed | study.excluded | study.blank
    ).all():
        raise GazediffError("These cleaning rules would leave no fixation.")
    if study.folder:
        change(study, CLEANINGS, lambda saved: saved if saved[-1:] == (cleaning,) else (*saved, cleaning))
        study.seen.outdated.discard(CLEANINGS.name)
    return replace(with_own_choices(study), cleaning=cleaning)


def undo_cleaning(study: Study) -> Study:
    """Go back to the cleaning rules that held before the last change.

    Parameters
    ----------
    study
        The study.

    Returns
    -------
    Study
        The study under the earlier rules. To go further back, undo on this one.

    Examples
    --------
    >>> cleaned = clean(save_study(study, "copy"), Cleaning(shortest_ms=120))
    >>> print(undo_cleaning(cleaned).cleaning.shortest_ms)
    None
    """
    if study.folder is None:
        return replace(study, cleaning=NO_CLEANING)

    def without_the_last(saved: Cleanings) -> Cleanings:
        if not saved:
            raise GazediffError("There are no cleaning rules to undo.")
        if CLEANINGS.name in study.seen.outdated:
            raise GazediffError(
                "The last change of the cleaning rules is undone already. To go further back, undo on the study "
                "that was returned, as in `study = undo_cleaning(study)`."
            )
        return saved[:-1]

    change(study, CLEANINGS, without_the_last)
    # Only the returned study may undo again, so that an undoing that is sent twice acts once.
    study.seen.outdated.add(CLEANINGS.name)
    return replace(with_own_choices(study), seen=replace(study.seen, outdated=set()))
