"""`import` of catalog files, Retraction Watch files, published records and papers."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TypeVar

from producer.errors import InputError

T = TypeVar("T")

_PROBLEMS_KEPT = 20


@dataclass
class Imported:
    """`read` counts works, rows, records or papers, according to the kind of file."""

    read: int = 0
    stored: int = 0
    failed: int = 0
    # The first few failures.
    problems: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)

    def fail(self, message: object) -> None:
        self.failed += 1
        if len(self.problems) < _PROBLEMS_KEPT:
            self.problems.append(str(message))

    def without_errors(self, items: Iterator[T | InputError], label: str = "") -> Iterator[T]:
        """A file that breaks off ends the items; what came before it is kept."""
        try:
            for item in items:
                if isinstance(item, InputError):
                    self.fail(f"{label}{item}")
                else:
                    self.read += 1
                    yield item
        except InputError as error:
            self.fail(f"{label}{str(error).removeprefix(label)}")
