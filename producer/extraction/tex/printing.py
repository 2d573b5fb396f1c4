"""The text that a piece of a paper's TeX prints."""

import re

from producer.extraction.tex.definitions import Macros
from producer.extraction.tex.expansion import Expanded, Expander
from producer.extraction.tex.styles import with_styles
from resolvers.latex import latex_to_text
from resolvers.normalise import plain_text
from resolvers.text.years import YEAR_DIGITS

# JHEP's class writes a journal as "\npb{360}{1991}{145}": volume, year and page.
VOLUME_YEAR_PAGE = re.compile(rf"\{{(\w{{1,6}})\}}\s?\{{({YEAR_DIGITS})\}}\s?\{{([\w-]{{1,15}})\}}")
# A style's label before a field that has its own: "doi: doi:10.1", "doi:https://doi.org/10.1".
DOUBLED_LABEL = re.compile(r"\b(?:doi: ?(?=doi:|https?://)|arxiv: ?(?=arxiv:))", re.IGNORECASE)
# An empty field leaves a space before the next mark: "Phys. Rev. D , 12".
SPACE_BEFORE_MARK = re.compile(r" (?=[,.;](?: |$))")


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
    tex = VOLUME_YEAR_PAGE.sub(r" \1 (\2) \3", tex)
    text = plain_text(latex_to_text(tex))
    return SPACE_BEFORE_MARK.sub("", DOUBLED_LABEL.sub("", text))


def address(tex: str) -> str:
    """A link's target, in which "~" and "--" mean themselves and spaces mean nothing."""
    return "".join(latex_to_text("\\url{" + tex.replace("\\url", "") + "}").split())
