"""What a paper's text cites, and where it says that the entries are."""

import re

OPTIONS = r"(?:\s*+(?:\[[^\[\]]{0,500}+\]|<[^<>]{0,200}+>)){0,3}\s*+"
# REVTeX's text for the bibliography, before a key: "\cite{*[See ][{, p. 3}] b}".
REMARK = r"\[[^\[\]]{0,500}+\]"
# \cite, \citep, \parencite, \nocite, \citeA, \onlinecite, \newcite...; not their settings.
CITATION = re.compile(
    r"\\(?!(?:set)?citestyle|citetext|newcites|defcitealias|citename|citeauthoryear|bstctlcite|mcite[A-Z])"
    r"(?P<name>[A-Za-z]{0,12}?[Cc]ite[A-Za-z]{0,12}+)\*?(?:\([^()]{0,200}+\)){0,2}"
    rf"{OPTIONS}\{{(?P<keys>(?:{REMARK}|[^{{}}])*+)\}}"
)
# The further arguments of biblatex's "\cites[p. 1]{a}[p. 2]{b}".
NEXT_KEYS = re.compile(rf"{OPTIONS}\{{(?P<keys>[^{{}}]*+)\}}")
# "\bibliography{a,b}", multibib's "\bibliographyapp{a}", bibunits' "\putbib[a]", biblatex's.
DATABASE = re.compile(
    r"\\(?:(?:no)?bibliography(?!style|font)(?P<list>[A-Za-z]*+)|addbibresource|addglobalbib)"
    rf"{OPTIONS}\{{(?P<names>[^{{}}]*+)\}}|\\putbib(?:\[(?P<unit>[^\[\]]*+)\])?"
)
EVERYTHING = "*"


def cited_keys(text: str) -> list[str]:
    """Each key once, in the order of its first citation."""
    lists = []
    for citation in CITATION.finditer(text):
        match: re.Match[str] | None = citation
        while match:
            lists.append(re.sub(REMARK, "", match["keys"]))
            several = citation["name"].endswith("cites")
            match = NEXT_KEYS.match(text, match.end()) if several else None
    # REVTeX's "\cite{a,*b}" joins b to the entry of a.
    keys = (key.strip().lstrip("* ") or key.strip() for keys in lists for key in keys.split(","))
    return list(dict.fromkeys(key for key in keys if key and "#" not in key and "\\" not in key))


def database_names(text: str) -> list[str]:
    lists = (match["names"] or match["unit"] or "" for match in DATABASE.finditer(text))
    return list(dict.fromkeys(name.strip() for names in lists for name in names.split(",") if name))


def extra_list_names(text: str) -> list[str]:
    """The .bbl files that multibib and bibunits write beside the main one, without the suffix."""
    matches = list(DATABASE.finditer(text))
    units = sum(match[0].startswith("\\putbib") for match in matches)
    named = [match["list"] for match in matches if match["list"]]
    return [*named, *(f"bu{number}" for number in range(1, units + 1))]
