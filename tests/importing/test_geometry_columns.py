"""The screen and the picture's place, from a table's own columns."""

import pytest

from analysis import GazediffError
from tests.importing.made_up import rows
from tests.support import columns_of

SIZE, SCREEN = {"size_px": (200, 100)}, {"screen_px": (600, 400)}


def table(names, *trials):
    """Each trial is the values of these columns, then x and y."""
    lines = [(f"P{number}", "pier", *trial) for number, trial in enumerate(trials)]
    return {"t.tsv": rows(f"participant|stimulus|{names}|x|y", *lines)}


# In each, both people look at 30,20 on the picture.
SCREENS = [(600, 400, 230, 170), (800, 500, 330, 220)]
CORNERS = [(300, 200, 330, 220), (350, 50, 380, 70)]
CENTRES = [(400, 250, 330, 220), (450, 100, 380, 70)]


@pytest.mark.parametrize(
    ("files", "settings"),
    [
        (table("Screen Width [px]|Screen Height [px]", *SCREENS), {}),
        (table("w|h", *SCREENS), {"columns": {"screen_width": "w", "screen_height": "h"}}),
        (table("resolution", ("600x400", 230, 170), ("800 x 500", 330, 220)), {}),
        (table("image_left|image_top", *CORNERS), SCREEN),
        (table("img_left|img_top", *CORNERS), {}),
        (table("img_left|img_top", ("300px", "200px", 330, 220), ("349,5", "50", 379.5, 70)), {}),
        (table("screen_w|screen_h", ("6E+02", "4E+02", 230, 170), ("8E+02", "5E+02", 330, 220)), {}),
        (table("stimCenterX|stimCenterY", *CENTRES), SCREEN),
        (table("a|b", *CENTRES), {"columns": {"image_centre_x": "a", "image_centre_y": "b"}}),
        (
            table(
                "image_left|image_top|image_width|image_height",
                (100, 100, 400, 200, 160, 140),
                (10, 20, 100, 50, 25, 30),
            ),
            SCREEN,
        ),
    ],
)
def test_each_trial_is_placed_by_its_own_columns(load, files, settings):
    study = load(files, **SIZE, **settings)
    assert (columns_of(study, "x", "y"), study.factors) == ([[30, 20]] * 2, [])


def test_the_design_table_may_give_the_screens(load):
    design = "participant,screen_width,screen_height\nP0,600,400\nP1,800,500\n"
    study = load(table("age", (7, 230, 170), (8, 330, 220)), design, **SIZE)
    assert columns_of(study, "x", "y") == [[30, 20]] * 2


@pytest.mark.parametrize(
    "files",
    [
        table("screen_width|screen_height", (600, 400, 30, 20), (800, 500, 30, 20)),
        table("screen_width|screen_height", (53.1, 29.9, 30, 20), (40, 30, 30, 20)),
        table("image_left|image_right", (3, 4, 30, 20), (4, 3, 30, 20)),
    ],
    ids=["on the picture already", "centimetres", "which picture"],
)
def test_positions_on_the_picture_stay_where_they_are(load, files):
    assert columns_of(load(files, **SIZE), "x", "y") == [[30, 20]] * 2


@pytest.mark.parametrize(
    ("files", "settings", "problem"),
    [
        (table("screen_width|screen_height", *SCREENS), SCREEN, "'P1' was 800x500, not 600x400"),
        (table("screen_w|screen_h", SCREENS[0], ("#REF!", 500, 9, 9)), {}, "'#REF!' is not a number"),
        (table("screen_w|screen_h", ("1.920", "1.080", 9, 9)), {}, "no size in pixels"),
        (table("image_x|image_y", *CORNERS), SCREEN, "image_left=COLUMN.*image_centre_x=COLUMN"),
        (table("image_left", (300, 330, 170), (0, 30, 170)), SCREEN, "may say where the picture sat"),
        (table("image_left|image_top", (10, 10, 40, 30)), {}, "--coordinates screen or --coordinates image"),
        (table("image_left|image_top", CORNERS[0], ("", "", 9, 9)), SCREEN, "no pixels .* 'P1'"),
        (table("image_width|image_height", (400, 200, 300, 200)), SCREEN, "--map image_width=.*--placement"),
        (table("a", (300, 330, 170)), {"columns": {"image_left": "a"}}, "Give both"),
        (
            table("screen_width|screen_height", *SCREENS),
            {"screen_width_cm": 40, "distance_cm": 60},
            "600 to 800 pixels wide",
        ),
    ],
)
def test_columns_that_contradict_or_leave_doubt_are_refused(load, files, settings, problem):
    with pytest.raises(GazediffError, match=problem):
        load(files, **SIZE, **settings)


def test_viewings_that_differ_only_in_place_stay_apart(load):
    text = rows("image_left|image_top|x|y", *[CORNERS[0]] * 3, *[CORNERS[1]] * 3)
    study = load({"t.tsv": text}, **SIZE, **SCREEN)
    assert (columns_of(study, "x", "y"), len(study.trials)) == ([[30, 20]] * 6, 2)
