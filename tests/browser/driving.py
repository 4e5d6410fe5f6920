"""A study with something for every page, and ways to drive the pages."""

from dataclasses import replace

import numpy as np
from playwright.sync_api import expect

from analysis import Comparison, Ellipse, Roi, save_study
from benchmarks.designs import SPOTS_PX, Design, Layout

IMAGES = ["scene0", "scene1", "scene2"]
PAGES = [
    "/",
    "/accuracy",
    "/heatmaps",
    "/classification",
    "/roi",
    "/groups",
    "/content",
    "/salience",
    "/measures",
    "/model",
    "/scanpaths",
    "/time",
    "/arrivals",
    "/saccades",
    "/similarity",
]
PAGES += ["/observers", "/individuals", "/data", "/check", "/jobs", "/export"]
_IS_SETTLED = """() => document.querySelector("#body h1")
    && (location.search.includes("study=") || document.querySelector(".problem"))
    && !document.querySelector("[data-dash-is-loading='true'], main[aria-busy='true']")
    && !document.querySelector(".pending, .job .running, .save-state.saving")
    && !document.querySelector(".tables-part[data-digest='']")
    && [...document.querySelectorAll(".figure-box, .figure-widget")].every(each => !each.offsetWidth ||
    each.querySelector(".main-svg"))"""
# One drawing can start the next, some turns of the browser's event loop later. A slow machine stretches frames as it
# does those turns, which a wait in milliseconds would not.
_STAYS_SETTLED = f"""calm => (calm.frames = ({_IS_SETTLED})() ? calm.frames + 1 : 0) >= 8"""
_DELAYS = {}  # by page, the connection to Chromium that delays it


def rich_study(folder, with_rois=True):
    """Three conditions within two groups, with more looks at 'left' in condition a."""
    planted = {"place": lambda trials, _: np.where(trials["level"] == 0, 2.5, 0)}
    study = Design(Layout((5, 5), 3, images=len(IMAGES)), Comparison("condition"), planted).study(1)
    rois = [
        Roi(image, name, Ellipse(*SPOTS_PX[spot], 90, 80))
        for image in IMAGES
        for spot, name in enumerate(("target", "other"))
    ]
    return save_study(replace(study, name="Rich"), folder, rois if with_rois else [])


def complaints_of(page):
    """A list that gathers the console's errors and warnings, and requests that leave loopback."""
    complaints = []

    def check_request(request):
        if not request.url.startswith(("http://127.0.0.1:", "data:", "blob:", "file:")):
            complaints.append(f"request to {request.url}")

    def check_line(line):
        # Chromium and Dash log a connection that a test has cut.
        is_cut = "net::ERR_" in line.text or "the server did not respond" in line.text
        if line.type in ("error", "warning") and not is_cut:
            complaints.append(line.text)

    def check_error(error):
        # Dash does not catch a reply that a test cuts after its headers. A failed call of our own has a stack.
        if (text := error.stack or str(error)) != "Failed to fetch":
            complaints.append(text)

    page.on("console", check_line)
    page.on("pageerror", check_error)
    page.on("request", check_request)
    return complaints


def settled(page):
    page.wait_for_function(_STAYS_SETTLED, arg={"frames": 0})
    return page


def delayed(page, delay_ms=300):
    """As over a slow connection, from now on."""
    speeds = {"offline": False, "downloadThroughput": -1, "uploadThroughput": -1}
    if page in _DELAYS:
        _DELAYS.pop(page).detach()
    if delay_ms:
        _DELAYS[page] = session = page.context.new_cdp_session(page)
        session.send("Network.enable")
        session.send("Network.emulateNetworkConditions", {"latency": delay_ms, **speeds})
    return page


def press(page, name, **how):
    page.get_by_role("button", name=name, exact=True, **how).click()
    return settled(page)


def pick(page, group, *choices):
    """Presses these among a row of radio buttons or check boxes."""
    for choice in choices:
        page.get_by_role("group", name=group, exact=True).get_by_text(choice, exact=True).click()
    return settled(page)


def tick(page, group, *choices):
    """Turns these on or off in a list that can be searched."""
    page.get_by_role("group", name=group, exact=True).get_by_role("button").first.click()
    for choice in choices:
        page.get_by_role("dialog").get_by_role("option", name=choice, exact=True).click()
    page.keyboard.press("Escape")
    return settled(page)


def choose(page, label, option):
    page.get_by_role("combobox", name=label).first.select_option(label=option)
    return settled(page)


def type_in(page, label, text):
    box = page.get_by_label(label, exact=True)
    box.fill(text)
    box.press("Enter")
    return settled(page)


def open_page(page, path):
    page.locator(f"nav a[data-page='{path}']").click()
    expect(page.locator("nav [aria-current]")).to_have_attribute("data-page", path)
    return settled(page)


def pin(page, note, clicks=1):
    page.locator("#pin").click()
    page.get_by_label("Note for the slide").fill(note)
    page.get_by_role("button", name="Pin this view").click(click_count=clicks)
    expect(page.get_by_role("dialog")).to_have_count(0)


def all_saved(page):
    expect(page.locator(".save-state")).to_have_text("Saved")
