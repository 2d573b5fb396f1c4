import sys

import pytest

from producer import cli
from tests.site import Site


@pytest.fixture
def site(tmp_path):
    with Site(f"sqlite:///{tmp_path}/a.db", tmp_path) as site:
        yield site


@pytest.fixture
def run(site, monkeypatch, capsys):
    """Runs the command in this process; gives its exit code, stdout and stderr."""
    monkeypatch.chdir(site.folder)
    monkeypatch.setattr(cli, "tune_collector", lambda: None)
    monkeypatch.setattr(cli.gc, "freeze", lambda: None)
    for name in ("handlers", "propagate", "level"):
        monkeypatch.setattr(cli.log, name, getattr(cli.log, name))

    def run(*arguments):
        for name, value in site.environment.items():
            monkeypatch.setenv(name, value)
        monkeypatch.setattr(sys, "argv", ["producer", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            cli.main()
        return stop.value.code, *capsys.readouterr()

    return run
