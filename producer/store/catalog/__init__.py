"""The catalog: what each source says about works, and the match index."""
