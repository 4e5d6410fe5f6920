"""ROIs as JSON: for each image a list of entries, each with a name and one shape."""

import json
from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

from analysis._base.errors import GazediffError
from analysis.study.rois.shapes import Ellipse, Polygon, Rectangle, Roi, Shape

BOXES: dict[str, type[Ellipse | Rectangle]] = {"ellipse": Ellipse, "rectangle": Rectangle}
BOX_NUMBERS = ("cx", "cy", "rx", "ry")

_FORM = (
    'An entry needs a "name" and one of "polygon": [[x, y], ...], "ellipse" or "rectangle": '
    '{"cx", "cy", "rx", "ry", "angle_deg"}.'
)


def entry_of(roi: Roi) -> dict[str, Any]:
    numbers = asdict(roi.shape)
    kind = numbers.pop("kind")
    by_trial = {"where": dict(roi.where), "contents": roi.contents}
    return {"name": roi.name, kind: numbers.get("points", numbers)} | {
        key: value for key, value in by_trial.items() if value
    }


def roi_from(stimulus: str, entry: Any) -> Roi:
    try:
        entry = _lower_keys(entry)
        (kind,) = entry.keys() & {"polygon", *BOXES}
        shape: Shape = Polygon(entry[kind]) if kind == "polygon" else BOXES[kind](**_box_numbers(entry[kind]))
        where, contents = tuple(entry.get("where", {}).items()), entry.get("contents", "").strip()
        return Roi(stimulus, str(entry["name"] or "").strip(), shape, where, contents)
    except (AttributeError, KeyError, TypeError, ValueError, OverflowError) as error:
        shown = json.dumps(entry)[:80]
        raise GazediffError(f"An ROI on image '{stimulus[:80]}' cannot be read: {shown}. {_FORM}") from error


def _lower_keys(mapping: dict[str, Any]) -> dict[str, Any]:
    return {key.strip().lower(): value for key, value in mapping.items()}


def _box_numbers(box: dict[str, Any]) -> dict[str, Any]:
    return {name: float(value) for name, value in _lower_keys(box).items()}


def rois_to_json(rois: Iterable[Roi]) -> str:
    """A line for each shape, so that an edit is a one-line difference."""
    lines: dict[str, list[str]] = {}
    for roi in rois:
        lines.setdefault(roi.stimulus, []).append(f"    {json.dumps(entry_of(roi))}")
    images = [f"  {json.dumps(name)}: [\n" + ",\n".join(each) + "\n  ]" for name, each in lines.items()]
    return "{\n" + ",\n".join(images) + "\n}\n"


def parsed_json(text: str | bytes, source: str) -> Any:
    """Refuses a key that appears twice, since the first one's shapes would be lost."""
    try:
        return json.loads(text, object_pairs_hook=_without_repeats)
    except (ValueError, RecursionError) as error:
        raise GazediffError(f"{source} is not valid JSON: {error}.") from error


def rois_from_json(text: str | bytes, source: str) -> list[Roi]:
    content = parsed_json(text, source)
    if not isinstance(content, dict) or not all(isinstance(each, list) for each in content.values()):
        raise GazediffError(f"{source} must map each image's name to a list of entries. {_FORM}")
    try:
        return [roi_from(stimulus, entry) for stimulus, entries in content.items() for entry in entries]
    except GazediffError as error:
        raise GazediffError(f"{source}: {error}") from error


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    content: dict[str, Any] = {}
    for key, value in pairs:
        if content.setdefault(key, value) is not value:
            raise ValueError(f"'{key[:80]}' appears twice")
    return content
