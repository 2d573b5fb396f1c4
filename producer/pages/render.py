"""Turns details into HTML, with the one set of templates that server, files and report share."""

from collections.abc import Callable
from functools import cache
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from producer.details import labels, summary, wording
from producer.details.addresses import (
    CITATIONS_SCHEMA,
    REFERENCES_SCHEMA,
    SCHEMAS_FOLDER,
    PaperPage,
)
from producer.pages import filters, glossary, marks
from producer.pages.links import EVIDENCE, FINDER_SCRIPT, STYLESHEET, Links, arxiv_url, doi_url
from producer.record.format import Json
from resolvers.model.states import VERIFIED

# By address.
SITE_TEMPLATES = {"": "front.html", EVIDENCE: "evidence.html"}
# The files that are published as they are: by address, their package and name.
ASSETS = {
    STYLESHEET: ("producer.pages", f"templates/{STYLESHEET}"),
    FINDER_SCRIPT: ("producer.pages", f"templates/{FINDER_SCRIPT}"),
    f"{SCHEMAS_FOLDER}/{REFERENCES_SCHEMA}": ("producer.details", REFERENCES_SCHEMA),
    f"{SCHEMAS_FOLDER}/{CITATIONS_SCHEMA}": ("producer.details", CITATIONS_SCHEMA),
}


def render(template: str, links: Links, **values: object) -> bytes:
    return _environment().get_template(template).render(links=links, **values).encode()


def overview_page(references: Json | None, citations: Json, links: Links) -> bytes:
    """The paper's own page. `references` is None for a paper without a record."""
    about_references = _about_references(references) if references else {}
    values = about_references | {"paper": citations["paper"], "citations": citations}
    return render("paper.html", links, page=PaperPage.OVERVIEW, **values)


def older_citations_page(citations: Json, links: Links) -> bytes:
    paper = citations["paper"]
    return render("older_citations.html", links, page=None, paper=paper, citations=citations)


def record_page(references: Json, citations: Json, record: Json, links: Links) -> bytes:
    """`record` gives only the thesis, the coverage and the digest."""
    values = _about_references(references) | {"citations": citations, "record": record}
    return render("record.html", links, page=PaperPage.RECORD, **values)


def integrity_page(references: Json, links: Links) -> bytes:
    values = _about_references(references)
    return render("integrity.html", links, page=PaperPage.INTEGRITY, **values)


@cache
def asset(address: str) -> bytes:
    package, name = ASSETS[address]
    return files(package).joinpath(name).read_bytes()


def _about_references(references: Json) -> dict[str, object]:
    return {
        "paper": references["paper"],
        "references": references,
        "summary": summary.Summary(references["references"]),
    }


class _JsonEnvironment(Environment):
    def getattr(self, obj: Any, attribute: str) -> Any:
        """Reads `cited.work` as a key. Jinja would first fail at an attribute, which is slow."""
        if type(obj) is dict and attribute in obj:
            return obj[attribute]
        return super().getattr(obj, attribute)


_FILTERS: dict[str, Callable[..., object]] = {
    "arxiv_url": arxiv_url,
    "counted": labels.counted,
    "day": labels.day,
    "differing_fields": marks.differing_fields,
    "doi_url": doi_url,
    "field_name": labels.field_name,
    "field_names": labels.field_names,
    "filter_choices": filters.filter_choices,
    "first_upper": filters.first_upper,
    "marked_difference": marks.marked_difference,
    "names": labels.author_names,
    "plain_text": labels.given_text,
    "printed_text": marks.printed_text,
    "receipts": filters.receipts,
    "row_id": filters.row_id,
    "row_name": filters.row_name,
    "row_number": labels.row_number,
    "row_tags": filters.row_tags,
    "source_name": wording.source_name,
    "standing_badge": filters.standing_badge,
    "state_badge": filters.state_badge,
    "thousands": "{:,}".format,
    "volume_and_page": labels.volume_and_page,
    "why_unchecked": wording.why_unchecked,
    "worst_standing": summary.worst_standing,
}


@cache
def _environment() -> Environment:
    environment = _JsonEnvironment(
        loader=PackageLoader("producer.pages"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters.update(_FILTERS)
    environment.globals.update(
        glossary=glossary,
        wording=wording,
        PaperPage=PaperPage,
        # More would push the figures and the list off the first screens.
        DIFFERENCES_LISTED=5,
        EVIDENCE=EVIDENCE,
        FINDER_SCRIPT=FINDER_SCRIPT,
        OWN_TEXT=summary.OWN_TEXT,
        STATE_BADGES=filters.STATE_BADGES,
        STYLESHEET=STYLESHEET,
        VERIFIED=VERIFIED,
    )
    return environment
