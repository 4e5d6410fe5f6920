"""The roles that a column can have."""

from typing import Literal

# design: fixed before the trial. outcome: follows it, and so is never held equal unasked.
Role = Literal["design", "outcome"]
