"""What kind of work a reference says that it cites."""

import re

from resolvers.model.kinds import WorkKind
from resolvers.parsing.venues import PUBLISHER

# Each group is named after a `WorkKind`.
_STATED_KIND = re.compile(
    r"\b(?:(?P<thesis>theses|thesis|dissertation|diss\.|habilitation|diplomarbeit|doktorarbeit)"
    r"|(?P<software>computer (?:software|program)|(?:r|python) package|source code library"
    r"|software\]|github repository)"
    r"|(?P<dataset>data ?set\]|vizier online|dryad)"
    r"|(?P<report>tech(?:nical|\.)? ?rep(?:ort|\b)))"
)
# Part of each phrase above: looking for these first spares most references that search.
_SIGN = re.compile(r"thes|diss|habil|arbeit|ware|program|package|library|rep|set\]|vizier|dryad")
_EDITION = re.compile(r"\b(?:[0-9](?:st|nd|rd|th)|second|third) ed(?:ition|n)?\b")
# A chapter has pages, and an edited book has its editors.
_PART_OF_BOOK = re.compile(
    r"[0-9] ?- ?[0-9]|\b(?:[Ii]n:? |pp?\.|pages?\b|[Cc]hap|[Ee]ds?\b\.? [A-Z])"
)


def kind_of_work(after_title: str) -> str | None:
    """From the shape of what follows the title of a work that has no journal or proceedings."""
    lowered = after_title.lower()
    if _SIGN.search(lowered) and (stated := _STATED_KIND.search(lowered)):
        return stated.lastgroup
    is_published = PUBLISHER.search(after_title) or (" ed" in lowered and _EDITION.search(lowered))
    return WorkKind.BOOK.value if is_published and not _PART_OF_BOOK.search(after_title) else None
