"""A request says everything about a run. It is the job, the store's key, the address and the script's line."""

from contextlib import suppress
from dataclasses import dataclass, is_dataclass, replace
from typing import Annotated, Any, ClassVar, Generic, Literal, Self, TypeVar

from annotated_types import Interval

from analysis._base.checked import changed_fields, check_fields, short_repr
from analysis._base.errors import GazediffError
from analysis._base.files import digest
from analysis._base.progress import Reporter, progress_bar
from analysis._base.records import record_from
from analysis._base.setting import Setting, unused_defaults
from analysis._base.source import code_digest
from analysis.content.kind_shares import kinds_content, names_a_kind
from analysis.inference.shuffles import DEFAULT_SHUFFLES, MAX_SHUFFLES, Shuffles
from analysis.migrations import OLD_METHOD_VERSIONS
from analysis.pipeline.result import Result
from analysis.pipeline.store import Store, key_of
from analysis.question.comparison import Comparison
from analysis.question.event_words import event_step
from analysis.question.salience.maps import content_of, maps_named
from analysis.question.spelling import spelt_one_way
from analysis.study.model import Study

Answer = TypeVar("Answer", bound=Result[Any])
ShuffleCount = Annotated[
    int, Interval(ge=1, le=MAX_SHUFFLES), Setting("how many times the labels are shuffled", label="Shuffles")
]
# For a method that shuffles nothing, or draws nothing at all at random.
_UNUSED = Setting("not used: nothing is drawn at random", argument=None, is_unused=True)
NoShuffles = Annotated[ShuffleCount, _UNUSED]
NoSeed = Annotated[int, _UNUSED]


@dataclass(frozen=True, kw_only=True, repr=False)
class Request(Generic[Answer]):
    """Everything about one run of a method. Each method's function makes its own kind of request, and runs it.

    `run(study)` gives the result, and `stored(study)` gives it only if a saved study has it already.
    `run_before(study)`, on the class, lists the requests that were run on the study's present data. A new method is a
    subclass with a `compute`, and with settings that each have a `Setting` and a default.

    Parameters
    ----------
    {Request}

    Examples
    --------
    >>> request = CompareRequest(comparison=comparison)
    >>> result = request.run(study)
    >>> request.stored(study).answer == result.answer
    True
    """

    comparison: Annotated[Comparison, Setting("the question, and the fixations that count", flag=None)]
    shuffles: ShuffleCount = DEFAULT_SHUFFLES
    seed: Annotated[
        int, Interval(ge=0, le=2**63 - 1), Setting("the seed of every random draw", label="Seed")
    ] = 0

    name: ClassVar[str]
    title: ClassVar[str]
    result_type: ClassVar[Any]
    # Whether its comparison has a factor or a slope. Pages and reports choose their methods by this.
    takes_term: ClassVar[Literal["always", "either", "never"]] = "either"
    is_stored: ClassVar[bool] = True
    is_slow: ClassVar[bool] = False  # run only when asked for, and never by a report
    is_symmetric: ClassVar[bool] = False  # the levels' order does not matter, so all orders are one run

    def __post_init__(self) -> None:
        check_fields(self)
        vars(self).update(unused_defaults(type(self)))  # type: ignore[arg-type]
        if self.takes_term == "never":
            object.__setattr__(self, "comparison", self.comparison.without_term)

    @classmethod
    def serves(cls, has_term: bool) -> bool:
        return cls.takes_term != ("never" if has_term else "always")

    def require_term(self) -> None:
        """Refuses if it needs a factor or a slope, and has neither."""
        if self.takes_term == "always" and not self.comparison.column:
            raise GazediffError(f"‘{self.title}’ needs a comparison: name a factor, or a slope.")

    def __repr__(self) -> str:
        return short_repr(self)

    @property
    def draws(self) -> Shuffles:
        return Shuffles(self.shuffles, self.seed)

    @property
    def settings_in_words(self) -> list[str]:
        """Those that are not the default, and short enough for a heading."""
        texts = {
            name: " and ".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
            for name, value in without_defaults(self).items()
            if name != "comparison"
        }
        return [f"{name.replace('_', ' ')} {text}" for name, text in texts.items() if len(text) < 60]

    def preparation(self, study: Study) -> list[str]:
        """Sentences on what a setting that several methods share did, for the methods text and the account."""
        return [event_step(study, self.comparison.time_from)] if self.comparison.time_from else []

    def compute(self, study: Study, report: Reporter) -> Answer:
        raise NotImplementedError

    def suits(self, study: Study) -> bool:
        """Whether a report runs it unasked."""
        return not self.is_slow

    def completed(self, study: Study) -> Self:
        """With whatever it leaves to the study, such as the saved ROIs, written out."""
        return self

    def data_of(self, study: Study) -> object:
        """Changes whenever the data that it reads do."""
        settings = str(self.as_json())
        maps = content_of(study, maps_named(study, settings))
        if names_a_kind(settings):
            return study.fingerprint, maps, kinds_content(study)
        return (study.fingerprint, maps) if maps else study.fingerprint

    def assumptions(self, study: Study) -> object:
        """What else of the study it reads. When that changes it is still the same run, but is computed again."""
        return None

    def run(self, study: Study, report: Reporter | None = None) -> Answer:
        """The stored result, or else a new one, which is stored. Without `report`, long runs show a bar."""
        if not isinstance(study, Study):
            raise GazediffError(
                f"study must be a Study, as open_study or study_from_table gives, not a {type(study).__name__}."
            )
        self.require_term()
        if (result := self.stored(study)) is not None:
            return result
        with progress_bar(report) as reporter:
            result = (self._spelt_one_way(study) if self.is_symmetric else self).compute(study, reporter)
        if self.is_stored:
            self._store(study).save(self.key(study), result, label=self.as_json())
        return result.attached(self, study)

    def stored(self, study: Study) -> Answer | None:
        result = self._store(study).load(self.key(study), self.result_type) if self.is_stored else None
        return None if result is None else result.attached(self, study)

    @classmethod
    def run_before(cls, study: Study) -> list[Self]:
        """The requests of this method that were run on the study's present data, the oldest first.

        `stored` gives None for those that other code computed.
        """
        return list(
            dict.fromkeys(request for key, request in cls._runs(study) if request._has_key(key, study))
        )

    @classmethod
    def run_on_other_data(cls, study: Study) -> list[Self]:
        """A request for each run on ROIs or data that have changed since."""
        return [request for key, request in cls._runs(study) if not request._has_key(key, study)]

    @classmethod
    def _runs(cls, study: Study) -> list[tuple[str, Self]]:
        runs = []
        for key, label in Store(study).labels(cls.name).items():
            with suppress(ValueError):  # Of settings that no longer exist.
                runs.append((key, record_from(label, cls)))
        return runs

    def _has_key(self, key: str, study: Study) -> bool:
        try:
            own, asked = self.key(study), (self.completed(study).as_json(), self.data_of(study))
        except ValueError:  # Its ROIs are gone.
            return False
        return key in (own, *(key_of(self.name, old, *asked) for old in OLD_METHOD_VERSIONS))

    def as_json(self) -> dict[str, Any]:
        """Without defaults, so that a new setting changes no key."""
        return without_defaults(self)

    def key(self, study: Study) -> str:
        """The same for any code, so that a new result takes the place of one that other code computed."""
        return key_of(self.name, self._spelt_one_way(study).completed(study).as_json(), self.data_of(study))

    def _spelt_one_way(self, study: Study) -> Self:
        return replace(self, comparison=spelt_one_way(study, self.comparison, in_any_order=self.is_symmetric))

    def _store(self, study: Study) -> Store:
        code = code_digest(*(base.__module__ for base in type(self).__mro__))
        assumed = self.assumptions(study)
        if study.kinds and names_a_kind(str(self.as_json())):  # Its stored words may have their names.
            assumed = assumed, study.kinds.names
        return Store(study, code=digest(code, assumed) if assumed else code)


def without_defaults(value: Any) -> Any:
    """As plain data. A shape's `kind` is kept, since it tells its class."""
    if is_dataclass(value):
        kind = {"kind": value.kind} if hasattr(value, "kind") else {}
        return kind | {name: without_defaults(each) for name, each in changed_fields(value).items()}
    return [without_defaults(each) for each in value] if isinstance(value, tuple) else value
