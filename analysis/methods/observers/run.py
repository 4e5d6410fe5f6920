"""Decoding observers, from a study to a stored result."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal

from analysis._base.errors import GazediffError, listed
from analysis._base.progress import Reporter
from analysis._base.setting import Setting
from analysis.methods.observers.problem import problem_of
from analysis.methods.observers.result import ObserversResult
from analysis.methods.observers.settings import OBSERVER_SHUFFLES, FeatureSet, ObserverSettings
from analysis.pipeline.request import Request, ShuffleCount
from analysis.question.comparison import IDENTITY, Comparison, check_names
from analysis.question.cutting import FixationNumbers, WindowMs
from analysis.question.selection import select
from analysis.study.model import Study


def decode_observers(
    study: Study,
    decode: str = "participant",
    *,
    levels: Iterable[str] = (),
    where: Mapping[str, str] | Iterable[tuple[str, str]] = (),
    window_ms: WindowMs | None = None,
    fixation_numbers: FixationNumbers | None = None,
    time_from: str = "",
    search: str = "short",
    features: str = "paper",
    shuffles: int = OBSERVER_SHUFFLES,
    seed: int = 0,
    report: Reporter | None = None,
) -> ObserversResult:
    """Recognise from a trial's gaze who is looking, or which of two levels it has, as Lee et al. did.

    People are recognised on images that were held out, and levels in participants who were held out.

    Parameters
    ----------
    {ObserversRequest}
    decode
        "participant", or a factor's name.
    levels
        The two levels to tell apart, if the factor has more.
    where, window_ms, fixation_numbers, time_from
        Filters, as in `Comparison`.

    Returns
    -------
    ObserversResult
        The accuracy of each classifier, and one test.

    Examples
    --------
    >>> two_images = {"stimulus": ["street", "park"]}
    >>> decode_observers(study, "participant", where=two_images, shuffles=199).chance
    0.1
    """
    decode, levels = decode.lower(), tuple(levels)
    if decode == IDENTITY and levels:
        raise GazediffError("Levels belong to a factor. To choose participants, filter by 'participant'.")
    if decode != IDENTITY and decode not in study.factors:
        raise GazediffError(f"There is no factor '{decode}'. Decode {listed([IDENTITY, *study.factors])}.")
    comparison = Comparison(decode, levels, where, window_ms, fixation_numbers, time_from=time_from)
    settings: dict[str, Any] = {
        "decode": decode if decode == IDENTITY else "levels",
        "search": search,
        "features": features,
    }
    return ObserversRequest(comparison=comparison, shuffles=shuffles, seed=seed, **settings).run(
        study, report
    )


@dataclass(frozen=True, kw_only=True, repr=False)
class ObserversRequest(Request[ObserversResult]):
    """The settings of one run of `decode_observers`.

    Parameters
    ----------
    {ObserversRequest}

    Examples
    --------
    >>> two_images = Comparison(where={"stimulus": ["street", "park"]})
    >>> ObserversRequest(comparison=two_images, shuffles=199).run(study).folds
    2
    """

    # The function and the command take a factor's name, and make the comparison of it.
    decode: Annotated[
        Literal["participant", "levels"],
        Setting("who is looking, or the comparison's levels", flag=None, argument=None, label="Decode"),
    ] = "participant"
    search: Annotated[
        Literal["short", "paper"],
        Setting(
            "how widely the classifiers are tuned; paper tries the whole grid, which takes hours",
            label="Tuning",
            choices={"short": "Short", "paper": "The paper's whole grid (hours)"},
        ),
    ] = "short"
    features: Annotated[
        FeatureSet,
        Setting(
            "the features; order adds the order and direction of movements, and which region follows which",
            label="Features",
            choices={"paper": "The paper's", "order": "With order"},
        ),
    ] = "paper"
    shuffles: ShuffleCount = OBSERVER_SHUFFLES

    name = "observers"
    title = "Observers"
    result_type = ObserversResult
    is_slow = True
    is_symmetric = True

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.decode == IDENTITY or not self.comparison.column:
            object.__setattr__(self, "comparison", self.comparison.filters_only)

    def data_of(self, study: Study) -> object:
        return study.fingerprint, study.samples and study.samples.fingerprint

    def compute(self, study: Study, report: Reporter) -> ObserversResult:
        from analysis.methods.observers.validation import validate  # scikit-learn takes seconds to load.

        asked = self.comparison
        check_names(study, asked.where)
        levels = () if asked.factor == IDENTITY else select(study, asked).term.levels
        if len(levels) > 2 or asked != replace(asked.filters_only, factor=asked.column, levels=asked.levels):
            raise GazediffError(
                f"Observers are decoded from two levels of one factor. Choose two of {listed(levels)}, or ask compare "
                "(the Overview), which answers any question."
            )
        settings = ObserverSettings(
            asked.factor, levels, asked.where, self.search, self.draws, asked.timing, self.features
        )
        return validate(problem_of(study, settings), settings, report)
