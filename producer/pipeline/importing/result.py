"""What an import of any kind reports."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from producer.errors import InputError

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
    # Works that left the catalog because a later entry with the same id gave another DOI.
    displaced: int = 0

    def fail(self, message: object) -> None:
        self.failed += 1
        if len(self.problems) < _PROBLEMS_KEPT:
            self.problems.append(str(message))

    def add(self, other: Imported) -> None:
        """Count in what a part of the import read, and how it failed."""
        self.read += other.read
        self.failed += other.failed
        self.problems += other.problems[: _PROBLEMS_KEPT - len(self.problems)]

    def without_errors[T](self, items: Iterable[T | InputError], label: str = "") -> Iterator[T]:
        """The items that were read. If the file breaks off, what came before that is kept."""
        try:
            for item in items:
                if isinstance(item, InputError):
                    self.fail(f"{label}{item}")
                else:
                    self.read += 1
                    yield item
        except InputError as error:
            self.fail(f"{label}{str(error).removeprefix(label)}")
