"""The stages. Each takes a batch and is safe to run again."""
