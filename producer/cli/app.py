"""The application, and the options that every command shares."""

from annotationlib import Format
from collections.abc import Callable, Mapping
from functools import wraps
from inspect import Parameter, signature
from pathlib import Path
from typing import Annotated, Any
lazy from importlib.metadata import version

import typer
from typer.core import TyperGroup

from producer.cli.terminal import log, progress, say, set_up_logging
lazy from producer.api import Producer
lazy from producer.settings import load_settings

# As a newcomer meets them: one paper, then a corpus, then corrections and set-up.
_COMMAND_ORDER = (
    *("demo", "resolve", "build", "serve", "explain", "extract", "verify"),
    *("import", "sync", "refresh", "backfill", "status", "changes", "export"),
    *("override", "suppress", "migrate"),
)


class _OrderedCommands(TyperGroup):
    def list_commands(self, ctx: Any) -> list[str]:
        places = {name: place for place, name in enumerate(_COMMAND_ORDER)}
        return sorted(self.commands, key=lambda name: places.get(name, len(places)))


app = typer.Typer(
    cls=_OrderedCommands,
    help="Citation records for arXiv papers. New here? Run `producer demo`.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _print_version(wanted: bool) -> None:
    if wanted:
        say([f"producer {version('producer')}"])
        raise typer.Exit


@app.callback()
def _options_before_a_command(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version and exit.")
    ] = False,
) -> None:
    pass


AsJson = Annotated[bool, typer.Option("--json", help="Print JSON, for programs.")]

# Flags that stand for the setting of the same name.
_FLAGS: dict[str, tuple[Any, str, str]] = {
    "config": (Path, "FILE", "Settings file [default: producer.toml, if there is one]."),
    "database_url": (str, "URL", "sqlite:///FILE or postgresql://USER@HOST/NAME."),
    "output_dir": (Path, "FOLDER", "Where records are written [default: records]."),
    "html": (bool, "", "Write pages beside each record."),
    "offline": (bool, "", "Ask no outside service."),
    "workers": (int, "N", "Local processes [default: one per core]."),
    "scheduler": (str, "ADDRESS", "Run batches on this Dask cluster."),
    "log_json": (bool, "", "Log one JSON object a line, to stderr."),
    "verbose": (bool, "", "Log each stage."),
}
_EVERYWHERE = ("config", "database_url", "log_json", "verbose")
WRITING = ("output_dir", "html", "offline", "workers", "scheduler")


def command(*flags: str, name: str | None = None) -> Callable[[Callable[..., None]], None]:
    """Register a command whose first parameter is a `Producer`, set up from these flags."""

    def register(function: Callable[..., None]) -> None:
        shared = (*flags, *_EVERYWHERE)

        @wraps(function)
        def run(**given: Any) -> None:
            chosen = {flag: given.pop(flag) for flag in shared}
            set_up_logging(as_json=chosen.pop("log_json"), verbose=chosen.pop("verbose"))
            settings = load_settings(chosen.pop("config"), **chosen)
            with Producer(settings, progress) as producer:
                function(producer, **given)

        # `Producer` is imported only when the command runs, so its annotation stays a name.
        declared = signature(function, annotation_format=Format.FORWARDREF)
        _, *own = declared.parameters.values()
        parameters = [*own, *map(_parameter, shared)]
        run.__signature__ = declared.replace(parameters=parameters)  # type: ignore[attr-defined]
        run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        app.command(name)(run)

    return register


def finish(papers: Mapping[str, str], sources: Mapping[str, str], *, sources_count: bool) -> None:
    """Report what failed, and exit with 1 if that makes the command a failure."""
    for source, cause in sources.items():
        log.warning(
            "%s could not be asked, so nothing new is claimed from it: %s",
            source,
            cause.removeprefix(f"{source}: "),
            extra={"event": "source_failed", "source": source},
        )
    for paper, cause in papers.items():
        log.error("%s: %s", paper, cause, extra={"event": "paper_failed", "paper": paper})
    if papers or (sources and sources_count):
        raise typer.Exit(1)


def _parameter(name: str) -> Parameter:
    kind, metavar, text = _FLAGS[name]
    option = typer.Option(f"--{name.replace('_', '-')}", metavar=metavar or None, help=text)
    annotation: Any = Annotated[kind | None, option]
    return Parameter(name, Parameter.KEYWORD_ONLY, default=None, annotation=annotation)
