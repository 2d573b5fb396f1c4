"""Where a paper's pages and JSON files lie, on the server and in the output folder alike."""

from enum import StrEnum


class PaperPage(StrEnum):
    """What follows `paper/ID` in an address."""

    RECORD = "/citation-record"
    INTEGRITY = "/integrity"
    RECORD_JSON = "/citation-record.json"
    REFERENCES_JSON = "/references.json"
    CITATIONS_JSON = "/citations.json"
    # Also shows the first page of citing papers.
    OVERVIEW = ""

    @property
    def is_json(self) -> bool:
        return self.endswith(".json")

    def path(self, arxiv_id: str, number: int = 1) -> str:
        """The address without a leading slash. `number` counts the pages of citing papers."""
        if number == 1:
            return f"paper/{arxiv_id}{self}"
        return f"{older_citations_folder(arxiv_id)}/{number}{'.json' if self.is_json else ''}"


def older_citations_folder(arxiv_id: str) -> str:
    """Holds the pages of citing papers from the second on."""
    return f"paper/{arxiv_id}/citations"


REFERENCES_SCHEMA = "references.schema.json"
CITATIONS_SCHEMA = "citations.schema.json"
SCHEMAS_FOLDER = "schemas"
