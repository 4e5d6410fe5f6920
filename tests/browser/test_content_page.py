import re

from playwright.sync_api import expect

from analysis import open_study, save_study
from tests.browser.driving import settled
from tests.squares import MORE_RED, Squares


def test_a_kind_is_named_shown_on_a_picture_and_offered_as_an_roi(visit, serve, colour_network, tmp_path):
    study = save_study(Squares(tmp_path).study(MORE_RED), tmp_path / "study")
    page = visit(serve(study), "/content?shuffles=199")
    first, second = (page.locator(".kind").nth(index) for index in (0, 1))
    expect(first.locator(".guards .holds")).to_have_count(3)

    first.get_by_role("textbox").fill("<i>red")
    first.get_by_role("textbox").press("Enter")
    expect(page.locator("h1")).to_contain_text("The share of fixations on ‘<i>red’ differs")
    assert open_study(study.folder).kinds.names == ("<i>red", "", "")
    expect(first.get_by_role("link", name="Start an ROI")).to_have_attribute(
        "href", re.compile("find=.*red.*yes=")
    )

    settled(page)
    second.get_by_role("button", name="Show on a picture").click()
    expect(page.locator(".kinds > .panel")).to_contain_text("Kind 2 on s")
    settled(page)
    second.get_by_role("textbox").fill("green")
    second.get_by_role("link", name="Start an ROI").click()
    expect(page).to_have_url(re.compile("/roi.*find=green"))
