"""From the lines of a paper to its reference lists, cut into entries."""
