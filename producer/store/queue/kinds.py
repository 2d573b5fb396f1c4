"""The kinds of question that outside services are asked, and the questions of one reference."""

import re
from enum import IntEnum, StrEnum, auto
from typing import NamedTuple

from xxhash import xxh3_64_hexdigest

from resolvers.model.reference import Reference
from resolvers.model.states import Status
from resolvers.model.verdict import Verdict
from resolvers.model.work import stable_id
from resolvers.normalise import squeeze

_WORD = re.compile(r"\w+")


class QuestionKind(StrEnum):
    # What the catalog lacks. An answer can change a verdict.
    DOI = auto()
    ARXIV_ID = auto()
    VERSIONS = auto()
    SEARCH = auto()
    TITLE_SEARCH = auto()
    # Whether a cited DOI still stands.
    CROSSREF_STATUS = auto()
    OPENALEX_STATUS = auto()
    # How often one of our papers is cited.
    CROSSREF_COUNT = auto()
    OPENALEX_COUNT = auto()


IDENTIFIERS = (QuestionKind.DOI, QuestionKind.ARXIV_ID)
SEARCHES = (QuestionKind.SEARCH, QuestionKind.TITLE_SEARCH)
STATUSES = (QuestionKind.CROSSREF_STATUS, QuestionKind.OPENALEX_STATUS)
COUNTS = (QuestionKind.CROSSREF_COUNT, QuestionKind.OPENALEX_COUNT)

# The service that is asked first, as the `*_url` settings name it.
SERVICE_OF = {
    QuestionKind.DOI: "crossref",
    QuestionKind.ARXIV_ID: "arxiv",
    QuestionKind.VERSIONS: "arxiv",
    QuestionKind.SEARCH: "crossref",
    QuestionKind.TITLE_SEARCH: "datacite",
    QuestionKind.CROSSREF_STATUS: "crossref",
    QuestionKind.OPENALEX_STATUS: "openalex",
    QuestionKind.CROSSREF_COUNT: "crossref",
    QuestionKind.OPENALEX_COUNT: "openalex",
}


class Priority(IntEnum):
    """Why a question waits. The highest is asked first, and among equals the most cited."""

    # A warning waits on it: a feed has a notice about a DOI that the catalog lacks.
    WARNING = 4
    # It was raised by a paper that appeared lately, or that someone has just built.
    NEW_PAPER = 3
    # It was raised by an earlier paper that `refresh` has just fetched.
    OLDER_PAPER = 2
    NEVER_ASKED = 1
    # Its answer is old, or asking it keeps failing.
    REPEAT = 0


class Question(NamedTuple):
    kind: QuestionKind
    # A DOI, an arXiv id, or the name of a search.
    subject: str
    # What to search for.
    text: str | None = None

    @property
    def name(self) -> tuple[QuestionKind, str]:
        """What makes two questions the same."""
        return self.kind, self.subject


def catalog_questions(reference: Reference, verdict: Verdict) -> list[Question]:
    """The questions whose answers could change the verdict on one cited work."""
    found = [Question(QuestionKind.DOI, doi) for doi in verdict.wanted_dois]
    found += [Question(QuestionKind.ARXIV_ID, paper) for paper in verdict.wanted_arxiv_ids]
    found += [Question(QuestionKind.VERSIONS, paper) for paper in verdict.wanted_versions]
    if verdict.status is Status.MALFORMED_IDENTIFIER:
        # An identifier that did not exist when we asked may have been registered since.
        work = verdict.work
        held = (work.doi, work.arxiv_id) if work else ()
        found += [q for q in identifier_questions(reference) if q.subject not in held]
    if verdict.searchable:
        found += search_questions(reference)
    return found


def identifier_questions(reference: Reference) -> list[Question]:
    named = (
        (QuestionKind.DOI, reference.doi),
        (QuestionKind.DOI, reference.linked_doi),
        (QuestionKind.ARXIV_ID, reference.arxiv_id),
        (QuestionKind.ARXIV_ID, reference.linked_arxiv_id),
    )
    return [Question(kind, identifier) for kind, identifier in named if identifier]


def search_questions(reference: Reference) -> list[Question]:
    """Crossref is searched for the whole text, and DataCite's copy of arXiv for the title.

    References that agree on title, year and first author share a search, whatever their style.
    """
    title, authors, year = reference.title, reference.authors, reference.year
    text = reference.own_text or " ".join(str(part) for part in (*authors[:5], title, year) if part)
    if title and authors:
        # The longest word of a name is the same with initials before or after it.
        name = max(_WORD.findall(authors[0]), key=len, default="")
        subject = xxh3_64_hexdigest(squeeze(f"{title} {name} {year}").encode())
    else:
        subject = subject_of_text(text)
    found = [Question(QuestionKind.SEARCH, subject, text)]
    if title:
        found.append(Question(QuestionKind.TITLE_SEARCH, subject, title))
    return found


def subject_of_text(text: str) -> str:
    """The name of a search for exactly this text. Schema 0001 named every search so."""
    return f"search:{stable_id(squeeze(text))}"
