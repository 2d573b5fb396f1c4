"""The entries of a Crossref record's `updated-by` and `update-to` lists."""

import re
from datetime import date
from functools import lru_cache
from typing import NamedTuple

from producer.notices.events import EventType
from producer.notices.remarks import Code, Remark, remark
from producer.sources.files import fields
from producer.sources.files.fields import JsonObject

# Stems, because publishers have deposited "retration", "retracion", "err" and "corrected_article".
_TYPE_STEMS = (
    (re.compile(r"reinstat"), EventType.REINSTATEMENT),
    (re.compile(r"concern"), EventType.EXPRESSION_OF_CONCERN),
    # The rest of a partly retracted paper stands.
    (re.compile(r"^partial|^corr(?:ect|ig)|^err(?:at|$)"), EventType.CORRECTION),
    (re.compile(r"retra[ct]"), EventType.RETRACTION),
    (re.compile(r"withdr"), EventType.WITHDRAWAL),
    (re.compile(r"remov"), EventType.REMOVAL),
)
# "expression_of_concern", "Expression-of-Concern"
_WORD_BREAK = re.compile(r"[\s_-]+")


class UpdateLink(NamedTuple):
    """One entry of either list."""

    # The record at the other end.
    doi: str | None
    type: EventType
    # The type as deposited, in lower-case words.
    spelling: str
    date: str | None
    from_retraction_watch: bool
    # Whether the publisher seems to have deposited it the wrong way round.
    is_reversed: bool = False

    @property
    def remarks(self) -> list[Remark]:
        """Who deposited the link, and how it is read."""
        from_watch = self.from_retraction_watch
        code = Code.LISTED_BY_RETRACTION_WATCH if from_watch else Code.LISTED_BY_PUBLISHER
        listed = remark(code, self.spelling)
        return [listed, remark(Code.READ_IN_REVERSE)] if self.is_reversed else [listed]


def read_links(entries: object) -> list[UpdateLink]:
    return [_link(entry) for entry in fields.objects(entries)]


@lru_cache
def event_type(spelling: str) -> EventType:
    """The type that some lower-case words name."""
    return next((kind for stem, kind in _TYPE_STEMS if stem.search(spelling)), EventType.OTHER)


def full_date(value: JsonObject) -> str | None:
    """A Crossref date as 2024-03-04; None rather than a guess if it lacks the day."""
    try:
        return date(*map(int, value["date-parts"][0])).isoformat()
    except LookupError, TypeError, ValueError, OverflowError:
        return None


def _link(entry: JsonObject) -> UpdateLink:
    written = fields.text(entry.get("type") or entry.get("label")) or "update"
    spelling = _WORD_BREAK.sub(" ", written.lower())[:60]
    return UpdateLink(
        fields.doi(entry.get("DOI")),
        event_type(spelling),
        spelling,
        full_date(fields.part(entry, "updated")),
        "watch" in str(entry.get("source")).lower(),
    )
