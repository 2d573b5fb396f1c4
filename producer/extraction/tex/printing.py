"""The text that a piece of a paper's TeX prints."""

import re

from producer.extraction.tex.definitions import Macros
from producer.extraction.tex.expansion import Expanded, Expander
from producer.extraction.tex.styles import with_styles
from resolvers.latex import latex_to_text
from resolvers.normalise import plain_text

# JHEP's class writes a journal as "\npb{360}{1991}{145}": volume, year and page.
VOLUME_YEAR_PAGE = re.compile(r"\{(\w{1,6})\}\s?\{((?:19|20)\d\d)\}\s?\{([\w-]{1,15})\}")
# A style's label before a field that has its own: "doi: doi:10.1", "doi:https://doi.org/10.1".
DOUBLED_LABEL = re.compile(r"\b(?:doi: ?(?=doi:|https?://)|arxiv: ?(?=arxiv:))", re.IGNORECASE)
# An empty field leaves a space before the next mark: "Phys. Rev. D , 12".
SPACE_BEFORE_MARK = re.compile(r" (?=[,.;](?: |$))")
# "\vrule height 2pt depth -1.6pt width 23pt", SIAM's dash for repeated authors.
RULE = re.compile(r"\\vrule(?:\s*(?:height|depth|width)\s*-?[\d.]+\s*[a-z]{2})+")
# "\itemsep=0pt", "\parskip -2pt", "\vskip 1ex plus 1pt", "\spacefactor3000".
LENGTH_SETTING = re.compile(
    r"\\(?:[a-z]{0,12}(?:skip|sep|indent)|kern)\s?=?\s?-?[\d.]{1,8}\s?(?:e[mx]|pt|[cm]m|in)"
    r"(?:\s(?:plus|minus)\s?[\d.]{1,8}\s?[a-z]{2})*|\\spacefactor\s?=?\d+"
)


class Typesetter:
    """Knows the macros of the common styles and of one paper."""

    def __init__(self, macros: Macros) -> None:
        self._expander = Expander(with_styles(macros))

    def expand(self, tex: str) -> Expanded:
        return self._expander.expand(" ".join(tex.split()))

    def text(self, tex: str) -> str:
        return printed(self.expand(tex).tex)


def printed(tex: str) -> str:
    """The text of TeX whose macros have been expanded."""
    tex = VOLUME_YEAR_PAGE.sub(r" \1 (\2) \3", RULE.sub("———", LENGTH_SETTING.sub(" ", tex)))
    text = plain_text(latex_to_text(tex))
    return SPACE_BEFORE_MARK.sub("", DOUBLED_LABEL.sub("", text))


def address(tex: str) -> str:
    """A link's target, in which "~" and "--" mean themselves and spaces mean nothing."""
    return "".join(latex_to_text("\\url{" + tex.replace("\\url", "") + "}").split())
