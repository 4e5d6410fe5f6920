"""Which of the study's images a file means."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path, PureWindowsPath

from analysis._base.errors import GazediffError, listed
from analysis.importing.pictures import bare_name, is_picture
from analysis.importing.roi_files.options import option

_GAP = re.compile(r"[-_. ]+")
_FILLER = re.compile(r"(?i)(aoi|roi|mask|label|annotation)s?")


def _key(name: str) -> str:
    """Spreadsheets drop a number's leading zeros, and macOS writes accents as separate characters."""
    bare = bare_name(unicodedata.normalize("NFKC", name)).rstrip(".")
    return bare.lstrip("0") if bare.isdigit() else bare


def _folder(name: str) -> str:
    return PureWindowsPath(name.casefold()).parent.name


def splits_of(stem: str) -> list[tuple[str, str]]:
    """What stands before and after each gap in a file's name, from left to right."""
    return [(stem[: gap.start()], stem[gap.end() :]) for gap in _GAP.finditer(stem)]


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

    def in_stem(self, stem: str, may_say_more: bool = False) -> tuple[str | None, str]:
        """The image in a file's name, and the rest of that name.

        Only a mask's name may say more than harbour_aois does, since harbour_2 may be another image.
        """
        if image := self.find(stem):
            return image, ""
        for before, after in reversed(splits_of(stem)):
            if (image := self.find(before)) and (may_say_more or _FILLER.fullmatch(after)):
                return image, after
            if (image := self.find(after)) and _FILLER.fullmatch(before):
                return image, before
        return None, stem

    def in_file_name(self, path: Path, is_image_given: bool) -> tuple[str | None, str]:
        """As `in_stem`, but masks are also kept in a folder for each image."""
        image, rest = self.in_stem(path.stem, may_say_more=is_picture(path))
        of_folder = self.find(path.parent.name) if is_picture(path) else None
        if image and of_folder and image != of_folder and not is_image_given:
            raise GazediffError(
                f"{path.name} is named after image '{image}', but its folder after '{of_folder}'. Say which it is "
                f"on, with {option('stimulus')}."
            )
        return image or of_folder, rest

    def require_agreement(self, named: Iterable[str | None], namesake: str | None, source: str) -> None:
        """A copied file is often renamed, while it still names the old picture inside."""
        inside = {self.find(name) for name in named if name} - {None}
        if namesake and len(inside) == 1 and namesake not in inside:
            raise GazediffError(
                f"{source} is named after image '{namesake}', but says that its shapes are on {listed(inside)}. "
                "Correct the file, or rename it."
            )
