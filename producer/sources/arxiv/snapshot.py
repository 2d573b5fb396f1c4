"""arXiv's description of a paper, in the shape of its metadata snapshot."""

import re
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

from producer.errors import InputError
from producer.paper import Paper
from producer.sources.arxiv.withdrawals import mentions_withdrawal
from producer.sources.files import fields
from producer.sources.files.fields import JsonObject
from resolvers.identifiers import arxiv_year_month
from resolvers.model.work import MAX_AUTHORS, MetadataSource, Work

# "A. Smith (1 and 2), B. Jones ((1) MIT, (2) CERN)": affiliations, innermost first.
_AFFILIATION = re.compile(r"\([^()]*\)")
# "A. Smith, B. Jones, and C. Wu, for the ATLAS Collaboration"; not the comma of "Smith, Jr.".
_BETWEEN_NAMES = re.compile(r",(?! ?[JS]r\b)|[;:&]| and |\bet al\b\.?|\bfor the ")
# "10.1103/PhysRevD.76.013009 10.1103/PhysRevD.77.019901", at times with a comma between.
_BETWEEN_DOIS = re.compile(r"[,;]?\s|[,;](?=10\.[0-9]{4})")
# "v12"
_VERSION = re.compile(r"v?([1-9][0-9]{0,3})")


def arxiv_paper(item: JsonObject) -> Paper:
    paper_id = fields.arxiv_id(item.get("id"))
    if not paper_id:
        raise InputError('"id" is not an arXiv id in quotes')
    paper = describe_paper(paper_id, item)
    if not paper.work.title:
        raise InputError(f"{paper_id} has no title")
    return paper


def describe_paper(paper_id: str, item: JsonObject) -> Paper:
    version, submitted_at, last_updated = _history(fields.objects(item.get("versions")))
    work = Work(
        MetadataSource.PITH,
        paper_id,
        fields.text(item.get("title")),
        authors=fields.authors(_names(item)),
        year=submitted_at.year if submitted_at else arxiv_year_month(paper_id)[0],
        venue=fields.text(item.get("journal-ref")),
        arxiv_id=paper_id,
        stated_dois=_stated_dois(item.get("doi")),
        kind=fields.PREPRINT,
        version=str(version) if version else None,
        earlier_versions=() if version == 1 else None,
        updated=fields.timestamp(item.get("update_date")),
    )
    categories = _categories(item.get("categories"))
    return Paper(
        paper_id,
        work,
        version,
        primary_category=categories[0] if categories else None,
        categories=categories,
        submitted_at=submitted_at,
        last_updated=last_updated,
        withdrawal_hinted=mentions_withdrawal(item.get("comments")),
    )


def _history(versions: list[JsonObject]) -> tuple[int | None, datetime | None, datetime | None]:
    """The number of the latest version, when the first was submitted, and when the latest was."""
    if not versions:
        return None, None, None
    first, latest = versions[0], versions[-1]
    number, last_updated = version_number(latest.get("version")), utc_time(latest.get("created"))
    if number == 1:
        return number, last_updated, last_updated
    starts_at_one = version_number(first.get("version")) == 1
    return number, utc_time(first.get("created")) if starts_at_one else None, last_updated


def version_number(written: object) -> int | None:
    found = _VERSION.fullmatch(str(written))
    return int(found[1]) if found else None


def utc_time(value: object) -> datetime | None:
    """From RFC 2822 (the snapshot, OAI-PMH) or ISO 8601 (Atom)."""
    written = str(value).strip()
    parse = datetime.fromisoformat if written[:4].isdigit() else parsedate_to_datetime
    try:
        time = parse(written)
        return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
    except ValueError, OverflowError:
        return None


def _names(item: JsonObject) -> list[str]:
    parsed = fields.listed(item.get("authors_parsed"))[:MAX_AUTHORS]
    if names := [fields.person(*name[:2]) for name in parsed if type(name) is list and name]:
        return names
    written = item.get("authors")
    if type(written) is list:
        return [fields.natural_name(fields.text(name) or "") for name in written[:MAX_AUTHORS]]
    return _split_names(fields.text(written) or "")


def _split_names(written: str) -> list[str]:
    for _ in range(3):
        written = _AFFILIATION.sub("", written)
    pieces = (piece.strip() for piece in _BETWEEN_NAMES.split(written))
    return [fields.natural_name(piece) for piece in pieces if piece]


def _categories(value: object) -> tuple[str, ...]:
    if type(value) is list:
        value = " ".join(map(str, value))
    return tuple((fields.text(value) or "").split())


def _stated_dois(value: object) -> tuple[str, ...]:
    if type(value) is not str:
        return ()
    found = dict.fromkeys(fields.doi(piece) for piece in _BETWEEN_DOIS.split(value) if piece)
    return tuple(doi for doi in found if doi and not fields.arxiv_id_of_doi(doi))
