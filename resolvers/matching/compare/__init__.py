"""One module for each field. Each says how far the two sides agree, and decides nothing."""
