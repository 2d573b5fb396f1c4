"""Reference strings into fields."""

from resolvers.parsing.readability import is_readable
from resolvers.parsing.reading import parse_reference, parse_references
from resolvers.parsing.supplied import (
    complete_reference,
    complete_references,
    described_reference,
    parse_again,
    with_supplied,
)

# Raised whenever a string may give other fields than before: `backfill` then parses stored
# references again.
PARSER_VERSION = 2

__all__ = [
    "PARSER_VERSION",
    "complete_reference",
    "complete_references",
    "described_reference",
    "is_readable",
    "parse_again",
    "parse_reference",
    "parse_references",
    "with_supplied",
]
