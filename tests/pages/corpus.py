"""A small corpus that shows every state and notice, loaded through the real pipeline."""

from datetime import UTC, datetime

from lxml import html

from tests.fake_services import retraction_watch_csv
from tests.site import cite, preprint, work

PAPER = "2601.90001"
TITLE = "Tidal locking in distributed queues"
# Has an old-style id, and markup wherever a source supplies text.
HOSTILE_PAPER = "hep-th/9901999"
# In the catalog and cited, but without a record.
CITED = "2001.90002"
CITED_TITLE = "Backpressure and the shape of waiting lines"
# Cited, and not in the catalog.
UNKNOWN = "2002.90003"
# Its published version is retracted, and nobody cites it.
RETRACTED_PAPER = "2101.90004"
# Cited by 130 papers, the oldest of them twice.
POPULAR = "1901.90005"
CITING = [
    f"2{year}0{month}.{n:05}" for year in (3, 4) for month in range(1, 6) for n in range(1, 14)
]
LONG_PAPER = "2602.90006"

HOSTILE = "<script>window.hit=1</script><img src=x onerror='window.hit=1'> \"&amp; {{ 7 * 7 }}"
HOSTILE_DOI = "10.5555/a\"b'c#d?e<f>+g/../h"
UNBREAKABLE = f"A title with the long word {'Wo' * 60} in it"

WAVES = "Internal waves over a drowned atoll"
JAYS = "Seed caching by jays along a burn edge"
MOSS = "Moss growth on the north face of slate roofs"
KELP = "Kelp forests after a decade of marine heat"
SALT = "Salt marsh creeks and their sediment budgets"
EMPTY = "Queues that empty themselves overnight"
POPULAR_TITLE = "A theory of everything that waits in line"
TWICE = "Two papers that happen to share one long title"

REFERENCES = [
    cite(WAVES, tail="doi:10.5555/waves"),
    cite(JAYS),
    cite(MOSS),
    cite(KELP, year=2009, tail="doi:10.5555/kelp"),
    cite("Volcanic ash in alpine lake cores", "Ostrander", 2001, "doi:10.5555/jays"),
    cite(SALT, tail="doi:10.55/salt"),
    cite("A manual that no catalog has heard of"),
    "Halvering, N., & Ostrander, P. 2015, MNRAS, 451, 2123",
    f"N. Halvering. {CITED_TITLE}. arXiv:{CITED}, 2020.",
    f"N. Halvering. A preprint that the catalog lacks. arXiv:{UNKNOWN}, 2020.",
    "N. Halvering, Nucl. Phys. B 360, 145 (1991); P. Ostrander, Nucl. Phys. B 361, 17 (1991).",
    "%%% ???",
]


def article(title, doi, journal, volume, page, year, *families):
    authors = [{"family": family, "given": given} for family, given in families]
    fields = {"container-title": journal, "volume": volume, "page": page, "author": authors}
    return work(title, doi, year=year) | fields


def load(site):
    nora, paul = ("Halvering", "Nora"), ("Ostrander", "Paul")
    mnras = "Monthly Notices of the Royal Astronomical Society"
    site.load(
        "csl",
        [
            *(work(title, f"10.5555/{name}") for name, title in _ARTICLES.items()),
            article(
                "Dust in dwarf galaxies", "10.5555/dust", mnras, "451", "2123", 2015, nora, paul
            ),
            article("Loops", "10.5555/loops", "Nuclear Physics B", "360", "145", 1991, nora),
            article("Knots", "10.5555/knots", "Nuclear Physics B", "361", "17", 1991, paul),
            work(UNBREAKABLE, HOSTILE_DOI),
        ],
    )
    site.load(
        "arxiv",
        [
            preprint(PAPER, TITLE, categories="cs.DC"),
            preprint(HOSTILE_PAPER, "Strings & <tension> {{ 7 * 7 }}"),
            preprint(CITED, CITED_TITLE),
            preprint(RETRACTED_PAPER, EMPTY, doi="10.5555/empty"),
            preprint(POPULAR, POPULAR_TITLE),
            preprint("2201.90007", TWICE),
            preprint("2202.90008", TWICE, "Ostrander"),
            *(preprint(id, f"Citing paper number {id}") for id in CITING[:3]),
        ],
    )
    today = f"{datetime.now(UTC):%m/%d/%Y} 0:00"
    rows = [
        {"OriginalPaperDOI": "10.5555/jays", "RetractionDOI": "10.5555/n1", "Reason": "Bad data"},
        {"OriginalPaperDOI": "10.5555/moss", "RetractionNature": "Correction"},
        {"OriginalPaperDOI": "10.5555/empty"},
        {"OriginalPaperDOI": HOSTILE_DOI, "Reason": HOSTILE},
        # The newest row dates the receipt.
        {"OriginalPaperDOI": "10.5555/uncited", "RetractionDate": today},
    ]
    site.load("retraction-watch", retraction_watch_csv(rows))
    cites_popular = f"N. Halvering. {POPULAR_TITLE}. arXiv:{POPULAR}, 2019."
    site.load_lists(
        {
            PAPER: REFERENCES,
            RETRACTED_PAPER: [cite(WAVES)],
            POPULAR: [f"N. Halvering. {TITLE}. arXiv:{PAPER}."],
            LONG_PAPER: [cite(JAYS if n == 120 else WAVES) for n in range(1, 151)],
            **{id: [cites_popular] * (2 if id == CITING[0] else 1) for id in CITING},
        }
    )
    hostile = [{"raw": f"A. Writer. {HOSTILE}. 2019.", "key": HOSTILE}, {"raw": cite(UNBREAKABLE)}]
    site.load("references", [{"citing_arxiv_id": HOSTILE_PAPER} | each for each in hostile])
    site.refresh()


_ARTICLES = {"waves": WAVES, "jays": JAYS, "moss": MOSS, "kelp": KELP, "salt": SALT, "empty": EMPTY}
# The papers that get static pages. The other citing papers have none.
WITH_PAGES = [PAPER, HOSTILE_PAPER, RETRACTED_PAPER, POPULAR, LONG_PAPER, CITING[-1]]


def texts(content, path):
    """The text of each element that an XPath finds in a page."""
    found = html.fromstring(content).xpath(path)
    return [" ".join(element.text_content().split()) for element in found]
