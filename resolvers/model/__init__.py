"""The values that parsing and matching exchange: references, works and verdicts."""
