"""`override` and `suppress`."""

from typing import TYPE_CHECKING, Annotated

import typer

from producer.cli.app import WRITING, AsJson, command, finish
from producer.cli.terminal import say, say_json
from producer.errors import UsageError
lazy from producer.cli.reports import corpus

if TYPE_CHECKING:
    from producer.api import Producer


@command(*WRITING)
def override(
    producer: Producer,
    arxiv_id: Annotated[str | None, typer.Argument(metavar="ID")] = None,
    index: Annotated[
        int | None, typer.Argument(metavar="INDEX", help="The record's reference_index.")
    ] = None,
    work: Annotated[
        str | None, typer.Option(metavar="DOI_OR_ID", help="The work that the reference cites.")
    ] = None,
    no_match: Annotated[bool, typer.Option("--no-match", help="Link it to no work.")] = False,
    clear: Annotated[bool, typer.Option("--clear", help="Remove the override.")] = False,
    note: Annotated[str, typer.Option(metavar="TEXT", help="Why. The pages show it.")] = "",
    part: Annotated[
        int, typer.Option(min=1, metavar="N", help="Which of the entry's works is meant.")
    ] = 1,
    list_all: Annotated[bool, typer.Option("--list", help="List every override.")] = False,
    as_json: AsJson = False,
) -> None:
    """Correct the verdict on one reference.

    Example: producer override 2309.06180 12 --no-match --note "Another paper of this title."
    """
    if [work is not None, no_match, clear, list_all].count(True) != 1:
        raise UsageError("give exactly one of --work, --no-match, --clear and --list")
    if list_all:
        listed = producer.overrides(arxiv_id)
        if as_json:
            say_json(each._asdict() for each in listed)
        else:
            say(corpus.overrides(listed))
        return
    if arxiv_id is None or index is None:
        raise UsageError("name the paper and the reference: producer override ID INDEX ...")
    if clear:
        written, *failures = producer.clear_override(arxiv_id, index, part=part)
    else:
        written, *failures = producer.override(arxiv_id, index, work, note=note, part=part)
    done = "override removed" if clear else f"set to {work or 'no match'}"
    say([f"{arxiv_id} #{index}: {done}", corpus.written(len(written))])
    finish(*failures, sources_count=False)


@command(*WRITING)
def suppress(
    producer: Producer,
    arxiv_id: Annotated[str | None, typer.Argument(metavar="ID")] = None,
    clear: Annotated[bool, typer.Option("--clear", help="Publish the paper again.")] = False,
    list_all: Annotated[bool, typer.Option("--list", help="List the suppressed papers.")] = False,
) -> None:
    """Take a paper out of everything published.

    Example: producer suppress 2309.06180
    """
    if list_all:
        say(producer.suppressed())
        return
    if arxiv_id is None:
        raise UsageError("name the paper: producer suppress ID")
    written, *failures = producer.suppress(arxiv_id, clear=clear)
    say([f"{arxiv_id}: {'published again' if clear else 'suppressed'}"])
    say([corpus.written(len(written))])
    finish(*failures, sources_count=False)
