from collections.abc import Mapping
from typing import Any

import msgspec

from benchmarks.cargo.judges import baselines
from benchmarks.cargo.judges.judge import Judge
from benchmarks.cargo.judges.structured import Structured
from harnesslab.errors import Refusal

JUDGES: dict[str, type[Judge]] = {
    judge.name: judge
    for judge in (
        baselines.Direct,
        baselines.DirectWithContext,
        baselines.NoReference,
        baselines.ContextRubric,
        baselines.Published,
        baselines.Authority,
        Structured,
        baselines.Custom,
    )
}


def judge_named(name: str = Structured.name, settings: Mapping[str, Any] | None = None) -> Judge:
    if name not in JUDGES:
        raise Refusal(f"There is no judge {name!r}; choose from {', '.join(JUDGES)}.")
    try:
        return msgspec.convert({k: v for k, v in (settings or {}).items() if v is not None}, JUDGES[name])
    except msgspec.ValidationError as error:
        raise Refusal(f"The judge's settings cannot be used ({error}).") from error
