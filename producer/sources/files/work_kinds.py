"""The kind of a work, from the type that its source gives it and from its title."""

import re

from resolvers.model.kinds import WorkKind
from resolvers.text.type_names import KINDS_BY_TYPE

# Publishers register reviews as articles, preprints and even data sets.
_MAY_HIDE_A_REVIEW = frozenset({None, WorkKind.ARTICLE, WorkKind.DATASET, WorkKind.PREPRINT})
# Each group is named after its `WorkKind`. "Book reviews in the humanities" is no review.
_REVIEW_START = re.compile(
    r"""(?=[ABDEFPRe])(?:
      (?P<peer_review>
        (?:Decision\ letter | Author\ response | Editor's\ evaluation | eLife\ [Aa]ssessment
          | Reviewer\ \#\d+\ \(Public\ [Rr]eview\) | (?:Peer\ Review|Referee)\ [Rr]eport\ [Ff]or
        )(?::|\ for\ ")
        | Review\ for\ "
        | (?:Faculty\ Opinions|Faculty\ of\ 1000|F1000Prime)\ (?:recommendation|evaluation)\b)
      | (?P<book_review> Books?\ [Rr]eviews?\ ?(?:[:.–—-]|of\b|$) | BOOK\ REVIEWS?\b))""",
    re.VERBOSE,
)
_BOOK_REVIEW_ENDS = ("book review]", "book reviews]", "book review)", "(review)")
# A review is often titled with the book's imprint: "… MIT Press, 1998, 322 pp., ISBN 0-262-…".
_IMPRINT = re.compile(r"\bISBN\W{0,6}[0-9]|[0-9] ?pp\b\.?[.,;)]? ?(?:[$£€(]|$)|\bPp\. ?[0-9ivx]")


def work_kind(source: str, type_name: object, title: str | None) -> str | None:
    """A `WorkKind`, or None if the source's type is missing or says too little."""
    kind = KINDS_BY_TYPE[source].get(type_name) if type(type_name) is str else None
    if not title or kind not in _MAY_HIDE_A_REVIEW:
        return kind
    if review := _REVIEW_START.match(title):
        return review.lastgroup
    if title[-1] in "])" and title.lower().endswith(_BOOK_REVIEW_ENDS):
        return WorkKind.BOOK_REVIEW.value
    # The pattern is too slow to try on every title.
    may_have_imprint = "ISBN" in title or " pp" in title or "pp." in title or "Pp." in title
    if may_have_imprint and kind == WorkKind.ARTICLE and _IMPRINT.search(title):
        return WorkKind.BOOK_REVIEW.value
    return kind
