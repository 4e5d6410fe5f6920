"""The Model page, as a user builds a model on it."""

import zipfile

from playwright.sync_api import expect

from tests.browser.driving import choose, pick, tick


def test_a_model_is_built_by_its_controls_and_downloaded_for_r(visit, rich_server):
    page = visit(rich_server, "/model")
    choose(page, "Outcome", "Share of fixations")
    expect(page.locator(".problem")).to_contain_text("several ROIs")
    tick(page, "Factors", "roi")
    expect(page.locator("h1")).to_contain_text("condition × roi, for people in general, on these 3 images")
    pick(page, "Variances", "Pooled, as lmer")
    tick(page, "Factors", "condition")
    expect(page.locator("h1")).not_to_contain_text("condition")

    page.get_by_text("The same in R").click()
    with page.expect_download() as download:
        page.get_by_text("Code and data").click()
    with zipfile.ZipFile(download.value.path()) as files:
        assert files.read("model.R").decode() == page.locator("#body pre").text_content()
        assert (
            files.read("trials.csv")
            .decode("utf-8-sig")
            .startswith("row,participant,stimulus,fixation_share,roi")
        )

    tick(page, "Factors", "roi")
    choose(page, "Measured in", "ROI: target")
    expect(page.locator("h1")).to_contain_text("The share of fixations in ‘target’ is")
