"""How far an unfinished catalog import has come, so that it can go on after a kill."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import Connection, select

from producer.store.bulk import delete_in, insert_rows, one_of
from producer.store.catalog.tables import imported_parts

# The number of a file's last member, and of a member's last piece.
LAST = 2**31 - 1


class StoredPart(NamedTuple):
    """A part of a file whose works are stored. Its failures are kept, to be reported again."""

    file: str
    member: int
    piece: int
    failed: int
    problems: Sequence[str]


class ImportProgress(NamedTuple):
    """The progress of importing these files, named by their fingerprints, in this order."""

    kind: str
    files: Sequence[str]

    def resume(self, connection: Connection) -> tuple[int, list[StoredPart]]:
        """How many of the first files are finished, and the parts that need no second reading."""
        query = select(*imported_parts.c[StoredPart._fields]).where(
            one_of(imported_parts.c.file, self.files)
        )
        rows = connection.execute(query.order_by(*imported_parts.primary_key)).all()
        ended = {row.file for row in rows if row.member == LAST}
        finished = 0
        while finished < len(self.files) and self.files[finished] in ended:
            finished += 1
        # The file that is read next may replace entries of the later ones.
        later = set(self.files[finished + 1 :])
        delete_in(connection, imported_parts.c.file, later & {row.file for row in rows})
        kept = (StoredPart._make(row) for row in rows if row.file not in later)
        return finished, [part._replace(problems=json.loads(str(part.problems))) for part in kept]

    def note(
        self, connection: Connection, parts: Sequence[StoredPart], replaced_entries: bool
    ) -> None:
        """Note parts in the transaction that stores them."""
        rows = [(*part._replace(problems=json.dumps(part.problems)), self.kind) for part in parts]
        insert_rows(connection, imported_parts, rows)
        if replaced_entries:
            # Those entries may have come from another unfinished import, which must start over.
            of_kind = select(imported_parts.c.file).distinct().filter_by(kind=self.kind)
            others = set(connection.scalars(of_kind)).difference(self.files)
            delete_in(connection, imported_parts.c.file, others)

    def finish(self, connection: Connection) -> None:
        """Forget the progress, so that files which are given again are read again."""
        delete_in(connection, imported_parts.c.file, self.files)
