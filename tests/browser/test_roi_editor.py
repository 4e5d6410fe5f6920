import json

import pytest
from playwright.sync_api import expect

from analysis import Ellipse, Roi, save_rois, saved_rois
from tests.browser.driving import IMAGES, all_saved, choose, press, rich_study, settled
from tests.servers import TOKEN

# The farthest that a marker of the slider lies from the lines that plotly drew.
_MARKER_FROM_CURVE_PX = """() => {
    const along = (path, at) => path.getPointAtLength(at).matrixTransform(path.getScreenCTM());
    const points = [...document.querySelectorAll(".margin-figures .js-line")].flatMap(line =>
        Array.from({length: line.getTotalLength()}, (_, at) => along(line, at)));
    return Math.max(...[0, 1].map(place => {
        const {x, y} = along(document.querySelectorAll(".marks .marker")[place], 0);
        return Math.min(...points.map(each => Math.hypot(each.x - x, each.y - y)));
    }));
}"""


@pytest.fixture
def study(tmp_path):
    return rich_study(tmp_path / "study")


@pytest.fixture
def editor(visit, serve, study):
    page = visit(server := serve(study), "/roi?a=a&b=b&shuffles=199")
    page.server = server
    return choose(page, "Shape", "target (ellipse)")


def shapes_on(study, image="scene0"):
    return {roi.name: roi.shape for roi in saved_rois(study) if roi.stimulus == image}


def on_screen(page, x_px, y_px):
    return page.locator(".roi-picture").evaluate(
        "(svg, [x, y]) => { const at = new DOMPoint(x, y).matrixTransform(svg.getScreenCTM()); return [at.x, at.y]; }",
        [x_px, y_px],
    )


def drag(page, start_px, end_px):
    page.mouse.move(*on_screen(page, *start_px))
    page.mouse.down()
    page.mouse.move(*on_screen(page, *end_px), steps=3)
    page.mouse.up()


def curve_file(page):
    with page.expect_download() as download:
        page.locator("[data-figure=roi-curve]").get_by_title("Download as PNG").click()
    return download.value.path().read_bytes()


def nudge(page, presses):
    page.locator(".roi-picture").focus()
    for _ in range(presses):
        page.keyboard.press("ArrowRight")


def test_drawing_zoomed_in_then_undo_redo_copy_import_and_export(editor, study):
    press(press(editor, "+"), "Rectangle")
    drag(editor, (500, 400), (600, 480))
    editor.get_by_label("Name", exact=True).fill("door")
    editor.keyboard.press("Enter")
    all_saved(editor)
    door = shapes_on(study)["door"]
    assert (door.cx, door.cy, door.rx, door.ry) == pytest.approx((550, 440, 50, 40), abs=2)
    all_saved(choose(editor, "Copy to", "All other images"))
    expect(editor.locator(".roi-imported")).to_contain_text("to 2 images")
    all_saved(editor)
    assert [shapes_on(study, image)["door"] for image in IMAGES] == [door] * 3
    all_saved(press(editor, "Undo"))
    assert ["door" in shapes_on(study, image) for image in IMAGES] == [True, False, False]
    all_saved(press(editor, "Redo"))
    assert "door" in shapes_on(study, "scene2")

    ias = {
        "name": "scene1.ias",
        "mimeType": "text/plain",
        "buffer": b"RECTANGLE\t1\t10\t20\t110\t220\twindow\n",
    }
    editor.locator(".roi-files input[type=file]").set_input_files(ias)
    expect(editor.locator(".roi-imported")).to_contain_text("Read 1 shape on 'scene1'")
    all_saved(editor)
    with editor.expect_download() as download:
        editor.get_by_role("link", name="Export JSON").click()
    assert [each["name"] for each in json.loads(download.value.path().read_text())["scene1"]] == [
        "target",
        "other",
        "door",
        "window",
    ]


def test_results_that_arrive_leave_a_drag_and_the_editor_alone_and_undo_works_after_it(editor, study):
    slider, sentence, held_back = editor.get_by_role("slider"), editor.locator(".margin-sentence"), []
    before = sentence.inner_text()
    editor.route("**/api/rois", lambda route: held_back.append(route))
    editor.get_by_label("Width").fill("60")
    with editor.expect_request("**/api/rois"):
        editor.keyboard.press("Enter")
    box = slider.bounding_box()
    editor.mouse.move(box["x"] + box["width"] / 2, y := box["y"] + box["height"] / 2)
    editor.mouse.down()
    editor.mouse.move(box["x"] + box["width"] / 4, y)
    midway = slider.input_value(), sentence.inner_text()
    held_back[0].continue_()
    editor.unroute_all()
    expect(sentence).not_to_have_text(midway[1])
    settled(editor)
    assert (slider.input_value(), slider.bounding_box()) == (midway[0], box)
    editor.mouse.move(box["x"] + box["width"] + 5, y)
    editor.mouse.up()
    assert (slider.input_value(), "step=60" in editor.url) == ("60", True)
    expect(editor.get_by_label("Width")).to_have_value("60")

    editor.keyboard.press("Control+z")
    slider.fill("30")
    expect(sentence).to_have_text(before)
    assert shapes_on(study)["target"].rx == 90


def test_without_a_comparison_the_first_shape_leaves_the_picture_where_it_is(visit, serve, study):
    save_rois(study, [])
    page = visit(serve(study), "/roi?by=Nothing")
    before = on_screen(press(page, "Rectangle"), 0, 0)
    drag(page, (500, 400), (600, 480))
    expect(page.locator("#body h1")).to_contain_text("Without a comparison")
    assert on_screen(page, 0, 0) == pytest.approx(before, abs=2)


def test_controls_stay_when_refused_and_offer_only_what_can_apply(visit, rich_server):
    page = visit(rich_server, "/roi?a=a&b=b&shuffles=199&measure=wrong&area=other&across=roi")
    expect(page.locator(".problem")).to_contain_text("wrong")
    expect(page.locator(".roi-picture .shape")).to_have_count(2)
    expect(page.get_by_role("slider")).to_have_count(0)
    expect(choose(page, "Measure", "Dwell time").locator("h1")).to_contain_text("dwell time")
    expect(page.locator(".margin-figures")).to_contain_text("Margin of ‘other’")
    choose(page, "Measure", "First visit's dwell time")
    expect(page.get_by_role("combobox", name="second factor")).to_have_count(0)
    assert ("across" in page.url, page.locator(".problem").count()) == (False, 0)


def test_no_edit_is_lost_to_a_change_of_image_of_shape_or_of_page(editor, study):
    nudge(editor, 30)
    editor.locator("#image-next").click()
    all_saved(settled(editor))
    assert (shapes_on(study)["target"].cx, shapes_on(study, "scene1")["target"].cx) == (860, 830)

    choose(editor, "Shape", "target (ellipse)").get_by_label("Width").fill("100")
    editor.mouse.click(*on_screen(editor, 300, 420))
    editor.get_by_label("Name", exact=True).fill("tree")
    editor.mouse.click(*on_screen(editor, 20, 20))
    choose(editor, "Shape", "tree (ellipse)").get_by_label("Height").fill("60")
    editor.go_back()
    all_saved(settled(editor))
    assert shapes_on(study, "scene1") == {
        "target": Ellipse(830, 250, 50, 80),
        "tree": Ellipse(300, 420, 90, 30),
    }


def test_an_edit_without_a_server_stays_on_screen_as_unsaved_and_is_saved_later(editor, study):
    editor.server.__exit__()
    nudge(editor, 4)
    expect(editor.locator(".save-state")).to_contain_text("Not saved yet")
    expect(editor.locator(".lost")).to_contain_text("does not answer")
    expect(editor.locator(".shape.unsaved")).to_have_count(1)
    editor.server.__enter__()
    all_saved(editor)
    expect(editor.locator(".lost")).to_have_count(0)
    assert shapes_on(study)["target"].cx == 834


def test_unsaved_edits_outlast_a_reload_and_spare_another_tabs_shapes(editor, study):
    editor.route("**/api/rois", lambda route: route.abort())
    nudge(editor, 2)
    expect(editor.locator(".save-state")).to_contain_text("Not saved yet")
    save_rois(study, [Roi("scene0", "theirs", Ellipse(100, 100, 30, 30))])
    editor.once("dialog", lambda dialog: dialog.accept())
    editor.reload()
    editor.unroute_all()
    all_saved(editor)
    assert {name: shape.cx for name, shape in shapes_on(study).items()} == {
        "target": 832,
        "other": 300,
        "theirs": 100,
    }


def test_a_refused_shape_says_why_and_is_saved_once_mended(editor, study):
    for width, state in (("0", "has no area"), ("40", "Saved")):
        editor.get_by_label("Width").fill(width)
        editor.keyboard.press("Enter")
        expect(editor.locator(".save-state")).to_contain_text(state)
    assert [roi.shape.rx for roi in saved_rois(study) if roi.stimulus == "scene0"] == [20, 90]


def test_the_slider_needs_no_server_and_the_address_and_downloads_have_its_margin(visit, rich_server):
    page = visit(rich_server, "/roi?a=a&b=b&shuffles=199")
    title, asked = page.locator(".margin-head strong"), []
    sentence, drawn = page.inner_text(".margin-sentence"), curve_file(page)
    assert page.evaluate(_MARKER_FROM_CURVE_PX) < 1.5
    settled(page).on("request", lambda request: request.method == "GET" or asked.append(request.url))
    page.get_by_role("button", name="Smaller or larger").click()
    expect(title).to_have_text("Margin −0.78° (−28 px)")
    assert (page.inner_text(".margin-sentence") != sentence, asked) == (True, [])
    assert page.evaluate(_MARKER_FROM_CURVE_PX) < 1.5
    assert curve_file(page) != drawn

    page.goto(f"{page.url}&token={TOKEN}")
    expect(title).to_have_text("Margin −0.78° (−28 px)")
    page.locator("#image-next").click()
    page.get_by_role("slider").fill("40")
    page.go_back()
    expect(title).to_have_text("Margin −0.78° (−28 px)")
