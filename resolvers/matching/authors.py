"""The old home of `share_authors`."""

from resolvers.matching.compare.authors import share_authors

__all__ = ["share_authors"]
