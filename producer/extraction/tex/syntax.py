"""TeX's comments and groups, read in linear time however unbalanced they are."""

import re
from collections.abc import Iterator

UNTYPESET_ENVIRONMENTS = "comment|verbatim|Verbatim|lstlisting|minted|filecontents"
# One pass, as each of these can hide the others. "%20" in an address is no comment, and BibTeX
# breaks a long address with "%" and a new line.
COMMENT_OR_LOOKALIKE = re.compile(
    r"\\(?:verb\*?|url(?=[|+!]))(?P<mark>[^\sA-Za-z])(?P<verbatim>.{0,500}?)(?P=mark)"
    rf"|(?P<block>\\begin\s*\{{(?P<name>{UNTYPESET_ENVIRONMENTS})\*?\}}"
    r"(?s:.*?)(?:\\end\s*\{(?P=name)\*?\}|\Z))"
    r"|\\[\\%]|://(?:[^\s{}%\\]|\\[_#&%~]|%[0-9A-Fa-f]{2}|%\n(?![\s\\]))*+"
    r"|(?P<comment>%.*(?:\n[ \t]*(?![ \t\n]))?)"
)
# "\iffalse", "\if0" and the other conditionals, which nest in them; not "\ifthenelse{" or "\iff".
CONDITIONAL = re.compile(
    r"(?P<defined>\\(?:newif|let\s*\\[A-Za-z@]+\s*=?)\s*)?"
    r"\\(?P<word>if0|if(?!f\b)[A-Za-z@]*+(?!\{)|iffalse|else|fi)(?![A-Za-z@])"
)
# A brace or bracket that counts, or an escaped one that does not.
DELIMITER = re.compile(r"\\.|[{}\[\]]", re.DOTALL)
SPACE = re.compile(r"\s*")
NOT_PRINTED_IN_VERBATIM = str.maketrans("", "", "\\{}")


def strip_comments(text: str) -> str:
    """`text` without what TeX would skip: comments, comment blocks and \\iffalse branches."""
    text = COMMENT_OR_LOOKALIKE.sub(_uncomment, text)
    return "".join(_live_branches(text)) if "\\iffalse" in text or "\\if0" in text else text


def _uncomment(match: re.Match[str]) -> str:
    if match["mark"]:
        return "\\url{" + match["verbatim"].translate(NOT_PRINTED_IN_VERBATIM) + "}"
    if match["comment"]:
        # A comment ends the name of a macro: "\relax%" and then "Smith" on the next line.
        before = match.string[max(match.start() - 30, 0) : match.start()]
        return " " if before.rpartition("\\")[2].isalpha() and "\\" in before else ""
    if match["block"]:
        return ""
    return match[0].replace("%\n", "") if match[0].startswith(":") else match[0]


def _live_branches(text: str) -> Iterator[str]:
    kept_from, skipped_from, depth = 0, 0, 0
    for match in CONDITIONAL.finditer(text):
        word = match["word"]
        if match["defined"]:
            continue
        if not depth:
            if word in ("iffalse", "if0"):
                skipped_from, depth = match.start(), 1
        elif word.startswith("if"):
            depth += 1
        elif word == "fi" or depth == 1:
            depth -= 1
            if not depth:
                yield text[kept_from:skipped_from]
                kept_from = match.end()
    yield text[kept_from:]


class Groups:
    """The arguments of the macros in one text. Each method also gives where reading goes on."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._closer: dict[int, int] = {}
        opened: list[int] = []
        # Brackets do not nest, and "]" inside braces does not end an optional argument.
        bracket_at_depth: dict[int, list[int]] = {}
        for match in DELIMITER.finditer(text):
            mark, position = match[0], match.start()
            if mark == "{":
                opened.append(position)
            elif mark == "}" and opened:
                bracket_at_depth.pop(len(opened), None)
                self._closer[opened.pop()] = position
            elif mark == "[":
                bracket_at_depth.setdefault(len(opened), []).append(position)
            elif mark == "]":
                self._closer.update(dict.fromkeys(bracket_at_depth.pop(len(opened), ()), position))

    def braced(self, position: int) -> tuple[str | None, int]:
        return self._argument("{", position)

    def optional(self, position: int) -> tuple[str | None, int]:
        return self._argument("[", position)

    def _argument(self, opener: str, position: int) -> tuple[str | None, int]:
        start = skip_space(self.text, position)
        if not self.text.startswith(opener, start) or start not in self._closer:
            return None, position
        return self.text[start + 1 : self._closer[start]], self._closer[start] + 1

    def all_braced(self, position: int) -> tuple[list[str], int]:
        """Every group that follows, as in "{Knuth}{K.}{Donald}"."""
        arguments = []
        while (found := self.braced(position))[0] is not None:
            arguments.append(found[0])
            position = found[1]
        return arguments, position


def skip_space(text: str, position: int) -> int:
    space = SPACE.match(text, position)
    return space.end() if space else position
