"""The values of the change log."""

from typing import NamedTuple

from producer.notices.mentions import Mention
from producer.notices.standing import CitedWork


class Decision(NamedTuple):
    """As much of one verdict as the change log needs."""

    status: str
    # Of the linked work, also on a mismatch; None without one.
    work_id: str | None = None
    title: str | None = None
    # The work whose notices the verdict shows: None without one, and on a mismatch.
    cited: CitedWork | None = None
    mentions: tuple[Mention, ...] = ()


class VerdictChange(NamedTuple):
    """A cited work that was decided for the first time, or differently than before."""

    arxiv_id: str
    reference_index: int
    part: int
    # None the first time.
    old: Decision | None
    new: Decision
