import re
from pathlib import Path

import pytest

from producer.errors import UsageError
from producer.settings import Settings, load_settings

ROOT = Path(__file__).parents[2]


@pytest.fixture
def file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path / "producer.toml"


def test_flags_come_before_variables_and_variables_before_the_file(file, monkeypatch):
    file.write_text('workers = 1\noffline = true\noutput_dir = "file"')
    monkeypatch.setenv("PRODUCER_WORKERS", "2")
    monkeypatch.setenv("PRODUCER_OUTPUT_DIR", "variable")
    monkeypatch.setenv("PRODUCER_CATEGORIES", "cs.DC, hep-th")
    settings = load_settings(workers=3, offline=None)
    assert (settings.workers, settings.output_dir.name, settings.offline) == (3, "variable", True)
    assert settings.categories == ("cs.DC", "hep-th")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_saved_on_windows_reads_the_same(file, encoding):
    file.write_bytes('# Réglages\r\n\r\nOutput-Dir = "données"\r\n'.encode(encoding))
    assert load_settings().output_dir.name == "données"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("ofline = true", "unknown setting ofline; did you mean offline"),
        ("workers = 0", "setting workers"),
        ('crossref_url = "api.crossref.org"', "setting crossref_url"),
        ("offline = yes", "line 1"),
        ('categories = ["hep-th", "math.AGG"]', "no category 'math.AGG'; did you mean math.AG"),
        ('categories = "quantph"', "no category 'quantph'; did you mean quant-ph"),
        ('categories = "zoology"', "no category 'zoology'; use names such as"),
    ],
)
def test_a_wrong_file_is_named(file, text, message):
    file.write_text(text)
    with pytest.raises(UsageError, match=message):
        load_settings()


@pytest.mark.parametrize(
    ("given", "categories"),
    [("ALL", ("all",)), ("cs.*, CS", ("cs",)), ("math.ag;Hep-Th", ("math.AG", "hep-th"))],
)
def test_categories_get_arxivs_spelling(file, monkeypatch, given, categories):
    monkeypatch.setenv("PRODUCER_CATEGORIES", given)
    assert load_settings().categories == categories


def test_a_misspelt_variable_is_named_and_a_foreign_one_ignored(file, monkeypatch):
    for foreign in ("PORT", "SERVICE_HOST", "COMMAND"):
        monkeypatch.setenv(f"PRODUCER_{foreign}", "x")
    load_settings()
    monkeypatch.setenv("PRODUCER_DATABSE_URL", "x")
    with pytest.raises(
        UsageError, match="PRODUCER_DATABSE_URL; did you mean PRODUCER_DATABASE_URL"
    ):
        load_settings()


def test_the_example_file_and_the_manual_have_every_setting(file):
    example = (ROOT / "config" / "producer.example.toml").read_text()
    file.write_text(re.sub(r"(?m)^# (\w+ = )", r"\1", example))
    assert load_settings().model_fields_set == set(Settings.model_fields)
    manual = (ROOT / "docs" / "settings.md").read_text()
    assert [name for name in Settings.model_fields if f"`{name}`" not in manual] == []
