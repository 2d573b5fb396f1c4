"""The `--json` lines of `extract` and `resolve`."""

from collections.abc import Sequence
from typing import Any

from resolvers.model.reference import Reference
from resolvers.model.work import full_title
lazy from producer.pipeline.commands.answers import Answer

_PRINTED_FIELDS = (
    "key",
    "raw",
    "title",
    "authors",
    "year",
    "venue",
    "volume",
    "page",
    "kind",
    "doi",
    "arxiv_id",
    "pmid",
    "linked_doi",
    "linked_arxiv_id",
)
# The keys that mean the same as in references.json.
_DETAILS_FIELDS = (
    "status",
    "resolver_source",
    "reason",
    "lookup",
    "explanation",
    "findings",
    "unconfirmed",
    "standing",
    "check",
    "warnings",
)


def reference_fields(reference: Reference) -> dict[str, Any]:
    fields = {name: getattr(reference, name) for name in _PRINTED_FIELDS}
    fields["further_works"] = [reference_fields(each) for each in reference.further_works]
    return fields


def answer_fields(answer: Answer, details: Sequence[dict[str, Any]]) -> dict[str, Any]:
    """One entry. `details` describes its cited works, the first work first."""
    first, *further = details
    work = answer.verdict.work
    return {
        **({"file": first["file"]} if "file" in first else {}),
        **reference_fields(answer.reference),
        **{name: first[name] for name in _DETAILS_FIELDS},
        "standing_notice": answer.standing_notice,
        "work": work
        and {
            "work_id": work.work_id,
            "source_id": work.source_id,
            "title": full_title(work.title, work.subtitle),
            "year": work.year,
            "doi": work.doi,
            "arxiv_id": work.arxiv_id,
        },
        "further_works": [
            answer_fields(each, [cited])
            for each, cited in zip(answer.further_works, further, strict=True)
        ],
    }
