from urllib.parse import parse_qs, unquote, urlsplit

from producer import times
from tests.site import bbl, cite

A, B, C = "2401.00001", "2402.00002", "2403.00003"
WAVES = "Internal waves over a drowned atoll"
JAYS = "Seed caching by jays along a burn edge"
DIMERS = "Quenched disorder in dimer coverings"


def title(number):
    return f"Study number {number} of tidal flats in estuary {number * 7919}"


def announce(fake, arxiv_id, *entries, **options):
    """Put a paper on arXiv. One with an id of this month is dated today."""
    source = bbl(*entries or [cite(WAVES)])
    fake.add_arxiv_paper(
        arxiv_id, f"Paper {arxiv_id}", ["Ada Citer"], **{"source": source} | options
    )
    if arxiv_id.startswith(new_id(0)[:4]):
        fake._papers[arxiv_id]["dates"][-1] = times.to_datetime(times.now()).replace(microsecond=0)


def new_id(number):
    return f"{times.to_datetime(times.now()):%y%m}.{number:05}"


def add_work(fake, doi, work_title, **fields):
    fake.add_crossref_work(doi, work_title, ["Nora Halvering"], 2019, **fields)


def targets(fake, service, holding=""):
    """What a service was asked for, in order."""
    return [unquote(t) for s, t in fake.requests if s == service and holding in unquote(t)]


def searches(fake):
    asked = (parse_qs(urlsplit(t).query) for service, t in fake.requests if service == "crossref")
    return [query["query.bibliographic"][0] for query in asked if "query.bibliographic" in query]


def days_asked(site, fake, clock, days, service, holding):
    """The days on which a nightly refresh sends such a request. Today is day 0."""
    asked = []
    for day in range(days):
        fake.requests.clear()
        assert site.refresh().failed_sources == {}
        asked += [day] * bool(targets(fake, service, holding))
        clock(days=1)
    return asked
