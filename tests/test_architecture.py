import ast
import tomllib
from functools import cache
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
SOURCES = [*ROOT.glob("producer/**/*.py"), *ROOT.glob("resolvers/**/*.py")]


@cache
def imports(path):
    names = []
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            names += [f"{node.module}.{alias.name}" for alias in node.names]
    return names


@pytest.mark.parametrize(
    ("module", "allowed_in"),
    [
        ("producer", ["producer/"]),
        ("sqlalchemy", ["producer/store/"]),
        ("httpx", ["producer/sources/"]),
        ("producer.sources", ["producer/sources/", "producer/store/", "producer/pipeline/"]),
        ("producer.store", ["producer/store/", "producer/pipeline/", "producer/api.py"]),
        (
            "producer.pipeline",
            ["producer/pipeline/", "producer/api.py", "producer/cli/", "producer/example/"],
        ),
        ("producer.cli", ["producer/cli/", "producer/__main__.py"]),
    ],
)
def test_a_module_is_imported_only_where_it_belongs(module, allowed_in):
    users = [
        path.relative_to(ROOT).as_posix()
        for path in SOURCES
        if any(f"{name}.".startswith(f"{module}.") for name in imports(path))
    ]
    assert users
    assert [user for user in users if not user.startswith(tuple(allowed_in))] == []


def test_every_package_is_listed_for_the_wheel():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    assert {".".join(path.parent.relative_to(ROOT).parts) for path in SOURCES} <= set(listed)
