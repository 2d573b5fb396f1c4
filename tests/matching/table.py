"""Reads verdicts.jsonl: references, each with a small catalog of its own and its verdict.

A row holds the reference already parsed, so that a change to the parser does not change it.
`edge` names the threshold whose edge the row lies on, and the side to which moving that threshold
would change the verdict.
"""

import json
from pathlib import Path

from resolvers.matching import thresholds
from resolvers.model.reference import Reference
from resolvers.model.work import EarlierVersion, Work
from resolvers.resolve import Thresholds, resolve
from tests.matching.library import Library

PATH = Path(__file__).with_name("verdicts.jsonl")


def read_rows():
    return [json.loads(line) for line in PATH.read_text(encoding="utf-8").splitlines()]


def outcome(row):
    """What the resolvers make of a row now, in the form of its `expect`."""
    library = Library(*map(_work, row["catalog"]), unregistered=row.get("unregistered", ()))
    settings = Thresholds(thresholds.DEFAULT_TITLE_SIMILARITY)
    verdict = resolve([Reference(**_with_tuples(row["reference"]))], library, settings)[0]
    fields = {
        "status": verdict.status,
        "reason": verdict.reason,
        "work": verdict.work and verdict.work.source_id,
        "pith_arxiv_id": verdict.pith_arxiv_id,
        "notice_doi": verdict.notice_doi,
        "findings": [finding.field for finding in verdict.findings],
        "unconfirmed": list(verdict.unconfirmed),
    }
    return {name: value for name, value in fields.items() if value}


def step_of(name):
    """The least change to a threshold that the table must notice."""
    if name.endswith("PERCENT"):
        return 10
    # Single words are too short to have every similarity.
    return 4 if name.endswith(("WORD_SIMILARITY", "SURNAME_SIMILARITY")) else 1


def _work(fields):
    work = Work(**_with_tuples({"title": None} | fields))
    if not work.earlier_versions:
        return work
    versions = (EarlierVersion(title, tuple(authors)) for title, authors in work.earlier_versions)
    return work._replace(earlier_versions=tuple(versions))


def _with_tuples(fields):
    return {name: tuple(value) if type(value) is list else value for name, value in fields.items()}
