"""The label that a publisher puts on the title of a paper that it has taken back."""

from producer.notices.events import EventType
from resolvers.text.title_labels import find_label


def labelled_event(title: str | None) -> tuple[EventType, str] | None:
    """The type of event that the title's label announces, and the evidence in words."""
    label = find_label(title) if title else None
    if not label:
        return None
    words = label[0].partition(".")[0].strip("[]()* ")
    reason = f'The title is labelled "{words}".'
    if "retract" in words.lower():
        return EventType.RETRACTION, reason
    return EventType.WITHDRAWAL if "withdrawn" in words.lower() else EventType.REMOVAL, reason
