"""Whether two entries of the catalog describe one work."""

from resolvers.matching.authors import share_authors
from resolvers.matching.titles import comparable_title, is_generic
from resolvers.model.work import Work
from resolvers.normalise import squeeze

# Years from preprint to print; some papers are posted after they appear.
_YEARS_TO_PRINT = range(-2, 7)


def is_same_work(one: Work, other: Work) -> bool:
    """Whether these are two entries for one publication, or a preprint and its published form."""
    letters = squeeze(comparable_title(one))
    if letters != squeeze(comparable_title(other)) or is_generic(letters):
        return False
    if one.arxiv_id and other.arxiv_id:
        return False
    if other.arxiv_id:
        one, other = other, one
    if not one.arxiv_id and one.year != other.year:
        return False
    if one.year and other.year and other.year - one.year not in _YEARS_TO_PRINT:
        return False
    return share_authors(one.authors, other.authors)
