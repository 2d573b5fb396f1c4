import json

import pytest

from producer.notices.evidence import StoredEvent
from producer.notices.remarks import Code, spell_reason
from producer.notices.shown_events import shown_events
from producer.notices.title_labels import labelled_event
from producer.sources.crossref.events import crossref_record
from tests.fake_services import crossref_link as link

PAPER, NOTICE = "10.5555/paper", "10.5555/notice"
WATCH = "retraction-watch"
LONG_BEFORE, SAME_WEEK = (2019, 1, 1), (2024, 3, 12)


def events(doi, title="Tides of small lakes", by=(), to=(), created=None):
    item = {"DOI": doi, "title": [title], "updated-by": list(by), "update-to": list(to)}
    found = crossref_record(item | {"created": {"date-parts": [list(created or ())]}}).events
    assert all((event.source, event.origin) == ("crossref", doi.lower()) for event in found)
    return [event._replace(reason=spell_reason(event.remarks)) for event in found]


def is_notice(found):
    return any(remark.code is Code.IS_NOTICE for event in found for remark in event.remarks)


def shown(found):
    stored = [
        StoredEvent(e.source, 0, *e[3:7], tuple(remark.code for remark in e.remarks)) for e in found
    ]
    return [(event.type, event.notice_doi) for event in shown_events(stored, PAPER)]


def claims(found):
    return [(event.subject, event.type) for event in found]


def test_updated_by_is_about_the_record_itself_whatever_the_case():
    [event] = events(PAPER.upper(), by=[link(NOTICE.upper())])
    assert event[:6] == (PAPER, "crossref", PAPER, "retraction", "2024-03-14", NOTICE)
    assert "Neither a Retraction Watch link nor a label" in event.reason


@pytest.mark.parametrize("title", ["Retraction notice", "Retracted: Tides", "RETRACTED: Tides"])
def test_a_notice_is_not_called_retracted(title):
    found = events(NOTICE, title, to=[link(PAPER), link(NOTICE)], created=SAME_WEEK)
    assert claims(found) == [(PAPER, "retraction"), (NOTICE, "other")]
    assert found[0].notice_doi == NOTICE
    assert (is_notice(found[:1]), is_notice(found[1:])) == (False, True)


@pytest.mark.parametrize(
    ("spelling", "expected"),
    [
        *[(s, "retraction") for s in ("Retraction", "retration", "retracion")],
        *[(s, "correction") for s in ("erratum", "corrigendum", "err", "corrected-article")],
        ("partial_retraction", "correction"),
        ("Expression of Concern", "expression_of_concern"),
        ("expression-of-concern", "expression_of_concern"),
        ("withdrawal", "withdrawal"),
        ("removal", "removal"),
        *[(s, "other") for s in ("addendum", "new_version", "correspondence", "68818", None)],
    ],
)
def test_types(spelling, expected):
    assert claims(events(PAPER, by=[link(NOTICE, spelling)])) == [(PAPER, expected)]


def test_a_correction_and_a_retraction_keep_their_dates():
    found = events(PAPER, by=[link("10.5555/fix", "correction", (2020, 1, 2)), link(NOTICE)])
    assert [(e.type, e.date) for e in found] == [
        ("correction", "2020-01-02"),
        ("retraction", "2024-03-14"),
    ]


@pytest.mark.parametrize("parts", [(2024,), (2024, 3), (None,), (2024, 2, 31)])
def test_a_date_is_never_guessed(parts):
    assert events(PAPER, by=[link(NOTICE, date=parts)])[0].date is None


def test_one_notice_listed_twice():
    [merged] = events(PAPER, by=[link(NOTICE), link(NOTICE, source=WATCH)])
    assert "The publisher lists" in merged.reason
    assert "Retraction Watch lists" in merged.reason
    assert "Neither" not in merged.reason
    both = events(PAPER, by=[link(NOTICE, "erratum"), link(NOTICE, source=WATCH)])
    assert claims(both) == [(PAPER, "correction"), (PAPER, "retraction")]


@pytest.mark.parametrize(
    ("kind", "expected"), [("new_version", []), ("retraction", ["retraction"])]
)
def test_self_links(kind, expected):
    found = events(PAPER, by=[link(PAPER, kind)], to=[link(PAPER, kind)])
    assert claims(found) == [(PAPER, each) for each in expected]
    assert claims(events(PAPER, to=[link(PAPER, kind)])) == claims(found)


@pytest.mark.parametrize(
    "evidence",
    [
        {"title": "RETRACTED: Tides", "created": LONG_BEFORE},
        {"title": "RETRACTED ARTICLE: Tides"},
        {"by": [link(NOTICE, source=WATCH)]},
    ],
)
def test_a_reversed_link_on_the_paper(evidence):
    found = events(PAPER, to=[link(NOTICE)], **evidence)
    assert claims(found) == [(PAPER, "retraction"), (NOTICE, "other")]
    assert "reverse" in found[0].reason
    assert not is_notice(found)


def test_a_reversed_link_on_the_notice():
    found = events(NOTICE, "Retraction notice to “Tides”", by=[link(PAPER)], created=SAME_WEEK)
    assert claims(found) == [(PAPER, "retraction"), (NOTICE, "other")]


def test_a_paper_retitled_like_a_notice_is_still_retracted():
    found = events(PAPER, "Retraction: Tides", by=[link(NOTICE)], created=LONG_BEFORE)
    assert claims(found) == [(PAPER, "retraction")]


@pytest.mark.parametrize("kind", ["erratum", "retraction"])
def test_a_labelled_paper_that_updates_another_keeps_its_retraction(kind):
    found = events(PAPER, "RETRACTED: Tides", to=[link("10.5555/x", kind)], created=LONG_BEFORE)
    assert (PAPER, "retraction") in claims(found)
    assert not is_notice(found)


@pytest.mark.parametrize(
    ("title", "expected"),
    [
        ("Retraction Note to: Tides", "retraction"),
        ("Retraction—Tides", "retraction"),
        ("Withdrawal notice to “Tides”", "withdrawal"),
        ("Retraction of the soft palate", "correction"),
        ("Withdrawal symptoms", "correction"),
    ],
)
def test_a_notice_with_too_mild_a_type(title, expected):
    assert claims(events(NOTICE, title, to=[link(PAPER, "erratum")]))[0] == (PAPER, expected)


def test_a_label_beside_a_mild_link_is_shown_on_both_works():
    own, other, _ = events(NOTICE, "RETRACTED: Tides", to=[link(PAPER, "erratum")])
    assert claims([own, other]) == [(NOTICE, "retraction"), (PAPER, "correction")]
    assert "speaks of a retraction" in other.reason


@pytest.mark.parametrize(
    ("title", "kind", "of_paper", "of_notice"),
    [
        ("Withdrawn: Tides", "addendum", "withdrawal", ["other"]),
        ("WITHDRAWN: Tides", "addendum", "withdrawal", ["withdrawal", "other"]),
        ("Retracted: Tides", "erratum", "retraction", ["other"]),
        ("WITHDRAWN: Addendum to “Tides”", "addendum", "other", ["withdrawal", "other"]),
        ("Retracted: Comment on “Tides”", "comment", "other", ["retraction", "other"]),
        ("Withdrawn: Tides", "new_version", "other", ["withdrawal", "other"]),
    ],
)
def test_whom_a_label_on_a_mildly_typed_notice_is_about(title, kind, of_paper, of_notice):
    found = claims(events(NOTICE, title, to=[link(PAPER, kind)]))
    assert [kind for doi, kind in found if doi == PAPER] == [of_paper]
    assert [kind for doi, kind in found if doi == NOTICE] == of_notice


def test_a_withdrawn_correction_does_not_retract_its_paper():
    of_notice = events(NOTICE, "WITHDRAWN: Corrigendum to “Tides”", to=[link(PAPER)])
    assert claims(of_notice) == [(NOTICE, "withdrawal"), (PAPER, "other"), (NOTICE, "other")]
    about_paper = [of_notice[1], *events(PAPER, by=[link(NOTICE), link("10.5555/real")])]
    assert shown(about_paper) == [
        ("other", NOTICE),
        ("retraction", "10.5555/real"),
    ]
    confirmed = [of_notice[1], *events(PAPER, by=[link(NOTICE, source=WATCH)])]
    assert shown(confirmed) == [("other", NOTICE), ("retraction", NOTICE)]


def test_a_retraction_titled_as_an_erratum_stands_with_a_doubt():
    event = events(NOTICE, "Erratum to: Tides", to=[link(PAPER)])[0]
    assert (event.type, "titled as a correction" in event.reason) == ("retraction", True)


def test_a_label_alone_is_an_event_that_names_its_evidence():
    [event] = events(PAPER, "RETRACTED: Tides")
    assert (event.type, event.reason) == ("retraction", 'The title is labelled "RETRACTED".')


@pytest.mark.parametrize(
    ("title", "expected"),
    [
        ("RETRACTED: Tides", "retraction"),
        ("Retracted Article: Tides", "retraction"),
        ("RETRACTED CHAPTER: Tides", "retraction"),
        ("[Retracted] Tides", "retraction"),
        ("RETRACTED Tides of lakes", "retraction"),
        ("**Paper retracted by its authors** Tides", "retraction"),
        ("Tides (Retracted article. See vol. 12, pg. 3, 2010)", "retraction"),
        ("Notice of Retraction: Tides", "retraction"),
        ("WITHDRAWN: Tides", "withdrawal"),
        ("This paper has been withdrawn", "withdrawal"),
        ("TEMPORARY REMOVAL: Tides", "removal"),
        ("REMOVED: Tides", "removal"),
        ("Retracted papers and their citations", None),
        ("RETRACTED PAPERS in oncology", None),
        ("RETRACTED NIPPLES IN PREGNANCY", None),
        ("Why papers are retracted: a survey", None),
        ("Retraction: what it means", None),
        ("Withdrawn behaviour in children", None),
        ("Removed: the politics of exile", None),
        ("", None),
    ],
)
def test_title_labels(title, expected):
    assert (labelled_event(title) or [None])[0] == expected


@pytest.mark.parametrize(
    ("name", "own_types"),
    [
        ("work-retracted-updated-by", ["correction", "retraction"]),
        ("work-corrected-updated-by", ["correction"]),
        ("work-self-update-new-version", []),
        ("list-notice-update-to", ["other"]),
    ],
)
def test_recorded(sample, name, own_types):
    message = json.loads(sample(f"crossref/{name}.json"))["message"]
    record = crossref_record(message.get("items", [message])[0])
    assert [e.type for e in record.events if e.subject == record.work.doi] == own_types
    others = [claim for claim in claims(record.events) if claim[0] != record.work.doi]
    assert others == [("10.1016/s0140-6736(97)11096-0", "retraction")] * ("notice" in name)
