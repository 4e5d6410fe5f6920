import io

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from analysis import GazediffError
from tests.importing import made_up

GEOMETRY = {"size_px": (600, 400), "screen_px": (1000, 800)}
TABLES = {
    "Pro Lab": made_up.PRO_LAB,
    "Data Viewer": made_up.DATA_VIEWER,
    "Gazepoint": made_up.GAZEPOINT,
    "Pupil Core": made_up.PUPIL_CORE,
}
TEXTS = TABLES | {
    "SMI events": made_up.SMI_EVENTS,
    "SMI samples": made_up.SMI_SAMPLES,
    "EyeLink": made_up.session(trials=2),
}
EXPECTED = {
    "Pro Lab": (4, ["P1", "park", 100, 50, 0, 40]),
    "Data Viewer": (4, ["s1", "park.png", 100.5, 50, 9, 200]),
    "Gazepoint": (2, ["export", "park", 130, 0, 0, 60]),
    "Pupil Core": (2, ["export", "canvas", 150, 50, 0, 120.5]),
    "SMI events": (2, ["P9", "park.png", 100.25, 50, 300, 250]),
    "SMI samples": (1, ["P9", "park.png", 100.25, 50, 100, 200]),
    "EyeLink": (6, ["export", "park.png", 201, 100, 50, 200]),
}


def summary(study):
    return len(study.fixations), study.fixations.loc[
        0, ["participant", "stimulus", "x", "y", "onset", "duration"]
    ].tolist()


@pytest.mark.parametrize("name", TEXTS)
def test_each_format_is_known_by_its_content(load, name):
    assert summary(load({"export.xls": TEXTS[name]}, **GEOMETRY)) == EXPECTED[name]


def as_cells(text):
    return pd.read_csv(
        io.StringIO(text.replace("300,5", "300.5")),
        sep=None,
        engine="python",
        dtype=str,
        keep_default_na=False,
    )


def typed(cells):
    return cells.replace("", None).apply(
        lambda column: (
            column if pd.to_numeric(column.dropna(), errors="coerce").isna().any() else pd.to_numeric(column)
        )
    )


def workbook(cells):
    with pd.ExcelWriter(content := io.BytesIO()) as book:
        pd.DataFrame({"Notes": ["pilot"]}).to_excel(book, sheet_name="About")
        typed(cells).to_excel(book, sheet_name="Data", index=False, startrow=2)
    return content.getvalue()


AS_SAVED = {
    "semicolons, decimal commas": lambda cells: cells.replace(r"(?<=\d)\.(?=\d)", ",", regex=True).to_csv(
        sep=";", index=False
    ),
    "UTF-16": lambda cells: cells.to_csv(sep="\t", index=False).encode("utf-16"),
    "other case": lambda cells: cells.rename(columns=str.swapcase).to_csv(index=False),
    "title and empty rows": lambda cells: (
        "Pilot, day 1\n\n" + cells.to_csv(index=False, lineterminator="\r\n\r\n")
    ),
    "Excel": workbook,
    "Parquet": lambda cells: typed(cells).to_parquet(),
}


@pytest.mark.parametrize("save", AS_SAVED.values(), ids=AS_SAVED)
@pytest.mark.parametrize("name", TABLES)
def test_a_table_as_people_save_it_gives_the_same_study(load, name, save):
    clean, saved = (
        load({"export.dat": content}, **GEOMETRY) for content in (TABLES[name], save(as_cells(TABLES[name])))
    )
    assert saved.fingerprint == clean.fingerprint


def test_bids_inherits_sidecars_and_takes_one_eye(load):
    study = load(made_up.bids(), size_px=(600, 400))
    assert summary(study) == (1, ["07", "park.png", 100, 50, 20, 380])
    assert study.levels("trial_type") == ["calm"]
    assert load(made_up.bids(), size_px=(600, 400), eye="right").fixations["x"].tolist() == [109]


def test_columns_are_guessed_and_can_be_corrected(load):
    text = "Subj,Image,Item,Fix X (px),Fix Y (px),Dur\n1,park,9,0.5,0.25,0.2\n"
    with pytest.raises(GazediffError, match="any of 'image', 'item' could be 'stimulus'"):
        load({"t.csv": text}, size_px=(600, 400))
    settings = {"size_px": (600, 400), "columns": {"stimulus": "Image"}, "coordinates": "image-fraction"}
    assert load({"t.csv": text}, **settings).fixations.to_numpy().tolist() == [
        ["1", "park", "9", 300, 100, 200]
    ]


@pytest.mark.parametrize(
    ("coordinates", "x", "y"),
    [
        ("screen", 300, 250),
        ("screen-up", 300, 550),
        ("centred", -200, 150),
        ("fraction", 0.3, 0.3125),
        ("height", -0.25, 0.1875),
        ("norm", -0.4, 0.375),
    ],
)
def test_every_kind_of_coordinates_lands_on_the_same_pixel(load, coordinates, x, y):
    study = load(
        {"t.csv": f"x,y\n{x},{y}\n"},
        coordinates=coordinates,
        screen_width_cm=50,
        distance_cm=57.3,
        **GEOMETRY,
    )
    assert (*study.fixations.loc[0, ["x", "y"]], study.px_per_degree) == (100, 50, 20)


def test_exports_of_one_name_are_told_apart_by_their_folders(load):
    study = load(
        {f"{name}/exports/fixations.csv": made_up.PUPIL_CORE for name in ("ann", "bo")}
        | {"notes.txt": "Tuesday"},
        **GEOMETRY,
    )
    assert study.levels("participant") == ["ann_exports_fixations", "bo_exports_fixations"]
    assert "notes.txt" in study.notes[0]


def test_two_exports_of_one_recording_count_once(load):
    study = load({f"User 1_{kind}.csv": made_up.GAZEPOINT for kind in ("all_gaze", "fixations")}, **GEOMETRY)
    assert len(study.fixations) == 2


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id,start_timestamp,duration,norm_pos_x,norm_pos_y\n1,5,100,0.5,0.5\n", "scene camera"),
        ("fixation id,start timestamp [ns],fixation x [px],fixation y [px]\n1,5,100,500\n", "scene camera"),
        ("Recording timestamp\tGaze point X\tGaze point 3D X\n1\t2\t3\n", "scene camera"),
        (made_up.PRO_LAB[:-20], "line 15: 15 cells"),
        (made_up.SMI_EVENTS[:-12], "line 10: this row is cut short"),
        (made_up.GAZEPOINT.replace("FPOGD", "D"), "no column for 'duration'"),
        (b"%PDF-1.7\n\x00\x01\x02" * 20, "nor any format"),
        (b"PK\x03\x04 cut", "cannot be read as a workbook"),
        (b"PAR1 cut", "cannot be read as Parquet"),
        (b"\x89HDF\r\n\x1a\n cut", "not an ioHub data store"),
        (b"SR_RESEARCH_1000FILE cut", "cut short"),
    ],
)
def test_what_cannot_be_used_is_refused_by_name(load, content, message):
    with pytest.raises(GazediffError, match=f"export.*{message}"):
        load({"export": content}, **GEOMETRY)


def test_a_file_past_the_limit_is_refused_unread(tmp_path, gazediff):
    with (tmp_path / "huge.asc").open("wb") as file:
        file.truncate(8_000_000_001)
    assert "larger than the limit of 8,000 MB" in gazediff(
        "import", tmp_path / "huge.asc", "--out", tmp_path / "study", fails=True
    )


FILES = [{"export": text.encode()} for text in TEXTS.values()] + [
    made_up.bids(["left"]),
    {"export": workbook(as_cells(made_up.GAZEPOINT))},
]
damage = st.sampled_from(
    [b"", b"\n", b"\t", b",", b".", b"-", b"0", b"9999999999", b"nan", b'"', b"\xff", b"END 5\n"]
)


@settings(max_examples=200)
@given(
    st.sampled_from(FILES),
    st.randoms(use_true_random=False),
    st.lists(st.tuples(st.sampled_from([0, 1, 3, 40, 10**6]), damage), min_size=1, max_size=3),
)
def test_a_damaged_file_gives_a_study_or_a_refusal(load, files, random, changes):
    name = random.choice(sorted(files))
    content = files[name] if isinstance(files[name], bytes) else files[name].encode()
    for removed, inserted in changes:
        start = random.randrange(len(content) + 1)
        content = content[:start] + inserted + content[start + removed :]
    try:
        outcome = len(load(files | {name: content}, **GEOMETRY).fixations)
    except GazediffError as error:
        outcome = str(error)
    assert outcome
