"""Taking a published record apart into the facts that it states."""

from collections.abc import Iterator
from typing import NamedTuple

from producer import times
from producer.notices.events import Event
from producer.notices.standing import UNATTESTED
from producer.record.format import Json, observation_id
from resolvers.identifiers import arxiv_year_month, parse_arxiv_id, parse_doi
from resolvers.model.reference import Reference
from resolvers.model.states import ResolverSource, Status
from resolvers.model.work import MetadataSource, Work
from resolvers.parsing import complete_reference

# Published years before this are page numbers far more often than they are years.
_EARLIEST_TRUSTED_YEAR = 1945
_ATTESTING = {source.value for source in MetadataSource} - UNATTESTED
_BY_IDENTIFIER = (ResolverSource.DOI, ResolverSource.ARXIV_ID)
_MOST_WORKS_PER_ENTRY = 30
_NOT_PUBLISHED = "(not in the imported record)"


class PublishedObservation(NamedTuple):
    """An observation of a published record, with the facts that can be read from it."""

    content: Json
    # Which of its entry's works it is about.
    part: int = 0

    @property
    def citation(self) -> Json:
        citation: Json = self.content["citation"]
        return citation

    @property
    def work(self) -> Json:
        work: Json = self.citation["cited_work"]
        return work

    @property
    def citing(self) -> str:
        return str(self.citation["citing_paper"]["arxiv_id"])

    @property
    def reference_index(self) -> int:
        return int(self.citation["reference_index"])

    @property
    def is_mismatch(self) -> bool:
        return bool(self.content["resolution"]["status"] == Status.METADATA_MISMATCH)

    @property
    def notice_subject(self) -> str | None:
        work, has_events = self.work, bool(self.content["standing_notice"]["events"])
        if self.is_mismatch or not work["work_id"]:
            return None
        # The DOI on a published arXiv paper may be another work's.
        doi = None if work["arxiv_id"] and not has_events else parse_doi(work["doi"] or "")
        return doi or (None if work["arxiv_id"] else work["work_id"])

    def events(self) -> Iterator[tuple[Event, int]]:
        """The events that it shows, each with the time when it was observed."""
        arxiv_id = self.work["arxiv_id"]
        if not (subject := self.notice_subject or arxiv_id):
            return
        for shown in self.content["standing_notice"]["events"]:
            about = arxiv_id if arxiv_id and shown["source"] == "arxiv" else subject
            facts = {name: shown[name] for name in ("type", "date", "notice_doi", "reason")}
            yield Event(about, shown["source"], about, **facts), times.parse(shown["observed_at"])

    def reference(self) -> Reference:
        """What the citing paper printed, as far as the observation tells."""
        work, resolver = self.work, self.content["resolution"]["resolver_source"]
        attested = work["metadata_source"] in _ATTESTING
        if attested and self.is_mismatch:
            # The work shown is the wrong one, and the reference's own text is not published.
            return Reference()
        status = self.content["resolution"]["status"]
        arxiv_id = _valid_arxiv_id(
            work["arxiv_id"] if attested else work["pith_arxiv_id"] or work["arxiv_id"]
        )
        # The DOI on a published arXiv paper may be another work's.
        doi = None if attested and arxiv_id else parse_doi(work["doi"] or "")
        # The text that was judged a mismatch is lost, so its identifier alone must not verify it.
        doubted = status in (Status.VERIFIED_FUZZY, Status.METADATA_MISMATCH)
        printed = not doubted and (not attested or resolver in _BY_IDENTIFIER)
        malformed = _NOT_PUBLISHED if status == Status.MALFORMED_IDENTIFIER else None
        reference = Reference(
            title=work["title"], year=work["year"], malformed_identifier=malformed
        )
        if printed:
            return reference._replace(doi=doi, arxiv_id=arxiv_id)
        return reference._replace(linked_doi=doi, linked_arxiv_id=arxiv_id)

    def attested_work(self) -> Work | None:
        """The cited work, if the record has it from a registry, under its DOI."""
        work = self.work
        doi = parse_doi(work["doi"] or "")
        if not doi or work["arxiv_id"] or work["metadata_source"] not in _ATTESTING:
            return None
        title = complete_reference(Reference(title=work["title"])).title
        source = work["metadata_source"]
        return Work(source, doi, title, year=work["year"], venue=work["venue"], doi=doi)


def observations(record: Json) -> list[PublishedObservation]:
    """Each observation once, outbound first, numbered within its entry."""
    distinct = {found["observation_id"]: found for found in record["outbound"] + record["inbound"]}
    numbered: dict[tuple[str, int, int], PublishedObservation] = {}
    for observation in map(PublishedObservation, distinct.values()):
        entry = observation.citing, observation.reference_index
        part = _part_by_id(observation)
        while (*entry, part) in numbered:
            part += 1
        numbered[*entry, part] = observation._replace(part=part)
    return list(numbered.values())


def _part_by_id(observation: PublishedObservation) -> int:
    """A record does not say which of an entry's works it shows, but our own ids tell."""
    published_id = observation.content["observation_id"]
    for part in range(_MOST_WORKS_PER_ENTRY):
        if observation_id(observation.citing, observation.reference_index, part) == published_id:
            return part
    return 0


def named_papers(record: Json) -> list[Json]:
    """Every paper that the record describes, its own last."""
    ends = ("citing_paper", "cited_paper")
    others = {p["arxiv_id"]: p for o in observations(record) for e in ends if (p := o.citation[e])}
    own = record["paper"] | {"version": record["paper"]["latest_version"]}
    others.pop(own["arxiv_id"], None)
    return [*others.values(), own]


def paper_work(paper: Json) -> Work:
    arxiv_id = paper["arxiv_id"]
    year, _ = arxiv_year_month(arxiv_id)
    return Work(MetadataSource.PITH.value, arxiv_id, paper["title"], year=year, arxiv_id=arxiv_id)


def mend_reference(reference: Reference) -> Reference:
    """A published reference without the years that were cut from page numbers and arXiv ids."""
    year, arxiv_id = reference.year or 0, reference.arxiv_id or ""
    latest = times.to_datetime(times.now()).year + 1
    trusted = _EARLIEST_TRUSTED_YEAR <= year <= latest and not arxiv_id.startswith(f"{year}.")
    return complete_reference(reference if trusted else reference._replace(year=None))


def _valid_arxiv_id(text: str | None) -> str | None:
    parsed = parse_arxiv_id(text or "")
    return parsed[0] if parsed else None
