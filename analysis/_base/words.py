"""Numbers and names as they appear in sentences."""

import re
from typing import Any

ALPHA = 0.05


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def p_value(p: float | None) -> str:
    """APA style. A value just over .05 gets the digits that show it."""
    if p is None:
        return "–"
    if p < 0.001:
        return "< .001"
    if p > 0.999:
        return "> .999"
    return f"{p:.4f}".removeprefix("0") if 0.05 < p < 0.0505 else f"{p:.3f}".removeprefix("0")


def p_equals(p: float, name: str = "p") -> str:
    return f"{name} {p_value(p)}" if not 0.001 <= p <= 0.999 else f"{name} = {p_value(p)}"


def proportion(value: float) -> str:
    """APA style, for a size that cannot pass 1."""
    return f"{round(value, 2) + 0:.2f}".replace("0.", ".", 1).replace("-", "−")


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def cut_short(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most - 8]}…{text[-7:]}"


def unbroken(text: str) -> str:
    """The text with no-break spaces, so that "p = .05" stays on one line."""
    return re.sub(r" ([=<>]) (?=[−+\d.])", "\u00a0\\1\u00a0", text)


def signed(number: float, form: str) -> str:
    return format(number, f"+{form}").replace("-", "−") if number else "0"


def joined(names: list[str], most: int = 6, last: str = "and") -> str:
    if len(names) > most:
        names = [*names[: most - 1], f"{len(names) - most + 1} more"]
    return f" {last} ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def image_called(name: str) -> str:
    """A bare number would read as an amount."""
    return f"image {name}" if re.fullmatch(r"[\d.,]+", name) else name


def joined_images(names: list[str], most: int = 6) -> str:
    return joined([image_called(name) for name in names], most)


def duration(seconds: float) -> str:
    for unit, length_s in (("day", 86_400), ("hour", 3_600), ("minute", 60)):
        if seconds >= 1.5 * length_s:
            return counted(round(seconds / length_s), unit)
    return counted(max(1, round(seconds)), "second")


def natural_order(name: str) -> tuple[list[str], str]:
    """Sort key that puts P2 before P10."""
    parts = re.split(r"([0-9]+)", name.casefold())
    return [part.zfill(20) if index % 2 else part for index, part in enumerate(parts)], name


def as_texts(table: Any) -> dict[str, list[str]]:
    """A DataFrame's columns as people read them. Those without any value are left out."""
    has_accuracies = (
        "accuracy" in table and table["accuracy"].dtype.kind == "f"
    )  # and not a factor of that name
    like = {"ci_low": "accuracy", "ci_high": "accuracy"} if has_accuracies else {}
    filled = table.dropna(axis="columns", how="all") if len(table) else table
    return {
        name: [_cell_text(like.get(name, name), each) for each in values.tolist()]
        for name, values in filled.items()
    }


def _cell_text(column: str, value: object) -> str:
    """A table's value as people read it, by its column's name."""
    if value is None or value != value:
        return "–"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if not isinstance(value, float):
        return str(value)
    if re.fullmatch(r"(\w+_)?p(_\w+)?", column):
        return p_value(value)
    if column in ("accuracy", "chance", "share", "share reaching", "probability", "lost", "off_image"):
        return f"{value:.1%}"
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"
