"""What one Crossref record asserts, about itself and about the works that it updates.

`updated-by` names notices about this record; `update-to` names works that this record is a notice
about. Publishers reverse and mistype both, so their links are weighed against the record's title
and age. Links that come from Retraction Watch are taken as they are.
"""

import re
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from producer.notices.events import ENDINGS, Event, EventType
from producer.notices.remarks import Code, Remark, remark
from producer.notices.title_labels import labelled_event
from producer.sources.crossref.links import UpdateLink, event_type, full_date, read_links
from producer.sources.crossref.works import crossref_work
from producer.sources.files import fields
from producer.sources.files.fields import JsonObject
from resolvers.model.work import MetadataSource, Work
from resolvers.text.title_labels import find_label

# "Retraction notice to “…”", "Retraction Note: …", "Retraction—…", "Statement of Retraction";
# not "Retraction of the soft palate" or "Withdrawal symptoms".
_NOTICE_TITLE = re.compile(
    r"(?:(?:statement|notice) of |editorial )?(retraction|withdrawal|removal)"
    r"(?: (?:notice|note|statement)\b|(?: (?:of|to|for))? ?[:“\"‘]|$)|(retraction) ?[—–]",
    re.IGNORECASE,
)
# "Corrigendum to “…”", "Author Correction: …"; not "Correction of scoliosis".
_CORRECTION_TITLE = re.compile(
    r"\W{0,4}(?:(?:author|publisher) )?(?:corrigend|errat|correction(?: to\b| ?:|$))", re.IGNORECASE
)
# "Addendum to “…”", "Reply to Comment on “…”".
_COMMENT_TITLE = re.compile(
    r"\W{0,4}(?:addend|comment|reply|response|clarification)", re.IGNORECASE
)
# "Correction: Retraction of …", "Erratum: the article has been withdrawn".
_SPEAKS_OF_ENDING = re.compile(r"retract|withdraw", re.IGNORECASE)
# A record registered this long before an update is the paper, not the notice.
_DAYS_BEFORE_UPDATE = 60
_NEW_ISSUE = frozenset({"new version", "new edition"})


class CrossrefRecord(NamedTuple):
    """A work, with the events that its record reports and Crossref's count of its citations."""

    work: Work
    events: tuple[Event, ...]
    cited_by: int | None


def crossref_record(item: JsonObject) -> CrossrefRecord:
    work = crossref_work(item)
    cited_by = fields.count(item.get("is-referenced-by-count"))
    if "updated-by" in item or "update-to" in item or labelled_event(work.title):
        return CrossrefRecord(work, _LinkReader(work, item).events(), cited_by)
    return CrossrefRecord(work, (), cited_by)


class _LinkReader:
    """The links of one record, weighed together."""

    def __init__(self, work: Work, item: JsonObject) -> None:
        self.doi = work.source_id
        self.own_dois = {self.doi, *work.aliases}
        self.title = work.title or ""
        self.label = labelled_event(self.title)
        self.created = full_date(fields.part(item, "created"))
        self.incoming = read_links(item.get("updated-by"))
        self.outgoing = read_links(item.get("update-to"))
        announced = _NOTICE_TITLE.match(self.title)
        self.announces = event_type(announced[0].lower()) if announced else None
        label = find_label(self.title)
        after_label = label.end() if label else 0
        self.is_correction = bool(_CORRECTION_TITLE.match(self.title, after_label))
        self.is_comment = bool(_COMMENT_TITLE.match(self.title, after_label))
        # Publishers that label notices write "Retracted:"; "RETRACTED:" heads the paper itself.
        self.has_capital_label = bool(label and label[0].isupper())
        self.watch_confirms = any(
            link.from_retraction_watch and link.type in ENDINGS for link in self.incoming
        )

    def events(self) -> tuple[Event, ...]:
        about_self, about_others, doubts = self._sorted_links()
        events = [*self._own_events(about_self, about_others), *doubts]
        events += [self._event_about_other(link, about_others) for link in about_others]
        if about_others:
            events.append(self._notice_mark(about_others))
        return _merged(events)

    def _sorted_links(self) -> tuple[list[UpdateLink], list[UpdateLink], list[Event]]:
        """Links by whom they affect, and a note for the far end of each one read in reverse."""
        about_self, about_others, doubts = [], [], []
        for link in self.incoming:
            if self._is_reversed_incoming(link):
                about_others.append(link._replace(is_reversed=True))
            else:
                about_self.append(link)
        for link in self.outgoing:
            if link.doi in self.own_dois:
                about_self.append(link)
            elif link.doi and self._is_reversed_outgoing(link):
                about_self.append(link._replace(is_reversed=True))
                named = remark(Code.NAMED_IN_REVERSED_LINK, self.doi, link.spelling)
                remarks = [named, remark(Code.READ_IN_REVERSE)]
                doubts.append(self._event(link.doi, EventType.OTHER, link.date, None, remarks))
            elif link.doi:
                about_others.append(link)
        return about_self, about_others, doubts

    def _is_reversed_incoming(self, link: UpdateLink) -> bool:
        """A retraction notice that is said to be retracted by its paper."""
        if link.type not in ENDINGS or not link.doi or link.doi in self.own_dois:
            return False
        is_paper = self.label or self.watch_confirms or self._predates(link)
        return bool(self.announces) and not is_paper

    def _is_reversed_outgoing(self, link: UpdateLink) -> bool:
        """A retracted paper that is said to update its notice."""
        if link.from_retraction_watch or self.is_correction:
            return False
        answers = [other for other in self.incoming if other.doi == link.doi]
        if any(other.from_retraction_watch and other.type in ENDINGS for other in answers):
            return True
        # Hindawi and MDPI label their notices "Retracted:" too, so the label alone is not enough.
        is_paper = answers or self._predates(link) or self.title.startswith("RETRACTED ARTICLE")
        return bool(self.label and is_paper)

    def _predates(self, link: UpdateLink) -> bool:
        if not (self.created and link.date):
            return False
        age = date.fromisoformat(link.date) - date.fromisoformat(self.created)
        return age.days > _DAYS_BEFORE_UPDATE

    def _own_events(
        self, links: list[UpdateLink], about_others: list[UpdateLink]
    ) -> Iterator[Event]:
        # A notice that names itself, or quotes a label, only repeats its own type.
        repeats = bool(about_others)
        if self.label:
            repeats = not self.is_correction and any(
                link.type in ENDINGS or (self._label_speaks_of(link) and not self.has_capital_label)
                for link in about_others
            )
        links = [link for link in links if not self._is_idle_self_link(link, repeats)]
        for link in links:
            remarks = link.remarks + self._support(link)
            yield self._event(self.doi, link.type, link.date, link.doi, remarks)
        if self.label and not repeats and not any(link.type in ENDINGS for link in links):
            yield self._event(self.doi, self.label.type, None, None, [self.label.remark])

    def _is_idle_self_link(self, link: UpdateLink, repeats: bool) -> bool:
        if link.doi not in self.own_dois:
            return False
        return link.spelling in _NEW_ISSUE or (repeats and not link.from_retraction_watch)

    def _support(self, link: UpdateLink) -> list[Remark]:
        """Whether anything besides the publisher's link says that the work was taken back."""
        if link.type not in ENDINGS:
            return []
        if self.label:
            return [self.label.remark]
        is_confirmed = self.watch_confirms or link.from_retraction_watch
        return [] if is_confirmed else [remark(Code.UNCONFIRMED)]

    def _event_about_other(self, link: UpdateLink, all_links: list[UpdateLink]) -> Event:
        """The event of a work that this notice is about, its type checked against our title."""
        kind, remarks = link.type, link.remarks
        is_mistyped = not any(_settles_type(other) for other in all_links)
        if kind in ENDINGS and self.is_correction and not link.from_retraction_watch:
            if self.label:
                kind, remarks = EventType.OTHER, [remark(Code.CORRECTION_TAKEN_BACK)]
            elif not _SPEAKS_OF_ENDING.search(self.title):
                remarks.append(remark(Code.TITLED_AS_CORRECTION))
        elif self.announces and is_mistyped:
            kind = self.announces
            remarks.append(remark(Code.TYPE_FROM_TITLE, kind))
        elif self.label and self._label_speaks_of(link) and is_mistyped:
            kind = self.label.type
            remarks.append(remark(Code.TYPE_FROM_TITLE, kind))
        elif self.label and not self.is_correction and not _settles_type(link):
            remarks.append(remark(Code.TITLE_SUGGESTS_TYPE, self.label.type))
        return self._event(link.doi or "", kind, link.date, self.doi, remarks)

    def _label_speaks_of(self, link: UpdateLink) -> bool:
        """Whether a label such as "Withdrawn:" is about the linked work, despite a mild type.

        It is about this record if that is a correction or a comment, or a new version.
        """
        if self.is_correction or self.is_comment or link.spelling in _NEW_ISSUE:
            return False
        return link.type is EventType.OTHER or not self.has_capital_label

    def _notice_mark(self, links: list[UpdateLink]) -> Event:
        """The event that tells whoever cites this record that it is a notice."""
        first = links[0]
        others = len({link.doi for link in links}) - 1
        if others:
            mark = remark(Code.IS_NOTICE_ABOUT_SEVERAL, first.spelling, first.doi, others)
        else:
            mark = remark(Code.IS_NOTICE, first.spelling, first.doi)
        return self._event(self.doi, EventType.OTHER, first.date, self.doi, [mark])

    def _event(
        self, doi: str, kind: EventType, day: str | None, notice: str | None, remarks: list[Remark]
    ) -> Event:
        subject, source = fields.subject_of(doi), MetadataSource.CROSSREF.value
        return Event(subject, source, self.doi, kind, day, notice, remarks=tuple(remarks))


def _settles_type(link: UpdateLink) -> bool:
    """Whether a notice with this link needs no reading of its title to tell what it does."""
    return link.type in ENDINGS or link.from_retraction_watch or "partial" in link.spelling


def _merged(events: list[Event]) -> tuple[Event, ...]:
    """One event for a notice that is listed twice with one type; two if the types disagree."""
    groups: dict[tuple[str, EventType, str | None, str | None], list[Event]] = {}
    for event in events:
        # Updates made in place all have the same DOI, and only their dates tell them apart.
        day = event.date if event.notice_doi == event.subject else None
        groups.setdefault((event.subject, event.type, event.notice_doi, day), []).append(event)
    return tuple(_merge(group) for group in groups.values())


def _merge(group: list[Event]) -> Event:
    remarks = dict.fromkeys(each for event in group for each in event.remarks)
    earliest = min((event.date for event in group if event.date), default=None)
    return group[0]._replace(date=earliest, remarks=tuple(remarks))
