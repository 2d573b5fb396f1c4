"""Reference lists in LaTeX sources and .bbl files."""
