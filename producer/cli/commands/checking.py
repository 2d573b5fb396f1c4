"""`resolve`: checking the references of manuscripts and bibliographies."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NamedTuple

import typer

from producer.cli.app import AsJson, command, finish
from producer.cli.terminal import log, say, say_json
from producer.errors import InputError, UsageError
lazy from producer.cli.commands.extract import read_named_files
lazy from producer.cli.reports import cited_works as terminal
lazy from producer.cli.reports.json_fields import answer_fields
lazy from producer.details.labels import counted
lazy from producer.details.summary import FAULTS, Summary
lazy from producer.pages.report import report_page

if TYPE_CHECKING:
    from producer.api import Producer
    from producer.pipeline.commands.answers import Answer
    from producer.record.format import Json
    from resolvers.model.reference import Reference


class _Entry(NamedTuple):
    """One entry of one of the files."""

    file: str
    file_number: int
    reference_index: int
    reference: Reference


@command("offline")
def resolve(
    producer: Producer,
    files: Annotated[list[str], typer.Argument(metavar="FILE...", help="- is standard input.")],
    as_json: AsJson = False,
    fail_on: Annotated[
        list[str] | None,
        typer.Option(
            metavar="KINDS",
            help="Exit with 1 on any of: retracted, findings, unresolved, unchecked.",
        ),
    ] = None,
    report: Annotated[
        Path | None, typer.Option("--html", metavar="FILE", help="Also write a report.")
    ] = None,
) -> None:
    """Check the references of a manuscript.

    Lists retractions first, then fields that contradict the cited work, then what did not match.
    Reads whatever `extract` reads, and writes no record.

    Example: producer resolve refs.bib --fail-on retracted,findings --html report.html
    """
    kinds = _kinds(fail_on or [])
    if report:
        _check_report_path(report)
    entries, unread = _read_entries(files)
    if not entries:
        return finish(unread, {}, sources_count=False)

    answers, _, failed_sources = producer.resolve([entry.reference for entry in entries])
    details = [
        _cited_works(entry, answer, name_file=len(files) > 1)
        for entry, answer in zip(entries, answers, strict=True)
    ]
    summary = Summary(cited for cited_works in details for cited in cited_works)

    # Before printing, so that a reader who closes the pipe early still gets the report.
    unwritten = {}
    if report:
        read = list(dict.fromkeys(entry.file for entry in entries))
        unwritten = _write(report, report_page(summary, read, unread, failed_sources))
    if as_json:
        say_json(map(answer_fields, answers, details, strict=True))
    else:
        say(terminal.grouped(summary))
        say(terminal.totals(summary))
        say([f"Report: {report}"] if report and not unwritten else [])
    failed = _log_faults(kinds, summary.cited_works)
    finish(unread | unwritten, failed_sources, sources_count=False)
    raise typer.Exit(int(failed))


def _kinds(given: list[str]) -> list[str]:
    """The kinds that --fail-on names. A misspelt one must not let a CI job pass."""
    kinds = ",".join(given).lower().replace(",", " ").split()
    unknown = [kind for kind in kinds if kind not in FAULTS]
    if unknown or (given and not kinds):
        name = unknown[0] if unknown else ""
        raise UsageError(f"--fail-on does not know {name!r}; choose from {', '.join(FAULTS)}")
    return list(dict.fromkeys(kinds))


def _check_report_path(path: Path) -> None:
    # `resolve --html a.bib b.bib` would otherwise write the report over a.bib.
    if path.is_file() and path.stat().st_size and path.suffix.lower() not in (".html", ".htm"):
        raise UsageError(f"--html would replace {path}; name the report, as in --html report.html")
    if path.is_dir() or str(path) == "-":
        raise UsageError(f"--html needs a file's name, as in --html report.html, not {path}")


def _read_entries(files: list[str]) -> tuple[list[_Entry], dict[str, str]]:
    """The entries of all files in order, and the cause for each file that gave none."""
    entries, unread = [], {}
    for file_number, (name, outcome) in enumerate(read_named_files(files), 1):
        if isinstance(outcome, InputError):
            unread[name] = str(outcome)
        else:
            numbered = enumerate(outcome.references, 1)
            entries += [_Entry(name, file_number, *each) for each in numbered]
    return entries, unread


def _cited_works(entry: _Entry, answer: Answer, name_file: bool) -> list[Json]:
    """The details of each work that the entry cites, numbered by its place in its own file."""
    place: Json = {"reference_index": entry.reference_index}
    if name_file:
        place |= {"file": entry.file, "file_number": entry.file_number}
    return [each.details | place for each in (answer, *answer.further_works)]


def _write(path: Path, content: bytes) -> dict[str, str]:
    """Write the report. A failure is returned, so that the results are still printed."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    except OSError as error:
        return {str(path): f"cannot write the report: {error.strerror}"}
    return {}


def _log_faults(kinds: list[str], cited_works: list[Json]) -> bool:
    """Say how many cited works are of each kind that fails the check, and whether any is."""
    counts = {kind: sum(map(FAULTS[kind], cited_works)) for kind in kinds}
    for kind, count in counts.items():
        if count:
            extra = {"event": "check_failed", "kind": kind, "count": count}
            log.error("--fail-on %s: %s", kind, counted(count, "reference"), extra=extra)
    return any(counts.values())
