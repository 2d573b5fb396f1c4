"""Reference lists as lines of plain text."""
