"""Fills a store by way of release 0.1.0, and prints each record that it then gives.

Run with that release's source first on the path: DATABASE_URL FOLDER [PUBLISHED_RECORD...]
"""

import json
import sys
from pathlib import Path

from tests.fake_services import FakeServices, crossref_link, retraction_watch_csv
from tests.site import AS_OF, Site, bbl, cite, preprint, work

WAVES = "Internal waves over a drowned atoll"
JAYS = "Seed caching by jays along a burn edge"
DIMERS = "Quenched disorder in dimer coverings"
QUINCE = "Ripening of quince under sodium lamps"
MANUAL = "N. Vendor. Programming guide for the tidal accelerator toolkit, 2021."
APJ = {"container-title": "The Astrophysical Journal", "volume": "870", "page": "12"}
BIB = b"@article{a, title={Notes on {H}ecke rings}, author={Nora Halvering}, year=2001}"


def published_record(folder):
    """A record with an event, a work that only its text attests, and citations past the cap."""
    with Site(f"sqlite:///{folder}/other.db", folder / "other") as site:
        site.load("csl", [work(QUINCE, "10.5555/quince")])
        site.load(
            "retraction-watch", retraction_watch_csv([{"OriginalPaperDOI": "10.5555/quince"}])
        )
        citing = {f"2302.{n:05}": ["arXiv:2301.00001"] for n in range(1, 136)}
        site.load("arxiv", [preprint("2301.00001", "Tidal mixing in a flooded quarry")])
        site.load_lists({"2301.00001": [cite(QUINCE), MANUAL]} | citing)
        return site.record("2301.00001", AS_OF)


def fill(site, fake):
    site.load("csl", [work(WAVES, "10.5555/waves"), work(f"RETRACTED: {JAYS}")])
    site.load("csl", [work("Dust lanes of a barred spiral", "10.5555/dust", **APJ)])
    rows = [{"OriginalPaperDOI": "10.5555/waves", "Reason": "+Error in Data;"}]
    fake.retraction_watch = retraction_watch_csv(rows)
    links = [crossref_link("10.5555/waves")]
    fake.add_crossref_work("10.5555/notice", "Retraction notice", [], 2024, update_to=links)
    fake.add_crossref_work("10.5555/waves", WAVES, ["Nora Halvering"], 2019)
    fake.add_openalex_work("10.5555/waves", is_retracted=True)
    fake.add_arxiv_paper("1901.00007", DIMERS, ["Nora Halvering"], version=2, withdrawn=True)
    entries = [
        cite(WAVES),
        cite(JAYS),
        cite(DIMERS, tail="arXiv:1901.00007"),
        cite("Fatigue among night bus operators", "Bexwith", tail="doi:10.5555/waves"),
        cite("Token merging for long video captions", tail="doi:10.5555/invented"),
        "and pp. 14–",
        MANUAL,
        "Halvering, N. 2019, ApJ, 870, 12",
        "N. Halvering, Phys. Rev. D 61, 4021 (2000); N. Halvering, arXiv:1901.00007.",
    ]
    fake.add_arxiv_paper("2401.00001", "A citing paper", ["Ada Citer"], source=bbl(*entries))
    fake.add_openalex_work("10.48550/arxiv.2401.00001", cited_by=7)
    site.configure(offline=False, paced=False, **fake.settings)
    assert site.sync().failed_sources == {}
    site.built("2401.00001")
    site.configure(offline=True)
    supplied = {"raw": "Halvering's lecture, as told to me.", "title": "On lattices", "year": 1999}
    site.load("references", [{"citing_arxiv_id": "2402.00002", **supplied}])
    site.built("2403.00003", source=site.file(BIB, ".bib"))


if __name__ == "__main__":
    url, folder, *samples = sys.argv[1:]
    with Site(url, Path(folder)) as site, FakeServices() as fake:
        fill(site, fake)
        site.load("records", published_record(Path(folder)))
        site.import_files("records", *samples)
        site.refresh()
        papers = [path.parent.name for path in site.settings.output_dir.glob("paper/*/*.json")]
        print(json.dumps({paper: site.record(paper, AS_OF).decode() for paper in papers}))
