"""One reference against one work: how each field compares, and what follows from that."""
