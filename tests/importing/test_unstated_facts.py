"""Tables that leave their units, their people or their trials for the reader to work out."""

import pytest

from analysis import GazediffError
from tests.importing.made_up import rows
from tests.support import columns_of

SIZE = {"size_px": (1000, 800)}
PERCENT = {"p.csv": "x,y\n" + "".join(f"{10 + 8 * n},{50 - n}\n" for n in range(12))}


@pytest.mark.parametrize("screen", [{}, {"screen_px": (1000, 800)}])
def test_percentages_are_not_taken_for_pixels(load, screen):
    with pytest.raises(GazediffError, match="image-percent"):
        load(PERCENT, **SIZE, **screen)


@pytest.mark.parametrize(
    ("settings", "first"),
    [
        ({"coordinates": "image-percent", **SIZE}, [100, 400]),
        ({"coordinates": "percent", "screen_px": (1100, 1000), **SIZE}, [60, 400]),
        ({"coordinates": "image", **SIZE}, [10, 50]),
        ({"size_px": (120, 120)}, [10, 50]),
    ],
)
def test_small_numbers_are_read_as_the_user_says(load, settings, first):
    assert columns_of(load(PERCENT, **settings), "x", "y")[0] == pytest.approx(first)


def test_real_eye_gives_percent_of_the_picture(load):
    header = "item_id|item_filename|participant_id|exposure_number|fixation_point_x|fixation_point_y|"
    header += "fixation_starts_at_ms|fixation_ends_at_ms|fixation_duration_ms|notes"
    lines = [
        ("i1", "oak.png", "ann", 1, 50, 25, 0, 300, 300, "settings"),
        ("i1", "oak.png", "ann", 1, 12.5, 75, 340, 540, 200, ""),
        ("i1", "oak.png", "ann", 2, 20, 10, 30, 280, 250, ""),
    ]
    study = load({"export.csv": rows(header, *lines, separator=",")}, **SIZE)
    assert columns_of(study, "participant", "stimulus", "repetition", "x", "y", "onset", "duration") == [
        ["ann", "oak.png", "1", 500, 200, 0, 300],
        ["ann", "oak.png", "1", 125, 600, 340, 200],
        ["ann", "oak.png", "2", 200, 80, 30, 250],
    ]


def test_times_may_be_called_starts_at_and_ends_at(load):
    study = load({"p.csv": "x,y,starts_at_ms,ends_at_ms\n300,200,10,210\n400,200,250,550\n"}, **SIZE)
    assert columns_of(study, "onset", "duration") == [[10, 200], [250, 300]]


def one_eye_each(column):
    lines = [(1, who, eye, 200 + 50 * n, 300) for who, eye in (("a", "L"), ("b", "R")) for n in range(4)]
    return {"all.tsv": rows(f"trial|{column}|eye|x|y", *lines)}


def test_people_with_different_eyes_are_all_kept(load):
    expected = [["a"]] * 4 + [["b"]] * 4
    assert columns_of(load(one_eye_each("person"), **SIZE), "participant") == expected
    with pytest.raises(GazediffError, match='--map participant="reader"'):
        load(one_eye_each("reader"), **SIZE)
    study = load(one_eye_each("reader"), columns={"participant": "reader"}, **SIZE)
    assert columns_of(study, "participant") == expected
    assert len(load(one_eye_each("reader"), columns={"detail": "reader"}, **SIZE).fixations) == 4


def test_a_count_without_a_name_tells_scanpaths_apart(load):
    counts = [*range(5), *range(3), *range(6)]
    files = {"paths.txt": "".join(f"{count} {200 + 31 * n} 300\n" for n, count in enumerate(counts))}
    study = load(files, columns={"x": "2", "y": "3"}, **SIZE)
    assert study.fixations.groupby("trial", observed=True).size().tolist() == [5, 3, 6]
    assert len(load(files, columns={"x": "2", "y": "3", "detail": "1"}, **SIZE).trials) == 1


def test_imotions_gaze_that_other_sensors_repeat_is_no_sample(load):
    lines = []
    for n in range(10):
        lines.append(("S", "oak", "ET|GSR" if n % 2 else "ET", 20 * n, 300, 200))
        lines += [("S", "oak", "Emotient FACET", 20 * n + later, 300, 200) for later in (2, 4, 6)]
    header = "StudyName|StimulusName|EventSource|Timestamp|GazeX|GazeY"
    study = load({"p.txt": rows(header, *lines)}, **SIZE)
    assert columns_of(study, "x", "onset", "duration") == [[300, 0, 200]]
    assert study.accounts[0].left_out == {"of other sensors": 30}


def test_imotions_counts_from_the_end_of_the_blank_screen(load):
    blank = [("S", "oak", "BlackInterslide", time_ms, 500, 400, *[""] * 5) for time_ms in range(0, 400, 20)]
    shown = [
        ("S", "oak", "TestImage", time_ms, 300, 200, 1, 300, 200, 0, 200) for time_ms in range(400, 600, 20)
    ]
    header = "StudyName|StimulusName|SlideType|Timestamp|GazeX|GazeY|"
    header += "FixationSeq|FixationX|FixationY|FixationStart|FixationDuration"
    study = load({"p.txt": rows(header, *blank, *shown)}, **SIZE)
    assert columns_of(study, "stimulus", "x", "onset", "duration") == [["oak", 300, 0, 200]]
    assert study.accounts[0].kept == {"samples": 10}


def test_tobii_studio_names_the_person_and_the_screen_above_its_header(load):
    header = "FixationIndex|Timestamp|FixationDuration|MappedFixationPointX|MappedFixationPointY"
    table = rows(header, (1, 0, 200, 300, 400), (2, 230, 250, 500, 400))
    study = load({"rec.tsv": "Subject: Ann\nScreen resolution: 1000 x 800\n\n" + table}, **SIZE)
    assert columns_of(study, "participant", "x") == [["Ann", 300], ["Ann", 500]]
    assert study.accounts[0].setup.screen_px == (1000, 800)
