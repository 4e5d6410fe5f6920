"""Which of the study's images a file means."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path, PureWindowsPath

from analysis._base.errors import GazediffError, listed
from analysis.importing.pictures import bare_name, is_picture

_GAP = re.compile(r"[-_. ]+")
_FILLER = re.compile(r"(?i)(aoi|roi|mask|label|annotation)s?")


def _key(name: str) -> str:
    """Spreadsheets drop a number's leading zeros, and macOS writes accents as separate characters."""
    bare = bare_name(unicodedata.normalize("NFKC", name)).rstrip(".")
    return bare.lstrip("0") if bare.isdigit() else bare


def _folder(name: str) -> str:
    return PureWindowsPath(name.casefold()).parent.name


class Images:
    """The study's image names, found whatever their letter case, folders or suffix."""

    def __init__(self, names: Iterable[str]) -> None:
        self._alike = defaultdict(list)
        for name in names:
            self._alike[_key(name)].append(name)

    def find(self, name: str) -> str | None:
        def fit(candidate: str) -> tuple[bool, ...]:
            return (
                candidate == name,
                _folder(candidate) == _folder(name),
                bare_name(candidate) == bare_name(name),
            )

        candidates = self._alike.get(_key(name), [])
        best = [each for each in candidates if fit(each) == max(map(fit, candidates))]
        return best[0] if len(best) == 1 else None

    def matched(self, names: Iterable[str], source: str) -> dict[str | None, str]:
        """The study's name for each of a file's that it has. Namesakes in two folders are two pictures."""
        spellings = defaultdict(list)
        for name in names:
            if image := self.find(name):
                spellings[image].append(name)
        for image, alike in spellings.items():
            if len({*map(_folder, alike)} - {""}) > 1:
                raise GazediffError(f"{source} has {listed(alike)}, which all fit image '{image}'. Keep one.")
        return {name: image for image, alike in spellings.items() for name in alike}

    def in_file_name(self, path: Path) -> tuple[str | None, str]:
        """The image that a file is named after, and the rest of its name.

        Only a mask's name may say more than harbour_aois does, since harbour_2 may be another image.
        Masks are also kept in a folder for each image.
        """
        stem = path.stem
        if image := self.find(stem):
            return image, ""
        for gap in reversed(list(_GAP.finditer(stem))):
            before, after = stem[: gap.start()], stem[gap.end() :]
            if (image := self.find(before)) and (is_picture(path) or _FILLER.fullmatch(after)):
                return image, after
            if (image := self.find(after)) and _FILLER.fullmatch(before):
                return image, before
        return self.find(path.parent.name) if is_picture(path) else None, stem
