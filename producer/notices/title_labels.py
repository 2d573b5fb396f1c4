"""The event that a publisher's label on a title, such as "RETRACTED:", announces."""

from typing import NamedTuple

from producer.notices.events import EventType
from producer.notices.remarks import Code, Remark, remark
from resolvers.text.title_labels import find_label


class LabelledEvent(NamedTuple):
    type: EventType
    remark: Remark


def labelled_event(title: str | None) -> LabelledEvent | None:
    label = find_label(title) if title else None
    if not label:
        return None
    words = label[0].partition(".")[0].strip("[]()* ")
    if "retract" in words.lower():
        kind = EventType.RETRACTION
    else:
        kind = EventType.WITHDRAWAL if "withdrawn" in words.lower() else EventType.REMOVAL
    return LabelledEvent(kind, remark(Code.TITLE_LABEL, words))
