"""An attempt spread over several commands. Its file holds the task's name and the player's own moves, and no more."""

import ast
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec

from benchmarks.veritas.attempt import Attempt
from benchmarks.veritas.calling import storable
from benchmarks.veritas.expressions import Evaluator
from benchmarks.veritas.loading import SUITE, load_task
from benchmarks.veritas.mcp_provider import connect
from benchmarks.veritas.records import Limits, Result, json_lines
from benchmarks.veritas.scripts import written_calls
from harnesslab.errors import Refusal

HOW_TO_MOVE = (
    'A move is `TOOL {"name": "value"}` or `TOOL(name=\'value\')`. `say TEXT` is your reply and ends the turn.'
)
OVER = "The attempt is over."


class Move(msgspec.Struct):
    tool: str
    """`say` for a reply."""
    given: str


class Session(msgspec.Struct, forbid_unknown_fields=True):
    task: str
    digest: str
    suite: str | None
    agent: str
    repairs: int
    moves: list[Move] = []


class Game:
    """Opens a session by replaying its moves. Use it in a `with`."""

    def __init__(self, path: Path, task: str | None, suite: Path | None, agent: str, repairs: int) -> None:
        self.path, self.record_path, self.is_new = path, path.with_suffix(".jsonl"), not path.exists()
        if path == self.record_path:
            raise Refusal("A session's name cannot end in .jsonl, since its finished record takes that name.")
        if not self.is_new:
            self._session = _read(path)
        elif task:
            self._session = Session(task, "", str(suite.resolve()) if suite else None, agent, repairs)
        else:
            raise Refusal(f"There is no session {path}; `--task DOMAIN/NAME` starts one.")
        session = self._session
        if task and task != session.task:
            raise Refusal(f"{path} is an attempt at {session.task}; give a new file for another task.")
        loaded = load_task(session.task, Path(session.suite) if session.suite else SUITE)
        if session.digest not in ("", loaded.digest):
            raise Refusal(f"{session.task} has changed since this session began; start a new one.")
        session.digest = loaded.digest
        limits = Limits(seconds=None, repairs=session.repairs)
        self.attempt = Attempt(loaded, limits, providers=connect(loaded), agent=session.agent)
        self.history = [self._briefing(), f"USER: {self.attempt.message}"]
        for move in session.moves:
            self.history += [f"> {move.tool} {move.given}", self._apply(move)]

    def __enter__(self) -> "Game":
        return self

    def __exit__(self, *_: object) -> None:
        self.attempt.sandbox.close()

    def make(self, texts: list[str]) -> Iterator[str]:
        """What the player sees after each move. Moves after a reply are left out, having been made unheard."""
        moves = [self._parsed(text) for text in texts]
        for made, move in enumerate(moves, 1):
            seen = self._apply(move)
            self._session.moves.append(move)
            self.save()
            yield seen if move.tool == "say" else f"[{move.tool}] {seen}"
            if (move.tool == "say" or self.attempt.done) and made < len(moves):
                yield f"The {len(moves) - made} move(s) after that were not made."
                return

    def save(self) -> None:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            draft = self.path.with_name(f"{self.path.name}.part")
            draft.write_bytes(msgspec.json.encode(self._session))
            draft.replace(self.path)
            if self.attempt.done:
                for record in self.attempt.records if self._session.suite else ():
                    record.suite = Path(str(self._session.suite)).name
                self.record_path.write_bytes(json_lines(self.attempt.records))
        except OSError as error:
            raise Refusal(f"{self.path} cannot be written: {error.strerror}.") from None

    def _apply(self, move: Move) -> str:
        if move.tool != "say":
            return self.attempt.call(move.tool, move.given).text
        turns = len(self.attempt.records)
        told = self.attempt.say(move.given)
        return OVER if told is None else f"{'USER' if len(self.attempt.records) > turns else 'NOTICE'}: {told}"

    def _parsed(self, text: str) -> Move:
        text = storable(text.strip())
        tool, _, rest = text.partition(" ")
        if "(" not in tool:
            return Move(tool, rest.strip())
        try:
            ((tool, call, _),) = written_calls(text)
            value = Evaluator({}).value
            if tool == "say":
                return Move(
                    tool, " ".join(str(value(each)) for each in (*call.args, *(k.value for k in call.keywords)))
                )
            names = self.attempt.tools[tool].parameters.get("properties", {}) if tool in self.attempt.tools else {}
            given: dict[Any, ast.expr] = dict(zip(list(names)[: len(call.args)], call.args, strict=True))
            given |= {each.arg: each.value for each in call.keywords}
            return Move(tool, msgspec.json.encode({name: value(node) for name, node in given.items()}).decode())
        except Exception:
            raise Refusal(f"No move was made, because {text[:80]!r} cannot be read. {HOW_TO_MOVE}") from None

    def _briefing(self) -> str:
        tools = [f"{t.name}({_signature(t.parameters)})\n    {t.description}" for t in self.attempt.tools.values()]
        return "\n".join([self.attempt.instructions, "", "Tools (? marks what is optional):", *tools, "", HOW_TO_MOVE])


def verdict_text(result: Result) -> str:
    lines = [f"{'PASS' if result.passed else 'FAIL'}{' after repair' * result.after_repair} (judge: {result.judge})"]
    for turn in result.turns:
        lines += [f"turn {turn.turn}: {gate.name}: {gate.detail}" for gate in turn.gates if not gate.passed]
    return "\n".join(lines)


def _read(path: Path) -> Session:
    try:
        return msgspec.json.decode(path.read_bytes(), type=Session)
    except (OSError, ValueError):
        raise Refusal(f"{path} is not a session file.") from None


def _signature(schema: dict[str, Any]) -> str:
    parts = []
    for name, field in schema.get("properties", {}).items():
        rest = {key: value for key, value in field.items() if key not in ("type", "description")}
        details = [field.get("type", "any"), msgspec.json.encode(rest).decode() if rest else ""]
        about = f" — {field['description']}" if "description" in field else ""
        mark = "" if name in schema.get("required", ()) else "?"
        parts.append(f"{name}{mark}: {' '.join(map(str, details)).strip()}{about}")
    return "; ".join(parts)
