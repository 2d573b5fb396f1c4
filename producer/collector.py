"""Python's garbage collector, set for work in batches."""

import gc


def tune_collector() -> None:
    """Batches make millions of tuples and next to no cycles; scanning them is wasted time."""
    gc.set_threshold(500_000, 50, 100)
