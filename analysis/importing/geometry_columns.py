"""The screen's size and the picture's place, where each trial's own columns give them."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from analysis._base.arrays import Floats
from analysis._base.errors import GazediffError, listed
from analysis.importing import geometry
from analysis.importing.numbers import MISSING, NUMBER, parse_numbers
from analysis.importing.options import as_role, option
from analysis.importing.recording import Place, Reading, Recording
from analysis.importing.tables import column_key, names_like
from analysis.study.model import MAX_SIDE_PX, Stimulus, Study

_IMAGE, _PX = "(image|img|picture|pic|stim|stimulus)", "(px|pix|pixels?)?"
_SCREEN = "(screen|display|monitor)(size|res|resolution)?|resolution"
# Each pair's roles, and patterns for its usual names. A browser's gaze is in its viewport, so that comes first.
_PAIRS = {
    "screen": (
        ("screen_width", "screen_height"),
        [
            (f"(viewport|inner)width{_PX}", f"(viewport|inner)height{_PX}"),
            (f"({_SCREEN})(width|w){_PX}", f"({_SCREEN})(height|h){_PX}"),
            (f"(screen|display|monitor)(size|res|resolution)x{_PX}", f"({_SCREEN})y{_PX}"),
        ],
    ),
    "corner": (("image_left", "image_top"), [(f"{_IMAGE}left{_PX}", f"{_IMAGE}top{_PX}")]),
    "centre": (
        ("image_centre_x", "image_centre_y"),
        [(f"{_IMAGE}cent(re|er)x{_PX}", f"{_IMAGE}cent(re|er)y{_PX}")],
    ),
    "size": (("image_width", "image_height"), [(f"{_IMAGE}(width|w){_PX}", f"{_IMAGE}(height|h){_PX}")]),
}
GEOMETRY_ROLES = tuple(role for roles, _ in _PAIRS.values() for role in roles)
_SCREEN_AS_TEXT = f"(screen|display|monitor|viewport)(size|res|resolution)?{_PX}|resolution"
# These may be the picture's corner or its centre.
_UNCLEAR = f"{_IMAGE}(pos|position|loc|location|offset)?{{0}}(pos|position|offset)?{_PX}"
_LEAST_SCREEN_PX = 100
_NO_PIXELS = r"(\d\d?([.,](\d\d?|\d{4,}))?)?"  # Centimetres or degrees, but not a thousands separator.
_LEAST_OFF_SHARE, _TIMES_AS_MANY_OFF = 0.05, 3


@dataclass(frozen=True)
class _Pair:
    columns: tuple[str, ...]  # among the labels
    is_mapped: bool


@dataclass(frozen=True)
class GeometryColumns:
    pairs: dict[str, _Pair]
    files: set[int]  # those that are placed by columns alone

    @property
    def names(self) -> list[str]:
        return [name for pair in self.pairs.values() for name in pair.columns]


def read_geometry_columns(recording: Recording) -> GeometryColumns:
    """The trials learn their screens, and the places that the files do not give in another way."""
    settings, facts = recording.readings[0].settings, recording.facts
    screens = [geometry.screen_of(reading) for reading in recording.readings]
    facts["screen_px"] = pd.Series([screens[file] for file in facts["file"]], dtype=object)
    coordinates = {geometry.coordinates_of(reading) for reading in recording.readings}
    if all(each.startswith("image") for each in coordinates):
        return GeometryColumns({}, set())
    pairs = {kind: pair for kind in _PAIRS if (pair := _find_pair(recording, kind))}
    is_placed = facts["place"].notna().any()
    # Where y runs upwards, a column's name does not say what its numbers count from.
    is_upwards = bool(coordinates - {"unknown", "screen", "fraction", "percent"})
    for kind in ("corner", "centre", "size"):
        is_unsure = is_placed or (is_upwards and kind != "size")
        if kind in pairs and (settings.placement != "auto" or (is_unsure and not pairs[kind].is_mapped)):
            del pairs[kind]
    if "screen" in pairs:
        _set_screens(recording, pairs["screen"])
    has_screen = facts["screen_px"].notna().any()
    if {"corner", "centre"} & {*pairs}:
        _set_places(recording, pairs)
    elif not has_screen:
        pairs.pop("size", None)
    elif settings.placement == "auto" and not is_placed:
        _refuse_unclear_place(recording)
        if "size" in pairs:
            _set_places(recording, pairs)
    is_declared = is_placed or settings.placement != "auto" or any(pair.is_mapped for pair in pairs.values())
    files = {
        file
        for file, reading in enumerate(recording.readings)
        if pairs and not (is_declared or screens[file]) and geometry.coordinates_of(reading) == "unknown"
    }
    return GeometryColumns(pairs, files)


def _find_pair(recording: Recording, kind: str) -> _Pair | None:
    labels, (roles, usual) = recording.labels, _PAIRS[kind]
    given = {column_key(role) for role, _ in recording.readings[0].settings.columns}
    names = [name for name in (*labels, *recording.fixations) if name in roles or name not in given]
    is_mapped = bool(given & {*roles})
    for patterns in usual:
        found = [
            role if role in given and role in names else next(iter(names_like(names, pattern)), "")
            for role, pattern in zip(roles, patterns, strict=True)
        ]
        if not all(found):
            continue
        cells = [labels[name] if name in labels else recording.fixations[name] for name in found]
        if not all(map(_has_numbers, cells)):
            continue
        if not {*found} <= {*labels}:
            raise GazediffError(
                f"{listed(found)} must each have one value in a trial. Correct them, give each place its own trial "
                f"or, if positions are on the picture already, say so with {option('coordinates', 'image')}."
            )
        if is_mapped or kind != "screen" or not all(each.str.fullmatch(_NO_PIXELS).all() for each in cells):
            return _Pair(tuple(found), is_mapped)
    if is_mapped and any(_has_numbers(labels[role]) for role in given & {*roles} & {*labels}):
        raise GazediffError(f"Give both {roles[0]} and {roles[1]}, each as a column of pixels, or neither.")
    texts = [_Pair((name,), False) for name in names_like(labels, _SCREEN_AS_TEXT) if kind == "screen"]
    return next((pair for pair in texts if np.isfinite(_values(labels, pair)).any()), None)


def _has_numbers(cells: pd.Series) -> bool:
    """Mostly, so that one slip is refused and does not hide the column."""
    filled = cells.astype("str").str.normalize("NFKC")
    filled = filled[~filled.str.fullmatch(MISSING, case=False)]
    return bool(filled.str.fullmatch(rf"({NUMBER}|[-+−]?[\d\s.,']+) ?(px)?").mean() >= 0.5)


def _values(labels: pd.DataFrame, pair: _Pair) -> Floats:
    """(trials, 2) a pair of numbers, from two columns or from one with text such as 1920x1080."""
    if len(pair.columns) == 1:
        sides = labels[pair.columns[0]].astype("str").str.extract(r"^\W*(\d{3,5}) *[xX×*,] *(\d{3,5})\W*$")
        return sides.to_numpy(float, na_value=np.nan)
    cells = (
        labels[list(pair.columns)].astype("str").apply(lambda own: own.str.replace(" ?px$", "", regex=True))
    )
    cells.index = pd.RangeIndex(1, len(cells) + 1, name="trial")
    return parse_numbers(cells, "The screen and the picture's place").to_numpy()


def _set_screens(recording: Recording, pair: _Pair) -> None:
    screens = list(recording.facts["screen_px"])
    for trial, sides_px in enumerate(_values(recording.labels, pair).round()):
        if np.isnan(sides_px).any():
            continue
        says = "by {}, the screen of participant '{}' was {:.0f}x{:.0f}".format(
            listed(pair.columns), recording.labels["participant"][trial], *sides_px
        )
        if not (sides_px.min() >= _LEAST_SCREEN_PX and sides_px.max() <= MAX_SIDE_PX):
            raise recording.reading_of(trial).refusal(f"{says}, which is no size in pixels. Correct it.")
        if screens[trial] and np.abs(sides_px - screens[trial]).max() > 1:
            reading = recording.reading_of(trial)
            first = (
                "Correct them."
                if reading.setup.screen_px
                else f"For theirs, leave out {option('screen_px')}."
            )
            raise reading.refusal(
                "{}, not {}x{}. {} ".format(says, *screens[trial], first)
                + "If they mean something else, rename one with "
                + f"{as_role('other', _in_file(reading, pair.columns[0]))}."
            )
        screens[trial] = int(sides_px[0]), int(sides_px[1])
    recording.facts["screen_px"] = pd.Series(screens, dtype=object)


def _in_file(reading: Reading, label: str) -> str:
    return next((column for column, name in reading.used.items() if name == label), label)


def _set_places(recording: Recording, pairs: Mapping[str, _Pair]) -> None:
    labels, unknown = recording.labels, np.full((len(recording.labels), 2), np.nan)
    sizes_px = _values(labels, pairs["size"]) if "size" in pairs else unknown
    anchors = [kind for kind in ("corner", "centre") if kind in pairs]
    anchors.sort(key=lambda kind: not pairs[kind].is_mapped)
    if anchors:
        at_px = _values(labels, pairs[anchors[0]])
    else:
        at_px = np.array([each or (np.nan, np.nan) for each in recording.facts["screen_px"]]) / 2
    is_given = np.isfinite(at_px).all(axis=1) & ((sizes_px > 0).all(axis=1) | ("size" not in pairs))
    places = list(recording.facts["place"])
    for trial in np.flatnonzero(is_given):
        size_px = tuple(sizes_px[trial].tolist()) if "size" in pairs else None
        places[trial] = Place(tuple(at_px[trial].tolist()), anchors[:1] != ["corner"], size_px)
    recording.facts["place"] = pd.Series(places, dtype=object)


def _refuse_unclear_place(recording: Recording) -> None:
    """Columns that seem to place the picture must not be passed over for a guess that it was centred."""
    labels = recording.labels
    given = {column_key(role) for role, _ in recording.readings[0].settings.columns}
    numbers = [name for name in labels if name not in given and _has_numbers(labels[name])]
    patterns = [_UNCLEAR.format("[xy]"), *_PAIRS["centre"][1][0]]
    if not names_like(labels, f"{_IMAGE}(right|bottom)") or names_like(labels, f"{_IMAGE}top"):
        patterns += _PAIRS["corner"][1][0]  # Otherwise they say which picture was on which side.
    if found := names_like(numbers, "|".join(patterns)):
        raise GazediffError(
            f"{listed(found)} may say where the picture sat. For its top-left corner in screen pixels, use "
            f"{as_role('image_left')} and {as_role('image_top')}; for its centre, {as_role('image_centre_x')} and "
            f"{as_role('image_centre_y')}. If it was always centred, use {option('placement', 'centre')}."
        )


def settle_geometry(
    recording: Recording, columns: GeometryColumns, stimuli: Mapping[str, Stimulus], joins: Study | None
) -> None:
    """Once the pictures' sizes are known: checks the columns against them, and takes them out of the labels."""
    if not columns.pairs:
        return
    labels = recording.labels
    sizes_px = np.array([(stimuli[name].width_px, stimuli[name].height_px) for name in labels["stimulus"]])
    if columns.files and not _are_screen_pixels(recording, columns, stimuli, sizes_px):
        for file in columns.files:
            recording.readings[file].coordinates = "image"
        return
    for kind, pair in columns.pairs.items():
        _require_throughout(recording, pair, "screen_px" if kind == "screen" else "place")
    size = columns.pairs.get("size")
    if size and not size.is_mapped and not {"corner", "centre"} & {*columns.pairs}:
        is_other = (np.abs(_values(labels, size) - sizes_px) > 1).any(axis=1)
        if is_other.any():
            raise recording.reading_of(int(is_other.argmax())).refusal(
                f"{listed(size.columns)} differ from the size of image '{labels['stimulus'][is_other.argmax()]}'. "
                f"If it was shown at their size, use {as_role('image_width', size.columns[0])}. If not, say how it "
                f"was shown with {option('placement')}."
            )
    recording.note(f"Positions are brought onto the picture by {listed(columns.names)}.")
    rest = labels.drop(columns=columns.names)
    tell_trials_apart = rest.duplicated().sum() > labels.duplicated().sum()
    if not (tell_trials_apart or (joins and any(map(joins.has, columns.names)))):
        recording.labels = rest


def _require_throughout(recording: Recording, pair: _Pair, fact: str) -> None:
    is_known = recording.facts[fact].notna()
    is_lacking = ~is_known & is_known.groupby(recording.facts["file"]).transform("any")
    if is_lacking.any():
        trial = int(is_lacking.idxmax())
        raise recording.reading_of(trial).refusal(
            f"there are no pixels under {listed(pair.columns)} for {recording.describe(trial)}. Fill them in."
        )


def _are_screen_pixels(
    recording: Recording, columns: GeometryColumns, stimuli: Mapping[str, Stimulus], sizes_px: Floats
) -> bool:
    """A table that describes its screen may yet have its positions on the picture. People look at the picture."""
    facts, owner = recording.facts, recording.owner
    position = recording.fixations[["x", "y"]].to_numpy()
    if not len(position):
        owner = np.repeat(np.arange(len(facts)), [len(own) for own in recording.samples])
        position = np.concatenate(recording.samples)[:, 1:]
    mappings = [
        geometry.mapping_of(recording.readings[file], place, stimuli[name], screen_px)
        for name, file, place, screen_px in zip(
            recording.labels["stimulus"], facts["file"], facts["place"], facts["screen_px"], strict=True
        )
    ]
    scale, offset = (np.array([getattr(each, name) for each in mappings]) for name in ("scale", "offset"))
    if np.allclose(scale, 1) and np.allclose(offset, 0):
        return True

    def share_off(position_px: Floats) -> float:
        return float(((position_px < 0) | (position_px >= sizes_px[owner])).any(axis=1).mean())

    as_image, as_screen = share_off(position), share_off(position * scale[owner] + offset[owner])
    fewer, more = sorted([as_image, as_screen])
    shares = (
        f"{as_screen:.0%} of the gaze misses its picture in screen pixels, and {as_image:.0%} in image pixels"
    )
    if more < max(_LEAST_OFF_SHARE, _TIMES_AS_MANY_OFF * fewer):
        raise GazediffError(
            f"The table has {listed(columns.names)}, but does not say whether x and y are on the screen or on the "
            f"picture: {shares}. Say which with {option('coordinates', 'screen')} or "
            f"{option('coordinates', 'image')}."
        )
    recording.note(f"x and y are {'screen' if as_screen < as_image else 'image'} pixels: {shares}.")
    return as_screen < as_image
