import io
import tempfile
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from analysis import GazediffError, import_study
from analysis.study.csv_text import to_csv

CLEAN = """participant,stimulus,condition,trial,x,y,onset,duration
007,café,NA,1,10.5,20.25,0,200
007,café,None,2,30.5,40,0,1250
P2,café,NA,1,,,0,100
P2,café,None,2,900,-4,0,100
"""


def imported(folder, content, name="in.csv", **options):
    path = Path(tempfile.mkdtemp(dir=folder)) / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return import_study(path, path.with_name("study"), **({"size_px": (600, 400)} | options))


def test_names_stay_as_typed_and_bad_positions_are_kept_unclamped(tmp_path):
    study = imported(tmp_path, CLEAN)
    assert study.levels("participant") == ["007", "P2"]
    assert study.levels("condition") == ["NA", "None"]
    assert study.blank.tolist() == [False, False, True, False]
    assert study.off_image.tolist() == [False, False, False, True]
    assert study.fixations.loc[3, ["x", "y"]].tolist() == [900, -4]


def test_a_short_file_in_utf_8_is_not_taken_for_a_windows_code_page(load):
    design = "participant,group\n007,沉敞观柑\nP2,young\n"
    study = load({"in.csv": CLEAN}, design=design, size_px=(600, 400))
    assert study.levels("group") == ["young", "沉敞观柑"]


def test_spaces_after_commas_do_not_split_names_of_several_words(tmp_path):
    table = imported(
        tmp_path, "fixation x, fixation y, first time seen, x or y\n1.5, 20, a, b\n30, 4, c, d\n"
    ).fixations
    assert table["y"].tolist() == [20, 4]


HEADER, BODY = CLEAN.split("\n", 1)
AS_SAVED = {
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "tabs in UTF-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "byte order mark and CRLF": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "trial numbers as floats": CLEAN.replace("NA,1,", "NA,1.0,").replace("None,2,", "None,2.0,"),
    "bare CR": CLEAN.replace("\n", "\r"),
    "Windows code page": CLEAN.encode("cp1252"),
    "upper-case header": f"{HEADER.upper()}\n{BODY}",
    "title rows": f"Pilot study, x and y in pixels\n\nExported; Monday\n{CLEAN}",
    "empty rows": CLEAN.replace("\n", "\n\n,,,,,,,\n"),
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "spaces": CLEAN.replace(",", " , "),
    "row numbers": "\n".join(f"{n or ''},{line}" for n, line in enumerate(CLEAN.splitlines())),
    "repeated header": CLEAN.replace("P2,café,NA", f"{HEADER}\nP2,café,NA"),
    "NA for lost gaze": CLEAN.replace("1,,,0", "1,NA,.,0"),
}


@pytest.mark.parametrize("content", AS_SAVED.values(), ids=AS_SAVED)
def test_a_file_as_people_save_it_gives_the_same_study(tmp_path, content):
    assert imported(tmp_path, content).fingerprint == imported(tmp_path, CLEAN).fingerprint


REFUSED = {
    "missing column": (CLEAN.replace(",y,", ",up,"), r"no column 'y'.*'up'"),
    "text among numbers": (
        "Title\n\n" + CLEAN.replace("30.5", "oops"),
        r"line 5, column 'x': 'oops' is not a number",
    ),
    "infinity": (CLEAN.replace("30.5", "inf"), "line 3, column 'x'"),
    "mixed marks": (CLEAN.replace("1250", '"1,250"'), r"line 3, column 'duration'.*commas and points"),
    "perhaps thousands": ("participant;stimulus;x;y\nP1;s;1,234;20\n", "thousands separator"),
    "no participant": (CLEAN.replace("P2,café,NA", ",café,NA"), "line 4: column 'participant' is empty"),
    "cut short": (CLEAN[:-12], "line 5: 5 cells"),
    "unquoted separator": (CLEAN.replace("30.5", "30,5"), "line 3: 9 cells"),
    "open quotation": (CLEAN.replace("007,café,None", '"007,café,None'), "quotation marks"),
    "negative duration": (CLEAN.replace(",200", ",-200"), "line 2: a fixation has a negative duration"),
    "column twice": (CLEAN.replace("onset", "X"), "two columns named 'x'"),
    "row twice": (CLEAN + BODY, "line 6: this fixation appears twice"),
    "letter case": (CLEAN.replace("P2,café,NA", "p2,café,NA"), "only in letter case"),
    "fractions": ("participant,stimulus,x,y\nP1,s,0.25,0.5\n", "look like fractions"),
    "all off": ("participant,stimulus,x,y\nP1,s,2000,50\n", "No fixation lies on its image"),
    "header only": (HEADER, "no rows"),
    "empty": ("\n\n", "is empty"),
    "binary": (bytes(range(256)) * 9, "is not text"),
}


@pytest.mark.parametrize(("content", "message"), REFUSED.values(), ids=REFUSED)
def test_bad_input_is_refused_by_name_and_leaves_nothing(tmp_path, content, message):
    with pytest.raises(GazediffError, match=message):
        imported(tmp_path, content)
    assert [path.name for path in tmp_path.glob("*/*")] == ["in.csv"]


def test_columns_can_be_mapped_over_ones_of_the_same_name(tmp_path):
    study = imported(
        tmp_path, "Subj,stimulus,x,FIX X,y\nP1,s,9,100,50\n", columns={"participant": "subj", "x": "FIX X"}
    )
    assert study.fixations.loc[0, ["participant", "x"]].tolist() == ["P1", 100]


def test_several_files_join_but_only_with_the_same_columns(tmp_path):
    files = [tmp_path / name for name in ("1.csv", "2.csv", "3.csv")]
    for path, text in zip(
        files, (CLEAN, CLEAN.replace("café", "park"), CLEAN.replace("condition", "task")), strict=True
    ):
        path.write_text(text, encoding="utf-8")
    assert list(import_study(files[:2], tmp_path / "two", size_px=(600, 400)).stimuli) == ["café", "park"]
    with pytest.raises(GazediffError, match="'condition', 'task'"):
        import_study(files, tmp_path / "three", size_px=(600, 400))
    with pytest.raises(GazediffError, match="given twice"):
        import_study([files[0]] * 2, tmp_path / "twice", size_px=(600, 400))


def test_pictures_give_sizes_and_names_never_become_paths(tmp_path):
    Image.new("RGB", (320, 200)).save(tmp_path / "Park.PNG")
    Image.new("RGB", (100, 300)).save(tmp_path / "lake.jpg")
    table = "participant,stimulus,x,y\nP1,park,5,5\nP1,../../images\\lake.jpg,5,5\n"
    study = imported(tmp_path, table, stimuli=tmp_path, size_px=None)
    assert {(each.width_px, each.height_px) for each in study.stimuli.values()} == {(320, 200), (100, 300)}
    assert {each.picture.parent for each in study.stimuli.values()} == {study.folder / "pictures"}


def test_missing_ambiguous_and_broken_pictures_are_named(tmp_path):
    def attempt():
        imported(tmp_path, CLEAN, stimuli=tmp_path, size_px=None)

    with pytest.raises(GazediffError, match="no picture for image 'café'"):
        attempt()
    (tmp_path / "café.png").write_bytes(b"not a picture")
    with pytest.raises(GazediffError, match=r"café\.png cannot be read"):
        attempt()
    Image.new("RGB", (9, 9)).save(tmp_path / "café.jpg")
    with pytest.raises(GazediffError, match="Keep one"):
        attempt()


@pytest.mark.parametrize("px_per_degree", [0, -3, 0.5, 5_000, float("nan")])
def test_impossible_pixels_per_degree_are_refused(tmp_path, px_per_degree):
    with pytest.raises(GazediffError, match="pixels per degree cannot be right"):
        imported(tmp_path, CLEAN, px_per_degree=px_per_degree)


names = st.text("=+-@'\",;<b>é0 7NA.", min_size=1, max_size=6).filter(lambda name: name == name.strip())


@given(st.lists(names, min_size=1, max_size=5, unique=True))
def test_any_name_survives_export_and_import_and_is_never_a_formula(tmp_path, levels):
    table = pd.DataFrame({"participant": "P1", "stimulus": "s", "condition": levels, "x": 5.5, "y": 6.0})
    text = to_csv(table)
    assert imported(tmp_path, text).fixations["condition"].tolist() == levels
    for cell in pd.read_csv(io.StringIO(text), dtype=str, keep_default_na=False)["condition"]:
        assert cell[0] not in "=+-@" or pd.notna(pd.to_numeric(cell, errors="coerce"))


@given(st.integers(0, len(CLEAN)), st.integers(0, 12), st.binary(max_size=4))
def test_a_damaged_file_gives_a_study_or_a_refusal(tmp_path, start, removed, inserted):
    content = CLEAN.encode()
    try:
        outcome = len(imported(tmp_path, content[:start] + inserted + content[start + removed :]).fixations)
    except GazediffError as error:
        outcome = str(error)
    assert outcome
