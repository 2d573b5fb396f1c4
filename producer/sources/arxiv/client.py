"""arXiv: its query API, its files, and its OAI-PMH feed."""

import gzip
import io
import re
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from datetime import date
from functools import lru_cache, partial
from http import HTTPStatus
from typing import Literal, NamedTuple

from producer.errors import InputError, SourceError
from producer.files import GZIP_MAGIC
from producer.limits import MAX_UNPACKED_BYTES
from producer.paper import Paper
from producer.sources.arxiv.atom import read_feed
from producer.sources.arxiv.harvest import Harvest, OaiPage
from producer.sources.arxiv.oai import OaiRecord, read_record
from producer.sources.files import fields
from producer.sources.http.batching import each_answered, url_batches
from producer.sources.http.client import Client
from producer.sources.http.endpoint import Endpoint, Params
from producer.sources.http.reply import Reply
from resolvers.model.work import EarlierVersion

# What cannot be had from the query API at the second try is asked of OAI-PMH.
QUERY_ATTEMPTS = 2
# A build asks for the same record twice: to describe a paper, and to check it.
_REMEMBERED_RECORDS = 1000
# 'attachment; filename="arXiv-2309.06180v2.tar.gz"'
_SERVED_VERSION = re.compile(r"[0-9]{4}v([1-9][0-9]{0,3})\b")


class PaperNotFound(InputError):
    """arXiv answered 404: the paper is unknown, withdrawn, or announced and not yet served."""


class PaperFile(NamedTuple):
    content: bytes
    # None if neither the request nor the reply names one.
    version: int | None


class Arxiv(Client):
    """Ids are canonical and without a version, as `parse_arxiv_id` gives them.

    The three endpoints are separate applications at arXiv, and fail separately.
    """

    def __init__(self, query: Endpoint, files: Endpoint, oai: Endpoint, batch_size: int) -> None:
        super().__init__(files, batch_size)
        self._query_api = query
        self._oai = oai
        self._remembered_record = lru_cache(_REMEMBERED_RECORDS)(self._get_record)

    def papers(self, ids: Iterable[str], max_singles: int | None = None) -> dict[str, Paper | None]:
        """By id. None: arXiv has no such paper. Missing: could not ask.

        Those that the query API does not describe are asked of OAI-PMH one by one, up to
        `max_singles`. Only that can show absence: feeds come back short or empty now and then.
        """
        asked = list(dict.fromkeys(ids))
        # One malformed id would fail its whole batch.
        well_formed = [paper_id for paper_id in asked if fields.arxiv_id(paper_id) == paper_id]
        answers: dict[str, Paper | None] = {
            paper_id: None for paper_id in asked if not fields.arxiv_id(paper_id)
        }
        for batch in url_batches(well_formed, self.batch_size):
            with suppress(SourceError):
                answers |= self._latest_versions(batch)
                left_out = [paper_id for paper_id in batch if paper_id not in answers]
                if len(left_out) > 1:
                    answers |= self._latest_versions(left_out)
        singles = [paper_id for paper_id in well_formed if paper_id not in answers]
        for paper_id, record in each_answered(singles[:max_singles], self.record).items():
            answers[paper_id] = record.paper if record else None
        return answers

    def query_paused_for(self) -> float:
        """Seconds until `papers` can ask about a whole batch at once again."""
        return self._query_api.paused_for()

    def earlier_versions(self, latest: Mapping[str, int]) -> dict[str, tuple[EarlierVersion, ...]]:
        """The other titles and authors that each paper had before the version given.

        Missing: could not ask. Only the query API knows them.
        """
        names = {
            paper_id: [f"{paper_id}v{number}" for number in range(1, version + 1)]
            for paper_id, version in latest.items()
            if version > 1 and fields.arxiv_id(paper_id) == paper_id
        }
        described: dict[str, EarlierVersion] = {}
        all_names = (name for versions in names.values() for name in versions)
        for batch in url_batches(all_names, self.batch_size):
            with suppress(SourceError):
                for paper in self._query(batch):
                    heading = EarlierVersion(paper.work.title or "", paper.work.authors)
                    described[f"{paper.arxiv_id}v{paper.version}"] = heading

        answers: dict[str, tuple[EarlierVersion, ...]] = {
            paper_id: () for paper_id, version in latest.items() if version <= 1
        }
        for paper_id, versions in names.items():
            if all(name in described for name in versions):
                distinct = dict.fromkeys(described[name] for name in versions)
                del distinct[described[versions[-1]]]
                answers[paper_id] = tuple(distinct)
        return answers

    def download(
        self, kind: Literal["src", "pdf"], paper_id: str, version: int | None
    ) -> PaperFile | None:
        """What the authors submitted, which may itself be a PDF, or the PDF.

        None: the authors keep their source private. Raises `PaperNotFound`.
        """
        if fields.arxiv_id(paper_id) != paper_id:
            raise SourceError(f"arxiv: {paper_id!r} is not a canonical arXiv id")
        path = f"/{kind}/{paper_id}v{version}" if version else f"/{kind}/{paper_id}"
        reply = self._endpoint.get(path, partial(_checked_file, kind))
        if _is_cut_short(reply.body):
            # If it comes like that twice, it is the paper that is damaged and not the service.
            reply = self._endpoint.get(path, partial(_checked_file, kind))
        if reply.status == HTTPStatus.NOT_FOUND:
            raise PaperNotFound(f"{'PDF' if kind == 'pdf' else 'source'}: arXiv has none")
        if reply.status == HTTPStatus.FORBIDDEN:
            return None
        served = _SERVED_VERSION.search(reply.headers.get("content-disposition", ""))
        return PaperFile(reply.body, int(served[1]) if served else version)

    def record(self, paper_id: str) -> OaiRecord | None:
        """The paper with its withdrawals. None: arXiv has no such paper."""
        return self._remembered_record(paper_id)

    def harvest(self, since: date | None, token: str | None) -> Iterator[OaiPage]:
        """Pages of the records changed since that day, each with the token to resume from.

        The token None comes last, and only if every record was delivered. Otherwise this raises,
        and if records were left out, the last token before that leads back to the first page.
        """
        return Harvest(self._oai, since, token).pages()

    def _get_record(self, paper_id: str) -> OaiRecord | None:
        identifier = f"oai:arXiv.org:{paper_id}"
        params = {"verb": "GetRecord", "identifier": identifier, "metadataPrefix": "arXivRaw"}
        return self._oai.get("", partial(read_record, paper_id), params)

    def _latest_versions(self, ids: list[str]) -> dict[str, Paper]:
        found = {paper.arxiv_id: paper for paper in self._query(ids)}
        return {paper_id: found[paper_id] for paper_id in ids if paper_id in found}

    def _query(self, ids: list[str]) -> list[Paper]:
        def in_halves() -> list[Paper]:
            middle = len(ids) // 2
            return self._query(ids[:middle]) + self._query(ids[middle:]) if middle else []

        # It shares its host with the files, and arXiv takes going on after a block for an attack.
        if self._endpoint.is_blocked:
            raise SourceError("arxiv: access was refused")
        params: Params = {"id_list": ",".join(ids), "max_results": len(ids)}
        return self._query_api.get(
            "/api/query", read_feed, params, attempts=QUERY_ATTEMPTS, if_rejected=in_halves
        )


def _checked_file(kind: str, reply: Reply) -> Reply:
    """The reply, if it holds the file or says that there is none."""
    # 403 is how a private source is refused. If it was a block, the PDF's 403 stops us.
    is_private = kind == "src" and reply.status == HTTPStatus.FORBIDDEN
    if is_private or reply.status == HTTPStatus.NOT_FOUND:
        return reply
    reply.expect(HTTPStatus.OK)
    if kind == "pdf" and b"%PDF" not in reply.body[:1024]:
        raise reply.not_a("a PDF")
    if reply.is_html or not reply.body:
        raise reply.not_a("a paper's source")
    return reply


def _is_cut_short(content: bytes) -> bool:
    """Whether a PDF or gzip file lacks its end. What is left could pass for a shorter list."""
    if content.startswith(b"%PDF"):
        # A linearized PDF has this mark near its start too, and some have padding after the last.
        return content.rfind(b"%%EOF") < len(content) // 2
    if content.startswith(GZIP_MAGIC):
        try:
            with gzip.GzipFile(fileobj=io.BytesIO(content)) as unpacked:
                unpacked.seek(MAX_UNPACKED_BYTES)
        except EOFError:
            return True
        except gzip.BadGzipFile, zlib.error:
            # Damaged at the source: asking again would not help, and the reader will say so.
            return False
    return False
