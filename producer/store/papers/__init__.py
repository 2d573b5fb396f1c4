"""Papers: their reference lists, verdicts and record files."""
