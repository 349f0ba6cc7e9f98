"""Each file of chat logs is a run, and each conversation in it a trajectory."""

import hashlib
from collections.abc import Iterator, Mapping
from typing import Any

from benchmarks import codec
from benchmarks.formats.chat.dialects import chat_steps, chat_tools, reply_items
from benchmarks.formats.chat.layouts import conversations, layout_of
from benchmarks.formats.chat.mapping import messages_path, take_fields
from benchmarks.formats.fields import finite
from benchmarks.formats.format import Claim, Format
from benchmarks.formats.identity import numbered
from benchmarks.formats.messages import as_text
from benchmarks.formats.names import path_of, run_name
from benchmarks.formats.reading import Attempt, BadFile, Evaluator, Reading, Recognised
from benchmarks.formats.secrets import without_secrets
from benchmarks.formats.spellings import outcome_of, trial_of
from benchmarks.trajectory import Evidence, Trajectory, Verdict

BENCHMARK = "chat"
EVALUATOR = "logged verdict"
NO_TOOLS = "The log does not hold the tools' definitions."
_IDENTIFYING = ("id", "trial", "model", "system", "messages", "reply", "context")
_MODELS_NAMED = 3


def _readings(claims: list[Claim], found: Recognised) -> list[Reading]:
    return [_reading(claim, found.options.fields) for claim in claims]


def _reading(claim: Claim, paths: Mapping[str, str]) -> Reading:
    reading = Reading(BENCHMARK, [claim.file], name=run_name(path_of(claim.file).stem, BENCHMARK))
    reading.evaluators = [Evaluator(EVALUATOR, "mixed", official=True)]
    if paths:
        reading.provenance["Fields"] = " ".join(f"{name}={path}" for name, path in paths.items())
    reading.attempts = numbered(_attempts(claim, paths, reading), reading)
    return reading


def _attempts(claim: Claim, paths: Mapping[str, str], reading: Reading) -> Iterator[Attempt]:
    models: set[str] = set()
    unused = set(paths)
    outcomes: dict[bytes, str] = {}
    for place, record in conversations(claim.file, claim.role):
        record = {"messages": record} if isinstance(record, list) else record
        if not isinstance(record, dict):
            raise BadFile(claim.file, f"has the wrong shape in {place} (it is not an object).")
        fields = take_fields(record, paths)
        try:
            attempt = _attempt(fields, record)
            outcome = attempt.verdicts[0].outcome if attempt.verdicts else ""
            if outcomes.setdefault(attempt.identity, outcome) != outcome:
                raise ValueError("it repeats a conversation with another verdict; give each its own id or trial")
        except ValueError as error:
            raise BadFile(claim.file, f"has the wrong shape in {place} ({error}).") from error
        unused.difference_update(fields)
        if "model" in fields and len(models) <= _MODELS_NAMED:
            models.add(as_text(fields["model"]))
        yield attempt
    if unused:
        raise BadFile(claim.file, f"has no record with a value at {paths[min(unused)]!r}.")
    reading.model = ", ".join(sorted(models)) if len(models) <= _MODELS_NAMED else "several models"


def _attempt(fields: dict[str, Any], unknown: dict[str, Any]) -> Attempt:
    messages = fields.get("messages")
    if not isinstance(messages, list):
        elsewhere = messages_path(unknown)
        raise ValueError("it has no list of messages" + (f"; try --field messages={elsewhere}" if elsewhere else ""))
    # Stored identities depend on this, so it must never change.
    identity = hashlib.sha256(codec.encode([BENCHMARK, *map(fields.get, _IDENTIFYING)])).digest()[:16]
    if "reply" in fields:
        messages = messages + reply_items(fields["reply"])
    verdict, context = _verdict(fields), fields.get("context", {})
    unknown |= {name: fields[name] for name in ("model", "score", "reason") if name in fields}
    trajectory = Trajectory(
        BENCHMARK,
        _case(fields.get("id", "")) or f"chat-{identity.hex()[:12]}",
        category=as_text(fields.get("category")),
        trial=trial_of(as_text(fields["trial"])) if "trial" in fields else 0,
        tools=chat_tools(fields.get("tools", [])),
        steps=chat_steps(fields.get("system"), messages),
        context=context if isinstance(context, dict) else {"context": context},
        extra=without_secrets(unknown),
    )
    if not trajectory.tools and any(step.kind == "call" for step in trajectory.steps):
        trajectory.lacks = [NO_TOOLS]
    return Attempt(identity, trajectory, [verdict] if verdict else [])


def _case(given: Any) -> str:
    if isinstance(given, bool | list | dict):
        raise ValueError("its id is neither text nor a number")
    return str(int(given) if isinstance(given, float) and given.is_integer() else given).strip()


def _verdict(fields: dict[str, Any]) -> Verdict | None:
    """Takes the score and the reason out of the fields, if it uses them."""
    word = as_text(fields.get("verdict"))
    if not word.strip():
        return None
    if word == "NaN":
        word = "error"
    score = fields.get("score")
    usable = isinstance(score, float) or (isinstance(score, int) and abs(score) < 2**53)
    evidence = Evidence(as_text(fields.pop("reason", None)))
    return Verdict(EVALUATOR, outcome_of(word), finite(fields.pop("score")) if usable else None, evidence=evidence)


FORMAT = Format("chat logs", layout_of, _readings)
