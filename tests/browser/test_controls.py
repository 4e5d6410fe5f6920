"""Controls stay and results change, also over a slow connection."""

from urllib.parse import parse_qs, urlsplit

from playwright.sync_api import expect

from tests.browser.driving import choose, delayed, open_page, pick, settled, tick, type_in


def query_of(page):
    return parse_qs(urlsplit(page.url).query)


def test_what_is_typed_applies_while_results_arrive(visit, rich_server):
    page = delayed(visit(rich_server, "/time?more=1&shuffles=199"))
    page.get_by_label("From (ms)").click()
    page.keyboard.type("200", delay=220)
    page.keyboard.press("Tab")
    page.keyboard.type("1500", delay=220)
    page.get_by_label("Bin (ms)").click()
    page.keyboard.type("162,5", delay=220)
    page.locator("nav a[data-page='/heatmaps']").click()
    expect(page.locator(".scope")).to_contain_text("200 to 1500 ms")
    assert [query_of(page)[key] for key in ("from_ms", "to_ms", "bin_ms")] == [["200"], ["1500"], ["162,5"]]
    page.go_back()
    expect(page.get_by_label("Bin (ms)")).to_have_value("162,5")
    page.go_back()
    expect(page.get_by_label("Bin (ms)")).to_have_value("")


def test_clicks_that_come_faster_than_answers_all_count(visit, rich_server):
    page = delayed(visit(rich_server, "/heatmaps?a=a&a=b&shuffles=199"))
    for level in "cab":  # The last would leave one level, and is undone.
        page.get_by_role("group", name="Levels").get_by_text(level, exact=True).click()
        page.locator("#image-next").click()
    page.locator("#image-next").click()
    expect(settled(page).locator("h1")).to_contain_text("between b and c")
    expect(page.locator("h1")).to_contain_text("scene1")
    expect(page.get_by_role("group", name="Levels").locator(":checked")).to_have_count(2)


def test_a_choice_made_while_a_page_is_on_its_way_applies_to_it(visit, rich_server):
    page = delayed(visit(rich_server, "/heatmaps?shuffles=199"))
    page.locator("nav a[data-page='/measures']").click()
    page.get_by_role("group", name="Levels").get_by_text("b", exact=True).click()
    expect(page.locator("h1")).to_contain_text("between a and c")


def test_a_refused_setting_takes_the_results_away_and_leaves_the_controls(visit, rich_server):
    page = visit(rich_server, "/time?more=1&shuffles=199")
    before = page.inner_text("h1")
    for label, text in (("Bin (ms)", "1"), ("To (ms)", "-3"), ("Shuffles", "abc")):
        type_in(page, label, text)
        expect(page.locator(".problem")).to_have_count(1)
        expect(page.locator(".figure-box, .table-box")).to_have_count(0)
        expect(page.get_by_label(label, exact=True)).to_be_focused()
        expect(page.get_by_role("group", name="Over")).to_be_visible()
        type_in(page, label, "199" if label == "Shuffles" else "")
        expect(page.locator("h1")).to_have_text(before)
    type_in(page, "From (ms)", "soon")
    expect(page.locator(".problem")).to_contain_text("“From (ms)”")
    page.get_by_role("button", name="Clear it").click()
    expect(page.get_by_label("From (ms)")).to_have_value("")


def test_choices_that_no_longer_apply_lapse(visit, rich_server):
    page = visit(rich_server, "/measures?more=1&shuffles=199&only=fixation_share&versus=other")
    choose(page, "Tested ROIs", "All together")
    assert "versus" not in query_of(page)
    expect(page.locator(".problem")).to_have_count(0)
    choose(open_page(page, "/heatmaps"), "Who", "P7")
    tick(page, "Keep only", "stimulus = scene2", "group = g0")
    assert ("who" not in query_of(page), query_of(page)["image"]) == (True, ["scene2"])
    expect(page.locator(".image-menu option:enabled")).to_have_text(["scene2"])
    expect(page.locator("h1")).to_contain_text("scene2")


def test_a_change_sends_only_what_depends_on_it(visit, rich_server):
    page, bodies = visit(rich_server, "/groups?a=a&b=b&shuffles=199"), []
    page.on("response", lambda response: "update-component" in response.url and bodies.append(response))
    pick(page, "Colours", "The paper's")
    sent = "".join(each.text() for each in bodies if each.status == 200)
    assert '"Graph"' in sent
    assert not [kind for kind in ("AgGrid", "RadioItems", "Select", "H1") if f'"{kind}"' in sent]
