import docx
from playwright.sync_api import expect

from analysis import Comparison, measures, planned_test
from tests.browser.driving import open_page, press, rich_study, tick


def test_a_measure_marked_on_its_page_leads_the_overview_and_the_paper(visit, serve, tmp_path):
    study = rich_study(tmp_path / "study", with_rois=False)
    measures(study, Comparison("condition"), only=["dwell_ms"], shuffles=99)
    page = visit(serve(study), "/measures?shuffles=99")
    press(tick(page, "Test only", "Number of fixations"), "Mark as planned")
    expect(page.get_by_role("button", name="Planned ✓")).to_be_visible()
    answer = planned_test(study).run(study).answer
    assert planned_test(study).only == ("fixations",)
    expect(open_page(page, "/").locator("h1")).to_have_text(answer)

    open_page(page, "/export").get_by_text("Report them").click()
    page.get_by_role("group", name="Folder").get_by_role("textbox").fill(str(tmp_path / "out"))
    press(page, "Build the report")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the paper").click()
    paragraphs = [each.text for each in docx.Document(download.value.path()).paragraphs]
    assert "Planned test: Measures (only fixations)" in paragraphs
    assert "Measures (only dwell_ms)" in paragraphs
    press(page, "Take the mark away")
    assert planned_test(study) is None
