"""Find papers in folders and in arXiv's bulk tar files, by the arXiv ids in their names."""

import os
import re
import tarfile
from collections import Counter, defaultdict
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
    *(".tar.gz", ".tgz", ".tar", ".gz", ".zip", "", ".tex", ".bbl", ".pdf", ".pdf.gz"),
    *(".grobid.tei.xml", ".tei.xml", ".xml", ".bib"),
)
# What the paper itself is called, where its folder holds several files of one format.
USUAL_NAMES = frozenset({"paper", "main", "ms", "manuscript", "article", "fulltext", "source"})


class Document(NamedTuple):
    """`fallback` is another file of the same paper, tried if this one gives no list."""

    name: str
    content: bytes | Path
    arxiv_id: str | None = None
    version: int | None = None
    fallback: Document | None = None
    # For a member of a bulk file with no version in its name: its time, in microseconds.
    dated: int | None = None
    # Whether this is one paper's list, which has a limit on its length. With an id, it always is.
    is_paper: bool = False


class _PaperName(NamedTuple):
    arxiv_id: str
    version: int | None
    preference: int


class SkippedFile(NamedTuple):
    """A file of a folder or a bulk file that is no paper's, as far as its name shows."""

    name: str


Found = Document | SkippedFile | InputError


def find_documents(paths: Iterable[str | Path]) -> Iterator[Found]:
    """Each paper under `paths`, each file left out, and an error for a path that gives no paper."""
    loose = []
    for path in map(Path, paths):
        if os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises where access is denied)
            yield from _or_error(_in_folder(path), f"{path}: no file is named by an arXiv id")
        elif not os.path.exists(path):  # noqa: PTH110
            yield InputError(f"{path}: no such file or folder")
        elif name := _name_of(path) or _name_by_folder(path):
            loose.append((name, path))
        elif _is_bulk(path):
            yield from _in_bulk_tar(path)
        else:
            yield InputError(f"{path}: not named by an arXiv id, as in 2309.06180v1.pdf")
    yield from _best_of_each_paper(loose)


def _or_error(found: Iterator[Found], message: str) -> Iterator[Found]:
    is_empty = True
    for item in found:
        is_empty &= isinstance(item, SkippedFile)
        yield item
    if is_empty:
        yield InputError(message)


def _in_folder(folder: Path) -> Iterator[Found]:
    """Only names are gathered, so that pdf/ID.pdf and src/ID.gz count as one paper."""
    errors: list[OSError] = []
    papers: list[tuple[_PaperName, Path]] = []
    bulk: list[Path] = []
    for parent, subfolders, names in os.walk(folder, onerror=errors.append):
        subfolders[:] = [name for name in subfolders if not name.startswith(".")]
        paths = [Path(parent, name) for name in sorted(names) if not name.startswith(".")]
        named = {path: name for path in paths if (name := _name_of(path))}
        if paper := _name_of(Path(parent)):
            named |= _in_papers_folder([path for path in paths if path not in named])
            if any(path.suffix.lower() == ".tex" for path in paths):
                # A LaTeX project is read as a whole, so none of its files is left out.
                papers.append((paper._replace(preference=SUFFIXES.index("")), Path(parent)))
                paths, subfolders[:] = [], []
        papers += [(name, path) for path, name in named.items()]
        for path in paths:
            if path in named:
                continue
            if _is_bulk(path) and not paper:
                bulk.append(path)
            else:
                yield SkippedFile(str(path))
    yield from (InputError(f"{error.filename}: {error.strerror}") for error in errors)
    for path in sorted(bulk):
        yield from _in_bulk_tar(path)
    yield from _best_of_each_paper(papers)


def _in_papers_folder(paths: list[Path]) -> dict[Path, _PaperName]:
    """Which files of a folder named by an id are the paper, and not its figures or supplement."""
    named = {path: name for path in paths if (name := _name_by_folder(path))}
    of_each_format = Counter(name.preference for name in named.values())
    tex_names = {path.stem.lower() for path in paths if path.suffix.lower() == ".tex"}
    return {
        path: name
        for path, name in named.items()
        if path.suffix.lower() != ".tex"
        and (
            path.name.lower().partition(".")[0] in USUAL_NAMES
            or (of_each_format[name.preference] == 1 and not tex_names)
            or (path.stem.lower() in tex_names and len(tex_names) == 1)
        )
    }


def _name_of(path: Path) -> _PaperName | None:
    return _parse_name(path.absolute().as_posix())


def _name_by_folder(path: Path) -> _PaperName | None:
    """The name that "2309.06180/paper.pdf" has from its folder."""
    suffixes = [suffix for suffix in SUFFIXES if suffix and path.name.lower().endswith(suffix)]
    name = _name_of(path.absolute().parent)
    if not (name and suffixes):
        return None
    return name._replace(preference=SUFFIXES.index(max(suffixes, key=len)))


def _best_of_each_paper(found: list[tuple[_PaperName, Path]]) -> Iterator[Document]:
    """Each paper's best file, with its others as fallbacks."""
    papers = defaultdict(list)
    for name, path in found:
        papers[name.arxiv_id].append((name, path))
    for arxiv_id in sorted(papers):
        files = papers[arxiv_id]
        newest = max(name.version or 0 for name, _ in files)
        # A name without a version is arXiv's way to say the newest.
        current = sorted(
            (name.preference, not name.version, path, name.version)
            for name, path in files
            if name.version in (newest, None)
        )
        document = None
        for _, _, path, version in reversed(current[: len(SUFFIXES)]):
            document = Document(str(path), path, arxiv_id, version, document)
        if document:
            yield document


def _is_bulk(path: Path) -> bool:
    return path.name.lower().endswith((".tar", ".tar.gz", ".tgz"))


def _in_bulk_tar(path: Path) -> Iterator[Found]:
    return _or_error(_bulk_members(path), f"{path}: holds no file named by an arXiv id")


def _bulk_members(path: Path) -> Iterator[Found]:
    try:
        with (
            open_input(path) as stream,
            tarfile.open(fileobj=stream, mode="r:", tarinfo=archive.StrictMember) as bulk,
        ):
            for inner, member in archive.members(bulk):
                if name := _parse_name(inner):
                    yield _bulk_member(f"{path}:{inner}", name, bulk, member)
                else:
                    yield SkippedFile(f"{path}:{inner}")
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
