from playwright.sync_api import expect

from analysis import open_study
from analysis.reporting.pins import add_pin, pins_of, set_note
from tests.browser.driving import delayed, pin, press, rich_study, type_in


def test_a_pin_is_the_address_of_that_moment_once_and_never_a_refused_one(visit, serve, tmp_path):
    study = rich_study(tmp_path / "study")
    page = visit(serve(study), "/time?more=1&shuffles=199")
    page.get_by_label("To (ms)", exact=True).fill("1500")
    page.locator("#pin").dblclick()
    page.get_by_label("Note for the slide").fill("one\ntwo")
    page.get_by_role("button", name="Pin this view").dblclick()
    expect(page.locator("#pinned")).to_have_text("Pinned (1 in all)")
    assert [(each.settings["to_ms"], each.note) for each in pins_of(study)] == [(["1500.0"], "one\ntwo")]

    type_in(page, "Bin (ms)", "1").locator("#pin").click()
    expect(page.get_by_label("Note for the slide")).to_have_value("")
    expect(press(page, "Pin this view").locator("#pin-problem")).to_contain_text("cannot be pinned")
    pin(type_in(press(page, "Cancel"), "Bin (ms)", "250"), "")
    assert [each.settings.get("bin_ms") for each in pins_of(study)] == [None, ["250"]]


def test_no_typed_note_is_lost_on_a_slow_connection_or_to_another_tab(visit, serve, tmp_path):
    study = rich_study(tmp_path / "study")
    for note in ("a\nb", "c", "d"):
        add_pin(study, "/data", {}, note)
    page = visit(serve(study), "/export")
    delayed(page)
    rows, notes = page.locator(".pin"), page.get_by_label("Note", exact=True)
    notes.first.fill("a\nb\nmoved")
    rows.first.get_by_role("button", name="↓").dblclick()
    notes.last.press("End")
    page.keyboard.type(" typed while the list is drawn", delay=60)
    expect(notes.nth(1)).to_have_value("a\nb\nmoved")
    notes.first.fill("removed")
    rows.first.get_by_role("button", name="Remove").click()
    expect(rows).to_have_count(2)
    assert [each.note for each in pins_of(study)] == ["a\nb\nmoved", "d typed while the list is drawn"]

    notes.first.fill("presented")
    expect(press(page, "Present").locator(".slide .note")).to_have_text("presented")
    page.keyboard.press("Escape")
    expect(notes.first).to_have_value("presented")
    set_note(open_study(study.folder), pins_of(study)[0].id, "theirs")
    notes.first.fill("mine")
    rows.first.get_by_role("button", name="Remove").click()
    expect(page.locator("#notice")).to_contain_text("changed elsewhere to “theirs”")
    expect(notes.first).to_have_value("mine")
    assert pins_of(study)[0].note == "theirs"
    notes.first.fill("ours")
    page.locator("nav a[data-page='/jobs']").click()
    expect(page.locator("#notice")).to_have_count(0)
    assert pins_of(study)[0].note == "ours"


def test_a_refused_download_says_why_on_the_page(visit, serve, complaints, tmp_path):
    study = rich_study(tmp_path / "study")
    page, saved = visit(serve(study), "/time?method=time_roi&shuffles=99"), []
    page.on("download", lambda download: saved.append(download))
    (study.folder / "rois.json").unlink()
    page.get_by_role("link", name="CSV").first.click()
    expect(page.locator("#notice")).to_contain_text("Nothing was downloaded.")
    expect(page.locator("#notice")).to_contain_text("ROI")
    assert saved == []
    assert "400" in complaints.pop()
