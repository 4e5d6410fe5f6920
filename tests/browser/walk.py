"""A random walk through the dashboard, beside a simple model of the ROIs, pins and values that it should leave.

It works in two tabs, over a slow connection, and often goes on without waiting for the page.
"""

import random

from playwright.sync_api import expect

from analysis import saved_rois
from analysis.reporting.pins import pins_of
from tests.browser.driving import IMAGES, PAGES, delayed, open_page, pin, settled
from tests.browser.tabs import BAD_VALUES, GOOD_VALUES, NOTE_DRAWINGS, Tab

# AlexNet would time its training, and the paper's grid takes hours.
_SLOW_CHOICES = ("AlexNet", "The paper's whole grid (hours)")


class Walk:
    def __init__(self, pages, server, study, seed, places=PAGES):
        self.server, self.study, self.rng, self.places = server, study, random.Random(seed), places
        self.tabs = [Tab(page, self.rng) for page in pages]
        self.tab = self.tabs[0]
        self.shapes = set()  # of (image, name, x)
        self.undos, self.notes, self.log, self.names = [], [], [], 0
        self.visits = dict.fromkeys(places, 0)
        for page in pages:
            page.add_init_script(NOTE_DRAWINGS)
            page.reload()
            delayed(settled(page))

    @property
    def page(self):
        return self.tab.page

    def take(self, steps):
        in_any_tab = {
            self.go: 6,
            self.control: 6,
            self.type_and_tab_on: 4,
            self.type_and_click: 4,
            self.double_click: 1.5,
            self.bad_value: 1.5,
            self.other_tab: 2,
            self.back: 1,
            self.reload: 0.5,
            self.add_pin: 1.5,
            self.change_pin: 1,
            self.restart: 0.15,
        }
        in_the_editor = {
            self.draw: 1,
            self.nudge_and_leave: 1,
            self.rename_and_leave: 1,
            self.delete: 0.5,
            self.undo: 0.5,
            self.failed_save: 0.4,
        }
        actions = in_any_tab | in_the_editor
        # Every kind comes at least once, however short the walk.
        chosen = [*actions, *self.rng.choices(list(actions), list(actions.values()), k=steps - len(actions))]
        for action in [self.draw, *self.rng.sample(chosen, len(chosen))]:
            if action in in_the_editor and self.tab is not self.tabs[0]:  # Each tab has its own undos.
                self.other_tab()
            self.log.append(f"{action.__name__} at {self.page.url}")
            action()
            self.tab.check()
            self.visits[self.page.evaluate("location.pathname")] += 1

    def outcome(self):
        self._all_saved()
        shapes = {(roi.stimulus, roi.name, roi.shape.cx) for roi in saved_rois(self.study)}
        return shapes, [each.note for each in pins_of(self.study)]

    def _all_saved(self):
        self.tabs[0].page.wait_for_function(
            "[...gazediff.RoiEdits.all.values()].every(each => !each.unsaved.length)"
        )

    def _open(self, path):
        self.tab.left_the_page()
        return open_page(self.page, path)

    def go(self):
        self._open(min(self.rng.sample(self.places, 3), key=self.visits.get))

    def other_tab(self):
        self.tab = self.tabs[self.tab is self.tabs[0]]
        self.page.bring_to_front()

    def _choices(self):
        """Not those of Data, which have rules of their own."""
        found = ".choice-buttons label:visible, [data-rule] select:visible, [data-image-step]:enabled"
        scope = ".bar" if self.page.evaluate("location.pathname") == "/data" else "main"
        return self.page.locator(scope).locator(found)

    def control(self):
        if not (count := self._choices().count()):
            return self.go()
        control = self._choices().nth(self.rng.randrange(count))
        options = [
            each for each in control.locator("option:enabled").all_inner_texts() if each not in _SLOW_CHOICES
        ]
        if options:
            control.select_option(label=self.rng.choice(options))
        elif control.inner_text() not in _SLOW_CHOICES:
            control.click()
        return None

    def _field(self):
        """On this page if it has any, with the bar's own opened."""
        more = self.page.get_by_role("checkbox", name="More")
        if more.count() and not more.is_checked():
            self.page.get_by_text("More", exact=True).click()
            expect(self.page.get_by_label("Seed")).to_be_visible()
        if not self.tab.fields():
            self._open("/time")
            return self._field()
        return self.rng.choice(self.tab.fields())

    def type_and_tab_on(self):
        self.tab.type_in_a_row(self._field(), most=self.rng.randint(2, 4))

    def type_and_click(self):
        """Leaves the field by a click on a link, the next image or another field, and there types on at once."""
        key = self._field()
        self.tab.field(key).click()
        self.tab.type_over(key, self.rng.choice(GOOD_VALUES[key]))
        way, other = self.rng.choice(["link", "image", "field"]), self.rng.choice(self.tab.fields())
        if way == "image" and self.page.locator("#image-next:enabled").count():
            self.page.locator("#image-next").click()
        elif way == "link":
            self.go()
        else:
            self.tab.field(other).click()
            self.tab.type_over(other, self.rng.choice(GOOD_VALUES[other]))
            self.page.keyboard.press("Enter")

    def double_click(self):
        if self.rng.random() < 0.5:
            self.tab.left_the_page()
            self.page.locator(f"nav a[data-page='{self.rng.choice(self.places)}']").dblclick()
        else:
            self.add_pin(clicks=2)

    def bad_value(self):
        """It applies too, and is refused. The field stays, and a good value mends it."""
        key = self._field()
        for text in (self.rng.choice(BAD_VALUES), self.rng.choice(GOOD_VALUES[key])):
            self.tab.field(key).click()
            self.tab.type_over(key, text)
            self.page.keyboard.press("Enter")
            self.tab.check()

    def back(self):
        if self.page.evaluate(
            "navigation.canGoBack && navigation.entries()[navigation.currentEntry.index - 1].sameDocument"
        ):
            self.page.go_back()
            query = self.tab.query
            self.tab.typed = {key: query.get(key, "") for key in self.tab.typed if key in query}
            if any(text in BAD_VALUES for text in query.values()):
                self.tab.check()
                self.page.go_forward()
                self.tab.typed = {}

    def reload(self):
        self._all_saved()
        self.page.reload()
        if self.tab is self.tabs[0]:
            self.undos.clear()

    def restart(self):
        self.server.__exit__()
        expect(self.page.locator(".lost")).to_be_visible()
        self.server.__enter__()
        expect(self.page.locator(".lost")).to_have_count(0)

    def _new_name(self):
        self.names += 1
        return f"n{self.names}"

    def add_pin(self, clicks=1):
        self._open(self.rng.choice(["/", "/heatmaps", "/measures"]))
        refusals = self.page.locator(".problem, h1:has-text('cannot be run')")
        if refusals.count():  # A refused view cannot be pinned.
            return
        self.notes.append(self._new_name())
        pin(self.page, self.notes[-1], clicks)

    def change_pin(self):
        if not self.notes:
            return self.add_pin()
        place, verb = self.rng.randrange(len(self.notes)), self.rng.choice(["↑", "Remove"])
        verb = verb if place else "Remove"  # The first cannot move up.
        self._open("/jobs")  # The other tab may have changed the pins that this one shows.
        row = self._open("/export").locator(".pin").nth(place)
        row.get_by_label("Note").fill("")
        self.page.keyboard.type(note := self._new_name(), delay=120)
        row.get_by_role("button", name=verb).dblclick()
        del self.notes[place]
        if verb == "↑":
            self.notes.insert(place - 1, note)
        for index, each in enumerate(self.notes):
            expect(self.page.locator(".pin").nth(index).get_by_label("Note")).to_have_value(each)
        expect(self.page.locator(".pin")).to_have_count(len(self.notes))
        return None

    def _edit(self, image):
        self._open("/roi").locator(".image-menu select").select_option(image)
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
            self._open("/roi").get_by_role("button", name="Undo").click()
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
