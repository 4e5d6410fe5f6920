"""The random walk's typing, in two tabs, beside a model of the values that should apply in each."""

from urllib.parse import parse_qs, urlsplit

from tests.browser.driving import settled

# Values that the rich study can take in any combination, by each field's key.
GOOD_VALUES = {
    "from_ms": ["100", "200", "150,5", ""],
    "to_ms": ["1500", "1800", "2250", ""],
    "first": ["1", "2", ""],
    "last": ["12", "100", ""],
    "shuffles": ["99", "120", "199"],
    "seed": ["17", "2027", ""],
    "heat_from": ["120", "300", ""],
    "heat_to": ["1250", "1400", ""],
    "bin_ms": ["250", "312,5", "400", ""],
    "find": ["scene", "ene1", ""],
    "effect": ["12", "7,5", ""],
    "shortest_ms": ["50", "80", "62,5"],
    "longest_ms": ["1200", "2000"],
}
BAD_VALUES = ["abc", "-5", "4o", "1e99", "<b>", "nan"]
# What the last results were drawn from.
NOTE_DRAWINGS = "addEventListener('gazediff-shown', ({detail}) => (window.lastDrawn = detail))"
_FIELDS = """() => Object.fromEntries([...document.querySelectorAll(".typed:not([type=range])")]
    .map(each => [JSON.parse(each.id).typed, each.value]))"""
_IS_DRAWN = """() => {
    const sorted = query => (["step", "more"].forEach(key => query.delete(key)), query.sort(), String(query));
    const drawn = new URLSearchParams(window.lastDrawn?.search), now = new URLSearchParams(location.search);
    for (const key in window.lastDrawn?.corrections) [drawn, now].forEach(each => each.delete(key));
    return window.lastDrawn?.page === location.pathname && sorted(drawn) === sorted(now);
}"""
_MENUS_SHOW_THE_ADDRESS = """() => [...document.querySelectorAll("[data-rule]")].every(field => {
    const asked = new URLSearchParams(location.search).get(JSON.parse(field.dataset.rule).key);
    const menu = field.querySelector("select");
    return !menu || menu.value === asked || ![...menu.options].some(each => each.value === asked);
})"""


class Tab:
    """`typed` has the last text that was typed for each key, for as long as it should apply."""

    def __init__(self, page, rng):
        self.page, self.rng, self.typed, self.checked = page, rng, {}, 0

    @property
    def query(self):
        search = urlsplit(self.page.evaluate("location.href")).query
        return {key: values[0] for key, values in parse_qs(search).items()}

    def fields(self):
        return [key for key in self.page.evaluate(_FIELDS) if key in GOOD_VALUES]

    def field(self, key):
        return self.page.locator(f"[data-control='{key}'] .typed")

    def type_over(self, key, text):
        """In the field that has the focus, at a person's pace."""
        self.page.keyboard.press("ControlOrMeta+a")
        self.page.keyboard.press("Backspace")
        self.page.keyboard.type(text, delay=self.rng.randint(60, 240))
        self.typed[key] = text

    def type_in_a_row(self, key, most):
        """Tabs on to the next field without waiting, for as long as there is one."""
        self.field(key).click()
        for _ in range(most):
            self.type_over(key, self.rng.choice(GOOD_VALUES[key]))
            self.page.keyboard.press("Tab")
            key = self.page.evaluate("document.activeElement.closest('.narrow')?.dataset.control")
            if key not in GOOD_VALUES:
                break

    def left_the_page(self):
        """These belong to one page."""
        for key in ("find", "shortest_ms", "longest_ms"):
            self.typed.pop(key, None)

    def check(self):
        """Each value that was typed is in the address and its field, and the results were drawn from that."""
        self.page.wait_for_function(_IS_DRAWN)
        settled(self.page).wait_for_function(_MENUS_SHOW_THE_ADDRESS)
        self.page.wait_for_function(_IS_DRAWN)
        query, fields = self.query, self.page.evaluate(_FIELDS)
        assert {key: query.get(key, "") for key in self.typed} == self.typed
        assert {key: fields.get(key, text) for key, text in self.typed.items()} == self.typed
        self.checked += len(self.typed)
