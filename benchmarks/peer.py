"""hallucinator, the fastest peer that runs offline, in an environment of its own.

It is AGPL, so nothing here imports it: `Peer` runs peer_worker.py under the peer's interpreter,
with no network. Needs Linux (`unshare`) and a Python 3.12.
"""

import json
import sqlite3
import subprocess
from collections.abc import Iterable, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.cpu import child_cpu_seconds
from resolvers.model.work import Work

NAME = "hallucinator 0.2.2"

_REQUIREMENT = NAME.replace(" ", "==")
_WORKER = Path(__file__).with_name("peer_worker.py")
_SCHEMA = """
create table publications (id integer primary key, key text unique not null, title text not null);
create table authors (id integer primary key, name text unique not null);
create table publication_authors (
    pub_id integer not null, author_id integer not null, primary key (pub_id, author_id)
);
create table metadata (key text primary key, value text);
insert into metadata values ('schema_version', '3');
create virtual table publications_fts using fts5(title, content='publications', content_rowid='id');
"""


class Run(NamedTuple):
    answers: list[Any]
    cpu_seconds: float


class Peer:
    """Keeps its environment and index in `folder`, and uses them again on later runs."""

    def __init__(self, python: Path, folder: Path) -> None:
        environment = folder / "environment"
        self._python = environment / "bin" / "python"
        self._index = folder / "index.db"
        installed = environment / "installed"
        if not installed.exists():
            subprocess.run([python, "-m", "venv", environment], check=True)
            subprocess.run([self._python, "-m", "pip", "install", "-q", _REQUIREMENT], check=True)
            installed.touch()

    def extract(self, pdfs: Sequence[Path]) -> Run:
        """For each PDF, a list of its references: `raw`, `title`, `authors`, `doi`, `arxiv_id`."""
        return self._run(["extract"], [str(pdf.resolve()) for pdf in pdfs])

    def match(self, strings: Sequence[str]) -> Run:
        """For each string, the `source_id` of the work that it verified, or None."""
        return self._run(["match", str(self._index)], strings)

    def index(self, works: Iterable[Work]) -> None:
        """Build the offline index that `match` searches, unless it is there."""
        if self._index.exists():
            return
        partial = self._index.with_suffix(".partial")
        partial.unlink(missing_ok=True)
        with closing(sqlite3.connect(partial)) as database, database:
            database.executescript(_SCHEMA)
            _fill(database, works)
        partial.rename(self._index)

    def _run(self, arguments: list[str], items: Sequence[str]) -> Run:
        before = child_cpu_seconds()
        done = subprocess.run(
            ["unshare", "--map-root-user", "--net", self._python, "-I", _WORKER, *arguments],
            input=json.dumps(items),
            stdout=subprocess.PIPE,
            text=True,
            check=True,
        )
        return Run(json.loads(done.stdout), child_cpu_seconds() - before)


def _fill(database: sqlite3.Connection, works: Iterable[Work]) -> None:
    people: dict[str, int] = {}
    for number, work in enumerate(works):
        row = (number, work.source_id, work.title or "")
        database.execute("insert or ignore into publications values (?, ?, ?)", row)
        names = (" ".join(reversed(author.split(", ", 1))) for author in work.authors)
        database.executemany(
            "insert or ignore into publication_authors values (?, ?)",
            [(number, people.setdefault(name, len(people))) for name in names],
        )
    database.executemany("insert into authors (name, id) values (?, ?)", people.items())
    database.execute("insert into publications_fts (publications_fts) values ('rebuild')")
