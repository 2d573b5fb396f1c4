"""Finding DOIs, arXiv ids and PMIDs in running text."""
