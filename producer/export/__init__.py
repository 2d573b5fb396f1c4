"""The citation graph as rows, and the file formats that `export` writes them in."""
