"""Whether a receipt is recent enough to rely on."""

from producer import times

# Machines that share a database disagree a little about the time.
_CLOCK_SKEW = 10 * 60 * 1_000_000


def latest_credible_time() -> int:
    """A stored time past this one was written under a wrong clock."""
    return times.now() + _CLOCK_SKEW


def is_fresh(observed_at: int | None, expired_before: int) -> bool:
    """A time in the future is stale: nobody knows when that check really ran."""
    return observed_at is not None and expired_before < observed_at <= latest_credible_time()
