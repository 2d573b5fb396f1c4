"""Retraction Watch: downloading and reading its file."""
