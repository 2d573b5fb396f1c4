"""What a person types to find a paper: an arXiv id, a DOI or a title."""

from typing import NamedTuple

from resolvers.identifiers import parse_arxiv_id, parse_doi
from resolvers.normalise import storable

# Longer than any title, and short enough to parse at once.
MAX_QUERY_CHARACTERS = 1000
# What comes along when an identifier is copied out of a sentence.
_AROUND_AN_IDENTIFIER = " .,;:()[]<>\"'“”‘’"


class Query(NamedTuple):
    """With neither kind of identifier, the text is taken as a title or a whole reference."""

    text: str
    arxiv_id: str | None = None
    # A DOI may itself end in a bracket or a full stop, so both readings are kept.
    dois: tuple[str, ...] = ()


def parse_query(typed: str) -> Query:
    text = " ".join(storable(typed[:MAX_QUERY_CHARACTERS]).split())
    readings = (text, text.rstrip(".,;"), text.strip(_AROUND_AN_IDENTIFIER))
    for reading in readings:
        if parsed := parse_arxiv_id(reading):
            return Query(text, arxiv_id=parsed[0])
    return Query(text, dois=tuple(dict.fromkeys(filter(None, map(parse_doi, readings)))))
