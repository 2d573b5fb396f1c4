"""The macros that a paper or a .bbl defines, as far as they are plain substitutions."""

import re
from typing import NamedTuple

from producer.extraction.tex.syntax import Groups

# A macro with the spaces that it swallows, a parameter, a delimiter, or a run of text.
TOKEN = re.compile(r"\\[A-Za-z@]+\s*|\\.|#[1-9]|[{}\[\]]|[^\\{}\[\]#]+|#", re.DOTALL)
NAME = r"\\(?:[A-Za-z@]++|[^A-Za-z@])"
# "\newcommand{\jhep}", "\def\PRD#1#2", "\expandafter\def\csname url\endcsname#1", "\let\a=\b".
DEFINITION = re.compile(
    r"\\(?P<latex>(?:new|renew|provide)command|DeclareRobustCommand)\*?\s*+"
    rf"(?P<brace>\{{\s*+)?(?P<command>{NAME})(?(brace)\s*+\}})"
    rf"|\\[gex]?def\s*+(?:\\csname\s(?P<built>[\w@ ]{{1,60}})\\endcsname|(?P<macro>{NAME}))"
    r"(?P<parameters>[^{}]{0,60})(?=\{)"
    rf"|\\let\s*+(?P<alias>{NAME})\s*+=?\s*+(?P<target>{NAME})"
    r"|\\(?:re)?newenvironment\*?\s*+\{[^{}]{1,60}\}"
)
# "#1#2#3": parameters without delimiters.
PLAIN_PARAMETERS = re.compile(r"\s*(?:#[1-9])*\s*")
# A body that only TeX itself could follow: conditionals, spacing, internal macros.
PROGRAM = re.compile(
    r"\\(?:if|[gex]?def\b|let\b|futurelet|csname|catcode|begingroup|expandafter|setbox|Url\b"
    r"|(?:re)?newcommand|fontdimen|[a-z]{3,20}(?:skip|penalty|factor)\s?=|[A-Za-z]*@[A-Za-z])|##"
)


class Macro(NamedTuple):
    """With a `default`, the first of the `arity` arguments is optional."""

    body: list[str]
    arity: int = 0
    default: list[str] | None = None


Macros = dict[str, Macro]


def take_definitions(text: str, macros: Macros, trusted: bool = False) -> str:
    """Add the definitions in `text` to `macros`, and give the text without them."""
    groups, pieces, position = Groups(text), [], 0
    # After "\let\old\foo", a new "\foo" that calls "\old" would call itself here.
    aliased = set()
    while match := DEFINITION.search(text, position):
        pieces.append(text[position : match.start()])
        name, macro, position = _read_definition(match, groups)
        if match["target"]:
            aliased.add(match["target"])
        if not macro or name in aliased or (match["latex"] == "providecommand" and name in macros):
            continue
        if trusted or not PROGRAM.search("".join(macro.body)):
            macros[name] = macro
    return "".join(pieces) + text[position:]


def _read_definition(match: re.Match[str], groups: Groups) -> tuple[str, Macro | None, int]:
    if match["alias"]:
        return match["alias"], Macro(_body(match["target"])), match.end()
    count, position = groups.optional(match.end())
    default, position = groups.optional(position)
    body, position = groups.braced(position)
    name = match["command"] or match["macro"] or (match["built"] and "\\" + match["built"].strip())
    if not name:  # An environment, which has a second body.
        return "", None, groups.braced(position)[1]
    parameters = match["parameters"] or ""
    if body is None or not PLAIN_PARAMETERS.fullmatch(parameters):
        return name, None, position
    count = (count or "").strip()
    arity = int(count) if count in set("123456789") else parameters.count("#")
    return name, Macro(_body(body), arity, None if default is None else _body(default)), position


def _body(text: str) -> list[str]:
    """Tokens in which no macro's name can run into the text that comes after it."""
    tokens = TOKEN.findall(text)
    return [
        token + " " if token[0] == "\\" and token[-1].isalpha() and after[0] == "#" else token
        for token, after in zip(tokens, [*tokens[1:], "#"], strict=False)
    ]
