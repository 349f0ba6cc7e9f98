"""The operator's configuration file: the only place that says what may run and where the site may connect."""

import os
import tomllib
from pathlib import Path

import msgspec
from msgspec import Struct

from harnesslab.errors import Refusal
from harnesslab.local.home import Home


class Harness(Struct, forbid_unknown_fields=True):
    python: str
    """The interpreter of the environment that it is installed in."""
    path: str = ""
    """Its checkout, where it has one."""


class Config(Struct, forbid_unknown_fields=True):
    harnesses: dict[str, Harness] = {}


def config_path() -> Path:
    return Path(os.environ.get("HARNESSLAB_CONFIG") or Home.from_environment().path / "config.toml")


def load_config() -> Config:
    """Read afresh each time, so an edit needs no restart."""
    path = config_path()
    try:
        return msgspec.convert(tomllib.loads(path.read_text(encoding="utf-8-sig")), Config)
    except FileNotFoundError:
        if os.environ.get("HARNESSLAB_CONFIG"):
            raise Refusal(f"HARNESSLAB_CONFIG names {path}, which does not exist.") from None
        return Config()
    except (OSError, ValueError, msgspec.ValidationError) as error:
        raise Refusal(f"{path} cannot be used: {error}.") from error
