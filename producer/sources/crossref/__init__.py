"""Crossref: its API, its data files and its notices."""
