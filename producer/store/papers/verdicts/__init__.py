"""Verdicts, what they rest on, and which must be decided again."""
