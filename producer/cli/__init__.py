"""The `producer` command. Commands import what they need when run, so that --help is quick."""

import gc
import os
import sys

from producer.cli.app import app
from producer.cli.commands import (
    build,
    changes,
    checking,
    corpus,
    corrections,
    export,
    extract,
    feeds,
    importing,
    nightly,
    papers,
    server,
)
from producer.cli.terminal import log, set_up_logging
from producer.collector import tune_collector
from producer.errors import ProducerError, UsageError

# Importing a module of commands registers them.
__all__ = [
    "app",
    "build",
    "changes",
    "checking",
    "corpus",
    "corrections",
    "export",
    "extract",
    "feeds",
    "importing",
    "main",
    "nightly",
    "papers",
    "server",
]


def main() -> None:
    tune_collector()
    set_up_logging(as_json=False, verbose=False)
    if sys.stdout is None:
        sys.exit("error: standard output is closed; to discard it, use >/dev/null")
    try:
        app(prog_name="producer")
    except ProducerError as error:
        log.error("%s", error, extra={"event": "command_failed"})
        sys.exit(2 if isinstance(error, UsageError) else 1)
    except OSError as error:
        log.error("%s", error, extra={"event": "command_failed"})
        # Standard output may be what failed; flushing it at exit would fail again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
    finally:
        # Spares Python a last scan of every object, a tenth of a short command's time.
        gc.freeze()
