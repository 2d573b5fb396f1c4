"""OpenAlex: its API, its snapshot and its retraction flag."""
