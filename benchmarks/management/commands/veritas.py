import json
import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

import msgspec

from harnesslab.commands import Command as Base
from harnesslab.commands import printable
from harnesslab.errors import Refusal


class Command(Base):
    help = "Check, list and play Tool-Veritas tasks."

    def add_arguments(self, parser: ArgumentParser) -> None:
        commands = parser.add_subparsers(dest="action", required=True)
        check = commands.add_parser("check", help="prove that each task judges its solutions and probes rightly")
        listing = commands.add_parser("list", help="name the tasks")
        play = commands.add_parser("play", help="attempt a task, seeing only what an agent would")
        commands.add_parser("schema", help="print the JSON Schema of task and domain files")
        for each in (check, listing, play):
            super().add_arguments(each)
            each.add_argument("--suite", type=Path, metavar="DIR", help="a suite or a domain of your own")
        for each in (check, listing):
            each.add_argument("--domain", "--task", dest="only", action="append", metavar="NAME", help="only this one")
        play.add_argument("session", type=Path, help="the file that keeps the attempt between commands")
        forms = "`TOOL {JSON}`, `TOOL(name=value)`, `say TEXT`, or - to read one a line"
        # With "*", argparse would settle for no moves as soon as an option followed the session.
        play.add_argument("moves", nargs="+", default=[], help=forms).required = False
        play.add_argument("--task", metavar="DOMAIN/NAME", help="start an attempt at this task")
        play.add_argument("--agent", default="player", help="who plays, for the record")
        play.add_argument("--repairs", type=int, default=1, help="repair windows in a turn (default: 1)")
        play.add_argument("--verdict", action="store_true", help="show the verdict of a finished attempt")

    def handle(self, *, action: str, **options: Any) -> None:
        getattr(self, f"_{action}")(**options)

    def _schema(self, **_: Any) -> None:
        from benchmarks.veritas.shapes import json_schema

        self.stdout.write(json.dumps(json_schema(), indent=2))

    def _list(self, suite: Path | None, only: list[str] | None, **_: Any) -> None:
        from benchmarks.veritas.loading import SUITE, load_suite

        tasks = load_suite(suite or SUITE, only)
        listed = [{"id": task.id, "domain": task.domain, "turns": len(task.turns)} for task in tasks]
        self.answer({"tasks": listed}, "\n".join(task.id for task in tasks))

    def _check(self, suite: Path | None, only: list[str] | None, **_: Any) -> None:
        from benchmarks.veritas.checking.check import check_suite
        from benchmarks.veritas.loading import SUITE
        from benchmarks.veritas.mcp_provider import connect

        report = check_suite(suite or SUITE, only, connect)
        lines = list(report.mistakes)
        for trial in report.misjudged:
            lines.append(f"{trial.task}: false {'pass' if trial.passed else 'fail'}: {trial.kind} {trial.detail}")
            lines += [f"    {reason}" for reason in trial.why.splitlines()]
        lines.append(
            f"Tasks: {report.tasks}. Domains: {report.domains}. Probes: {report.probes}. "
            f"False passes: {report.false_passes}. False fails: {report.false_fails}."
        )
        self.answer(msgspec.to_builtins(report), "\n".join(lines))
        if not report.clean:
            faulty = sorted({trial.task for trial in report.misjudged})
            raise Refusal(f"These tasks judge a probe wrongly: {', '.join(faulty)}." if faulty else report.mistakes[0])

    def _play(self, session: Path, moves: list[str], verdict: bool, **options: Any) -> None:
        from benchmarks.veritas.playing import Game, verdict_text

        if moves == ["-"]:
            moves = [line for line in sys.stdin if line.strip()]
        with Game(session, options["task"], options["suite"], options["agent"], options["repairs"]) as game:
            seen = list(game.history) if game.is_new or not (moves or verdict) else []
            seen += game.make(moves)
            game.save()
            data: dict[str, Any] = {"seen": seen, "done": game.attempt.done}
            if game.is_new:
                data["tools"] = game.attempt.tool_list()
            if verdict and game.attempt.done:
                data["result"] = msgspec.to_builtins(game.attempt.result())
                seen = [*seen, verdict_text(game.attempt.result())]
            elif verdict:
                seen = [*seen, "There is no verdict until the attempt is over."]
            if self.as_json:
                self.answer(data)
            else:  # tabs are part of a file's content
                self.stdout.write("\t".join(map(printable, "\n".join(seen).split("\t"))))
