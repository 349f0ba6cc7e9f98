"""The small files beside a run that name its model, its judge and its limits."""

from typing import Any

from msgspec import Struct

from benchmarks.formats.head import Head
from benchmarks.formats.json_stream import open_json
from benchmarks.formats.messages import json_text
from benchmarks.formats.reading import SourceFile
from benchmarks.formats.secrets import safe_settings


class Config(Struct):
    model: str
    max_turns: int | None = None
    max_tool_calls: int | None = None
    tool_output_cap: int | None = None
    extra_llm_params: Any = None


class Stats(Struct):
    model_name: str
    evaluator_model: str | None = None


def role_of(head: Head) -> str | None:
    keys = head.object_keys
    if {"model", "max_tool_calls", "tool_output_cap"} <= keys:
        return "config"
    if {"model_name", "mean_coverage"} <= keys:
        return "stats"
    combined = "all" in keys and '"mean_coverage"' in head.text
    return "totals" if combined or (head.text.startswith("stat,value") and "coverage score" in head.text) else None


def stats_in(file: SourceFile) -> Stats:
    with open_json(file, progress=False) as stream:
        return stream.value(Stats, "its summary")


def config_in(file: SourceFile) -> tuple[str, dict[str, str]]:
    """The model and the provenance."""
    with open_json(file, progress=False) as stream:
        config = stream.value(Config, "its settings")
    facts = {
        "Turn limit": config.max_turns,
        "Call limit": config.max_tool_calls,
        "Tool output limit": config.tool_output_cap,
        "Agent settings": isinstance(config.extra_llm_params, dict) and safe_settings(config.extra_llm_params),
    }
    return config.model, {"Model": config.model} | {label: json_text(fact) for label, fact in facts.items() if fact}
