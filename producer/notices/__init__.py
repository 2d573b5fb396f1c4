"""Retractions and other notices: the events, and what they say about a cited work."""
