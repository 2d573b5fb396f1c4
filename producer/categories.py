"""The names that the `categories` setting accepts."""

from difflib import get_close_matches
from functools import cache
from importlib.resources import files

ALL_CATEGORIES = "all"


def canonical_category(given: str) -> str:
    """arXiv's spelling of a category: "CS.dc" is "cs.DC", and "cs.*" is "cs"."""
    name = ALL_CATEGORIES if given == "*" else given.lower().removesuffix(".*")
    known = _known_categories()
    if name in known:
        return known[name]
    near = get_close_matches(name, known, 1)
    hint = f"did you mean {known[near[0]]}?" if near else "use names such as cs.DC, cs or all"
    raise ValueError(f"arXiv has no category {given!r}; {hint}")


@cache
def _known_categories() -> dict[str, str]:
    names = [ALL_CATEGORIES]
    for line in files("producer").joinpath("arxiv_categories.txt").read_text().splitlines():
        if not line.startswith("#"):
            archive, *subjects = line.split()
            names += [archive, *(f"{archive}.{subject}" for subject in subjects)]
    return {name.lower(): name for name in names}
