"""The `WorkKind` that each source's or file format's own name for a type stands for."""

import json

from resolvers.model.kinds import WorkKind
from resolvers.text.word_lists import WORDS_FOLDER

_TYPE_NAMES = json.loads((WORDS_FOLDER / "work_kinds.json").read_bytes())
# For example, KINDS_BY_TYPE["bibtex"]["phdthesis"] is "thesis".
KINDS_BY_TYPE: dict[str, dict[str, str]] = {
    source: {name: WorkKind(kind).value for kind, names in kinds.items() for name in names}
    for source, kinds in _TYPE_NAMES.items()
}
# CSL that comes from doi.org keeps Crossref's type names.
KINDS_BY_TYPE["csl"] = KINDS_BY_TYPE["crossref"] | KINDS_BY_TYPE["csl"]
