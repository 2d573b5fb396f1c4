import gc
import weakref

from producer.record.assemble import assemble_records
from producer.store.papers.output.snapshot import read_facts
from tests.site import cite


def test_a_batch_is_freed_without_the_garbage_collector(site):
    site.load_lists({"2401.00001": [cite("Internal waves over a drowned atoll")]})
    site.refresh()
    with site.database.read() as connection:
        facts = read_facts(connection, ["2401.00001"])
    still_held = weakref.ref(facts)
    gc.disable()
    try:
        assert len(list(assemble_records(facts, 0))) == 1
        del facts
        assert still_held() is None
    finally:
        gc.enable()
