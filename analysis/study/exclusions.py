"""Data that is set aside, with a reason. It stays in the study, so that it can be taken back."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from analysis._base.arrays import Bools
from analysis._base.errors import GazediffError, require_range


@dataclass(frozen=True)
class Exclusion:
    """Data to set aside: the fixations that meet all of the conditions that are given.

    Parameters
    ----------
    reason
        Why they are set aside. Every result reports it.
    where
        The values that name a participant, a trial or any other labels, as in {"participant": "S3"}. Of several
        values for one column, any will do.
    shorter_than_ms
        Only fixations that are shorter than this, counting any part outside the picture's time.
    before_picture
        Only fixations that began before the picture appeared.

    Examples
    --------
    >>> Exclusion("fell asleep", where={"participant": "S3"}).takes_whole_trials
    True
    """

    reason: str
    where: tuple[tuple[str, str], ...] = ()
    shorter_than_ms: float | None = None
    before_picture: bool = False

    def __post_init__(self) -> None:
        given = self.where.items() if isinstance(self.where, Mapping) else self.where
        pairs = [
            (name.lower(), str(value))
            for name, values in given
            for value in (values if pd.api.types.is_list_like(values) else [values])
        ]
        object.__setattr__(self, "where", tuple(dict.fromkeys(pairs)))
        if not self.reason.strip():
            raise GazediffError("An exclusion needs a reason, which every result will report.")
        if self.shorter_than_ms is not None:
            require_range("The shortest fixation in milliseconds", self.shorter_than_ms, 1, 10_000)
        if not self.where and self.takes_whole_trials:
            raise GazediffError("Say what to exclude: a participant, a trial, short fixations or early ones.")

    @property
    def takes_whole_trials(self) -> bool:
        return self.shorter_than_ms is None and not self.before_picture

    @property
    def _values(self) -> dict[str, list[str]]:
        values: dict[str, list[str]] = {}
        for name, value in self.where:
            values.setdefault(name, []).append(value)
        return values

    def rows(self, table: pd.DataFrame) -> Bools:
        """The rows that it excludes. The table's times must be as they were before any cut to the picture's time."""
        is_taken = self.labelled_rows(table)
        if self.shorter_than_ms is not None:
            is_taken &= np.asarray(table.get("duration", np.nan) < self.shorter_than_ms)
        if self.before_picture:
            is_taken &= np.asarray(table.get("onset", np.nan) < 0)
        return is_taken

    def labelled_rows(self, table: pd.DataFrame) -> Bools:
        """The rows that `where` names."""
        is_named = np.ones(len(table), bool)
        for name, values in self._values.items():
            is_named &= table[name].isin(values).to_numpy() if name in table else False
        return is_named

    def lapses_in(self, fixations: pd.DataFrame, trials: pd.DataFrame) -> bool:
        """Whether it names something that the data do not have. A recorded trial counts, even without a fixation."""
        return self._lapses_in(fixations) and (not self.takes_whole_trials or self._lapses_in(trials))

    def _lapses_in(self, table: pd.DataFrame) -> bool:
        is_named = self.labelled_rows(table)
        return not all(
            name in table and (is_named & (table[name] == value).to_numpy()).any()
            for name, value in self.where
        )

    def describe(self) -> str:
        kinds = [f"under {self.shorter_than_ms:g} ms"] if self.shorter_than_ms else []
        if self.before_picture:
            kinds.append("that began before the picture")
        parts = [f"fixations {' and '.join(kinds)}"] if kinds else []
        parts += [f"{name} {' and '.join(values)}" for name, values in self._values.items()]
        return f"{', '.join(parts)} ({self.reason.strip()})"
