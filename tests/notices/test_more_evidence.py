"""More evidence never gives a weaker answer.

Each history adds the sources of one small world in a random order. The sources know different
parts of the truth and none takes anything back, so no step may remove an event from a record.
"""

import os
import random

import pytest

from tests.fake_services import crossref_link, retraction_watch_csv
from tests.notices.scenes import PAPER, add_notice, add_work, crossref_item, refreshed
from tests.site import cite, preprint, work

HISTORIES = int(os.environ.get("NOTICE_HISTORIES", "3"))
TITLES = [
    "Quince extract reverses liver fibrosis in rats",
    "Roundabout design and cyclist injuries in coastal towns",
    "Internal waves over a drowned atoll in winter",
    "Sparse sketches for streaming quantile queries",
    "Thermal creep of sintered bronze bearings",
    "Lexical borrowing among highland herding dialects",
    "Nest site choice of urban kestrels after storms",
    "Pricing congestion on shared submarine cables",
]
DOIS = [f"10.5555/article.{n}" for n in range(len(TITLES))]
PREPRINTS = [f"1901.0001{n}" for n in range(len(TITLES))]


def references(rng):
    for title, doi, arxiv_id in zip(TITLES, DOIS, PREPRINTS, strict=True):
        yield rng.choice([cite(title, tail=f"doi:{doi}"), f"doi:{doi}"])
        yield rng.choice([cite(title), cite(title, tail=f"arXiv:{arxiv_id}")])


def world(rng, site, fake):
    """Sets the services up, and returns the steps that each bring some evidence."""

    def some():
        return [n for n in range(len(TITLES)) if rng.random() < 0.4]

    def label(n):
        labels = ("RETRACTED: ", "Notice of Retraction: ") if n in labelled else ("",)
        return labels[n % len(labels)] + TITLES[n]

    noticed, labelled, flagged, watched = some(), some(), some(), some()
    rows = [
        {"Record ID": 700 + n, "Title": TITLES[n], "Author": "Nora Halvering"}
        | {"OriginalPaperDate": "1/15/2019 0:00", "OriginalPaperDOI": rng.choice([DOIS[n], ""])}
        for n in watched
    ]
    fake.retraction_watch = retraction_watch_csv(rows)
    for n, doi in enumerate(DOIS):
        mirrors = {"updated_by": [crossref_link(f"{doi}.notice")]} if n in noticed[::2] else {}
        add_work(fake, doi, label(n), indexed_on="2025-06-01", **mirrors)
        fake.add_openalex_work(doi, is_retracted=n in flagged)
        fake.add_arxiv_paper(PREPRINTS[n], TITLES[n], ["Nora Halvering"], doi=doi * (n % 2))
        if n in noticed[1:]:
            add_notice(fake, doi, f"{doi}.notice", indexed_on="2025-06-01")

    # Crossref's files may be of any age, and may leave the links out.
    dump = [crossref_item(DOIS[n], label(n), rng.choice([None, "2026-01-01"])) for n in some()]
    old_dump = [crossref_item(DOIS[n], TITLES[n], "2020-01-01") for n in some()]
    notices = [crossref_item(f"{DOIS[n]}.notice", "Retraction", to=[DOIS[n]]) for n in noticed[1:3]]
    openalex = [
        {"id": f"W{n}", "doi": DOIS[n], "title": TITLES[n], "is_retracted": n in flagged}
        for n in some()
    ]
    files = [
        ("crossref", dump),
        ("crossref", old_dump),
        ("crossref", notices),
        ("openalex", openalex),
        ("csl", [work(label(n), DOIS[n]) for n in some()]),
        ("csl", [work(TITLES[n], id=f"bare-{n}") for n in some()]),
        ("arxiv", [preprint(PREPRINTS[n], TITLES[n]) for n in some()]),
        ("retraction-watch", rows and retraction_watch_csv(rows[:2], whole=False)),
    ]
    steps = [(f"import {kind}", site.load, kind, content) for kind, content in files if content]
    steps += [
        (f"sync {feed}", site.sync, feed) for feed in ("crossref", "retraction_watch", "arxiv")
    ]
    return [*steps, ("look-ups", site.build, PAPER), ("backfill", site.backfill)]


def event_types(record):
    return {
        (observation["citation"]["reference_index"], event["type"])
        for observation in record["outbound"]
        for event in observation["standing_notice"]["events"]
    }


@pytest.mark.parametrize("seed", range(HISTORIES))
def test_more_evidence_never_removes_an_event(site, fake, seed):
    rng = random.Random(seed)
    steps = world(rng, site, fake)
    rng.shuffle(steps)
    site.load_lists({PAPER: list(references(rng))})
    shown, done = set(), []
    for name, act, *arguments in steps:
        act(*arguments)
        done.append(name)
        now_shown = event_types(refreshed(site))
        assert shown - now_shown == set(), done
        shown = now_shown
    assert shown
