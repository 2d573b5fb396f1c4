"""What a check finds."""

from typing import NamedTuple


class Contradiction(NamedTuple):
    # Finishes "the reference list that was read contradicts the paper: ...".
    description: str
    # How many entries are missing, merged or made up, if the evidence is right.
    entries: int
    # If not, it is a reason to try other readings, but none to refuse this one.
    is_firm: bool = True
