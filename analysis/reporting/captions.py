"""A paper's numbered figures, from each section's exhibits."""

from collections.abc import Sequence
from typing import Literal

from analysis._base.words import capitalised, joined
from analysis.figures.exhibit import Exhibit
from analysis.figures.theme import as_json
from analysis.methods.heatmaps import Heatmaps
from analysis.reporting.document import Document, Figure, panel_letters
from analysis.reporting.findings import Section


def _lettered(letter: str, text: str) -> str:
    return f"({letter}) {text}" if letter else text


class Captions:
    """Remembers what the paper has shown, so that no figure and no key to one comes twice."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._shown: set[str] = set()
        self._labels_by_key: dict[str, str] = {}

    def in_text(self, section: Section) -> list[Figure]:
        """The figures of all images, or else of the most telling one, and the pinned ones."""
        return self._figures(section, [*(section.of_all or section.by_image[:1]), *section.pinned], "Figure ")

    def in_supplement(self, section: Section) -> list[Figure]:
        """Whatever the text has not shown."""
        return self._figures(section, [*section.of_all, *section.pinned, *section.by_image], "Figure S")

    @staticmethod
    def pointer(figure: Figure) -> str:
        pairs = zip(figure.letters, figure.panels, strict=True)
        shows = [_lettered(letter, shown.shows) for letter, shown in pairs if shown.shows]
        return f"{figure.label} shows {joined(shows) or 'the result'}."

    def _figures(
        self, section: Section, exhibits: Sequence[Exhibit], kind: Literal["Figure ", "Figure S"]
    ) -> list[Figure]:
        figures = []
        for exhibit in exhibits:
            content = as_json([each.figure for each in exhibit.figures])
            if exhibit.figures and content not in self._shown:
                self._shown.add(content)
                label, panels = self._document.label(kind), [*map(self._document.filed, exhibit.figures)]
                figures.append(Figure(label, panels, self._caption(label, section, exhibit), section.result))
        return figures

    def _caption(self, label: str, section: Section, exhibit: Exhibit) -> str:
        letters = panel_letters(len(exhibit.figures))
        lines = [f"{section.heading}."]
        lines += [
            _lettered(letter, f"{capitalised(shown.shows)}.")
            for letter, shown in zip(letters, exhibit.figures, strict=True)
            if shown.shows
        ]
        only_names_image = isinstance(section.result, Heatmaps) and not section.result.comparison.has_term
        # Another title speaks of one image, which the text does not.
        if exhibit.title != section.result.answer and not only_names_image:
            lines.append(exhibit.title)
        if exhibit.detail and isinstance(section.result, Heatmaps):  # Whose gaze, and when.
            lines.append(exhibit.detail)
        first = self._labels_by_key.setdefault(exhibit.caption, label)
        lines.append(
            exhibit.caption if first == label or not exhibit.caption else f"The key is as in {first}."
        )
        return " ".join(filter(None, lines))
