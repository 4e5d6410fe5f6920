"""Pro Lab's, BeGaze's and Data Viewer's AOIs, which may move or be shown for part of a trial."""

from dataclasses import replace

import numpy as np
import pytest

from analysis import Ellipse, GazediffError, Polygon, Rectangle, Roi, saved_rois
from tests.importing.made_up import asc, block
from tests.roi_support import CENTRED, box, covered, read_as, study_with
from tests.support import study_of, table_of, within

BOAT = Rectangle(200, 150, 100, 50)
# The last of eight fixations begins at 2,100 ms.
TABLE = table_of(within(1, 1), fixations=8, stimuli=("park",))
TIMED, UNTIMED = study_of(TABLE), study_of(TABLE.drop(columns=["onset", "duration"]))


def corners(left):
    return [(left, 100), (left + 200, 100), (left + 200, 200), (left, 200)]


def pro_lab(aois, size_px=(600, 400)):
    """`aois` has each name's keyframes: milliseconds, whether it is active, and its left edge."""

    def keyframe(time_ms, is_active, left):
        vertices = [{"X": x, "Y": y} for x, y in corners(left)]
        return {"IsActive": is_active, "Seconds": time_ms / 1_000, "Vertices": vertices}

    entries = [{"Name": name, "KeyFrames": [keyframe(*each) for each in own]} for name, own in aois.items()]
    return {"Version": 2, "Media": {"Width": size_px[0], "Height": size_px[1]}, "Aois": entries}


def points(pairs):
    return "<Points>" + "".join(f"<Point><X>{x}</X><Y>{y}</Y></Point>" for x, y in pairs) + "</Points>"


def begaze_of(*entries):
    aois = "".join(f"<DynamicAOI>{each}</DynamicAOI>" for each in entries)
    return f"<ArrayOfDynamicAOI>{aois}</ArrayOfDynamicAOI>"


def begaze(aois):
    def keyframe(time_ms, is_active, left):
        state = f"<Visible>{str(is_active).lower()}</Visible><Timestamp>{time_ms * 1_000}</Timestamp>"
        return f"<KeyFrame>{points(corners(left)[::2])}{state}</KeyFrame>"

    head = f"<Type>Rectangle</Type>{points([(1, 1), (9, 9)])}"
    frames = {name: "".join(keyframe(*each) for each in own) for name, own in aois.items()}
    return begaze_of(*(f"<Name>{name}</Name>{head}<KeyFrames>{frames[name]}</KeyFrames>" for name in aois))


def ias(aois):
    lines = ["# start\tend\tshape\tid\tleft\ttop\tright\tbottom\tlabel"]
    for number, (name, own) in enumerate(aois.items(), 1):
        ends_ms = [time_ms for time_ms, _, _ in own[1:]] + [5_000]
        for (start_ms, is_active, left), end_ms in zip(own, ends_ms, strict=True):
            if is_active:
                lines.append(
                    f"{-start_ms}\t{1 - end_ms}\tRECTANGLE\t{number}\t{left}\t100\t{left + 200}\t200\t{name}"
                )
    return "\n".join(lines)


WRITERS = {"park.aois": pro_lab, "park.xml": begaze, "park.ias": ias}
STILL = [(0, True, 100)]


@pytest.fixture(params=WRITERS)
def read(request, tmp_path):
    def from_keyframes(aois, study=TIMED, **options):
        return read_as(tmp_path / request.param, WRITERS[request.param](aois), study, **options)

    return from_keyframes


@pytest.mark.parametrize(
    "keyframes",
    [STILL, [(0, True, 100), (900, True, 100)], [(16, True, 100), (2_100, False, 100)]],
    ids=["one keyframe", "two alike", "as long as the trial"],
)
def test_an_aoi_that_stays_for_the_whole_trial_is_an_roi(read, keyframes):
    (roi,) = read({"boat": keyframes})
    assert (roi.stimulus, roi.name) == ("park", "boat")
    assert np.array_equal(covered([roi]), box(100, 100, 300, 200))


@pytest.mark.parametrize(
    ("keyframes", "reason"),
    [
        ([(500, True, 100)], "from 500"),
        ([(0, False, 100), (500, True, 100)], "from 500"),
        ([(0, True, 100), (1_000, False, 100)], "only part of a trial, from 0 to"),
        ([(0, True, 100), (500, False, 100), (900, True, 100)], "and again later"),
    ],
)
def test_an_aoi_shown_for_a_part_counts_only_when_asked(read, keyframes, reason):
    with pytest.raises(GazediffError, match=reason):
        read({"flag": keyframes})
    file = read({"boat": STILL, "flag": keyframes})
    assert [roi.name for roi in file] == ["boat"]
    assert reason in file.notes[-1]
    assert [roi.name for roi in read({"flag": keyframes}, ignore_times=True)] == ["flag"]


@pytest.mark.parametrize("ignore_times", [False, True])
def test_an_aoi_that_moves_is_never_an_roi(read, ignore_times):
    file = read({"boat": STILL, "car": [(0, True, 100), (900, True, 150)]}, ignore_times=ignore_times)
    assert [roi.name for roi in file] == ["boat"]
    assert "'car' on image 'park' moves" in file.notes[-1]


def test_durations_alone_show_that_a_trial_went_on(read):
    with pytest.raises(GazediffError, match="only part"):
        read({"boat": [*STILL, (500, False, 100)]}, study_of(TABLE.drop(columns="onset")))


def test_without_times_in_the_gaze_the_files_own_times_decide(read):
    file = read({"boat": [*STILL, (2_000, False, 100)], "flag": [*STILL, (900, False, 100)]}, UNTIMED)
    assert [roi.name for roi in file] == ["boat"]
    assert "end time for 'boat'" in file.notes[0]


def test_an_ias_file_with_the_areas_of_two_displays_is_not_one_pictures(tmp_path):
    cross, boat = "0 RECTANGLE 1 5 5 50 50 cross\n", "-800 RECTANGLE 2 100 100 300 200 boat\n"
    assert list(read_as(tmp_path / "park.ias", boat, TIMED)) == [Roi("park", "boat", BOAT)]
    with pytest.raises(GazediffError, match="from 0 to 800 ms"):
        read_as(tmp_path / "park.ias", cross + boat, TIMED)


def test_pro_labs_picture_is_scaled_to_the_studys(tmp_path):
    file = read_as(tmp_path / "park.aois", pro_lab({"boat": STILL}, (1200, 800)))
    assert np.array_equal(covered(file), box(50, 50, 150, 100))
    with pytest.raises(GazediffError, match="cropped, padded or turned"):
        read_as(tmp_path / "park.aois", pro_lab({"boat": STILL}, (500, 500)))


def test_a_size_that_may_be_the_screen_or_a_copy_is_refused_until_it_is_said(tmp_path):
    study, content = (
        study_with(on_screen_px=(300, 200, 600, 400)),
        pro_lab({"boat": [(0, True, 400)]}, (1200, 800)),
    )
    content["Aois"][0]["KeyFrames"][0]["Vertices"] = [{"X": x, "Y": y + 200} for x, y in corners(400)]
    with pytest.raises(GazediffError, match=r"--coordinates screen.*--coordinates image"):
        read_as(tmp_path / "a.aois", content, study)
    for said, expected in (("screen", box(100, 100, 300, 200)), ("image", box(200, 150, 300, 200))):
        assert np.array_equal(
            covered(read_as(tmp_path / "a.aois", content, study, coordinates=said)), expected
        )


def test_begazes_shapes(tmp_path):
    two, three = points(corners(100)[::2]), points(corners(100)[:3])
    content = begaze_of(
        f"<Name>a</Name><Type>Ellipse</Type>{two}",
        f"<Name>b</Name><Type>Polygon</Type>{three}",
        f"<Name>c</Name><Type>Rectangle</Type><Enabled>false</Enabled>{two}",
        f"<Name>d</Name><Type>Rectangle</Type><Angle>30</Angle>{two}",
    )
    file = read_as(tmp_path / "park.xml", content)
    assert [roi.shape for roi in file] == [Ellipse(200, 150, 100, 50), Polygon(corners(100)[:3])]
    assert ["switched off" in file.notes[0], "turned by 30°" in file.notes[1]] == [True, True]
    with pytest.raises(GazediffError, match="AOI 1 is not as BeGaze writes it"):
        read_as(tmp_path / "park.xml", begaze_of(f"<Type>Rectangle</Type>{three}"))


def test_begazes_pixels_must_be_said_where_the_picture_did_not_fill_the_screen(tmp_path):
    content = begaze_of(f"<Name>boat</Name><Type>Rectangle</Type>{points([(300, 300), (500, 400)])}")
    with pytest.raises(GazediffError, match="--coordinates screen or --coordinates image"):
        read_as(tmp_path / "park.xml", content, CENTRED)
    for said, expected in (("screen", BOAT), ("image", replace(BOAT, cx=400, cy=350))):
        assert read_as(tmp_path / "park.xml", content, CENTRED, coordinates=said)[0].shape == expected


def test_timed_areas_that_a_recording_points_to(load):
    aois = {"boat": STILL, "car": [*STILL, (300, True, 150)], "flag": [(400, True, 100)]}
    looks = [("R", 100, 250, 400), ("R", 700, 500, 100)]
    during = [(10, "!V IMGLOAD FILL park.png"), (11, "!V IAREA FILE aoi/1.ias")]
    study = load({"p.asc": asc(block(2_000, looks, during=during)), "aoi/1.ias": ias(aois)})
    assert saved_rois(study) == (Roi("park.png", "boat", BOAT),)
    notes = " ".join(study.notes)
    assert "'car' on image 'park.png' moves" in notes
    assert "'flag' on image 'park.png' is shown for only part" in notes


def test_a_header_or_a_further_column_changes_nothing_in_an_ias_file(tmp_path):
    text = ias({"boat": STILL, "flag": [(500, True, 100)]}).replace("boat", "boat\tchecked")
    assert list(read_as(tmp_path / "park.txt", text, TIMED)) == [Roi("park", "boat", BOAT)]
    with pytest.raises(GazediffError, match="line 3"):
        read_as(tmp_path / "park.ias", text.replace("-500", "(500)"), TIMED)
