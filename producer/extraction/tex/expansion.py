"""Substitute macros in a piece of TeX, noting the fields and links that its markup names."""

from collections import defaultdict
from typing import NamedTuple

from producer.errors import InputError
from producer.extraction.tex.definitions import TOKEN, Macro, Macros

# Characters substituted per character read. REVTeX, whose markup nests deepest, needs a tenth.
MAX_GROWTH = 60
SPARE_CHARACTERS = 1_000_000
END_OF_FIELD = "\\end@field"


class Expanded(NamedTuple):
    """`fields` holds, as TeX, each `\\field@{name}{value}` and `\\hidden@{name}{value}`."""

    tex: str
    fields: dict[str, list[str]]


class Expander:
    """One budget serves all the texts of a paper, so that no macro can expand for ever."""

    def __init__(self, macros: Macros) -> None:
        self._macros = dict(macros)
        self._budget = SPARE_CHARACTERS
        self._pending: list[str] = []

    def expand(self, text: str) -> Expanded:
        self._budget += MAX_GROWTH * len(text)
        self._pending = pending = TOKEN.findall(text)[::-1]
        output: list[str] = []
        fields = defaultdict(list)
        open_fields: list[tuple[str, int, bool]] = []
        while pending:
            token = pending.pop()
            name = token.rstrip()
            if token[0] != "\\":
                output.append(token)
            elif name in ("\\field@", "\\hidden@"):
                field = "".join(self._argument()).strip()
                open_fields.append((field, len(output), name == "\\hidden@"))
                self._push([*self._argument(), END_OF_FIELD])
            elif name == END_OF_FIELD and open_fields:
                field, start, hidden = open_fields.pop()
                fields[field].append("".join(output[start:]))
                if hidden:
                    del output[start:]
            elif name == "\\if@empty":
                value, if_empty, otherwise = self._argument(), self._argument(), self._argument()
                self._push(otherwise if "".join(value).strip() else if_empty)
            elif name == "\\urldef":
                self._define_address()
            elif macro := self._macros.get(name):
                self._substitute(macro)
            else:
                output.append(token)
        return Expanded("".join(output), dict(fields))

    def _substitute(self, macro: Macro) -> None:
        arguments = [] if macro.default is None else [self._optional_argument(macro.default)]
        arguments += [self._argument() for _ in range(macro.arity - len(arguments))]
        by_token = {f"#{number}": argument for number, argument in enumerate(arguments, 1)}
        for token in reversed(macro.body):
            self._push(by_token.get(token, [token]))

    def _define_address(self) -> None:
        """ACM's "\\urldef\\tempurl\\url{...}", made anew in each entry."""
        name, _, address = self._argument(), self._argument(), self._argument()
        self._macros["".join(name).rstrip()] = Macro(["\\url", "{", *address, "}"])

    def _push(self, tokens: list[str]) -> None:
        self._budget -= sum(map(len, tokens)) + 1
        if self._budget < 0:
            raise InputError("a macro in the bibliography expands without end")
        self._pending += reversed(tokens)

    def _argument(self) -> list[str]:
        pending = self._pending
        while pending and pending[-1].isspace():
            pending.pop()
        if not pending or pending[-1] in ("}", END_OF_FIELD):
            return []
        token = pending.pop()
        if token == "{":
            return self._until("}")
        if token[0] == "\\":
            return [token]
        token = token.lstrip()
        self._push([token[1:]] if token[1:] else [])
        return [token[0]]

    def _optional_argument(self, default: list[str]) -> list[str]:
        pending = self._pending
        spaced = bool(pending) and pending[-1].isspace()
        if pending[-1 - spaced :][:1] != ["["]:
            return default
        del pending[-1 - spaced :]
        return self._until("]")

    def _until(self, closer: str) -> list[str]:
        tokens, depth, pending = [], 0, self._pending
        while pending and pending[-1] != END_OF_FIELD:
            token = pending.pop()
            if token == closer and depth <= 0:
                break
            depth += (token == "{") - (token == "}")
            tokens.append(token)
        return tokens
