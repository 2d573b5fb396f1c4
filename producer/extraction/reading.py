"""Read one document, in whichever process, so that any failure is that document's alone."""

from producer.errors import InputError
from producer.extraction.reference_list import ReferenceList
lazy from producer.extraction.formats import extract_references


def read_document(data: bytes, name: str, is_paper: bool) -> ReferenceList | InputError:
    try:
        return extract_references(data, name, is_paper)
    except InputError as error:
        return error
    except MemoryError:
        return InputError("reading it needs more memory than is allowed")
    except Exception as error:  # noqa: BLE001 (one odd paper must not end a run over a corpus)
        return InputError(f"the reader failed on it: {error!r:.200}")
