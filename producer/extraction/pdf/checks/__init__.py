"""Check a reading against the other evidence that a paper holds of its reference list."""
