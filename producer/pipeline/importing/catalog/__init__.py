"""`import` of catalog files: finding them, cutting them into parts, parsing and storing."""
