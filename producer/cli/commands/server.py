"""`serve`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from producer.cli.app import command
from producer.errors import StoreError
lazy from producer import example
lazy from producer.pages.listening import listen
lazy from producer.pages.server import create_app

if TYPE_CHECKING:
    from producer.api import Producer


@command()
def serve(
    producer: Producer,
    port: Annotated[int, typer.Option(min=0, max=65535, metavar="N")] = 8000,
    host: Annotated[str, typer.Option(metavar="ADDRESS")] = "127.0.0.1",
) -> None:
    """Serve records and pages, read-only.

    Example: producer serve --port 8000
    """
    _point_to_the_demo(producer)
    producer.check()
    listen(create_app(producer), host, port)


def _point_to_the_demo(producer: Producer) -> None:
    """Someone who has only run the demo has no database yet, and wants to see the demo's."""
    path = producer.database.path
    if path is None or path.exists():
        return
    for parent in (Path(), producer.settings.output_dir):
        if (parent / example.FOLDER / example.DATABASE).is_file():
            command_line = example.serve_command(parent / example.FOLDER)
            raise StoreError(f"there is no database at {path}; to see the demo, run {command_line}")
