"""The table of trials, and what each column of labels describes."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from analysis._base.arrays import Floats, Ints
from analysis.study.viewings import varies_within

Owner = Literal["participant", "stimulus", "trial", "fixation"]
_MISSING = ("", "na", "n/a", "nan", ".")


@dataclass(frozen=True)
class Column:
    """`belongs_to` is the largest unit in which the column never changes."""

    belongs_to: Owner
    is_number: bool


def numbers_in(labels: pd.Series) -> Floats | None:
    """A categorical's labels as numbers, with NaN for empty ones. None if any is not a number."""
    texts = labels.cat.categories.astype(str)
    is_missing = texts.str.lower().isin(_MISSING)
    values = pd.to_numeric(texts.str.replace(",", "."), errors="coerce").to_numpy(float)
    if is_missing.all() or not np.isfinite(values[~is_missing]).all():
        return None
    return values[labels.cat.codes]


def columns_of(fixations: pd.DataFrame, trial_id: Ints) -> dict[str, Column]:
    units: dict[Owner, Ints] = {
        name: fixations[name].cat.codes.to_numpy() for name in ("participant", "stimulus")
    }
    units["trial"] = trial_id
    columns = {}
    for name, labels in fixations.select_dtypes("category").items():
        owners = (owner for owner, unit in units.items() if not varies_within(labels, unit))
        is_number = name not in ("participant", "stimulus") and numbers_in(labels[:1]) is not None
        columns[name] = Column(
            name if name in ("participant", "stimulus") else next(owners, "fixation"), is_number
        )
    return columns
