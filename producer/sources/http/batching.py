"""Asking about many DOIs or ids."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from urllib.parse import quote

from producer.errors import SourceError

# Servers take URLs of about 4 KB.
_MAX_KEY_BYTES_IN_URL = 3700
_LONGEST_SEPARATOR = "%2Cupdates%3A"


def path_segment(doi: str) -> str:
    """With its slashes encoded too, a DOI that holds "/../" or "/agency" stays one segment."""
    return quote(doi, safe="")


def each_answered[Answer](keys: Iterable[str], ask: Callable[[str], Answer]) -> dict[str, Answer]:
    """Ask about one key at a time. Those that could not be asked about are left out."""
    answers = {}
    for key in dict.fromkeys(keys):
        with suppress(SourceError):
            answers[key] = ask(key)
    return answers


def url_batches(keys: Iterable[str], size: int) -> Iterator[list[str]]:
    """At most `size` keys at a time, and few enough to fit in one URL."""
    batch: list[str] = []
    length = 0
    for key in keys:
        key_length = len(path_segment(key)) + len(_LONGEST_SEPARATOR)
        if batch and (len(batch) == size or length + key_length > _MAX_KEY_BYTES_IN_URL):
            yield batch
            batch, length = [], 0
        batch.append(key)
        length += key_length
    if batch:
        yield batch
