"""A message's time in each trial becomes a column, on that trial's own clock."""

import pytest

from analysis import GazediffError, add_participants, open_study, table
from dashboard.cli.main import main
from dashboard.state.import_options import settings_from
from tests.importing.made_up import asc, block, iohub

GAZE = [("R", 150, 400, 300), ("R", 400, 450, 300), ("R", 700, 500, 300)]
SCREEN = {"size_px": (600, 400), "screen_px": (600, 400)}


def recording(*trials):
    """Each trial is its (time, message) pairs. The picture comes 100 ms into the recording, and lasts to its end."""
    return asc(
        *(
            block(
                10_000 * n, GAZE, before=[f"TRIALID {n}"], during=[(100, "!V IMGLOAD CENTER park.png"), *own]
            )
            for n, own in enumerate(trials, 1)
        )
    )


def test_times_count_from_the_picture_and_a_trial_without_the_message_has_none(load):
    text = recording(
        [(500, "WORD cat"), (900, "KEY f")],
        [(1_100, "!V TRIAL_VAR KEY j"), (1_200, "KEY j")],  # after the recording has stopped
        [(40, "WORD early")],
        [(420, "20 WORD sent 20 ms late"), (800, "WORD again")],
    )
    study = load({"p.asc": text}, events={"Word": "^WORD", "response_time": "KEY"})
    assert study.trial_labels["word"].tolist() == ["400", "", "-60", "300"]
    assert study.trial_labels["response_time"].tolist() == ["800", "1100", "", ""]
    assert any("several messages for 'word'" in note for note in study.notes)
    rows = table(open_study(study.folder), "fixation", time_from="word", where={"trial": 1})
    assert rows[["onset_ms", "duration_ms"]].to_numpy().tolist() == [[0, 100], [200, 200]]


def test_pictures_in_one_stream_each_have_their_own_message(load):
    messages = [(10.0, "a.jpg"), (10.25, "beep"), (11.0, "b.jpg"), (12.0, "c.jpg"), (12.5, "beep")]
    listed = [{"TRIAL_START": 10.0 + n, "TRIAL_END": 10.9 + n, "IMAGE_NAME": f"{n}.jpg"} for n in range(3)]
    for conditions in ((), listed):
        study = load({"p.hdf5": iohub(conditions, messages)}, events={"beep": "beep"}, **SCREEN)
        assert study.recorded["beep"].tolist() == ["250", "", "500"]


def test_a_table_of_samples_with_messages(load):
    sent = {0: "TRIALID 1", 100: "a.jpg", 460: "word", 1_000: "TRIALID 2", 1_200: "b.jpg", 1_300: "word"}
    rows = [f"P1,{5_000 + at},{200 + at // 500},200,{sent.get(at, '')}" for at in range(0, 2_000, 10)]
    text = "\n".join(["participant,time,x,y,note", *rows])
    study = load({"p.csv": text}, columns={"message": "note"}, events={"word": "word"}, **SCREEN)
    assert study.recorded["word"].tolist() == ["360", "100"]


def test_the_command_and_the_page_take_several_and_additions_are_read_alike(tmp_path):
    (tmp_path / "p.asc").write_text(recording([(500, "WORD"), (900, "KEY")]))
    flags = ["--event", "word=WORD", "--event", "rt=KEY", "--out", str(tmp_path / "study")]
    main(["import", str(tmp_path / "p.asc"), *flags])
    assert settings_from({"events": "word=WORD; rt=KEY=f"}, ()).events == (("word", "WORD"), ("rt", "KEY=f"))
    (tmp_path / "q.asc").write_text(recording([(300, "WORD")], []).replace("400", "410"))
    study = add_participants(open_study(tmp_path / "study"), tmp_path / "q.asc")
    assert study.trial_labels[["word", "rt"]].to_numpy().tolist() == [["400", "800"], ["200", ""], ["", ""]]


@pytest.mark.parametrize(
    ("events", "message"),
    [
        ({"word": "WROD"}, "No message in any trial matches 'WROD'"),
        ({"word": "("}, "event 'word' is no regular expression"),
        ({"Onset": "WORD"}, "'onset' is taken"),
        ({"mood": "WORD"}, "has a variable 'mood' already"),
        ({"word": ""}, "needs a name and its message's pattern"),
    ],
)
def test_what_is_refused(load, events, message):
    with pytest.raises(GazediffError, match=message):
        load({"p.asc": recording([(500, "WORD"), (600, "!V TRIAL_VAR mood calm")])}, events=events)


def test_a_table_without_messages_is_refused(load):
    with pytest.raises(GazediffError, match=r"do not come from messages, so --event .* cannot time 'word'"):
        load({"p.csv": "participant,stimulus,x,y\nP1,a,5,5"}, events={"word": "WORD"}, size_px=(600, 400))
