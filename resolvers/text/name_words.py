"""Words with a role in an author's name: particles, and the words that mark a group."""

import re

from resolvers.text.word_lists import read_word_list

PARTICLES = frozenset(read_word_list("name_particles"))
# One particle with what joins it to the name, for use inside other patterns:
# "van ", "d'", "al-", "v. d. ", or the "de" of "deGroot".
PARTICLE = (
    rf"(?:(?=[a-z'DO])(?:(?:{'|'.join(sorted(PARTICLES))}) "
    r"|[dlDO]['’] ?|[ae]l-|'t|v\. ?(?:d\. ?)?|(?:de|van)(?=[A-Z])))"
)
# Stands for the authors of the entry before, for use inside other patterns.
SAME_AUTHOR_WORD = r"(?:Idem\b|Eadem\b|(?:Id|Ders|Dies)\.)"
# In lower case.
ORGANISATION_WORDS = frozenset(read_word_list("organisation_words"))

_WORD = re.compile(r"[a-z]+")


def is_organisation(name: str) -> bool:
    """Whether a word of `name` shows it to be a group: "The ATLAS Collaboration"."""
    return not ORGANISATION_WORDS.isdisjoint(_WORD.findall(name.lower()))
