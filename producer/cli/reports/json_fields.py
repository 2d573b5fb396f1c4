"""The `--json` lines of `extract` and `resolve`."""

from typing import TYPE_CHECKING, Any

from resolvers.model.reference import Reference
from resolvers.model.work import full_title

if TYPE_CHECKING:
    from producer.pipeline.commands.answers import Answer


def reference_fields(reference: Reference) -> dict[str, Any]:
    fields = reference._asdict()
    del fields["malformed_identifier"]
    return fields


def answer_fields(answer: "Answer") -> dict[str, Any]:
    reference, verdict, notice = answer
    work = verdict.work
    return reference_fields(reference) | {
        "status": verdict.status,
        "resolver_source": verdict.resolver_source,
        "reason": verdict.reason,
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
