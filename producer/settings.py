"""Settings: flags first, then PRODUCER_* variables, then a TOML file."""

import os
import re
import tomllib
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field, SecretStr, ValidationError
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from producer.categories import canonical_category
from producer.errors import InputError, UsageError
from producer.files import decode_text, open_input

PREFIX = "PRODUCER_"
DEFAULT_FILE = Path("producer.toml")

Address = Annotated[str, Field(pattern=r"^https?://\S+$")]
Names = Annotated[
    tuple[str, ...],
    NoDecode,
    BeforeValidator(lambda given: re.findall(r"[^\s,;]+", given) if type(given) is str else given),
]
Categories = Annotated[
    Names, AfterValidator(lambda names: tuple(dict.fromkeys(map(canonical_category, names))))
]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix=PREFIX, env_ignore_empty=True, extra="forbid", frozen=True
    )

    database_url: str = Field("sqlite:///producer.db", repr=False)
    output_dir: Annotated[Path, AfterValidator(Path.expanduser)] = Path("records")
    html: bool = False
    offline: bool = False
    contact_email: SecretStr | None = None
    crossref_api_key: SecretStr | None = None
    openalex_api_key: SecretStr | None = None

    categories: Categories = ()
    refresh_max_hours: float = Field(6, gt=0, le=24 * 365)
    papers_per_refresh: int | None = Field(None, ge=0)
    backlog_max_age_days: float = Field(7, gt=0, le=36500)
    receipt_max_age_days: float = Field(7, ge=0, le=36500)
    miss_max_age_days: float = Field(30, ge=0, le=36500)
    min_title_similarity: float | None = Field(None, ge=50, le=100)
    workers: int | None = Field(None, ge=1)
    scheduler: str | None = None

    arxiv_url: Address = "https://export.arxiv.org"
    arxiv_oai_url: Address = "https://oaipmh.arxiv.org/oai"
    crossref_url: Address = "https://api.crossref.org"
    datacite_url: Address = "https://api.datacite.org"
    doi_url: Address = "https://doi.org"
    openalex_url: Address = "https://api.openalex.org"
    retraction_watch_url: Address = (
        "https://gitlab.com/crossref/retraction-watch-data/-/raw/main/retraction_watch.csv"
    )
    timeout_seconds: float = Field(30, gt=0)
    paced: bool = True


SERVICES = [name.removesuffix("_url") for name in Settings.model_fields if name.endswith("_url")]


def load_settings(file: Path | None = None, **flags: Any) -> Settings:
    """Flags that are None were not given."""
    _refuse_misspelt_variables()
    if file is None and (named := os.environ.get(f"{PREFIX}CONFIG")):
        file = Path(named)
    from_file = _read_file(file or DEFAULT_FILE) if file or DEFAULT_FILE.exists() else {}
    values = {k: v for k, v in from_file.items() if not os.environ.get(PREFIX + k.upper())}
    values |= {name: value for name, value in flags.items() if value is not None}
    try:
        return Settings(**values)
    except ValidationError as error:
        # The value is left out: it may be a secret.
        problems = (
            f"setting {fault['loc'][0]}: {fault['msg'].removeprefix('Value error, ')}"
            for fault in error.errors()
        )
        raise UsageError("; ".join(problems)) from None


def _read_file(path: Path) -> dict[str, Any]:
    try:
        with open_input(path) as stream:
            table = tomllib.loads(decode_text(stream.read()))
    except (InputError, tomllib.TOMLDecodeError) as error:
        raise UsageError(f"cannot read the settings file {path}: {error}") from None
    values = {name.lower().replace("-", "_"): value for name, value in table.items()}
    for name in values.keys() - Settings.model_fields.keys():
        hint = f"; did you mean {near}?" if (near := _nearest(name, 0.6)) else ""
        raise UsageError(f"{path}: unknown setting {name}{hint}")
    return values


def _refuse_misspelt_variables() -> None:
    # Only near misses: Kubernetes, for one, sets PRODUCER_PORT and PRODUCER_SERVICE_HOST.
    for variable in os.environ:
        name = variable.removeprefix(PREFIX).lower()
        unknown = variable.startswith(PREFIX) and name not in Settings.model_fields
        if unknown and (near := _nearest(name, 0.75)):
            raise UsageError(f"unknown setting {variable}; did you mean {PREFIX}{near.upper()}?")


def _nearest(name: str, likeness: float) -> str | None:
    return next(iter(get_close_matches(name, Settings.model_fields, 1, likeness)), None)
