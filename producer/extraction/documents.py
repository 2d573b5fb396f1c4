"""Find papers in folders and in arXiv's bulk tar files, by the arXiv ids in their names."""

import os
import re
import tarfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from producer.errors import InputError
from producer.extraction import archive
from producer.files import open_input
from resolvers.identifiers import parse_arxiv_id

# "2309.06180v1.pdf", "arXiv-2309.06180v1.tar.gz", "hep-th9901001.gz", "hep-th_9901001.tar.gz",
# "hep-th/9901001.pdf", a browser's "2309.06180 (1).pdf", or no suffix, as curl saves a source.
PAPER_NAME = re.compile(
    r"(?:^|/)(?:arxiv[-_:. ]?)?"
    r"(?:(?P<new>\d{4}\.\d{4,5})"
    r"|(?P<archive>[a-z]+(?:-[a-z]+)?)(?:\.[a-z]{2})?(?:[-_/]|/pdf/\d{4}/)?(?P<old>\d{7}))"
    r"(?P<version>v\d{1,3})?(?: ?\(\d+\))?(?P<suffix>(?:\.[a-z]+)*)$",
    re.IGNORECASE | re.ASCII,
)
# Best first. A .bib comes last because it may hold entries that the paper does not cite.
SUFFIXES = (
    *(".tar.gz", ".tgz", ".tar", ".gz", "", ".tex", ".bbl", ".pdf", ".pdf.gz"),
    *(".grobid.tei.xml", ".tei.xml", ".xml", ".bib"),
)


class Document(NamedTuple):
    """`fallback` is another file of the same paper, tried if this one gives no list."""

    name: str
    content: bytes | Path
    arxiv_id: str | None = None
    version: int | None = None
    fallback: "Document | None" = None
    # For a member of a bulk file with no version in its name: its time, in microseconds.
    dated: int | None = None
    # Whether this is one paper's list, which has a limit on its length. With an id, it always is.
    is_paper: bool = False


class _PaperName(NamedTuple):
    arxiv_id: str
    version: int | None
    preference: int


def find_documents(paths: Iterable[str | Path]) -> Iterator[Document | InputError]:
    """Each paper under `paths`, and an error for each path that gives none or is damaged."""
    loose = []
    for path in map(Path, paths):
        if os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises where access is denied)
            yield from _or_error(_in_folder(path), f"{path}: no file is named by an arXiv id")
        elif not os.path.exists(path):  # noqa: PTH110
            yield InputError(f"{path}: no such file or folder")
        elif _parse_name(path.absolute().as_posix()):
            loose.append(path)
        elif _is_bulk(path):
            yield from _in_bulk_tar(path)
        else:
            yield InputError(f"{path}: not named by an arXiv id, as in 2309.06180v1.pdf")
    yield from _best_of_each_paper(loose)


def _or_error(
    found: Iterator[Document | InputError], message: str
) -> Iterator[Document | InputError]:
    yield next(found, InputError(message))
    yield from found


def _in_folder(folder: Path) -> Iterator[Document | InputError]:
    """Only names are gathered, so that pdf/ID.pdf and src/ID.gz count as one paper."""
    errors: list[OSError] = []
    papers, bulk = [], []
    for parent, _, names in os.walk(folder, onerror=errors.append):
        for path in (Path(parent, name) for name in names if not name.startswith(".")):
            if _parse_name(path.absolute().as_posix()):
                papers.append(path)
            elif _is_bulk(path):
                bulk.append(path)
    yield from (InputError(f"{error.filename}: {error.strerror}") for error in errors)
    for path in sorted(bulk):
        yield from _in_bulk_tar(path)
    yield from _best_of_each_paper(papers)


def _best_of_each_paper(paths: list[Path]) -> Iterator[Document]:
    papers = defaultdict(list)
    for path in paths:
        if name := _parse_name(path.absolute().as_posix()):
            papers[name.arxiv_id].append((name, path))
    for arxiv_id in sorted(papers):
        files = papers[arxiv_id]
        newest = max(name.version or 0 for name, _ in files)
        # A name without a version is arXiv's way to say the newest.
        current = [(name, path) for name, path in files if name.version in (newest, None)]
        current.sort(key=lambda file: (file[0].preference, not file[0].version, file[1]))
        document = None
        for name, path in reversed(current[: len(SUFFIXES)]):
            document = Document(str(path), path, arxiv_id, name.version, document)
        if document:
            yield document


def _is_bulk(path: Path) -> bool:
    return path.name.lower().endswith((".tar", ".tar.gz", ".tgz"))


def _in_bulk_tar(path: Path) -> Iterator[Document | InputError]:
    return _or_error(_bulk_members(path), f"{path}: holds no file named by an arXiv id")


def _bulk_members(path: Path) -> Iterator[Document | InputError]:
    try:
        with (
            open_input(path) as stream,
            tarfile.open(fileobj=stream, mode="r:", tarinfo=archive.StrictMember) as bulk,
        ):
            for inner, member in archive.members(bulk):
                if name := _parse_name(inner):
                    yield _bulk_member(f"{path}:{inner}", name, bulk, member)
    except tarfile.TarError:
        yield InputError(f"{path}: the archive is damaged or cut short")
    except InputError as error:
        yield error


def _bulk_member(
    label: str, name: _PaperName, bulk: tarfile.TarFile, member: tarfile.TarInfo
) -> Document | InputError:
    try:
        content = archive.read_member(bulk, member)
    except InputError as error:
        return InputError(f"{label}: {error}")
    dated = None if name.version else int(member.mtime * 1_000_000)
    return Document(label, content, name.arxiv_id, name.version, dated=dated)


def _parse_name(path: str) -> _PaperName | None:
    match = PAPER_NAME.search(path)
    if not match or match["suffix"].lower() not in SUFFIXES:
        return None
    bare = match["new"] or f"{match['archive']}/{match['old']}"
    parsed = parse_arxiv_id((bare + (match["version"] or "")).lower())
    return _PaperName(*parsed, SUFFIXES.index(match["suffix"].lower())) if parsed else None
