"""Changes from two studies in Python that were opened from one folder at the same moment."""

import random
import shutil
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import combinations_with_replacement

import pytest

from analysis import (
    Cleaning,
    CompareRequest,
    Ellipse,
    Exclusion,
    GazediffError,
    Roi,
    clean,
    exclude,
    include_again,
    mark_planned,
    open_study,
    planned_test,
    redo_addition,
    save_rois,
    save_study,
    saved_rois,
    set_role,
    undo_addition,
    undo_cleaning,
)
from analysis.reporting.pins import add_pin, pins_of, remove_pin, set_note, swap_pins
from analysis.study import folder as study_folder
from analysis.study import gaze_files
from analysis.study.additions import add_to_study
from analysis.study.choices import CLEANINGS
from analysis.study.rois.saved import RoiEdit, edit_rois
from tests.support import AB, study_of, table_of

SLEPT, LATE = Exclusion("slept", {"participant": "P0"}), Exclusion("late", {"participant": "P3"})
DOOR, WALL = (Roi("scene", name, Ellipse(100, 100, 20, 20)) for name in ("door", "wall"))
PLANS = [CompareRequest(comparison=AB, seed=seed) for seed in range(3)]


def person(name, image="scene"):
    return study_of(table_of({name: (1, 1)}, fixations=1, stimuli=[image]))


def moved(roi, by_px):
    return replace(roi, shape=replace(roi.shape, cx=100 + by_px))


def held(folder):
    study = open_study(folder)
    return {
        "people": study.levels("participant"),
        "exclusions": set(study.exclusions),
        "rules": [each.longest_ms for each in CLEANINGS.read(folder)],
        "roles": dict(study.roles),
        "rois": set(saved_rois(study)),
        "pins": [pin.note for pin in pins_of(study)],
        "plan": planned_test(study),
    }


@dataclass
class Change:
    """`make` takes a study and which handle it is, 1 or 2. `effect` takes that and what the study held at `key`."""

    key: str
    make: Callable
    effect: Callable


def changes_of(upper, lower):
    """The two handles give different values wherever a change has one."""
    return {
        "add": Change(
            "people",
            lambda study, n: add_to_study(study, person(f"P{4 + n}"), [], {}),
            lambda n, people: [*people, f"P{4 + n}"],
        ),
        "undo addition": Change(
            "people", lambda study, n: undo_addition(study), lambda n, people: people[:-1]
        ),
        "redo addition": Change(
            "people", lambda study, n: redo_addition(study), lambda n, people: [*people, "P4"]
        ),
        "exclude": Change("exclusions", lambda study, n: exclude(study, LATE), lambda n, old: old | {LATE}),
        "take back": Change(
            "exclusions", lambda study, n: include_again(study, SLEPT), lambda n, old: old - {SLEPT}
        ),
        "clean": Change(
            "rules",
            lambda study, n: clean(study, Cleaning(longest_ms=900 + n)),
            lambda n, old: [*old, 900 + n],
        ),
        "undo cleaning": Change("rules", lambda study, n: undo_cleaning(study), lambda n, old: [700]),
        "role": Change(
            "roles",
            lambda study, n: set_role(study, "condition", ["design", "outcome"][n - 1]),
            lambda n, old: {"condition": ["design", "outcome"][n - 1]},
        ),
        "edit ROI": Change(
            "rois",
            lambda study, n: edit_rois(study, RoiEdit((DOOR,), (moved(DOOR, n),))),
            lambda n, old: old - {DOOR} | {moved(DOOR, n)},
        ),
        "save ROI": Change(
            "rois",
            lambda study, n: save_rois(study, [moved(DOOR, 10 * n)]),
            lambda n, old: old - {DOOR} | {moved(DOOR, 10 * n)},
        ),
        "ROI on an added image": Change(
            "rois",
            lambda study, n: save_rois(study, [replace(WALL, stimulus="lake")]),
            lambda n, old: old | {replace(WALL, stimulus="lake")},
        ),
        "pin": Change(
            "pins",
            lambda study, n: add_pin(study, "/data", {}, f"new {n}"),
            lambda n, old: [*old, f"new {n}"],
        ),
        "note": Change(
            "pins",
            lambda study, n: set_note(study, upper, f"noted {n}"),
            lambda n, old: [f"noted {n}" if note == "upper" else note for note in old],
        ),
        "move pin": Change(
            "pins",
            lambda study, n: swap_pins(study, upper, lower),
            lambda n, old: sorted(old, key=lambda note: note != "lower"),
        ),
        "unpin": Change(
            "pins",
            lambda study, n: remove_pin(study, upper),
            lambda n, old: [note for note in old if note != "upper"],
        ),
        "plan": Change("plan", lambda study, n: mark_planned(study, PLANS[n]), lambda n, old: PLANS[n]),
    }


@pytest.fixture(scope="module", autouse=True)
def quick_files():
    """The same few tables are opened hundreds of times, so each content is parsed once."""
    parsed, read_table = {}, gaze_files.read_table

    def read_once(path, numbers):
        content = path.read_bytes() if path.exists() else None
        if content not in parsed:
            parsed[content] = read_table(path, numbers)
        return parsed[content].copy()

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(gaze_files, "read_table", read_once)
        yield


@pytest.fixture
def study(original, tmp_path):
    return open_study(shutil.copytree(original, tmp_path / "study"))


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    """P2 and P3 were added, and P3 brought an image. P4 was added and undone."""
    table = table_of({"P0": (1, 1), "P1": (1, 1)}, fixations=1)
    study = save_study(study_of(table), tmp_path_factory.mktemp("study"), [DOOR, WALL])
    for more in (person("P2"), person("P3", "lake"), person("P4")):
        study = add_to_study(study, more, [], {})
    study = exclude(undo_addition(study), SLEPT)
    clean(clean(study, Cleaning(longest_ms=700)), Cleaning(longest_ms=800))
    for note in ("upper", "lower"):
        add_pin(study, "/data", {}, note)
    mark_planned(study, PLANS[0])
    return study.folder


def test_any_two_changes_with_repeats_leave_exactly_what_was_confirmed(study, tmp_path):
    rng, start = random.Random(0), held(study.folder)
    changes = changes_of(*(pin.id for pin in pins_of(study)))
    refused = set()
    for number, names in enumerate(combinations_with_replacement(changes, 2)):
        folder = shutil.copytree(study.folder, tmp_path / str(number))
        handles = {n: replace(study, folder=folder, seen=study.seen.copy()) for n in (1, 2)}
        expected, confirmed = dict(start), []
        for n in rng.sample([1, 1, 2, 2], 4):
            change = changes[names[n - 1]]
            try:
                change.make(handles[n], n)
            except GazediffError:
                assert confirmed, names  # The first is never stale.
                if n not in confirmed:
                    refused.add(names)
                continue
            if n not in confirmed:
                expected[change.key] = change.effect(n, expected[change.key])
                confirmed.append(n)
        assert held(folder) == expected, names
    rivals = (
        "add",
        "undo addition",
        "redo addition",
        "clean",
        "role",
        "edit ROI",
        "save ROI",
        "note",
        "plan",
    )
    assert {(name, name) for name in rivals} | {("undo addition", "exclude")} <= refused
    assert not {("exclude", "take back"), ("pin", "pin"), ("add", "edit ROI"), ("clean", "role")} & refused


@pytest.mark.parametrize(
    ("stale_change", "thing"),
    [
        (lambda study: exclude(study, LATE), "the study's data"),
        (lambda study: save_rois(study, [replace(WALL, stimulus="lake")]), "image 'lake'"),
        (undo_addition, "the study's data"),
    ],
)
def test_a_change_of_what_has_been_undone_is_refused_by_name(study, stale_change, thing):
    undo_addition(open_study(study.folder))
    with pytest.raises(GazediffError, match=f"not saved, because {thing} changed elsewhere"):
        stale_change(study)
    assert held(study.folder)["people"] == ["P0", "P1", "P2"]


def test_a_study_is_not_made_stale_by_its_own_changes(study):
    for n in (1, 2):
        clean(study, Cleaning(longest_ms=900 + n))
        save_rois(study, [moved(DOOR, n)])
        mark_planned(study, PLANS[n])
    now = held(study.folder)
    assert (now["rules"], now["rois"], now["plan"]) == (
        [700, 800, 901, 902],
        {moved(DOOR, 2), WALL},
        PLANS[2],
    )


def test_each_change_returns_the_study_under_the_earlier_ones_too(study):
    for make in (
        lambda: exclude(study, LATE),
        lambda: clean(study, Cleaning(longest_ms=900)),
        lambda: set_role(study, "condition", "outcome"),
        lambda: include_again(study, SLEPT),
        lambda: undo_cleaning(study),
    ):
        returned, saved = make(), open_study(study.folder)
        assert (returned.fingerprint, returned.roles) == (saved.fingerprint, saved.roles)


def test_a_study_goes_on_after_undoing_its_rules_but_does_not_undo_twice(study):
    earlier = undo_cleaning(study)
    with pytest.raises(GazediffError, match="undone already"):
        undo_cleaning(study)
    save_rois(earlier, [moved(DOOR, 1)])
    save_rois(study, [moved(DOOR, 2)])
    for longest_ms in (901, 902):
        clean(study, Cleaning(longest_ms=longest_ms))
        assert undo_cleaning(study).cleaning.longest_ms == 700


def test_a_study_from_before_its_own_addition_is_told_how_to_go_on(study):
    add_to_study(study, person("P5"), [], {})
    with pytest.raises(GazediffError, match="Go on from the study that it returned"):
        exclude(study, LATE)


def test_undone_additions_come_back_as_they_were_until_another_is_made(study, gazediff):
    gazediff("add", study.folder, "--undo")
    assert list(undo_addition(open_study(study.folder)).stimuli) == ["scene"]
    gazediff("add", study.folder, "--redo")
    again = redo_addition(open_study(study.folder))
    assert (again.fingerprint, again.notes) == (study.fingerprint, study.notes)
    add_to_study(again, person("P5"), [], {})
    assert "nothing to put back" in gazediff("add", study.folder, "--redo", fails=True)
    assert "P4" in (study.folder / "added/3/fixations.csv").read_text()


def test_an_addition_whose_files_are_gone_is_not_put_back(study):
    shutil.rmtree(study.folder / "added/3")
    with pytest.raises(GazediffError, match=r"fixations\.csv"):
        redo_addition(study)
    assert open_study(study.folder).fingerprint == study.fingerprint


def test_an_exclusion_keeps_its_number_so_a_repeated_command_takes_back_no_other(study, gazediff):
    exclude(study, LATE)
    assert gazediff("exclude", study.folder, "--undo", 1) == "2. participant P3 (late)\n"
    assert "no exclusion 1" in gazediff("exclude", study.folder, "--undo", 1, fails=True)
    gazediff("exclude", study.folder, "--undo", 2)
    assert gazediff("exclude", study.folder, "--where", "participant=P1", "--reason", "ill").startswith("3. ")


def test_a_study_opens_though_it_changes_while_it_is_read(study, monkeypatch):
    read_settings = study_folder.read_settings

    def overtaken(folder):
        settings = read_settings(folder)
        monkeypatch.setattr(study_folder, "read_settings", read_settings)
        exclude(redo_addition(study), Exclusion("ill", {"participant": "P4"}))
        return settings

    monkeypatch.setattr(study_folder, "read_settings", overtaken)
    assert open_study(study.folder).excluded.sum() == 4
