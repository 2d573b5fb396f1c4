"""Deciding stored references against the catalog, without network."""
