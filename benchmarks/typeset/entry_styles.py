"""Write a work as authors do by hand, in the styles of several fields and countries."""

import random
from collections.abc import Callable
from typing import NamedTuple

from benchmarks.typeset.works import Work

PUBLISHERS = [
    "Frankfurt/M.: Suhrkamp", "Cambridge, MA: MIT Press", "Berlin, Heidelberg: Springer",
    "London: Sage", "São Paulo: Hucitec", "Washington, D.C.: World Bank",
]  # fmt: skip
ORGANISATIONS = [
    "World Health Organization", "OECD", "Statistisches Bundesamt", "Euromonitor",
    "National Bureau of Statistics", "Bundesministerium für Bildung und Forschung",
]  # fmt: skip


class Person(NamedTuple):
    family: str
    # Empty for an organisation.
    given: str

    def initials(self, after: str = ".", between: str = " ") -> str:
        return between.join(name[0] + after for name in self.given.split())


class Source(NamedTuple):
    """What an entry prints. `where` is the journal or the publisher, with any pages."""

    authors: list[Person]
    year: str
    title: str
    where: str
    address: str


def as_source(work: Work, chance: random.Random) -> Source:
    """The work as an article, or now and then as a book, a chapter or an organisation's report."""
    authors = [Person(a.get("family", "Anon"), a.get("given", "A")) for a in work["author"][:6]]
    year = str(work["issued"]["date-parts"][0][0])
    pages = work.get("page") or f"{chance.randint(1, 99)}-{chance.randint(100, 400)}"
    where = f"{work['container-title']}, {work.get('volume', chance.randint(1, 60))}, {pages}"
    address = f"https://doi.org/{work['DOI']}" if "DOI" in work and chance.random() < 0.3 else ""
    kind = chance.random()
    if kind < 0.2:
        where = chance.choice(PUBLISHERS)
    elif kind < 0.35:
        editors = chance.choice(["K. Lindqvist & P. Osei", "Marchetti, R. and Novak, T."])
        where = f"In: {editors} (Eds.), {work['container-title']}. {chance.choice(PUBLISHERS)}"
    elif kind < 0.42:
        authors, where = [Person(chance.choice(ORGANISATIONS), "")], "Geneva"
        address = f"Available at: https://www.example.org/reports/{year}/{pages}.pdf"
    elif kind < 0.44:
        year = "in press"
    return Source(authors, year, work["title"].rstrip("."), where, address)


def _names(source: Source, spell: Callable[[Person], str], between: str, last: str = "") -> str:
    names = [spell(person) if person.given else person.family for person in source.authors]
    if last and len(names) > 1:
        return between.join(names[:-1]) + last + names[-1]
    return between.join(names)


def _inverted(person: Person) -> str:
    return f"{person.family}, {person.initials()}"


def _spelt_out(person: Person) -> str:
    return f"{person.family}, {person.given}"


def _compact(person: Person) -> str:
    return f"{person.family} {person.initials('', '')}"


def apa(s: Source) -> str:
    return f"{_names(s, _inverted, ', ', ', & ')} ({s.year}). {s.title}. {s.where}. {s.address}"


def chicago(s: Source) -> str:
    def spell(person: Person) -> str:
        return _spelt_out(person) if person is s.authors[0] else f"{person.given} {person.family}"

    return f"{_names(s, spell, ', ', ', and ')}. {s.year}. “{s.title}.” {s.where}. {s.address}"


def springer(s: Source) -> str:
    return f"{_names(s, _compact, ', ')} ({s.year}) {s.title}. {s.where} {s.address}"


def copernicus(s: Source) -> str:
    return f"{_names(s, _inverted, ', ', ', and ')}: {s.title}, {s.where}, {s.year}."


def german(s: Source) -> str:
    return f"{_names(s, _spelt_out, '/')}: {s.title}, {s.where} {s.year}"


def brazilian(s: Source) -> str:
    names = _names(s, lambda person: f"{person.family.upper()}, {person.initials()}", "; ")
    return f"{names.rstrip('.')}. {s.title}. {s.where}, {s.year}. {s.address}"


def vancouver(s: Source) -> str:
    return f"{_names(s, _compact, ', ')}. {s.title}. {s.where}; {s.year}. {s.address}"


def ieee(s: Source) -> str:
    names = _names(s, lambda person: f"{person.initials()} {person.family}", ", ", " and ")
    return f"{names}, “{s.title},” {s.where}, {s.year}."


class EntryStyle(NamedTuple):
    write: Callable[[Source], str]
    # Such as "[{}]". Without labels, the list is sorted and cited by author and year.
    label: str = ""


ENTRY_STYLES = {
    "apa": EntryStyle(apa),
    "chicago": EntryStyle(chicago),
    "springer": EntryStyle(springer),
    "copernicus": EntryStyle(copernicus),
    "german": EntryStyle(german),
    "brazilian": EntryStyle(brazilian),
    "vancouver": EntryStyle(vancouver, "{}."),
    "ieee": EntryStyle(ieee, "[{}]"),
    "bare": EntryStyle(vancouver, "{}"),
    "raised": EntryStyle(vancouver, "^{}"),
}
