"""From the bytes of a PDF to the lines of its text, with their positions."""
