"""An ROI from examples: asking for more of them, outlining it on every picture, and checking it."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from analysis._base.checked import checked
from analysis._base.errors import GazediffError, listed
from analysis._base.progress import Progress, Reporter, progress_bar
from analysis.content.classifier import Point, classifier_of, doubtful_points, looked_at, points_of
from analysis.content.features import make_features, pictured
from analysis.content.found import FoundRoi, found_roi, named
from analysis.content.outlining import doubt_about, outlines_on
from analysis.importing.roi_files.examples import check_example, read_examples
from analysis.study.changes import folder_of
from analysis.study.model import Study
from analysis.study.rois.region import region_of
from analysis.study.rois.saved import RoiEdit, edit_rois, saved_rois
from analysis.study.rois.searches import BY_HAND, Check, Example, Search, change_search, mark_of, search_for
from analysis.study.rois.shapes import Roi

CHECKED_A_SIDE = 24
Examples: TypeAlias = Iterable[Sequence[Any]] | pd.DataFrame | str | PathLike[str]


def examples_from(study: Study, given: Examples) -> tuple[Example, ...]:
    """Checked, and each point once, with its last answer."""
    if isinstance(given, str | PathLike | pd.DataFrame):
        return read_examples(given if isinstance(given, pd.DataFrame) else Path(given), study)
    examples = [checked("An example", each, Example) for each in checked("examples", given, list[Any])]
    for each in examples:
        check_example(study, each, "An example")
    return tuple({each[:3]: each for each in examples}.values())


def present_examples(study: Study, search: Search) -> tuple[Example, ...]:
    """With the changes since it was outlined, and without those whose image has left the study."""
    examples = search.examples if search.draft is None else search.draft
    return tuple(each for each in examples if each.stimulus in study.stimuli)


def change_examples(study: Study, name: str, added: Examples = (), removed: Iterable[Point] = ()) -> None:
    """Keeps them for the next outlines. The saved outlines stay as they are."""
    new, gone = examples_from(study, added), set(removed)

    def changed(search: Search) -> Search:
        by_point = {each[:3]: each for each in (*present_examples(study, search), *new)}
        draft = tuple(each for point, each in by_point.items() if point not in gone)
        return replace(search, draft=None if draft == search.examples else draft)

    change_search(study, usable_name(study, name), changed)


def usable_name(study: Study, name: str) -> str:
    """As the study spells it already."""
    if not (name := checked("name", name, str).strip()):
        raise GazediffError("The ROI needs a name, such as 'face'.")
    namesakes = named(saved_rois(study), name)
    if not all(roi.is_plain for roi in namesakes):
        raise GazediffError(
            f"The ROI {listed([name])} is a slot, or holds on every image or on some trials. Choose another name."
        )
    return namesakes[0].name if namesakes else search_for(study, name).name


def points_to_ask(study: Study, examples: Examples) -> list[Point]:
    """Choose the fixations whose answers would improve an ROI most.

    Parameters
    ----------
    study
        A study with pictures. Their features are made if they are lacking.
    examples
        The examples so far, in any form that `find_roi` takes.

    Returns
    -------
    list of tuple
        Up to 12 points, each an image's name, x and y. Add each to the examples, with True or False.

    Examples
    --------
    >>> points = points_to_ask(pictured, [("street", 320, 70)])
    >>> len(points), points[0]
    (12, ('...', ..., ...))
    """
    examples = examples_from(study, examples)
    make_features(study)
    return doubtful_points(study, examples)


def find_roi(
    study: Study,
    name: str,
    examples: Examples | None = None,
    *,
    model_folder: str | Path | None = None,
    report: Reporter | None = None,
) -> FoundRoi:
    """Outline a kind of thing on every picture, from a few examples, and save it as an ROI.

    It replaces the model's earlier outlines of that name. A picture on which a shape of that name was drawn,
    changed or deleted by hand stays as it is. The first call on a computer downloads the model, which is 88 MB.

    Parameters
    ----------
    study
        A saved study with pictures.
    name
        The ROI's name, such as "face".
    examples
        Points as (image, x, y) or (image, x, y, is_thing), or a table with the columns `stimulus`, `x`, `y` and
        optionally `is`, which is 1 or 0. They replace the saved examples, which are used by default.
    model_folder
        A folder with the model's `config.json` and `model.safetensors`, to use in place of the download.
    report
        Is given the progress. By default a long run shows a bar.

    Returns
    -------
    FoundRoi
        The saved ROI, with its least certain pictures and its methods text.

    Examples
    --------
    >>> copy = save_study(pictured, "copy")
    >>> find_roi(copy, "red disc", [("street", 320, 70), ("park", 80, 70), ("park", 200, 150, False)])
    FoundRoi: ‘red disc’ is outlined on 4 of 4 pictures.
    """
    folder_of(study)
    name = usable_name(study, name)
    search = search_for(study, name)
    examples = present_examples(study, search) if examples is None else examples_from(study, examples)
    if not any(each.is_thing for each in examples):
        raise GazediffError(
            f"There is no example of {listed([name])}. Give at least one point that is on it."
        )
    with progress_bar(report) as report:
        make_features(study, report, model_folder)
        outlines, doubts = _outlines(study, name, examples, report)
    _save(study, Search(name, examples, doubts=doubts), outlines, search.draft)
    return found_roi(study, name)


def _outlines(
    study: Study, name: str, examples: Sequence[Example], report: Reporter
) -> tuple[dict[str, list[Roi]], dict[str, float]]:
    classifier, stimuli = classifier_of(study, examples), pictured(study)
    fixations = dict(iter(looked_at(study).groupby("stimulus", observed=True)))
    outlines, doubts = {}, {}
    for done, stimulus in enumerate(stimuli):
        report(Progress("Outlining", done, len(stimuli)))
        outlines[stimulus.name] = outlines_on(stimulus, name, classifier)
        if stimulus.name in fixations:
            doubts[stimulus.name] = doubt_about(
                stimulus, fixations[stimulus.name][["x", "y"]].to_numpy(), classifier
            )
    return outlines, doubts


def _save(
    study: Study, new: Search, outlines: dict[str, list[Roi]], draft_at_start: tuple[Example, ...] | None
) -> None:
    """Two files change. In between, both the old and the new shapes are marked as the model's."""
    before = FoundRoi(study, search_for(study, new.name), named(saved_rois(study), new.name))
    by_hand = set(before.by_hand)
    own = {picture: shapes for picture, shapes in outlines.items() if picture not in by_hand}
    old_marks = {picture: mark_of(before.by_picture[picture]) for picture in own}
    marks = before.search.marks | {picture: mark_of(shapes) for picture, shapes in own.items()}
    marks |= dict.fromkeys(before.by_hand, BY_HAND)
    changed = [picture for picture in own if marks[picture] != old_marks[picture]]
    removed, added = (
        tuple(roi for name in changed for roi in side[name]) for side in (before.by_picture, own)
    )

    def in_between(old: Search) -> Search:
        return replace(old, draft=old.draft or new.examples, marks=marks, earlier_marks=old_marks)

    def finished(old: Search) -> Search:
        another_tab_added_some = old.draft not in (draft_at_start, new.examples)
        draft = old.draft if another_tab_added_some else None
        return replace(new, draft=draft, marks=marks, check=None if changed else old.check)

    if not own:
        raise GazediffError(f"{listed([new.name])} was drawn by hand on every picture. Choose another name.")
    change_search(study, new.name, in_between)
    edit_rois(study, RoiEdit(removed, added))
    change_search(study, new.name, finished)


def _sample_to_check(found: FoundRoi) -> tuple[dict[Point, bool], float]:
    """Whether each point of the sample is inside the ROI, in random order. Also the share of all that are."""
    rows = looked_at(found.study)
    rows = rows[~rows["stimulus"].isin(found.not_searched)]
    is_inside, positions_px = np.zeros(len(rows), bool), rows[["x", "y"]].to_numpy()
    for picture, own in rows.groupby("stimulus", observed=True).indices.items():
        if shapes := [roi.shape for roi in found.by_picture[picture]]:
            is_inside[own] = region_of(shapes, found.study.stimuli[picture]).holds(positions_px[own])
    # The outlines decide the sample, so that nobody can draw again until the answers please.
    random = np.random.default_rng(int(mark_of(found.rois), 16))
    sides = [random.permutation(np.flatnonzero(is_inside == side))[:CHECKED_A_SIDE] for side in (True, False)]
    chosen = random.permutation(np.concatenate(sides))
    sample = dict(zip(points_of(rows.iloc[chosen]), is_inside[chosen].tolist(), strict=True))
    return sample, float(is_inside.mean())


def points_to_check(study: Study, name: str) -> list[Point]:
    """Draw the random fixations that estimate a found ROI's accuracy.

    Parameters
    ----------
    study
        The saved study.
    name
        The name of an ROI that `find_roi` saved.

    Returns
    -------
    list of tuple
        Up to 24 points from inside the outlines and 24 from outside, in random order. Each is an image's name, x
        and y. The same outlines and fixations always give the same points.

    Examples
    --------
    >>> copy = save_study(pictured, "copy")
    >>> _ = find_roi(copy, "red disc", [("street", 320, 70), ("park", 200, 150, False)])
    >>> len(points_to_check(copy, "red disc"))
    48
    """
    return list(_sample_to_check(found_roi(study, name))[0])


def check_found_roi(study: Study, name: str, answers: Examples) -> FoundRoi:
    """Estimate a found ROI's accuracy, and save that for the methods text. The outlines do not change.

    Parameters
    ----------
    study
        The saved study.
    name
        The name of an ROI that `find_roi` saved.
    answers
        Each point of `points_to_check`, with whether it is on the thing.

    Returns
    -------
    FoundRoi
        The ROI, which now has an `accuracy`.

    Examples
    --------
    >>> import math
    >>> copy = save_study(pictured, "copy")
    >>> _ = find_roi(copy, "red disc", [("street", 320, 70), ("park", 200, 150, False)])
    >>> points = points_to_check(copy, "red disc")
    >>> answers = [(image, x, y, math.dist((x, y), targets[image]) < 45) for image, x, y in points]
    >>> check_found_roi(copy, "red disc", answers).accuracy.value > 0.8
    True
    """
    found, answers = found_roi(study, name), examples_from(study, answers)
    is_inside, share_inside = _sample_to_check(found)
    if {each[:3] for each in answers} != is_inside.keys():
        raise GazediffError(
            "These are not the points that were drawn for the check. If the outlines or the fixations have changed "
            "since, answer the new ones."
        )
    inside, outside = (
        tuple(each for each in answers if is_inside[each[:3]] == side) for side in (True, False)
    )
    check = Check(inside, outside, share_inside, mark_of(found.rois))
    change_search(study, name, lambda search: replace(search, check=check))
    return found_roi(study, name)
