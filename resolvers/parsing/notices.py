"""Remarks about an erratum or a retraction that an entry prints with its article."""

import re
from collections.abc import Iterator

from resolvers.parsing.locators import FULL_LOCATOR

_NOTICE = (
    r"(?:(?:[Pp]ublished |[Aa]uthor |[Pp]ublisher )?(?:[Ee]rrat(?:um|a)|[Cc]orrections?"
    r"|[Cc]orrigendum|[Aa]ddendum|[Rr]etract(?:ion|ed)|RETRACTED|[Ee]xpression of [Cc]oncern"
    r"|[Cc]omment|[Uu]pdate|(?:[Cc]orrected|[Rr]etracted) and republished))"
)
_REMARK = re.compile(
    # "[published correction appears in ... doi:...]", "[Erratum-ibid. D 55 (1997) 3907]".
    rf"\[(?P<square>{_NOTICE}(?:[^\[\]]|\[[^\[\]]{{0,200}}\]){{1,600}})\]"
    rf"|\((?P<round>{_NOTICE}(?:[^()]|\([^()]{{0,40}}\)){{1,400}})\)"
    # PubMed's "Retraction in: ...", which runs up to the article's own PMID.
    rf"|(?P<pubmed>{_NOTICE} in: .{{1,600}}?)(?= PMC?ID|$| {_NOTICE} in: )"
    # "Erratum-ibid. B608 (2001) 477", "Erratum: [Phys. Rev. D 55, 3907 (1997)]".
    rf"|(?P<bare>{_NOTICE}\b[^;0-9]{{0,50}}[0-9][0-9 ,:()A-Z–-]{{5,40}}\]?)"
)
# Nearly every reference lacks all of these, and is spared the search.
_SIGNS = re.compile(r"rrat[ua]|orrect[ie]|orrigend|ddendum|etract[ie]|ETRACT|oncern|t in: |e in: ")
_NUMBERS = re.compile(r"[0-9]\W{1,3}[0-9]")


def find_notice_remarks(text: str) -> Iterator[tuple[int, int]]:
    """Where each such remark starts and ends. A title that starts with "Erratum" is not one."""
    if not _SIGNS.search(text):
        return
    for remark in _REMARK.finditer(text):
        if remark["bare"]:
            is_remark = FULL_LOCATOR.search(text, 0, remark.start())
        else:
            is_remark = _NUMBERS.search(remark[0]) if remark.start() else None
        if is_remark:
            yield remark.span()
