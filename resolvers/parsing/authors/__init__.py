"""Reading the list of names that opens a reference."""
