from dataclasses import replace

import pytest
from PIL import Image
from playwright.sync_api import expect

from analysis import Cleaning, import_study, open_study
from dashboard.state.catalog import Catalog
from dashboard.state.uploads import _safe_parts
from tests.browser.driving import choose, delayed, open_page, press, rich_study, settled, type_in
from tests.importing.made_up import session
from tests.library.test_set_aside import write_samples
from tests.support import eventually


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
    expect(page.get_by_role("group", name="Tracker exports").get_by_role("textbox")).to_have_value(
        str(lab / "asc")
    )
    link.click()
    expect(page.locator("h1")).to_contain_text("Gaze differs between calm and loud")

    (lab / "asc/s6.asc").write_text(session(210))
    page.get_by_role("link", name="Data", exact=True).click()
    page.get_by_text("Import a new study").click()
    expect(page.get_by_role("group", name="Design table").get_by_role("textbox")).to_be_empty()
    page.get_by_text("Add to it").click()
    (lab / "design.csv").unlink()
    fill(page, "New files", lab / "asc")
    expect(page.locator("#add-preview")).to_contain_text("1 participant, 1 image and 12 fixations")
    page.get_by_role("button", name="Add", exact=True).click()
    expect(page.locator("h1")).to_contain_text("has 7 participants")
    expect(page.get_by_role("group", name="New files").get_by_role("textbox")).to_have_value(str(lab / "asc"))
    expect(page.locator("#add-preview")).to_contain_text("Choose files, or press Preview.")
    page.get_by_role("button", name="Undo it").click()
    expect(page.locator("h1")).to_contain_text("has 6 participants")
    page.get_by_role("button", name="Preview").click()
    expect(page.locator("#add-preview")).to_contain_text("1 participant, 1 image and 12 fixations")
    with page.expect_file_chooser() as chooser:
        page.get_by_role("group", name="Design table").get_by_role("button", name="Upload").click()
    chooser.value.set_files(
        {"name": "new.csv", "mimeType": "text/csv", "buffer": b"participant,cond\ns0,calm\n"}
    )
    expect(page.locator("#add-preview")).to_contain_text("new.csv has no row for participant 's1'")
    expect(page.locator("#add-preview")).to_contain_text("with “Design table”.")


def test_cleaning_rules_are_those_typed_however_soon_a_click_follows(visit, serve, tmp_path):
    study = rich_study(tmp_path / "study")
    page = type_in(visit(serve(study), "/data"), "Shortest (ms)", "-5")
    expect(page.locator(".problem")).to_contain_text("“Shortest (ms)”")
    type_in(page, "Shortest (ms)", "150")
    short = int((study.fixations["duration"] < 150).sum())
    expect(page.locator("[data-table=cleaning]").get_by_role("gridcell").nth(1)).to_have_text(str(short))
    assert not open_study(study.folder).cleaning.rules
    expect(press(page, "Discard").get_by_label("Shortest (ms)")).to_be_empty()

    delayed(page, 300)
    page.get_by_label("Shortest (ms)").press_sequentially("53,5", delay=60)
    page.get_by_text("Leave out", exact=True).click()
    page.get_by_label("Longest (ms)").press_sequentially("1500", delay=200)
    page.get_by_role("button", name="Apply these rules").click()
    page.get_by_label("Merge within (ms)").select_text()
    page.keyboard.type("60,50000", delay=300)  # while the rules are saved and shown
    expect(page.get_by_text("In force for every method")).to_be_visible()
    expect(page.get_by_label("Merge within (ms)")).to_have_value("60,50000")
    rules = Cleaning(shortest_ms=53.5, longest_ms=1500, drop_first=True)
    assert open_study(study.folder).cleaning == rules

    delayed(page, 0)
    page.get_by_label("Longest (ms)").fill("")
    page.get_by_role("button", name="Apply these rules").click()
    eventually(
        lambda: open_study(study.folder).cleaning == replace(rules, merge_gap_ms=60.5, longest_ms=None)
    )
    expect(open_page(page, "/heatmaps").locator(".scope")).to_contain_text("under 53.5 ms are left out")
    press(open_page(page, "/data"), "Undo the last change")
    expect(page.get_by_label("Longest (ms)")).to_have_value("1500")
    assert open_study(study.folder).cleaning == rules

    page.get_by_title("the role of condition").click()
    expect(page.get_by_text("set by you")).to_be_visible()
    assert open_study(study.folder).roles == {"condition": "outcome"}
    expect(press(page, "Guess again").get_by_text("set by you")).to_have_count(0)
    assert not open_study(study.folder).roles


def test_lost_trials_and_people_are_excluded_for_the_reason_typed_first(visit, serve, tmp_path):
    files = [write_samples(tmp_path / f"{who}.csv", who, lost) for who, lost in (("A", [2]), ("B", [1, 2]))]
    study = import_study(files, tmp_path / "study", size_px=(600, 400), px_per_degree=30)
    page = visit(serve(study), "/data")
    expect(page.get_by_role("columnheader", name="Median duration (ms)").first).to_be_visible()
    page.get_by_label("Reason").fill("<b>lost</b>")
    press(choose(page, "Trial", "stimulus park, trial 2"), "Exclude")
    press(choose(page, "Participant", "B"), "Exclude")
    expect(page.get_by_text("Exclusions set aside 1 participant and 3 trials.").first).to_be_visible()
    assert [each.reason for each in open_study(study.folder).exclusions] == ["<b>lost</b>"] * 2
    page.get_by_role("button", name="Take back").first.click()
    expect(page.get_by_role("button", name="Take back")).to_have_count(1)
    assert [each.where for each in open_study(study.folder).exclusions] == [(("participant", "B"),)]


def test_a_study_joins_the_menu_by_its_folder_and_leaves_it_untouched(visit, serve_alone, tmp_path):
    own, other = rich_study(tmp_path / "lab/study"), rich_study(tmp_path / "home/study")
    page = visit(serve_alone(own), "/data?study=gone")
    menu = page.get_by_role("combobox", name="Study")
    page.get_by_role("link", name="Open or import…").click()
    fill(page, "Folder of the study", tmp_path)
    expect(page.locator("#open-problem")).to_contain_text("Make one under “Import a new study”.")
    assert tmp_path not in Catalog([]).folders.values()
    fill(page, "Folder of the study", other.folder)
    expect(menu.locator(":checked")).to_have_text("Rich (home/study)")
    expect(menu).to_contain_text("Rich (lab/study)")
    assert other.folder in Catalog([]).folders.values()  # as a new server finds them

    settled(page)
    (other.folder / "study.json").write_text("{")
    files = sorted(other.folder.rglob("*"))
    page.get_by_role("link", name="Open or import…").click()
    row = page.get_by_role("row").filter(has_text=str(other.folder))
    expect(row).to_contain_text("Gone or damaged")
    row.get_by_role("button", name="Take off the menu").click()
    expect(row).to_have_count(0)
    expect(menu.locator(":checked")).to_have_text("Rich")
    assert sorted(other.folder.rglob("*")) == files


def test_browsing_picks_a_file(visit, demo_server):
    page = visit(demo_server, "/data?tab=import")
    files = page.get_by_role("group", name="Tracker exports or tables")
    files.get_by_role("button", name="Browse").click()
    page.get_by_role("button", name="log.txt").click()
    expect(page.locator("#import-preview")).to_contain_text("log.txt has no column 'x', 'y'")


@pytest.mark.parametrize("name", ["../../x.asc", "/x.asc", "..\\..\\x.asc", ".../ ../x.asc"])
def test_an_uploads_name_never_leaves_its_folder(name):
    assert _safe_parts(name) == ["x.asc"]
