import pytest
from PIL import Image
from playwright.sync_api import expect

from analysis import open_study
from dashboard.state.uploads import _safe_parts
from tests.browser.driving import open_page, press, rich_study, type_in
from tests.importing.made_up import session


@pytest.fixture
def lab(tmp_path):
    for name in ("asc", "pictures"):
        (tmp_path / name).mkdir()
    for number in range(6):
        (tmp_path / f"asc/s{number}.asc").write_text(session(200 + 3 * number))
    Image.new("RGB", (600, 400), "#7fb8e6").save(tmp_path / "pictures/park.png")
    (tmp_path / "design.csv").write_text("Trial;Condition\n1;calm\n2;loud\n3;calm\n4;loud\n")
    return tmp_path


def fill(page, label, text):
    box = page.get_by_role("group", name=label).get_by_role("textbox")
    box.fill(str(text))
    box.press("Enter")


def test_from_raw_files_to_a_verdict_then_more_people_and_an_exclusion(visit, serve, demo, lab):
    page = visit(serve(demo), "/data?tab=import")
    fill(page, "Tracker exports or tables", lab / "asc")
    preview = page.locator("#import-preview")
    expect(preview).to_contain_text("EyeLink .asc: 6 files")
    expect(preview).to_contain_text("Kept: 72 as fixations")
    with page.expect_file_chooser() as chooser:
        page.get_by_role("group", name="Pictures").get_by_role("button", name="Upload files").click()
    chooser.value.set_files(lab / "pictures/park.png")
    expect(page.get_by_role("group", name="Pictures").get_by_role("textbox")).to_have_value(
        "park.png (uploaded)"
    )
    fill(page, "Design table", f'"{lab / "design.csv"}"')
    expect(preview).to_contain_text("condition (calm and loud)")
    page.get_by_label("Screen in pixels").fill("800x600")
    page.keyboard.press("Enter")
    expect(preview).to_contain_text("says that the screen was 1000x800")
    page.get_by_label("Screen in pixels").fill("")
    page.keyboard.press("Enter")
    expect(preview.get_by_role("img", name="Fixations on park.png")).to_be_visible()

    fill(page, "Folder of the new study", lab / "study")
    page.get_by_role("button", name="Import", exact=True).click()
    expect(link := page.get_by_role("link", name="Open the new study")).to_be_in_viewport()
    link.click()
    expect(page.locator("h1")).to_contain_text("Gaze differs between calm and loud")

    (lab / "asc/s6.asc").write_text(session(210))
    page.get_by_role("link", name="Data", exact=True).click()
    page.get_by_text("Import a new study").click()
    expect(page.get_by_role("group", name="Design table").get_by_role("textbox")).to_be_empty()
    page.get_by_text("Add to it").click()
    (lab / "design.csv").unlink()
    page.get_by_role("button", name="Preview").click()
    expect(page.locator("#add-preview")).to_contain_text("1 participant, 1 image and 12 fixations")
    page.get_by_role("button", name="Add", exact=True).click()
    expect(page.locator("h1")).to_contain_text("has 7 participants")
    page.get_by_role("button", name="Undo it").click()
    expect(page.locator("h1")).to_contain_text("has 6 participants")
    with page.expect_file_chooser() as chooser:
        page.get_by_role("group", name="Design table").get_by_role("button", name="Upload").click()
    chooser.value.set_files(
        {"name": "new.csv", "mimeType": "text/csv", "buffer": b"participant,cond\ns0,calm\n"}
    )
    expect(page.locator("#add-preview")).to_contain_text("new.csv has no row for participant 's1'")
    expect(page.locator("#add-preview")).to_contain_text("with “Design table”.")
    page.get_by_text("This study", exact=True).click()
    page.get_by_role("combobox", name="Trial").select_option(label="stimulus park.png, trial 2")
    page.get_by_label("Reason").fill("<b>sneezed</b>")
    page.get_by_role("button", name="Exclude", exact=True).click()
    expect(page.get_by_text("Exclusions set aside 1 trial and 3 fixations.").first).to_be_visible()
    page.get_by_role("button", name="Take back").click()
    expect(page.get_by_text("Nothing is set aside.")).to_be_visible()
    assert open_study(lab / "study").exclusions == ()


def test_cleaning_rules_show_their_counts_before_they_apply_and_can_be_undone(visit, serve, tmp_path):
    study = rich_study(tmp_path / "study")
    short = int((study.fixations["duration"] < 150).sum())
    page = type_in(visit(serve(study), "/data"), "Shortest (ms)", "150")
    expect(page.locator("#table-cleaning td").nth(1)).to_have_text(str(short))
    assert not open_study(study.folder).cleaning.rules
    press(page, "Apply these rules")
    expect(open_page(page, "/heatmaps").locator(".scope")).to_contain_text(
        "fixations under 150 ms are left out"
    )
    press(open_page(page, "/data"), "Undo the last change")
    expect(page.get_by_text("There are none.")).to_be_visible()
    assert not open_study(study.folder).cleaning.rules


def test_a_role_can_be_changed_and_guessed_again(visit, serve, tmp_path):
    study = rich_study(tmp_path / "study")
    page = visit(serve(study), "/data")
    row = page.get_by_role("row").filter(has=page.get_by_title("the role of condition"))
    row.get_by_role("button").click()
    expect(page.get_by_text("set by you")).to_be_visible()
    assert open_study(study.folder).roles == {"condition": "outcome"}
    press(page, "Guess again")
    expect(page.get_by_text("set by you")).to_have_count(0)
    assert not open_study(study.folder).roles


def test_browsing_picks_a_file(visit, demo_server):
    page = visit(demo_server, "/data?tab=import")
    files = page.get_by_role("group", name="Tracker exports or tables")
    files.get_by_role("button", name="Browse").click()
    page.get_by_role("button", name="log.txt").click()
    expect(page.locator("#import-preview")).to_contain_text("log.txt has no column 'x', 'y'")


@pytest.mark.parametrize("name", ["../../x.asc", "/x.asc", "..\\..\\x.asc", ".../ ../x.asc"])
def test_an_uploads_name_never_leaves_its_folder(name):
    assert _safe_parts(name) == ["x.asc"]
