"""What a study keeps of each ROI that was found from examples. Its shapes are saved like any other ROI's."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from analysis._base.files import digest
from analysis._base.records import record_bytes, record_from
from analysis.study.changes import SavedFile, change
from analysis.study.model import Study
from analysis.study.rois.names import name_key
from analysis.study.rois.shapes import Roi

BY_HAND = "by hand"  # a mark that no shapes have, so the picture stays a person's whatever is on it


class Example(NamedTuple):
    """A point that is, or is not, on the thing that an ROI should outline.

    Parameters
    ----------
    stimulus
        The image's name.
    x, y
        The point, in the image's pixels from its top-left corner.
    is_thing
        Whether the point is on the thing.

    Examples
    --------
    >>> Example("street", 320, 70)
    Example(stimulus='street', x=320, y=70, is_thing=True)
    """

    stimulus: str
    x: float
    y: float
    is_thing: bool = True


@dataclass(frozen=True)
class Check:
    """Answers about fixations that were drawn at random from inside the outlines, and from outside them."""

    inside: tuple[Example, ...]
    outside: tuple[Example, ...]
    share_inside: float  # of all fixations
    shapes: str  # the `mark_of` all the shapes that were checked


@dataclass(frozen=True)
class Search:
    """How one ROI was found.

    examples: those behind the saved outlines.
    draft: the examples as they have been changed since, if they have.
    marks: for each picture that was searched, the `mark_of` the model's shapes. Any others there are a person's.
        `BY_HAND` for one that was left alone.
    earlier_marks: those of the outlines before, only while new ones are being saved.
    doubts: for each picture, the share of its fixations that the model expects to have put on the wrong side.
    """

    name: str
    examples: tuple[Example, ...] = ()
    draft: tuple[Example, ...] | None = None
    marks: dict[str, str] = field(default_factory=dict)
    earlier_marks: dict[str, str] = field(default_factory=dict)
    doubts: dict[str, float] = field(default_factory=dict)
    check: Check | None = None

    def is_by_hand(self, picture: str, shapes: Sequence[Roi]) -> bool:
        """Whether someone drew, changed or deleted shapes there. `shapes` are all that the ROI has on it."""
        if picture not in self.marks:
            return bool(shapes)
        return mark_of(shapes) not in (self.marks[picture], self.earlier_marks.get(picture))


def mark_of(rois: Iterable[Roi]) -> str:
    """Changes with any of their numbers. It is saved, so it must stay the same in later releases."""
    return digest(sorted(repr((roi.stimulus, *vars(roi.shape).values())) for roi in rois))[:12]


_Searches = tuple[Search, ...]


@lru_cache(maxsize=2)
def _parsed(content: bytes) -> _Searches:
    return record_from(content, _Searches)


SEARCHES: SavedFile[_Searches] = SavedFile(
    name="found_rois.json",
    empty=(),
    parse=_parsed,
    to_bytes=lambda searches: record_bytes(searches, _Searches) if searches else None,
    things=lambda searches: {f"the examples of '{each.name}'": each for each in searches},
    cure="Put back a whole copy. Or delete it, which keeps the outlines and forgets that a model drew them.",
    needs_same_data=False,
)


def saved_searches(study: Study) -> _Searches:
    return SEARCHES.read(study.folder) if study.folder else ()


def searches_behind(study: Study, rois: Sequence[Roi]) -> _Searches:
    names = {name_key(roi.name) for roi in rois}
    return tuple(each for each in saved_searches(study) if name_key(each.name) in names)


def search_for(study: Study, name: str) -> Search:
    """An empty one, if none is saved."""
    return _among(saved_searches(study), name)


def _among(searches: _Searches, name: str) -> Search:
    return next((each for each in searches if name_key(each.name) == name_key(name)), Search(name))


def change_search(study: Study, name: str, changed: Callable[[Search], Search]) -> None:
    """`changed` is given the search as it is under the lock."""

    def with_change(searches: _Searches) -> _Searches:
        old = _among(searches, name)
        by_name = {each.name: each for each in searches} | {old.name: changed(old)}
        return tuple(each for each in by_name.values() if each.examples or each.draft)

    change(study, SEARCHES, with_change, checks_itself=True)


def forget_searches(study: Study, names: Iterable[str]) -> None:
    for name in names:
        change_search(study, name, lambda old: Search(old.name))
