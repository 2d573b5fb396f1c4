"""arXiv: its query API, its files, and its OAI-PMH feed."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import date
from functools import partial
from http import HTTPStatus

from producer.errors import SourceError
from producer.paper import Paper
from producer.sources.arxiv.replies import (
    ExpiredToken,
    OaiPage,
    OaiRecord,
    read_feed,
    read_page,
    read_record,
)
from producer.sources.files import fields
from producer.sources.http.channel import Channel, batches, each_answered
from producer.sources.http.reply import Reply

__all__ = ["Arxiv", "OaiPage", "OaiRecord"]

BATCH_SIZE = 100


class Arxiv:
    """Ids are canonical and without a version, as `parse_arxiv_id` gives them."""

    def __init__(self, export: Channel, oai: Channel) -> None:
        self._export = export
        self._oai = oai
        self._records: dict[str, OaiRecord | None] = {}

    def papers(self, ids: Iterable[str]) -> dict[str, Paper | None]:
        """By id. None: arXiv has no such paper. Missing: could not ask."""
        asked = list(dict.fromkeys(ids))
        # One malformed id would fail its whole batch.
        well_formed = [each for each in asked if fields.arxiv_id(each) == each]
        answers: dict[str, Paper | None] = {
            each: None for each in asked if not fields.arxiv_id(each)
        }
        for batch in batches(well_formed, BATCH_SIZE):
            with suppress(SourceError):
                answers |= self._query(batch)
                if len(missing := [each for each in batch if each not in answers]) > 1:
                    answers |= self._query(missing)
                # Feeds come back short or empty now and then, so only OAI-PMH can show absence.
                records = each_answered((e for e in missing if e not in answers), self.record)
                answers |= {each: r.paper if r else None for each, r in records.items()}
        return answers

    def source(self, paper_id: str, version: int | None) -> bytes | None:
        """What the authors submitted, which may be a PDF. None: arXiv does not give it out."""
        return self._export.get(self._file_path("src", paper_id, version), _read_source)

    def pdf(self, paper_id: str, version: int | None) -> bytes | None:
        return self._export.get(self._file_path("pdf", paper_id, version), _read_pdf)

    def record(self, paper_id: str) -> OaiRecord | None:
        """The paper with its withdrawals. None: arXiv has no such paper."""
        if paper_id not in self._records:
            identifier = f"oai:arXiv.org:{paper_id}"
            params = {"verb": "GetRecord", "identifier": identifier, "metadataPrefix": "arXivRaw"}
            self._records[paper_id] = self._oai.get("", partial(read_record, paper_id), params)
        return self._records[paper_id]

    def harvest(self, since: date | None, token: str | None) -> Iterator[OaiPage]:
        """The records changed since that day. A harvest that cannot be completed raises."""
        for start in (token, None):
            with suppress(ExpiredToken):
                yield from self._pages(since, start)
                return
        raise self._oai.failure("it keeps refusing its own resumption token")

    def _pages(self, since: date | None, token: str | None) -> Iterator[OaiPage]:
        first = {"metadataPrefix": "arXivRaw"} | ({"from": since.isoformat()} if since else {})
        used, started = {token}, None
        while True:
            params = {"verb": "ListRecords"} | ({"resumptionToken": token} if token else first)
            page = self._oai.get("", read_page, params)
            token, started = page.token, started or page.response_date
            if token and token in used:
                raise self._oai.failure("the harvest repeats a page")
            yield page._replace(response_date=started)
            if not token:
                return
            used.add(token)

    def _query(self, ids: list[str]) -> dict[str, Paper]:
        def in_halves() -> dict[str, Paper]:
            middle = len(ids) // 2
            return self._query(ids[:middle]) | self._query(ids[middle:]) if middle else {}

        params: dict[str, str | int] = {"id_list": ",".join(ids), "max_results": len(ids)}
        papers = self._export.get("/api/query", read_feed, params, if_rejected=in_halves)
        return {each: papers[each] for each in ids if each in papers}

    def _file_path(self, kind: str, paper_id: str, version: int | None) -> str:
        if fields.arxiv_id(paper_id) != paper_id:
            raise SourceError(f"arxiv: {paper_id!r} is not a canonical arXiv id")
        return f"/{kind}/{paper_id}v{version}" if version else f"/{kind}/{paper_id}"


def _read_source(reply: Reply) -> bytes | None:
    # 403 is how a private source is refused. If it was a block, the PDF's 403 stops us.
    if reply.status in (HTTPStatus.NOT_FOUND, HTTPStatus.FORBIDDEN):
        return None
    reply.expect(HTTPStatus.OK)
    if reply.is_html or not reply.body:
        raise reply.not_a("a paper's source")
    return reply.body


def _read_pdf(reply: Reply) -> bytes | None:
    if reply.status == HTTPStatus.NOT_FOUND:
        return None
    reply.expect(HTTPStatus.OK)
    if b"%PDF" not in reply.body[:1024]:
        raise reply.not_a("a PDF")
    return reply.body
