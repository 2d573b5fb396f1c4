"""arXiv: its query API, its files, its OAI-PMH feed and its metadata snapshot."""
