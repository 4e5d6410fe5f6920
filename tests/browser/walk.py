"""A random walk through the dashboard, beside a simple model of the ROIs and pins that it should leave."""

import random

from playwright.sync_api import expect

from analysis import saved_rois
from analysis.reporting.pins import pins_of
from tests.browser.driving import IMAGES, PAGES, open_page, pin, settled

_MENUS_SHOW_THE_ADDRESS = """() => {
    const menus = document.querySelectorAll("[data-address]:not([data-appends]) select");
    return [...menus].every(menu => {
        const asked = gazediff.address.query().get(menu.closest("[data-address]").dataset.address);
        return menu.value === asked || ![...menu.options].some(each => each.value === asked);
    });
}"""
_BAD_VALUES = ["abc", "-5", "4o", "1e99", "<b>", "nan", "0"]


class Walk:
    def __init__(self, page, server, study, seed):
        self.page, self.server, self.study, self.rng = page, server, study, random.Random(seed)
        self.shapes = set()  # of (image, name, x)
        self.undos, self.notes, self.log, self.names = [], [], [], 0

    def take(self, steps):
        actions = {
            self.go: 4,
            self.control: 7,
            self.bad_value: 2,
            self.back: 1,
            self.reload: 1,
            self.add_pin: 2,
        }
        actions |= {
            self.change_pin: 1,
            self.draw: 2,
            self.nudge_and_leave: 2,
            self.rename_and_leave: 2,
            self.delete: 1,
        }
        actions |= {self.undo: 1, self.failed_save: 0.7, self.restart: 0.3}
        # Every kind comes at least once, however short the walk.
        chosen = [*actions, *self.rng.choices(list(actions), list(actions.values()), k=steps - len(actions))]
        for action in [self.draw, *self.rng.sample(chosen, len(chosen))]:
            self.log.append(f"{action.__name__} at {self.page.url}")
            action()
            assert settled(self.page).wait_for_function(_MENUS_SHOW_THE_ADDRESS)

    def outcome(self):
        self._all_saved()
        shapes = {(roi.stimulus, roi.name, roi.shape.cx) for roi in saved_rois(self.study)}
        return shapes, [each.note for each in pins_of(self.study)]

    def _all_saved(self):
        self.page.wait_for_function("[...gazediff.RoiEdits.all.values()].every(each => !each.unsaved.length)")

    def go(self):
        open_page(self.page, self.rng.choice([each for each in PAGES if each != "/jobs"]))

    def control(self):
        found = self.page.locator(
            "[data-set]:enabled:visible:not(.present-start), [data-address]:not([data-address=study]) select:visible"
        )
        if not found.count():
            return self.go()
        control = found.nth(self.rng.randrange(found.count()))
        if options := control.locator("option:enabled").element_handles():
            control.select_option(element=self.rng.choice(options))
        elif control.inner_text() != "AlexNet":  # That would time the training.
            control.click()
        return None

    def bad_value(self):
        open_page(self.page, self.rng.choice(["/heatmaps", "/time"]))
        if not self.page.get_by_label("Shuffles").count():
            self.page.get_by_role("button", name="More").click()
        fields = settled(self.page).locator("[data-address] input[inputmode=decimal]")
        box = fields.nth(self.rng.randrange(fields.count()))
        box.fill(self.rng.choice(_BAD_VALUES))
        box.press("Enter")

    def back(self):
        if self.page.evaluate(
            "navigation.canGoBack && navigation.entries()[navigation.currentEntry.index - 1].sameDocument"
        ):
            self.page.go_back()

    def reload(self):
        self._all_saved()
        self.page.reload()
        self.undos.clear()

    def restart(self):
        self.server.__exit__()
        expect(self.page.locator(".lost")).to_be_visible()
        self.server.__enter__()
        expect(self.page.locator(".lost")).to_have_count(0)

    def _new_name(self):
        self.names += 1
        return f"n{self.names}"

    def add_pin(self):
        open_page(self.page, self.rng.choice(["/", "/heatmaps", "/measures"]))
        self.notes.append(self._new_name())
        pin(self.page, self.notes[-1])

    def change_pin(self):
        if not self.notes:
            return self.add_pin()
        place, verb = self.rng.randrange(len(self.notes)), self.rng.choice(["↑", "Remove"])
        verb = verb if place else "Remove"  # The first cannot move up.
        row = open_page(self.page, "/export").locator(".pin").nth(place)
        row.get_by_label("Note").fill(note := self._new_name())
        with self.page.expect_response(
            lambda response: "pins/move" in response.url or "pins/remove" in response.url
        ):
            row.get_by_role("button", name=verb).click()
        del self.notes[place]
        if verb == "↑":
            self.notes.insert(place - 1, note)
        return None

    def _edit(self, image):
        open_page(self.page, "/roi").locator(".bar [data-address=image] select").select_option(image)
        expect(self.page.locator(".roi-picture")).to_have_attribute(
            "aria-label", f"ROIs and fixations on {image}"
        )
        settled(self.page)

    def _pick(self):
        if not self.shapes:
            self.draw()
        shape = self.rng.choice(sorted(self.shapes))
        self._edit(shape[0])
        self.page.get_by_role("combobox", name="Shape").select_option(label=f"{shape[1]} (rectangle)")
        return shape

    def _changed(self, before, after):
        self.shapes = (self.shapes - {before}) | ({after} - {None})
        self.undos.append((before, after))

    def _leave(self):
        if self.rng.random() < 0.5:
            self.page.locator("#image-next").click()
        else:
            self.page.locator("nav a[data-page='/data']").click()

    def draw(self):
        self._edit(image := self.rng.choice(IMAGES))
        self.page.get_by_role("button", name="Rectangle").press("Enter")
        box = self.page.get_by_label("Name", exact=True)
        name = self._new_name()
        # Moved first, since two shapes that are alike in every way are one.
        self.page.get_by_label("x", exact=True).fill(str(x := 100 + 3 * self.names))
        self.page.keyboard.press("Enter")
        box.fill(name)
        box.press("Enter")
        self.shapes.add((image, name, x))
        self.undos.clear()  # The model does not follow these three steps back.

    def _nudge(self, shape, presses):
        self.page.locator(".roi-picture").focus()
        for _ in range(presses):
            self.page.keyboard.press("ArrowRight")
            self._changed(shape, shape := (*shape[:2], shape[2] + 1))

    def nudge_and_leave(self):
        self._nudge(self._pick(), self.rng.randint(1, 30))
        self._leave()

    def rename_and_leave(self):
        shape = self._pick()
        self.page.get_by_label("Name", exact=True).fill(name := self._new_name())
        self._changed(shape, (shape[0], name, shape[2]))
        self._leave()

    def delete(self):
        self._changed(self._pick(), None)
        self.page.get_by_role("button", name="Delete").click()

    def undo(self):
        if self.undos:
            open_page(self.page, "/roi").get_by_role("button", name="Undo").click()
            before, after = self.undos.pop()
            self.shapes = (self.shapes - {after}) | ({before} - {None})

    def failed_save(self):
        shape = self._pick()
        is_reply_lost = self.rng.random() < 0.5
        self.page.route("**/api/rois", lambda route: (is_reply_lost and route.fetch(), route.abort()))
        self._nudge(shape, 3)
        expect(self.page.locator(".save-state")).to_contain_text("Not saved yet")
        self._nudge((*shape[:2], shape[2] + 3), 2)
        self._leave()
        self.page.unroute_all(behavior="wait")
