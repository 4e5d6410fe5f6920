"""What an import leads with."""

import pandas as pd
import pytest

from analysis import at_a_glance, study_from_table
from dashboard.cli.main import main
from dashboard.components.import_preview import previewed
from tests.importing.made_up import asc, block, session


def looks(people=3, fixations=4, **changes):
    rows = [
        (f"P{person}", image, 10 + n, 20, 50 + 300 * n, 250)
        for person in range(people)
        for image in ("pier", "kite")
        for n in range(fixations)
    ]
    frame = pd.DataFrame(rows, columns=["participant", "stimulus", "x", "y", "onset", "duration"])
    return frame.assign(**changes)


def glance(frame):
    return {fact.name: fact for fact in at_a_glance(study_from_table(frame, size_px=(400, 300)))}


def test_an_ordinary_table_raises_no_doubt():
    assert [str(fact) for fact in glance(looks()).values()] == [
        "People: 3.",
        "Trials a person: 2.",
        "Fixations a trial: 4.",
        "Fixation duration: 250 ms.",
        "Viewing time: 1.20 s, until the last fixation ends.",
        "Time 0: as in the table; the first fixation begins at 50 ms.",
        "On the picture: 100% of the fixations.",
    ]


@pytest.mark.parametrize(
    ("frame", "name", "doubt"),
    [
        (
            looks(duration=[20, 20, 20, 250, 250, 250, 250, 250] * 3),
            "Fixation duration",
            "38% last under 50 ms",
        ),
        (looks(duration=3_000).drop(columns="onset"), "Fixation duration", "usually last"),
        (looks(fixations=1), "Fixations a trial", "one fixation"),
        (looks(people=4).assign(trial=[*[1] * 8, *[2] * 24]).replace({"P0": "P1"}), "Trials a person", "P1"),
        (looks(onset=lambda frame: frame["onset"] + 2_100), "Time 0", "comes late"),
        (looks(onset=lambda frame: frame["onset"] * 9), "Viewing time", "fill 11%"),
        (looks(x=[10, 20, 30, 9_000] * 6), "On the picture", "miss the picture"),
    ],
)
def test_an_implausible_value_stands_out(frame, name, doubt):
    doubts = {fact.name: fact.doubt for fact in glance(frame).values() if fact.doubt}
    assert list(doubts) == [name]
    assert doubt in doubts[name]


@pytest.mark.parametrize(
    ("during", "zero"),
    [
        ([(50, "image_onset")], "the message of the picture's onset; the first fixation begins at 50 ms"),
        (
            [(60, "!V IMGLOAD FILL a.png")],
            "the message that draws the picture; the first fixation begins at 40 ms",
        ),
        ([], "the trial's start, where no message"),
    ],
)
def test_a_saved_study_says_what_time_0_is(load, during, zero):
    study = load({"p.asc": asc(block(1_000, [("R", 100, 250, 400)], during=during))})
    assert next(fact for fact in at_a_glance(study) if fact.name == "Time 0").value.startswith(zero)


def test_the_command_and_the_preview_lead_with_it(tmp_path, capsys):
    (tmp_path / "p.asc").write_text(session())
    main(["import", str(tmp_path), "--preview"])
    assert capsys.readouterr().err.startswith("People: 1.\nTrials a person: 4.\nFixations a trial: 3.\n")
    first = next(filter(None, previewed(study_from_table(looks(fixations=1), size_px=(400, 300)))))
    assert [cell.children for cell in first.children[0].children[::2] if cell.className] == [
        "Fixations a trial"
    ]


def test_a_preview_of_some_files_says_so():
    study = study_from_table(looks(), size_px=(400, 300))
    assert "3 so far, with 9 files still to read" in str(previewed(study, unread_files=9))
