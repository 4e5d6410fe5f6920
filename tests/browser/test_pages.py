import io
import re
import zipfile

import pandas as pd
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from analysis import Comparison, Ellipse, Roi, compare, save_study, saved_rois
from tests.browser.driving import (
    IMAGES,
    PAGES,
    choose,
    open_page,
    pick,
    press,
    rich_study,
    settled,
    tick,
    type_in,
)
from tests.servers import TOKEN
from tests.support import groups, study_of, table_of, within

# Dash hides this helper of its dropdown from screen readers.
_OURS = {"exclude": [".dash-dropdown-focus-target"]}


def test_no_page_has_a_serious_fault_for_axe_in_either_theme_or_names_a_flag(visit, rich_server):
    page, faults = visit(rich_server, "/?more=1&shuffles=500"), []
    for path in [each for each in PAGES if each != "/jobs"]:
        open_page(page, path)
        assert not re.search(r"(?<!\w)--[a-z]|cannot be shown", page.inner_text("main")), path
        for rules in (
            {},
            {"runOnly": ["color-contrast", "link-in-text-block"]},
        ):  # A theme changes only colours.
            page.locator("#theme").click()
            page.mouse.move(0, 0)
            page.evaluate("document.getAnimations().forEach(each => each.cancel())")
            found = Axe().run(page, _OURS, {"resultTypes": ["violations"], **rules}).response["violations"]
            faults += [
                (path, each["id"], each["nodes"][0]["html"])
                for each in found
                if each["impact"] in ("serious", "critical")
            ]
    assert faults == []


def test_the_overview_gives_size_and_place_and_lists_every_method(visit, rich_server):
    page = visit(rich_server, "/?a=a&b=b")
    expect(page.locator("h1")).to_contain_text("Gaze differs between a and b")
    expect(page.locator(".answer p")).to_contain_text(
        re.compile(r"points more of the looks.*target.* with a than with b \(95% CI")
    )
    methods = [
        "Map tests",
        "Measures",
        "ROI sensitivity",
        "Scanpaths",
        "Time course",
        "Time course in the ROI",
    ]
    expect(page.locator(".findings li:has(.verdict) > a")).to_contain_text(methods)
    table = page.locator("[data-table=decoding-table]")
    headings = table.get_by_role("columnheader").filter(has_text=re.compile(r"^\s*p\b"))
    expect(headings).to_have_count(1)
    table.get_by_text("All p-values").click()
    expect(headings).to_have_count(3)
    table.get_by_role("gridcell", name="scene1").click()
    expect(page.locator("h1")).to_contain_text("n scene1")


def test_a_pair_and_a_simple_effect_open_with_a_click(visit, rich_server):
    page = visit(rich_server, "/?shuffles=199")
    dot = page.locator("[data-figure=decoding-follow-ups] .point").first
    dot.scroll_into_view_if_needed()
    dot.click(force=True)
    expect(page.locator(".scope")).to_contain_text(re.compile("between [abc] and [abc]"))
    visit(rich_server, "/?shuffles=199&a=a&b=b&interaction=group")
    dot.click(force=True)
    expect(page.locator(".scope")).to_contain_text(re.compile(r"between a and b\. Only: group"))


def test_the_bar_builds_each_kind_of_question_and_the_page_draws_it(visit, rich_server):
    page = visit(rich_server, "/heatmaps?more=1&shuffles=199")
    titles, sentence = page.locator(".annotation-text"), page.locator(".scope")
    expect(titles).to_have_text(["a", "b", "c", "variation between levels"])
    colour_of_c = titles.nth(2).evaluate("title => title.style.fill")
    pick(page, "Show", "Pairs")
    expect(titles).to_have_text(["a − b", "a − c", "b − c"])
    choose(pick(page, "Show", "Levels"), "Contrast", "a − (b + c)")
    expect(titles.last).to_have_text("a − (b + c)")
    choose(page, "Contrast", "c − (a + b)")
    expect(titles.last).to_have_text("c − (a + b)")
    pick(page, "Levels", "a")
    expect(sentence).to_contain_text("between b and c")
    assert titles.nth(1).evaluate("title => title.style.fill") == colour_of_c
    choose(page, "Interaction with", "group")
    expect(titles.nth(2)).to_have_text("b − c, g0 less g1")
    choose(choose(page, "Interaction with", "nothing"), "Compare", "slope on age")
    tick(page, "Hold equal", "group")
    expect(sentence).to_contain_text("gaze, given group, changes with age")
    expect(titles.last).to_have_text("slope on age")
    expect(open_page(page, "/classification").locator(".problem")).to_contain_text(
        "A slope has no levels for a decoder"
    )


def test_a_bad_address_gets_a_message_and_a_way_on(page, visit, rich_server):
    for query in ("shuffles=abc", "image=none", "study=gone", "opacity=7", "by=nothing", "a=z&b=y"):
        page.goto(f"{rich_server.url}/heatmaps?{query}&token={TOKEN}")
        expect(page.locator(".problem")).to_have_count(1)
        page.get_by_role("link", name="Start afresh").click()
        expect(page.locator(".problem")).to_have_count(0)


def test_a_bookmark_restores_the_view_through_the_token_page(page, visit, rich_server, complaints):
    choose(pick(visit(rich_server, "/heatmaps?shuffles=199"), "Style", "Spotlight"), "Who", "P7")
    type_in(page, "Draw from (ms)", "500").locator("h1").click()
    following = IMAGES[(IMAGES.index(page.locator(".image-menu select").input_value()) + 1) % len(IMAGES)]
    page.keyboard.press("ArrowRight")
    expect(page.locator("h1")).to_contain_text(following)
    bookmark, shown = page.url, settled(page).inner_text("#body")
    assert all(
        words in shown for words in ("Participant P7 alone", "From 500 to the end", "lit where gaze fell")
    )
    page.goto("about:blank")
    page.context.clear_cookies()
    page.goto(bookmark)
    page.get_by_label("Token").fill(TOKEN)
    page.keyboard.press("Enter")
    assert (settled(page).inner_text("#body"), page.url) == (shown, bookmark)
    complaints[:] = [each for each in complaints if "403" not in each]


def test_a_clicked_place_says_what_each_level_did_and_can_become_an_roi(visit, serve, tmp_path):
    study = rich_study(tmp_path / "study", with_rois=False)
    page = visit(serve(study), "/heatmaps?a=a&b=b&shuffles=199")
    box = page.locator(".nsewdrag").first.bounding_box()
    page.mouse.click(box["x"] + box["width"] * 830 / 1024, box["y"] + box["height"] * 250 / 768)
    expect(page.locator(".spot")).to_contain_text(re.compile(r"a \d+\.\d%; b \d+\.\d%\. a − b: \+\d+"))
    settled(page).get_by_label("Name").fill("bell")
    press(page, "Make an ROI of it")
    expect(page.locator("h1")).to_contain_text("share of fixations in ‘bell’ differs")
    (roi,) = saved_rois(study)
    assert (roi.shape.cx, roi.shape.cy) == pytest.approx((830, 250), abs=8)


def test_one_participant_of_a_group_design_has_no_difference_map(visit, serve, tmp_path):
    page = visit(serve(save_study(study_of(table_of(groups(4, 4))), tmp_path / "study")), "/heatmaps?who=P0")
    expect(page.locator(".annotation-text")).to_have_text(["a", "b"])
    expect(page.locator(".answer")).to_contain_text("no difference to draw")


def test_many_images_can_be_searched_sorted_and_paged(visit, serve, tmp_path):
    names = [f"view{number}" for number in range(40)]
    study = save_study(study_of(table_of(within(6, 1), stimuli=names)), tmp_path / "study")
    best = compare(study, Comparison("condition"), shuffles=99).by_p[0].stimulus
    page = visit(serve(study), "/classification?show=all&shuffles=99")
    cards = page.locator(".image-card h3")
    expect(cards.first).to_have_text(best)
    press(choose(page, "Sort by", "name"), "Later")
    expect(cards).to_have_text(names[12:24])
    type_in(page, "Find an image", "W3")
    expect(cards).to_have_text(["view3", *names[30:]])


def test_names_that_look_like_markup_stay_text(visit, serve, tmp_path):
    image, level = "<i>a&b</i> %{x}/#1.png", "<b>$x$</b>"
    table = table_of(within(6, 2), stimuli=[image]).replace({"a": level, "b": "007"})
    page = visit(
        serve(
            save_study(
                study_of(table), tmp_path / "study", [Roi(image, "<u>r</u>", Ellipse(300, 200, 60, 60))]
            )
        )
    )
    expect(page.locator("h1")).to_contain_text(f"between 007 and {level}")
    page.locator(".image-card").click()
    expect(page.locator(".annotation-text").nth(1)).to_have_text(level)
    for path in ("/accuracy", "/measures", "/roi", "/scanpaths"):
        assert not open_page(page, path).locator("main :is(i, b, u)").count()
    expect(open_page(page, "/accuracy").locator(".ytick").first).to_have_text(
        re.compile(re.escape(image).replace("/", r"\/"))
    )


def test_figures_and_tables_download(visit, rich_server):
    page = visit(rich_server, "/measures?shuffles=199")

    def downloaded(control):
        with page.expect_download() as download:
            control.click()
        return download.value.path().read_bytes()

    assert downloaded(page.get_by_role("button", name="PDF").first).startswith(b"%PDF")
    assert "fixation_share" in set(
        pd.read_csv(io.BytesIO(downloaded(page.get_by_role("link", name="CSV").first)))["measure"]
    )
    with zipfile.ZipFile(
        io.BytesIO(downloaded(page.get_by_role("link", name="Each trial and ROI")))
    ) as archive:
        rows, meanings = (pd.read_csv(archive.open(name)) for name in ("per_roi.csv", "dictionary.csv"))
    assert (len(rows), list(meanings["column"])) == (10 * 3 * 3 * 3, list(rows))
    assert b"<svg" in downloaded(open_page(page, "/roi").get_by_role("button", name="SVG").first)


def test_scanpaths_replay_from_the_first_fixation(visit, rich_server):
    page = visit(rich_server, "/scanpaths?who=P1&shuffles=199")
    dots = page.locator(".scatterlayer .point")
    whole = dots.count()
    page.locator("#replay").click()
    page.wait_for_function(
        "whole => document.querySelectorAll('.scatterlayer .point').length < whole / 2", arg=whole
    )
    expect(dots).to_have_count(whole)
    expect(pick(page, "Show", "Transitions").locator(".heatmaplayer")).to_have_count(3)


def test_a_first_visit_offers_the_demo_and_the_import(visit, demo_server):
    page = visit(demo_server)
    expect(page.get_by_role("link", name="Import my data")).to_have_attribute("href", "/data?tab=import")
    page.get_by_role("link", name="Try the demo").click()
    expect(page.locator("h1")).to_contain_text("On bells, the map of fixations differs")
    choose(open_page(page, "/groups"), "Study", "Architecture majors (simulated)")
    expect(page.locator("h1")).to_contain_text("arcade, concourse, foyer, library and station")
