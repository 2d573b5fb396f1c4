"""Work that waits for outside services, and what has failed."""
