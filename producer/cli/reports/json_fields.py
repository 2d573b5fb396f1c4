"""The `--json` lines of `extract` and `resolve`."""

from typing import TYPE_CHECKING, Any

from resolvers.model.reference import Reference
from resolvers.model.work import full_title

if TYPE_CHECKING:
    from producer.pipeline.commands.answers import Answer

_PRINTED_FIELDS = (
    "raw",
    "title",
    "authors",
    "year",
    "doi",
    "arxiv_id",
    "linked_doi",
    "linked_arxiv_id",
)


def reference_fields(reference: Reference) -> dict[str, Any]:
    return {name: getattr(reference, name) for name in _PRINTED_FIELDS}


def answer_fields(answer: "Answer") -> dict[str, Any]:
    reference, verdict, notice = answer.reference, answer.verdict, answer.standing_notice
    work = verdict.work
    return reference_fields(reference) | {
        "status": verdict.status,
        "resolver_source": verdict.resolver_source,
        "reason": verdict.reason,
        "key": reference.key,
        "findings": [finding._asdict() for finding in verdict.findings],
        "unconfirmed": verdict.unconfirmed,
        "further_works": [answer_fields(further) for further in answer.further_works],
        "standing_notice": notice,
        "work": work
        and {
            "work_id": work.work_id,
            "source_id": work.source_id,
            "title": full_title(work.title, work.subtitle),
            "year": work.year,
            "doi": work.doi,
            "arxiv_id": work.arxiv_id,
        },
    }
