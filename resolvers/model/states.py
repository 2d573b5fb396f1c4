"""The typed states of a reference, as the record format spells them."""

from enum import StrEnum


class Status(StrEnum):
    VERIFIED_EXACT = "verified_exact"
    VERIFIED_FUZZY = "verified_fuzzy"
    METADATA_MISMATCH = "metadata_mismatch"
    MALFORMED_IDENTIFIER = "malformed_identifier"
    PARSE_UNCERTAIN = "parse_uncertain"
    UNRESOLVED = "unresolved"


class ResolverSource(StrEnum):
    DOI = "doi"
    ARXIV_ID = "arxiv_id"
    LOCAL_ARXIV = "local_arxiv"
    RAW_FALLBACK = "raw_fallback"


VERIFIED = frozenset({Status.VERIFIED_EXACT, Status.VERIFIED_FUZZY})
