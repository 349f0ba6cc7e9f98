"""The operator's configuration file: the only place that says what may run and where the site may connect."""

import os
import re
import tomllib
from pathlib import Path
from typing import Annotated
from urllib.parse import urlsplit

import msgspec
from msgspec import Meta, Struct

from harnesslab.errors import Refusal
from harnesslab.local.home import Home


class Harness(Struct, forbid_unknown_fields=True):
    python: str
    """The interpreter of the environment that it is installed in."""
    path: str = ""
    """Its checkout, where it has one."""
    tasks: list[str] = []
    """For Inspect: the tasks that admins may launch."""
    sandbox_url: str = ""
    """For MCP-Atlas: where its MCP servers listen."""
    disposable_host: bool = False
    """For LiveMCPBench: its agent may write files and run commands on this host."""


class Endpoint(Struct, forbid_unknown_fields=True):
    """An OpenAI-compatible API."""

    base_url: str
    key_env: str = ""
    """The name of the environment variable that holds its key. Empty where it needs none."""
    models: list[str] = []
    """The models that admins may pick."""
    concurrency: Annotated[int, Meta(ge=1, le=256)] = 8
    timeout: Annotated[float, Meta(gt=0, le=3600)] = 120
    """Seconds for one request."""

    def __post_init__(self) -> None:
        _check_address("base_url", self.base_url)
        _check_key_env(self.key_env)

    def key(self) -> str:
        """Empty where it needs none."""
        return _key_in(self.key_env)


class McpServer(Struct, forbid_unknown_fields=True):
    """A source of tools for Tool-Veritas: a program that speaks on stdio, or a Streamable HTTP address."""

    command: list[str] = []
    env: list[str] = []
    """The names of the environment variables that the program is given, beyond PATH, HOME and the like."""
    url: str = ""
    key_env: str = ""
    """The name of the environment variable that holds its bearer token."""
    reset: str = ""
    """Its tool that restores the starting state. It is called before each attempt and hidden from the agent."""
    read_only: list[str] = []
    """Tools that change nothing, beyond those that the server marks so."""
    timeout: Annotated[float, Meta(gt=0, le=3600)] = 30
    """Seconds for one call."""

    def __post_init__(self) -> None:
        if bool(self.command) == bool(self.url):
            raise ValueError("an MCP server needs either a command or a url")
        if self.url:
            _check_address("url", self.url)
            if not self.reset:
                raise ValueError("an MCP server with a url needs a reset tool, so that each attempt starts fresh")
        _check_key_env(self.key_env)

    def key(self) -> str:
        return _key_in(self.key_env)


class Veritas(Struct, forbid_unknown_fields=True):
    suites: dict[str, str] = {}
    """Folders of tasks that admins may launch, by name."""


def _check_address(setting: str, address: str) -> None:
    """The message does not repeat the value, which may hold a key."""
    url = urlsplit(address)
    if url.scheme not in ("http", "https") or not url.hostname or "@" in url.netloc or url.query or url.fragment:
        raise ValueError(f"{setting} must be an http or https address with no password or query in it")


def _check_key_env(name: str) -> None:
    if not re.fullmatch(r"([A-Z_][A-Z0-9_]*)?", name):
        raise ValueError("key_env must be the name of an environment variable, in capitals, and never the key")


def _key_in(variable: str) -> str:
    if not variable:
        return ""
    key = os.environ.get(variable, "").strip()
    if not re.fullmatch(r"[!-~]+", key):
        raise Refusal(f"The environment variable {variable} must hold this endpoint's key.")
    return key


class Config(Struct, forbid_unknown_fields=True):
    endpoints: dict[str, Endpoint] = {}
    harnesses: dict[str, Harness] = {}
    mcp: dict[str, McpServer] = {}
    veritas: Veritas = msgspec.field(default_factory=Veritas)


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


def endpoint_named(name: str, model: str | None = None) -> Endpoint:
    """With `model`, also checks that the operator offers it there."""
    endpoints = load_config().endpoints
    if name not in endpoints:
        raise Refusal(f"No endpoint is named {name!r}; the configuration file has {', '.join(endpoints) or 'none'}.")
    endpoint = endpoints[name]
    if model is not None and model not in endpoint.models:
        raise Refusal(f"The endpoint {name} has no model {model!r}; it lists {', '.join(endpoint.models) or 'none'}.")
    return endpoint
