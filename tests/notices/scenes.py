"""One article, its notice and a paper that cites it, for the tests of this folder."""

from producer.notices.summary import standing
from tests.fake_services import crossref_link
from tests.site import cite, notice_of

PAPER = "2401.00001"
TITLE = "Quince extract reverses liver fibrosis in rats"
OTHER_TITLE = "Roundabout design and cyclist injuries in coastal towns"
DOI, OTHER_DOI, NOTICE = "10.5555/quince", "10.5555/roundabout", "10.5555/notice"
ROW = {"OriginalPaperDOI": DOI.upper(), "RetractionDOI": NOTICE}
NAMED = {"Title": TITLE, "Author": "Nora Halvering", "OriginalPaperDate": "1/15/2019 0:00"}
LONG_AGO = "2000-01-01"


def citing(site, *raws):
    site.load_lists({PAPER: raws or [cite(TITLE, tail=f"doi:{DOI}")]})
    return site.built(PAPER)


def add_work(fake, doi=DOI, title=TITLE, **fields):
    fake.add_crossref_work(doi, title, ["Nora Halvering"], 2019, **fields)


def add_notice(fake, about=DOI, doi=NOTICE, kind="retraction", **fields):
    add_work(fake, doi, f"{kind.title()} notice", update_to=[crossref_link(about, kind)], **fields)


def crossref_item(doi=DOI, title=TITLE, indexed=None, by=(), to=(), **fields):
    """A line of a Crossref file. `by` and `to` are the DOIs at the far end of retractions."""
    item = {"DOI": doi, "title": [title], "issued": {"date-parts": [[2019]]}, **fields}
    item["author"] = [{"family": "Halvering", "given": "Nora"}]
    links = {"updated-by": by, "update-to": to}
    item |= {name: list(map(crossref_link, dois)) for name, dois in links.items() if dois}
    return item | ({"indexed": {"date-time": f"{indexed}T12:00:00Z"}} if indexed else {})


def state(record, index=1):
    return standing(notice_of(record, index)["events"])


def sources(record, index=1):
    return [event["source"] for event in notice_of(record, index)["events"]]


def refreshed(site):
    """The paper's record after a refresh that asks no service."""
    offline = site.settings.offline
    site.configure(offline=True)
    site.refresh()
    site.configure(offline=offline)
    return site.read(PAPER)
