"""The built-in LLM judges. A new one is a subclass of `Judge`, listed here."""

from collections.abc import Mapping
from typing import Any

import msgspec

from benchmarks.evaluators.judges.claims import Claims
from benchmarks.evaluators.judges.judge import Judge
from benchmarks.evaluators.judges.rubric import Rubric
from harnesslab.errors import Refusal

JUDGES: dict[str, type[Judge]] = {judge.name: judge for judge in (Rubric, Claims)}


def judge_named(name: str, settings: Mapping[str, Any] | None = None) -> Judge:
    """Settings that are None or blank keep their defaults."""
    if name not in JUDGES:
        raise Refusal(f"There is no judge named {name!r}; choose from {', '.join(JUDGES)}.")
    given = {key: value for key, value in (settings or {}).items() if value not in (None, "")}
    try:
        return msgspec.convert(given, JUDGES[name])
    except msgspec.ValidationError as error:
        raise Refusal(f"The judge's settings cannot be used: {error}.") from error
