"""Reference lists and their entries, as they were read."""
