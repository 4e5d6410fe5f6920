"""The steps that find an ROI from examples."""

import numpy as np
from playwright.sync_api import expect

from analysis import found_roi, points_to_ask, save_study
from analysis.content.features import as_the_model_sees, keep_grid
from analysis.content.finding import change_examples, search_for
from analysis.content.model import FEATURES, PATCH_PX
from tests.browser.driving import press, type_in
from tests.discs import disc_study, is_red


def test_an_example_from_the_address_a_click_and_a_screen_make_an_roi_with_no_level_shown(
    tmp_path, serve, visit
):
    study = save_study(disc_study(tmp_path), tmp_path / "study")
    for stimulus in study.stimuli.values():
        colours = np.asarray(as_the_model_sees(stimulus).reduce(PATCH_PX)) / 255 - 0.3
        keep_grid(stimulus, np.tile(colours, FEATURES // 3))

    def go_on(label, shown):
        assert "noisy" not in page.locator("main").inner_text()
        page.get_by_role("button", name=label).click()
        page.locator(shown).first.wait_for()

    page = visit(serve(study), "/roi?by=condition&find=red&yes=250,70,p1&image=p0")
    picture = page.locator(".nsewdrag")
    box = picture.bounding_box()
    picture.click(position={"x": box["width"] * 60.5 / 320, "y": box["height"] * 60.5 / 240}, force=True)
    expect(page.locator(".example-list button")).to_have_count(2)
    go_on("Go on to the crops", ".example-screen")
    clicks = [("p1", 250, 70, True), ("p0", 60, 60, True)]
    answers = [(*point, is_red(*point)) for point in points_to_ask(study, clicks)]
    for place in np.flatnonzero([is_thing for *_, is_thing in answers]):
        page.locator(".example-screen label").nth(int(place)).click()
    press(page, "Save these answers")
    answered_elsewhere = points_to_ask(study, [*clicks, *answers])
    change_examples(study, "red", answered_elsewhere)
    expect(press(page, "Save these answers").locator("#notice")).to_contain_text("was not saved")
    change_examples(study, "red", removed=answered_elsewhere)
    page.locator(".example-screen label").first.click()
    go_on("Go on to the outlines", ".roi-editor")
    last_screen = search_for(study, "red").draft[len(clicks) + len(answers) :]
    assert [each.is_thing for each in last_screen] == [True] + [False] * 11
    go_on("Outline it on every picture", ".example-pictures")
    assert found_roi(study, "red").examples == (*clicks, *answers, *last_screen)
    go_on("Go on to the check", ".example-screen")
    go_on("Estimate the accuracy", "text=was model-labelled")
    expect(page.locator("main")).to_contain_text("0 of 24 inside the outlines and 0 of 24 outside")
    expect(page.locator("main")).to_contain_text("against 100% for no outlines at all")
    page.get_by_text("Correct your answers").click()
    page.locator(".example-screen label").first.click()
    press(page, "Save the corrected answers")
    expect(page.locator("h1")).to_contain_text("1 of 24")
    expect(page.locator(".example-screen input:checked")).to_have_count(1)
    type_in(press(page, "Back to the tests"), "What to find", "blue")
    expect(page.locator("h1")).to_contain_text("Click on ‘blue’")
