"""Choosing the differences that the change log must see, and putting them in its terms."""

from collections.abc import Sequence

from producer.notices.changes import Decision, VerdictChange
from producer.pipeline.deciding.changes import Difference, VerdictSummary, describe
from producer.record.parts import cited_work
from producer.store.database import Connection
from producer.store.notices.evidence import read_event_evidence
from resolvers.model.states import Status
from resolvers.text.title_labels import find_label


def log_entries(connection: Connection, differences: Sequence[Difference]) -> list[VerdictChange]:
    """Call in the transaction that stores the verdicts, so that no new event is missed.

    A first verdict is news only if it names a work that may no longer stand.
    """
    named = list(map(_subjects, differences))
    with_events = read_event_evidence(connection, set().union(*named)).events.keys()
    news = [
        difference
        for difference, subjects in zip(differences, named, strict=True)
        if difference.old or not with_events.isdisjoint(subjects) or _has_label(difference)
    ]
    return [
        VerdictChange(arxiv_id, index, part, _decision(old) if old else None, _decision(new))
        for arxiv_id, index, part, _, old, new in describe(connection, news)
        if new
    ]


def _subjects(difference: Difference) -> list[str]:
    """What events about the works of a first verdict would be filed under."""
    paper, place, old, new = difference
    if old or not new:
        return []
    subjects = list(filter(None, (new.notice_subject, new.pith_arxiv_id)))
    if mentions := paper.new_mentions.get(place):
        subjects += [mention.subject for mention in mentions]
    return subjects


def _has_label(difference: Difference) -> bool:
    """Whether one of those works has a label such as "RETRACTED:" on its title."""
    paper, place, _, _ = difference
    work = paper.works[place].verdict.work
    if work and work.title and find_label(work.title):
        return True
    mentions = paper.new_mentions.get(place)
    return mentions is not None and any(find_label(mention.title or "") for mention in mentions)


def _decision(summary: VerdictSummary) -> Decision:
    row, work, mentions = summary
    if work is None:
        return Decision(row.status, mentions=mentions)
    is_cited = row.status != Status.METADATA_MISMATCH
    cited = cited_work(work, row.notice_subject) if is_cited else None
    return Decision(row.status, work.work_id, work.title, cited, mentions)
