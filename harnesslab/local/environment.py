"""Turns the operator's environment variables into settings, refusing values that cannot work."""

import os
import re
from importlib.util import find_spec
from typing import Any
from urllib.parse import urlsplit

import environ

from harnesslab.errors import Refusal
from harnesslab.local import postgres
from harnesslab.local.home import Home

_MOST_PROCESSES = 64
_ESCAPES = "with any / ? or # in the password written as %2F %3F or %23"


def database_settings(url: str, home: Home) -> dict[str, Any]:
    shared = {"ENGINE": "django.db.backends.postgresql", "CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True}
    if not url:
        socket = {"HOST": str(home.postgres_sockets), "PORT": postgres.PORT}
        return shared | socket | {"NAME": postgres.NAME, "USER": postgres.NAME}
    refusal = Refusal(f"DATABASE_URL must look like postgres://user:password@host:5432/name, {_ESCAPES}.")
    if not url.startswith(("postgres://", "postgresql://")):
        raise refusal
    try:
        parsed = environ.Env.db_url_config(url)
    except ValueError:
        raise refusal from None
    if not parsed.get("NAME") or "@" in parsed["NAME"]:
        raise refusal
    return parsed | shared | {"OPTIONS": {"connect_timeout": 10} | parsed.get("OPTIONS", {})}


def broker_url(url: str, home: Home) -> str:
    scheme, _, rest = (url or f"unix://{home.broker_socket}").partition("://")
    refusal = Refusal(f"REDIS_URL must look like redis://:password@host:6379/0, {_ESCAPES}.")
    try:
        parts = urlsplit(url)
        parts.port  # noqa: B018 - raises where it is no number
    except ValueError:
        raise refusal from None
    over_tcp = scheme in ("redis", "rediss") and parts.hostname and re.fullmatch(r"/?\d*", parts.path)
    if not over_tcp and scheme not in ("unix", "redis+socket"):
        raise refusal
    return f"redis+socket://{rest}" if scheme == "unix" else url


def storage_settings(url: str, home: Home) -> dict[str, Any]:
    if not url:
        return {"BACKEND": "harnesslab.storage.DurableFileStorage", "OPTIONS": {"location": home.path / "artifacts"}}
    parts = re.fullmatch(r"s3://([\w.-]+)((?:/[\w-][\w.-]*)*)/?", url.strip())
    if not parts:
        raise Refusal("HARNESSLAB_STORAGE must look like s3://bucket or s3://bucket/folder.")
    if not (find_spec("storages") and find_spec("boto3")):
        raise Refusal("HARNESSLAB_STORAGE needs the s3 extra; in the checkout, run `pip install '.[s3]'`.")
    return {"BACKEND": "harnesslab.s3.BucketStorage", "OPTIONS": {"bucket_name": parts[1], "location": parts[2][1:]}}


def public_origin(url: str) -> str:
    """HARNESSLAB_URL as a browser sends it in an Origin header, or nothing where it is not set."""
    if not url:
        return ""
    refusal = Refusal("HARNESSLAB_URL must be an address with no path, such as https://lab.example.org.")
    try:
        parts = urlsplit(url.strip().lower())
        default_port = {"http": 80, "https": 443}[parts.scheme]
        parts.port  # noqa: B018 - raises where it is no number
    except (KeyError, ValueError):
        raise refusal from None
    if not parts.hostname or parts.path.strip("/") or parts.query or parts.fragment or "@" in parts.netloc:
        raise refusal
    return f"{parts.scheme}://{parts.netloc.removesuffix(f':{default_port}')}"


def host_name(origin: str) -> str:
    """As ALLOWED_HOSTS wants it: without the port, and an IPv6 address in brackets."""
    name = urlsplit(origin).hostname or ""
    return f"[{name}]" if ":" in name else name


def log_format(name: str) -> str:
    name = name.strip().lower() or "plain"
    if name not in ("plain", "json"):
        raise Refusal("HARNESSLAB_LOG must be plain or json.")
    return name


def count_from_environment(variable: str, default: int) -> int:
    text = os.environ.get(variable) or str(default)
    if not text.isdecimal() or not 1 <= int(text) <= _MOST_PROCESSES:
        raise Refusal(f"{variable} must be a whole number from 1 to {_MOST_PROCESSES}.")
    return int(text)
