"""Read-only queries behind the pages: a paper's details, and finding a paper."""
