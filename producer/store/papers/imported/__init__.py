"""Storing published records, and counting the citations that they do not list."""
