"""Reads the word lists that are kept as data files."""

import re
from pathlib import Path

WORDS_FOLDER = Path(__file__).with_name("words")


def read_word_list(name: str, folder: Path = WORDS_FOLDER) -> tuple[str, ...]:
    """The entries of `folder/name.txt`, one a line. A line that starts with "#" is a comment."""
    lines = (folder / f"{name}.txt").read_text(encoding="utf-8").splitlines()
    return tuple(line.strip() for line in lines if line.strip() and not line.startswith("#"))


def any_word_of(name: str) -> str:
    """A pattern for any whole entry of a list, for use inside other patterns."""
    return rf"(?:{'|'.join(map(re.escape, read_word_list(name)))})\b"
