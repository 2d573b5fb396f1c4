"""The kind of a work, from the type that its source gives it and from its title."""

import re
from importlib.resources import files

import orjson

from resolvers.model.kinds import WorkKind

# For each source, its type names under each `WorkKind`.
_TYPE_NAMES = orjson.loads((files(__package__) / "work_kinds.json").read_bytes())
_KINDS = {
    source: {name: WorkKind(kind).value for kind, names in kinds.items() for name in names}
    for source, kinds in _TYPE_NAMES.items()
}
# CSL that comes from doi.org keeps Crossref's type names.
_KINDS["csl"] = _KINDS["crossref"] | _KINDS["csl"]
# Publishers register reviews as articles, preprints and even data sets.
_MAY_HIDE_A_REVIEW = frozenset({None, WorkKind.ARTICLE, WorkKind.DATASET, WorkKind.PREPRINT})
_PEER_REVIEW_TITLE = re.compile(
    r"(?:Decision letter|Author response|Editor's evaluation|eLife [Aa]ssessment"
    r"|Reviewer #\d+ \(Public [Rr]eview\)|(?:Peer Review|Referee) [Rr]eport [Ff]or)(?::| for \")"
    r"|Review for \"|(?:Faculty Opinions|Faculty of 1000|F1000Prime) (?:recommendation|evaluation) "
)
# "Book Review: …", "… [Book Reviews]", "… (review)"; not "Book reviews in the humanities".
_BOOK_REVIEW_START = re.compile(r"Books? [Rr]eviews? ?(?:[:.–—-]|of\b|$)|BOOK REVIEWS?\b")
_BOOK_REVIEW_ENDS = ("book review]", "book reviews]", "book review)", "(review)")
# A review is often titled with the book's imprint: "… MIT Press, 1998, 322 pp., ISBN 0-262-…".
_IMPRINT = re.compile(r"\bISBN\W{0,6}[0-9]|[0-9] ?pp\b\.?[.,;)]? ?(?:[$£€(]|$)|\bPp\. ?[0-9ivx]")


def work_kind(source: str, type_name: object, title: str | None) -> str | None:
    """A `WorkKind`, or None if the source's type is missing or says too little."""
    kind = _KINDS[source].get(type_name) if type(type_name) is str else None
    if not title or kind not in _MAY_HIDE_A_REVIEW:
        return kind
    if _PEER_REVIEW_TITLE.match(title):
        return WorkKind.PEER_REVIEW.value
    if _BOOK_REVIEW_START.match(title):
        return WorkKind.BOOK_REVIEW.value
    if title[-1] in "])" and title.lower().endswith(_BOOK_REVIEW_ENDS):
        return WorkKind.BOOK_REVIEW.value
    # The substring tests spare nearly every title the slower pattern.
    may_have_imprint = kind == WorkKind.ARTICLE and (
        "pp" in title or "Pp." in title or "ISBN" in title
    )
    return WorkKind.BOOK_REVIEW.value if may_have_imprint and _IMPRINT.search(title) else kind
