"""What imported records need."""
