"""Runs in BFCL's own environment: describes the install, or calls its command line with one more model in its table."""

import argparse
import base64
import hashlib
import json
from importlib import metadata, util
from pathlib import Path
from typing import Any

MODEL = "launched"


def _digest(content: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")


def describe() -> dict[str, Any]:
    """Without importing the package, which takes seconds."""
    if missing := [name for name in ("bfcl_eval", "openai", "typer") if not util.find_spec(name)]:
        return {"missing": missing}
    spec = util.find_spec("bfcl_eval")
    assert spec and spec.submodule_search_locations
    folder = Path(spec.submodule_search_locations[0])
    installed = metadata.distribution("bfcl_eval")
    recorded = {str(file): file.hash.value for file in installed.files or [] if file.hash}
    sources = {path.relative_to(folder.parent).as_posix(): _digest(path.read_bytes()) for path in folder.rglob("*.py")}
    patches = [f"{name} {digest[:12]}" for name, digest in sorted(sources.items()) if recorded.get(name) != digest]
    if recorded.keys().isdisjoint(sources):
        patches = [f"a checkout whose sources hash to {_digest(''.join(patches).encode())[:12]}"]
    return {"folder": str(folder), "version": installed.version, "patches": patches}


def run(options: argparse.Namespace) -> None:
    from bfcl_eval.__main__ import cli
    from bfcl_eval.constants.model_config import MODEL_CONFIG_MAPPING, ModelConfig
    from bfcl_eval.eval_checker import eval_runner
    from bfcl_eval.model_handler.api_inference.openai_completion import OpenAICompletionsHandler

    native = options.mode == "native"
    MODEL_CONFIG_MAPPING[MODEL] = ModelConfig(
        **dict.fromkeys(["model_name", "display_name", "url", "org", "license"], MODEL),
        model_handler=OpenAICompletionsHandler,
        is_fc_model=native,
        underscore_to_dot=native,
    )
    # The leaderboard tables mislead on a subset, and making them crashes on a single case. Score files are untouched.
    eval_runner.generate_leaderboard_csv = lambda *_, **__: None
    shared = ["--model", MODEL, "--test-category", options.category]
    if options.step == "run":
        generate = ["generate", *shared, "--run-ids", "--num-threads", "1", "--temperature", options.temperature]
        cli(generate, standalone_mode=False)
    cli(["evaluate", *shared, "--partial-eval"], standalone_mode=False)


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("step", choices=["describe", "run", "score"])
    for flag in ("--category", "--mode", "--temperature"):
        parser.add_argument(flag)
    parsed = parser.parse_args()
    if parsed.step == "describe":
        print(json.dumps(describe()))
    else:
        run(parsed)
