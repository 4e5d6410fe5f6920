"""An ROI that was found from examples, as it stands in the study now, and the sentences that describe it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from analysis._base.errors import GazediffError, listed
from analysis._base.words import counted
from analysis.content.accuracy import Share, accuracy_of, share_on_thing
from analysis.content.model import MODEL
from analysis.study.model import Study
from analysis.study.rois.names import name_key
from analysis.study.rois.saved import saved_rois
from analysis.study.rois.searches import Example, Search, mark_of, saved_searches, search_for
from analysis.study.rois.shapes import Roi


@dataclass(frozen=True, eq=False, repr=False)
class FoundRoi:
    """An ROI that a model outlined from examples, as `find_roi` and `found_roi` give it.

    Attributes
    ----------
    rois
        Its shapes on all pictures, including those that were drawn or corrected by hand.
    examples
        The examples that its outlines were made from.
    least_certain
        The images that nobody corrected, with the model's most doubtful first.
    by_hand
        The images on which a person drew, changed or deleted a shape. The model leaves them alone.
    accuracy
        The share of fixations that it labels rightly (`value`), with a 95% interval (`low` and `high`). It is None
        until `check_found_roi` has been given answers.
    answer
        One sentence on where it was found. `methods()` gives those for a methods section.

    Examples
    --------
    >>> found = find_roi(save_study(pictured, "copy"), "red disc", [("street", 320, 70)])
    >>> found.by_hand, len(found.least_certain)
    ([], 4)
    >>> found.methods()
    'The ROI ‘red disc’ was model-labelled: ... Its accuracy was not checked.'
    """

    study: Study
    search: Search
    rois: tuple[Roi, ...]

    @property
    def name(self) -> str:
        return self.search.name

    @property
    def examples(self) -> tuple[Example, ...]:
        return self.search.examples

    @cached_property
    def by_picture(self) -> dict[str, list[Roi]]:
        """Its shapes on each image. The list is empty where it has none."""
        shapes: dict[str, list[Roi]] = {name: [] for name in self.study.stimuli}
        for roi in self.rois:
            shapes.get(roi.stimulus, []).append(roi)
        return shapes

    @cached_property
    def by_hand(self) -> list[str]:
        return [name for name, shapes in self.by_picture.items() if self.search.is_by_hand(name, shapes)]

    @property
    def not_searched(self) -> list[str]:
        """The images that have no picture or were added since, and on which nothing was drawn."""
        return [name for name, own in self.by_picture.items() if not own and name not in self.search.marks]

    @property
    def least_certain(self) -> list[str]:
        doubts, settled = self.search.doubts, set(self.by_hand)
        open_to_doubt = (name for name in self.study.stimuli if name in doubts and name not in settled)
        return sorted(open_to_doubt, key=lambda name: -doubts[name])

    @property
    def accuracy(self) -> Share | None:
        return accuracy_of(self.search.check) if self.search.check else None

    @property
    def is_checked_as_it_is(self) -> bool:
        """Whether its accuracy was checked, and no shape has changed since."""
        return self.search.check is not None and self.search.check.shapes == mark_of(self.rois)

    @property
    def answer(self) -> str:
        count = sum(map(bool, self.by_picture.values()))
        searched = len(self.by_picture) - len(self.not_searched)
        answer = f"‘{self.name}’ is outlined on {count:,} of {counted(searched, 'picture')}"
        if self.not_searched:
            answer += f", and was not searched for on {len(self.not_searched):,} more"
        return f"{answer}."

    @property
    def check_in_words(self) -> str:
        """What the check of random fixations showed, or that there was none."""
        if (check := self.search.check) is None:
            return "Its accuracy was not checked."
        sides = [
            f"{sum(each.is_thing for each in answers)} of {len(answers)} {side} the outlines"
            for side, answers in (("inside", check.inside), ("outside", check.outside))
            if answers
        ]
        when = "" if self.is_checked_as_it_is else ", made before the last changes by hand"
        return (
            f"In a check of random fixations{when}, {' and '.join(sides)} were judged to be on ‘{self.name}’."
        )

    def methods(self) -> str:
        """Sentences for a paper's methods section. The methods text of each result that uses the ROI has them."""
        yes = sum(each.is_thing for each in self.examples)
        no = len(self.examples) - yes
        how = "a logistic regression on" if no else "similarity in"
        against = f" and {no:,} off it" if no else ""
        lines = [
            f"The ROI ‘{self.name}’ was model-labelled: it was outlined by {how} the patch features of {MODEL} "
            f"(Oquab et al., 2024), from {counted(yes, 'example point')} on it{against}."
        ]
        if self.by_hand:
            lines.append(f"It was drawn or corrected by hand on {counted(len(self.by_hand), 'picture')}.")
        if lacking := sum(not shapes for shapes in self.by_picture.values()) - len(self.not_searched):
            lines.append(
                f"It was not found on {counted(lacking, 'picture')}, where its measures are blank, not 0."
            )
        if self.not_searched:
            lines.append(f"It was not searched for on {counted(len(self.not_searched), 'image')}.")
        lines.append(self.check_in_words)
        if check := self.search.check:
            lines.append(
                f"Weighted by the fixations on each side, its accuracy was {self.accuracy}, against "
                f"{1 - share_on_thing(check):.0%} for no outlines at all."
            )
        return " ".join(lines)

    def __repr__(self) -> str:
        return f"FoundRoi: {self.answer}"


def named(rois: Sequence[Roi], name: str) -> tuple[Roi, ...]:
    return tuple(roi for roi in rois if name_key(roi.name) == name_key(name))


def found_roi(study: Study, name: str) -> FoundRoi:
    """Read an ROI that was found from examples. This needs neither the model nor torch.

    Parameters
    ----------
    study
        The saved study.
    name
        The ROI's name.

    Returns
    -------
    FoundRoi
        The ROI as it is now, with any corrections by hand.

    Examples
    --------
    >>> copy = save_study(pictured, "copy")
    >>> _ = find_roi(copy, "red disc", [("street", 320, 70)])
    >>> _ = save_rois(copy, [Roi("park", "red disc", Ellipse(80, 70, 45, 45))])
    >>> found_roi(copy, "red disc").by_hand
    ['park']
    """
    if not (search := search_for(study, name)).marks:
        others = [each.name for each in saved_searches(study) if each.marks]
        known = f" Those that were are {listed(others)}." if others else ""
        raise GazediffError(f"No ROI named {listed([name])} was found from examples.{known}")
    return FoundRoi(study, search, named(saved_rois(study), name))


def model_labelled(study: Study, rois: Sequence[Roi]) -> list[FoundRoi]:
    """Those among these ROIs that have a shape of the model's. A namesake that a person drew is not one."""
    found = [found_roi(study, each.name) for each in saved_searches(study) if each.marks]
    given = {each: FoundRoi(study, each.search, named(rois, each.name)) for each in found}
    return [each for each in found if {roi.stimulus for roi in given[each].rois} - {*given[each].by_hand}]
