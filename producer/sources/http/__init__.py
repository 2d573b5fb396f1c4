"""Outgoing HTTP: pacing, retries and limits."""
