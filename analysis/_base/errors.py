"""The one error that users are meant to read."""

from collections.abc import Iterable


class GazediffError(ValueError):
    """The error for input that gazediff refuses. Its message names the cause, and needs no traceback.

    Examples
    --------
    >>> try:
    ...     compare(study, Comparison("colour"))
    ... except GazediffError as error:
    ...     print(error)
    The study has no factor 'colour'...
    """


class RefusedValueError(GazediffError):
    """A value that an address cannot have under `key`."""

    def __init__(self, message: str, key: str = "") -> None:
        super().__init__(message)
        self.key = key


def listed(names: Iterable[object], most: int = 8) -> str:
    """Quote names for a message, cutting a long list short."""
    quoted = [f"'{str(name)[:80]}'" for name in names]
    rest = f" and {len(quoted) - most} more" if len(quoted) > most else ""
    return ", ".join(quoted[:most]) + rest


def require_range(name: str, value: float, low: float, high: float) -> None:
    if not low <= value <= high:
        raise GazediffError(f"{name} must lie between {low:,} and {high:,}, not {value}.")
