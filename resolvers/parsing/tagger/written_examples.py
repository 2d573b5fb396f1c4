"""Catalog works written out in the styles that arXiv papers use, as examples to train on."""

from random import Random
from typing import NamedTuple

from resolvers.model.work import Work

# The name order, what joins the last name, and the entry. {v} is a venue with its numbers.
STYLES = [
    ("given", ", and ", "{a}. {t}. {v}, {y}."),
    ("given", " and ", "{a}. {t}. {v}, {month} {y}."),
    ("given", ", and ", "{a}. {t}, {y}."),
    ("given", ", and ", "{a}. {y}. {t}. {v}."),
    ("given", ", and ", "{a}. {y}. {t}. {v} ({y})."),
    ("given", ", and ", "{a}. {y}{letter}. {t}."),
    ("given", ", and ", "{a}, {t}, {v} ({y})."),
    ("given", ", and ", "{a}. “{t}”. In: {v} ({y})."),
    ("given", ", ", "{a}. {t}. {v}. {y}."),
    ("initials", ", and ", "{a}. {t}. {v}, {y}."),
    ("initials", ", and ", "{a}. {t}, {y}."),
    ("initials", ", and ", "{a}, “{t},” {v}, {y}."),
    ("initials", " and ", "{a}, “{t},” {y}."),
    ("initials", " and ", "{a}, {t}, {v} ({y})."),
    ("initials", ", ", "{a}, {t}, {v}, {y}."),
    ("initials", ", ", "{a}, {t} ({y})."),
    ("inverted", ", and ", "{a} {t}. {v}, {y}."),
    ("inverted", ", & ", "{a} ({y}). {t}. {v}."),
    ("inverted", ", ", "{a}, {y}. {t}. {v}."),
    ("inverted", ", ", "{a}: {t}. {v} ({y})"),
    ("inverted", ", ", "{a}: {t} ({y})"),
    ("inverted given", ", and ", "{a}. {t}. {v}, {y}."),
    ("capitals", ", AND ", "{a} {t}. {v} ({y})."),
    ("trailing", ", ", "{a} ({y}) {t}. {v}"),
    ("initials", ", and ", "{a}, {journal} {volume}, {page} ({y})."),
    ("initials", " and ", "{a}, {journal} {volume} ({y}) {page}{eprint}."),
    ("given", " and ", "{a}, {journal} {volume} ({y}) {page}{eprint}."),
    ("inverted", ", & ", "{a} {y}{letter}, {journal}, {volume}, {page}"),
    ("trailing", ", ", "{a}, {y}{letter}, {journal}, {volume}, {page}"),
    ("inverted", ", & ", "{a} {y}, {note}{eprint}"),
    ("inverted", ", & ", "{a} {y}, in {venue}, Vol. {volume}, ed. {editors}, {page}"),
    ("inverted", ", & ", "{a} {y}, {book} ({publisher})"),
    ("inverted", "; ", "{a} {journal} {y}, {volume}, {pages}."),
    ("initials", " and ", "{a}, {journal}, {y}, {volume}, {pages}."),
    ("initials", ", and ", "{a}. {short}, {month} {y}. URL {url}."),
    ("given", ", and ", "{a}. {y}. {short}. {url}{visit}"),
    ("trailing", ", ", "{a}, {journal}, {volume}({issue}), {pages}, {y}"),
    ("trailing", ", ", "{a}. {t}. {journal} {y};{volume}({issue}):{pages}."),
    ("given", " and ", "{a}, {t}, {journal} {volume} ({y}), no. {issue}, {pages}."),
    ("given", " and ", "{a}, {book}, {publisher}, {y}."),
    ("inverted", " and ", "{a}, {t}, {v}, {y}."),
    ("initials", ", ", "{journal}, Vol. {volume}, No. {issue}, {y}, pp. {pages}"),
    ("initials", " and ", "{a}, {journal} {volume}, {page} ({y}){second}."),
    ("initials", " and ", "{a}, {t}, {journal} {volume} ({y}) {page}{second}."),
    ("initials", " and ", "{a}, {t}{eprint}{remark}."),
    ("bare initials", ", ", "{a}. {t}. {venue}, {y}"),
    ("bare initials", ", ", "{a}. {t}. {y}"),
    ("initials", " and ", "{a}{eprint}."),
    ("initials", " and ", "{a}, {note}."),
    ("initials", " and ", "{a}, {book}, {publisher}, {y}."),
    ("initials", " and ", "{a}, {book} ({publisher}, {y})."),
    ("given", " and ", "{a}. {t}, volume {volume}. {publisher}, {y}."),
    ("given", " and ", "{a}. {book}. {publisher}, {y}."),
    ("inverted given", ", and ", "{a}. {book}. New York: {publisher}, {y}."),
    ("organisation", "", "{a}. {short}. {url}, {y}."),
    ("organisation", "", "{a}. {y}. {short}. {url}{visit}"),
    ("organisation", "", "{a}, “{short},” {y}. [Online]. Available: {url}"),
    ("organisation", "", "{a}. {t}, {y}. URL {url}."),
    ("organisation", "", "{a}. {short}, {y}{letter}. URL {url}."),
    ("organisation", "", "{a}. {t}. {v}, {y}."),
    ("organisation", "", "{short}. {url}{visit}"),
    ("organisation", "", "{y}. {short}. {url}."),
    ("organisation", "", "“{short}.” {url}{visit}"),
]
VENUES = [
    "In {venue}",
    "In {venue}, pages {pages}",
    "in {venue}, pp. {pages}",
    "In Proceedings of the {venue}. ACM, New York, NY, USA, {pages}",
    "In {editors}, editors, {venue}, volume {volume}, pages {pages}. Springer",
    "{venue}",
    "{venue}, {volume}({issue}):{pages}",
    "{venue} {volume}, {issue}, {pages}",
    "{venue}, vol. {volume}, no. {issue}, pp. {pages}",
    "{journal} {volume}, {page}",
    "{journal} {volume}, {pages}",
    "arXiv preprint arXiv:{arxiv}",
    "arXiv:{arxiv} [cs.LG]",
    "CoRR, abs/{arxiv}",
    "Preprint, arXiv:{arxiv}",
    "{publisher}",
    "{venue} ({editors}, eds.), vol. {volume}, {publisher}, pp. {pages}",
    "{publisher}",
]
PUBLISHERS = [
    "MIT Press", "Cambridge University Press", "Springer Science & Business Media", "Wiley",
    "John Wiley & Sons, Inc., New York, NY, USA", "Addison-Wesley, 2nd edition", "Citeseer",
    "PhD thesis, Stanford University", "Master's thesis, University of Toronto", "OpenAI blog",
    "Technical report", "Tech. Rep. TR-114, Carnegie Mellon University", "Springer, Berlin",
    "O'Reilly Media", "SIAM", "Prentice Hall", "ArXiv e-prints", "Cryptology ePrint Archive",
    "Unpublished manuscript", "Oxford University Press, Oxford", "GitHub repository", "RFC 7540",
]  # fmt: skip
JOURNALS = [
    "ApJ", "ApJS", "ApJL", "MNRAS", "A&A", "AJ", "PASP", "ARA&A", "Icarus", "Nature", "Science",
    "Class. Quantum Grav.", "Comment. Math. Helv.", "Astropart. Phys.", "Living Rev. Relativ.",
    "Astron. Nachr.", "Geochim. Cosmochim. Acta", "Planet. Space Sci.", "Sol. Phys.", "Proc. SPIE",
    "Nature Astronomy", "Nature Physics", "New Journal of Physics", "Physics of the Dark Universe",
    "Annual Review of Nuclear and Particle Science", "Living Reviews in Solar Physics", "JCAP",
    "Communications in Mathematical Physics", "Computing in Science and Engineering", "Phys. Rep.",
    "Ap&SS", "Space Sci. Rev.", "Physical Review Letters", "Physical Review D", "Physics Reports",
    "The Astrophysical Journal", "Monthly Notices of the Royal Astronomical Society",
    "Journal of Cosmology and Astroparticle Physics", "Classical and Quantum Gravity",
    "Astronomy and Astrophysics", "Reviews of Modern Physics", "Nature Communications",
    "Computer Physics Communications", "Progress of Theoretical Physics", "Annals of Physics",
    "Nuclear Instruments and Methods in Physics Research A", "Applied Physics Letters",
]  # fmt: skip
NOTES = [
    "private communication", "in preparation", "unpublished", "to appear", "work in progress",
    "to be published", "Ph.D. thesis, Princeton University", "ArXiv e-prints", "submitted",
]  # fmt: skip
SECOND_WORKS = [
    " [Erratum-ibid. D 33, 877 ({1})]", ", [Erratum: {0} 93, 039904 ({1})]", "; {0} 12, 345 ({1})",
    "; A. Smith and B. Jones, {0} 54 ({1}) 321", "; ibid. 71 ({1}) 88",
]  # fmt: skip
MONTHS = ["January", "Feb.", "March", "Apr", "May", "June", "Jul.", "Sept.", "October", "Dec."]
ORGANISATIONS = [
    "{}", "{}", "{}", "{}", "{} Inc", "{} Corporation", "{} Team", "The {} Foundation", "{} AI",
    "{} Project", "The {} developers", "National Institute of {} and Health", "{} Research",
]  # fmt: skip


class Example(NamedTuple):
    raw: str
    title: str | None
    year: int | None


def write_example(work: Work, others: list[Work], journals: list[str], rng: Random) -> Example:
    """`work` in a random style. `others` lend it editors and a venue where it has none."""
    order, last_joint, template = rng.choice(STYLES)
    other = rng.choice(others)
    title = (work.title or "").rstrip(".")
    title = title.capitalize() if rng.random() < 0.5 else title
    first_page, year = rng.randint(1, 2400), rng.randint(1960, 2029)
    arxiv = f"{rng.randint(15, 25)}0{rng.randint(1, 9)}.{rng.randint(10000, 19999)}"
    parts = {
        "a": _author_list(work, order, last_joint, rng),
        "t": title,
        "short": " ".join(title.partition(":")[0].split()[: rng.randint(1, 6)]).strip(",?"),
        "book": title.partition(":")[0].partition(" for ")[0].partition(" in ")[0],
        "y": year,
        "letter": rng.choice(["", "", "a"]),
        "month": rng.choice(MONTHS),
        "venue": other.venue,
        "journal": rng.choice(JOURNALS if rng.random() < 0.4 else journals),
        "publisher": rng.choice(PUBLISHERS),
        "editors": _author_list(other, "given", " and ", rng),
        "volume": rng.choice([rng.randint(1, 99), rng.randint(1, 2100)]),
        "issue": rng.randint(1, 12),
        "page": first_page,
        "pages": f"{first_page}–{first_page + rng.randint(1, 30)}",
        "arxiv": arxiv,
        "eprint": rng.choice([f", arXiv:{arxiv} [hep-th]", f" [{arxiv}]", ", hep-th/9901001", ""]),
        "second": rng.choice(SECOND_WORKS).format(rng.choice(journals), year + rng.randint(0, 3)),
        "remark": rng.choice(["", "", ", and references therein", ", to appear"]),
        "note": rng.choice(NOTES),
        "url": "https://example.org/page",
        "visit": rng.choice([".", ".", f". Accessed: {rng.randint(2010, 2029)}-03-14."]),
    }
    raw = template.format(v=rng.choice(VENUES).format(**parts), **parts)
    printed = next((parts[key] for key in ("t", "short", "book") if f"{{{key}}}" in template), None)
    raw = raw.replace("?.", "?").replace("..", ".")
    if order == "bare initials" and rng.random() < 0.7:
        raw, printed = raw.lower(), str(printed).lower()
    return Example(raw, str(printed) if printed else None, year if "{y}" in template else None)


def _author_list(work: Work, order: str, last_joint: str, rng: Random) -> str:
    if order == "organisation":
        name = rng.choice([work.authors[0].partition(",")[0], *(work.title or "").split()[:1]])
        return rng.choice(ORGANISATIONS).format(name.strip(":,.?"))
    names = [_name(author, order) for author in work.authors[:8]]
    if rng.random() < 0.12:
        return ", ".join(names[:3]) + rng.choice([", et al.", " et al."])
    return last_joint.join(filter(None, [", ".join(names[:-1]), names[-1]]))


def _name(author: str, order: str) -> str:
    family, _, given = author.partition(", ")
    initials = " ".join(f"{word[0]}." for word in given.split())
    return {
        "given": f"{given} {family}",
        "initials": f"{initials} {family}",
        "bare initials": f"{initials.replace('. ', '').rstrip('.')} {family}",
        "inverted": f"{family}, {initials}",
        "inverted given": f"{family}, {given}",
        "capitals": f"{family.upper()}, {initials}",
        "trailing": f"{family} {initials.replace('. ', '').rstrip('.')}",
    }[order].strip(" ,")
