"""The functions that templates call as filters, besides those of `producer.details.labels`."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from markupsafe import Markup

from producer.details import summary
from producer.details.labels import day, row_number
from producer.details.wording import source_name
from producer.notices.summary import Standing
from producer.pages.glossary import STATES
from producer.record.format import Json

STATE_BADGES = {
    state: Markup('<span class="state {}">{}</span>').format(state, term.label)
    for state, term in STATES.items()
}


def state_badge(cited: Json) -> Markup:
    return STATE_BADGES[summary.shown_state(cited)]


def standing_badge(standing: str) -> Markup:
    label = "Other notice" if standing == Standing.OTHER else Standing(standing).label.capitalize()
    return Markup('<strong class="standing {}">{}</strong>').format(standing, label)


def row_id(cited: Json) -> str:
    """Unique on a page. A report on several files numbers its files too."""
    number = row_number(cited)
    return f"{cited['file_number']}-{number}" if "file_number" in cited else number


def row_name(cited: Json, by_key: bool) -> str:
    """What a summary calls a row: its number or key, after its file if the page shows several."""
    name = cited["key"] if by_key and cited["key"] else row_number(cited)
    return f"{cited['file']}: {name}" if "file" in cited else str(name)


def row_tags(cited: Json) -> str:
    """The filters under which a row is shown."""
    tags = summary.shown_state(cited)
    if summary.has_findings(cited):
        tags += " findings"
    if summary.has_notice(cited):
        tags += " events"
    if summary.is_not_checked(cited):
        tags += " unchecked"
    return tags


def filter_choices(counts: summary.Summary) -> Iterator[tuple[str, str, int]]:
    """The tag, label and number of rows of each filter that would show any."""
    choices = [
        ("all", "All", len(counts.cited_works)),
        *((state, STATES[state].label, count) for state, count in counts.states.items()),
        ("findings", "With a difference", len(counts.with_findings)),
        ("events", "With a notice", len(counts.with_notices)),
        ("unchecked", "Not checked", counts.not_checked),
    ]
    return ((tag, label, count) for tag, label, count in choices if count)


def receipts(given: Sequence[Json]) -> Markup:
    """Each source that answered, with the date."""
    return _receipts(tuple((receipt["source"], day(receipt["observed_at"])) for receipt in given))


# Most works of a page share their receipts.
@lru_cache(maxsize=1024)
def _receipts(dated: tuple[tuple[str, str], ...]) -> Markup:
    one = Markup('{} <span class="date">({})</span>')
    return Markup(", ").join(one.format(source_name(source), date) for source, date in dated)


def first_upper(text: str) -> str:
    return text if text.startswith("arXiv") else text[:1].upper() + text[1:]
