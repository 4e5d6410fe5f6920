"""EyeLink files whose origin is not the top-left corner."""

import pytest

from analysis import GazediffError, Rectangle, saved_rois
from tests.importing.made_up import asc, block
from tests.support import columns_of

SIZE = {"size_px": (400, 300)}


def framed(gaze, *during, display=None):
    """A look 100 to the right of the origin, and 50 along y."""
    before = [f"DISPLAY_COORDS {display}"] if display else []
    lines = block(
        1_000,
        [("R", 100, 100, 50)],
        before=before,
        during=during,
        samples=[(at, "100.0\t50.0\t9") for at in (5, 6)],
    )
    return {"p.asc": asc(lines).replace("0.00 0.00 999.00 799.00", gaze)}


@pytest.mark.parametrize(
    ("files", "settings", "place"),
    [
        (framed("-400 300 400 -300"), {}, [500, 250]),
        (framed("-400 300 400 -300"), {"coordinates": "centred"}, [500, 250]),
        (framed("-400 -300 400 300"), {}, [500, 350]),
        (framed("0 599 799 0"), {}, [100, 549]),
        (framed("0 0 399 299", display="0 0 799 599"), {"screen_px": (800, 600)}, [200, 100]),
        (framed("0 0 399 299", display="0 0 799 599"), {"screen_px": (400, 300)}, [100, 50]),
    ],
)
def test_gaze_is_read_in_the_files_own_frame(load, files, settings, place):
    study = load(files, **settings)
    assert columns_of(study, "x", "y") == study.samples.values[:1, 1:].tolist() == [place]


def test_pictures_and_areas_are_in_the_displays_frame(load):
    messages = [(0, "!V IMGLOAD CENTER pier.png 100 0"), (1, "!V IAREA RECTANGLE 1 90 60 120 40 boat")]
    study = load(framed("-400 300 400 -300", *messages), **SIZE)
    assert columns_of(study, "x", "y") == [[200, 100]]
    assert [roi.shape for roi in saved_rois(study)] == [Rectangle(205, 100, 15, 10)]


@pytest.mark.parametrize(
    ("files", "problem"),
    [
        (framed("0 0 399 299", display="0 0 799 599"), "--screen 400x300.*--screen 800x600"),
        (framed("0 0 799 599", (500, "GAZE_COORDS -400 300 400 -300")), "the screen changes"),
        ({"p.asc": framed("0 0 799 599")["p.asc"].replace("\t200\t", "\t900\t")}, "EFIX.*damaged"),
    ],
)
def test_an_asc_that_disagrees_with_itself_is_refused(load, files, problem):
    with pytest.raises(GazediffError, match=problem):
        load(files)
