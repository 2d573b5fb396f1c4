"""What the wording of a line or an entry says about it."""

import re

HEADING_WORDS = (
    "references?(?:cited|list|andnotes|andfootnotes|andlinks|andfurtherreading)?",
    "(?:supplementa(?:ry|l)|additional|appendix|methods?(?:only)?|si|online|main|further|web"
    "|bibliographic(?:al)?|languageresource|listof|notesand|cited|selected)references",
    "references(?:for|in|of|to|from)(?:the)?(?:appendi|supplement|method|main|si|chapter)[a-z]{0,20}",
    "(?:selected|annotated|supplementary)?bibliograph(?:y|ie|ies)",
    "literature?(?:cited|verzeichnis)?|citedliterature|workscited|citedworks|quellenverzeichnis",
    "r[ée]f[ée]rences(?:bibliographiques)?|refer[êe]ncias(?:bibliogr[áa]ficas)?|referenzen",
    "bibliograf[íi][ae]|riferimentibibliografici|literatura|literatuur|referenties|referenser",
    "kaynaklar|kaynakça|daftarpustaka",
    "(?:список)?литератур[аы]|библиография|参考文献|參考文獻|참고문헌|βιβλιογραφ[ίι]α|αναφορ[έε]ς",
)
# "7. R E F E R E N C E S", once spaces are out and case is folded.
HEADING = re.compile(
    rf"(?:[\d.]{{1,6}}|[ivx]{{1,5}}\.?|[a-z]\d?\.?|■)?"
    rf"(?:{'|'.join(HEADING_WORDS)})[:.]?"
)
# "Printed References", "3 Reference bibliography".
QUALIFIED_HEADING = re.compile(r"(?:\d{1,2}\.? )?[A-Z][\w-]+ (?:References|[Bb]ibliography)")
LONGEST_HEADING = 60
# "Appendix A", "Acknowledgments": what follows a list.
NEXT_SECTION = re.compile(
    r"(?:[A-Z\d]{1,4}\.? )?(?:Appendi(?:x|ces)|Supplementa(?:ry|l) (?:Mat|Inf|App)"
    r"|Acknowledge?ments?|Author (?:contributions|biograph)|Biograph|(?:\w+ Paper )?Checklist)",
    re.IGNORECASE,
)
# "A Proofs", "B.1 Data", "7. CONCLUSION", if set larger than the list or in capitals.
NUMBERED_SECTION = re.compile(
    r"(?:[A-Z]|\d{1,2}|[IVX]{1,4})(?:\.\d{1,2})?[.:]? [A-Z][A-Za-z]{2}[^,]*(?<![\d.])$"
)
# "J.", "pp.", "Proc.": a full stop that closes nothing.
ENDS_IN_ABBREVIATION = re.compile(r"\b(?:[A-Z][a-z]{0,4}|pp?|vol|no|al)\.$")
# "Figure 3:", "TABLE II", "Fig. 4."
CAPTION = re.compile(
    r"(?:Fig(?:ure|\.)|FIG(?:URE|\.)|Table|TABLE|Algorithm|Listing) ?"
    r"[A-Z]?\.?[\dIVX]{1,4}(?:\.\d+)?(?:[:.]| [A-Z|]|$)"
)
# "2019", "2019a", but no part of a longer number or of a decimal.
YEAR = re.compile(r"(?<!\d)(?:1[6-9]|20)\d\d(?!\d|\.\d)")
# What an entry without a year has in its place.
UNDATED = re.compile(
    r"https?:|www\.|doi|arxiv|\b(?:in press|submitted|to appear|in prep|preprint|forthcoming"
    r"|n\. ?d\.|unpublished|communication|accessed|accepted|manuscript|tech(?:nical|\.) rep)",
    re.IGNORECASE,
)
CAPITAL = r"[^\W\d_a-z]"
NAME = rf"{CAPITAL}[\w'’-]{{1,40}}"
PARTICLES = r"(?:(?:v[ao]n|d[aeiou]s?|de[lnr]|della|l[ae]|te[nr]|el|al)[ -]|d[’']){0,3}"
# "Smith, J.", "Smith JA,", "J. A. Smith", "John A. Smith, Jane", "John Smith. 2019", "———,".
AUTHORS = re.compile(
    rf"(?P<inverted>{PARTICLES}{NAME}(?:,? {NAME})?,? (?:{CAPITAL}\.|[A-Z]{{1,3}}[,.]? ))"
    rf"|(?P<initials>(?:{CAPITAL}\.[ -]?){{1,4}}{PARTICLES}{NAME})"
    rf"|(?P<spelt>{PARTICLES}{NAME},? (?:[A-Z]\.? |{NAME} )?{PARTICLES}{NAME}"
    r"(?:[,.]| and | et al| &| \())"
    r"|[—–_-]{2}|—"
)
# ". 1990b. Title", ", Title", "(2004) Title", "and J. Smith": after a drawn rule, which is no text.
DITTO = re.compile(r"[.,] (?!\.|doi|http|pp?\.? )|\(\d{4}[a-z]?\)[.,: ]|\d{4}[a-z]?[.,:][ “]|and ")
# "Smith et al. (2019) 71.0 12.5", "Jones (2018) 3.1 ± 0.2%".
MEASUREMENT_AT_END = re.compile(r"(?<![.,:] )(?<= )[-−±]?\d{1,3}\.\d{1,3}%?$")
# Words of running prose that titles and venues hardly use.
PROSE = re.compile(
    r"\b(?:[Ww]e|[Oo]ur|[Tt]his|[Tt]hese|which|that|is|are|was|were|be|has|have|it|as)\b"
)


def is_heading(text: str) -> bool:
    if len(text) > LONGEST_HEADING:
        return False
    return bool(
        HEADING.fullmatch(text.replace(" ", "").lower()) or QUALIFIED_HEADING.fullmatch(text)
    )


def is_dated(text: str) -> bool:
    return bool(YEAR.search(text) or UNDATED.search(text))


def is_closed(text: str) -> bool:
    return text[-1] in ".)]" or text[-1].isdigit()


def is_table_row(text: str) -> bool:
    return bool(MEASUREMENT_AT_END.search(text[-12:]))


def is_prose(text: str) -> bool:
    return len(PROSE.findall(text)) > 2 + len(text) / 150


def reads_as_reference(text: str) -> bool:
    return is_dated(text) and not is_prose(text)


def reads_as_authored_reference(text: str) -> bool:
    return bool(AUTHORS.match(text)) and reads_as_reference(text)
