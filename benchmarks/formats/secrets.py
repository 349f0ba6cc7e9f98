"""Keeps keys, accounts and tracebacks out of what is read from a harness's settings and errors."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

_PLAIN_SETTINGS = {"reasoning_effort", "effort", "verbosity", "tool_choice", "type"}
_SECRET_NAME = re.compile(r"key|secret|passw|credential|auth|account|header|token$", re.IGNORECASE)
_SECRET_TEXT = re.compile(
    r"""\b(?:sk|pk|org|proj|hf|gsk|xai)[-_][\w*.-]{6,}
    | \b(?:Bearer|Basic)\s+[\w.~+/=-]{8,}
    | (?:key|token|secret|password)['"]?\s*[=:]\s*\S+
    | \w+://\S+
    | [\w.+-]+@[\w.-]+
    | (?:/home/|/Users/|[A-Z]:\\+Users\\)\S+
    | \b(?=[a-z]*\d)[a-z0-9]{20,} | \d{12,}""",
    re.VERBOSE | re.IGNORECASE,
)
_LONGEST_ERROR = 500
_SHORTEST_SECRET = 6


def safe_settings(settings: dict[str, Any]) -> dict[str, Any]:
    """Numbers, switches and a few known words. Any other text could be a key, whatever its name."""
    kept = {}
    for name, value in settings.items():
        if _SECRET_NAME.search(name):
            continue
        if isinstance(value, dict):
            if inner := safe_settings(value):
                kept[name] = inner
        elif isinstance(value, int | float) or (isinstance(value, str) and name in _PLAIN_SETTINGS):
            kept[name] = value  # type: ignore[assignment]
    return kept


def secrets_in(settings: Any) -> Iterator[str]:
    """The texts that `safe_settings` withholds, which an error message may quote."""
    if isinstance(settings, dict):
        for name, value in settings.items():
            if name not in _PLAIN_SETTINGS:
                yield from secrets_in(value)
    elif isinstance(settings, list):
        for value in settings:
            yield from secrets_in(value)
    elif isinstance(settings, str) and len(settings) >= _SHORTEST_SECRET:
        yield settings


def safe_error(message: str, secrets: Iterable[str] = ()) -> str:
    """An error's first line, without anything that looks like a key, an address or an account."""
    line = message.partition("Traceback (most recent call last)")[0].strip().partition("\n")[0]
    for secret in secrets:
        line = line.replace(secret, "[removed]")
    return _SECRET_TEXT.sub("[removed]", line[: 2 * _LONGEST_ERROR])[:_LONGEST_ERROR]


_KEY_NAME = re.compile(
    r"(?:api|access|private|secret|subscription)[-_]?key|secret|passw|credential|authorization|cookie|headers$"
    r"|token$|^key$|^auth$|_key$",
    re.IGNORECASE,
)
_KEY_TEXT = re.compile(
    r"""\b(?:(?:sk|pk|hf|gsk|xai|ghp)[-_][\w*.-]{12,} | (?:AIza|AKIA|eyJ)[\w.-]{16,} | Bearer\s+[\w.~+/=-]{8,})
    | (?<=://)[^\s/@]+(?=@)
    | (?i:key|token|secret|password)(?:=|['"]\s*:\s*['"])[^\s&'"]+""",
    re.VERBOSE,
)


def without_secrets(value: Any) -> Any:
    """For fields of a user's own, whose text is worth keeping: only what is named or shaped like a key goes."""
    if isinstance(value, dict):
        return {name: without_secrets(inner) for name, inner in value.items() if not _KEY_NAME.search(name)}
    if isinstance(value, list):
        return [without_secrets(inner) for inner in value]
    return _KEY_TEXT.sub("[removed]", value) if isinstance(value, str) else value
