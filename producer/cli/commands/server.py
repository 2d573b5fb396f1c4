"""`serve`."""

from typing import TYPE_CHECKING, Annotated

import typer

from producer.cli.app import command

if TYPE_CHECKING:
    from producer.api import Producer


@command()
def serve(
    producer: "Producer",
    port: Annotated[int, typer.Option(min=0, max=65535, metavar="N")] = 8000,
    host: Annotated[str, typer.Option(metavar="ADDRESS")] = "127.0.0.1",
) -> None:
    """Serve records and pages, read-only.

    Example: producer serve --port 8000
    """
    from producer.pages import server

    producer.check()
    server.serve(producer, host, port)
