from argparse import ArgumentParser
from collections import Counter
from pathlib import Path
from typing import Any

from benchmarks.actions.examining import examine_now
from benchmarks.errata import actions, files
from benchmarks.errata.diffing import diff
from benchmarks.errata.models import Erratum
from benchmarks.errata.shapes import Row
from harnesslab.commands import Command as Base
from harnesslab.commands import rate_text, table
from harnesslab.errors import Refusal


class Command(Base):
    help = "List, export and import errata, or make them from two versions of a τ²-bench task file."

    def add_arguments(self, parser: ArgumentParser) -> None:
        verbs = parser.add_subparsers(dest="verb", required=True)
        listing = verbs.add_parser("list", help="the errata in force")
        export = verbs.add_parser("export", help="print the errata file")
        export.add_argument("--benchmark", default="", help="only this benchmark's, such as tau2")
        load = verbs.add_parser("import", help="add a file's errata, and score the runs that they touch")
        load.add_argument("file", type=Path)
        compare = verbs.add_parser("diff", help="print the errata file that leads from OLD to NEW")
        compare.add_argument("old", metavar="OLD", help="a task file, a results file or a stored run")
        compare.add_argument("new", metavar="NEW", type=Path, help="a task file")
        compare.add_argument("--suite", default="", help="the domain, where OLD does not name it")
        compare.add_argument("--apply", action="store_true", help="add the errata instead of printing them")
        for verb in (listing, export, load, compare):
            super().add_arguments(verb)

    def handle(self, *, verb: str, **options: Any) -> None:
        if verb == "list":
            columns = ["benchmark", "suite", "case", "kind", "reason"]
            errata = list(Erratum.objects.in_force().values(*columns))
            drawn = table([name.title() for name in columns], (list(one.values()) for one in errata))
            self.answer({"errata": errata}, drawn if errata else "No errata are in force.")
        elif verb == "export":
            self.stdout.write(files.exported(options["benchmark"]).decode())
        elif verb == "import":
            self._add(_read(options["file"]))
        else:
            found = diff(options["old"], options["new"], options["suite"])
            kinds = Counter(row.kind for row in found.rows)
            self.note(
                f"{kinds['corrected']} corrected, {kinds['unreliable']} unreliable, {found.unchanged} unchanged, "
                f"{len(found.not_compared)} not compared. {', '.join(found.not_compared[:20])}".strip()
            )
            if options["apply"]:
                self._add(found.rows)
            else:
                self.stdout.write(files.written(found.rows).decode())

    def _add(self, rows: list[Row]) -> None:
        added = actions.add_all(None, rows)
        scores, lines = [], [str(added)]
        for run in added.runs:
            examine_now(run)
            for one in run.evaluations.current():
                if one.is_official or one.applies_errata:
                    score = one.score
                    scores.append({"run": run.name, "evaluator": one.name, "outcomes": dict(score.outcomes)})
                    passes = f"{score.passed:,} of {score.scored:,} pass, {rate_text(score.rate)}"
                    lines.append(f"{run.name}, {one.name}: {passes}; {score.abstained:,} left out")
        self.answer({"added": added.versions, "known": added.known, "scores": scores}, *lines)


def _read(path: Path) -> list[Row]:
    try:
        with path.open("rb") as source:
            return files.read(source, path.name)
    except OSError as error:
        raise Refusal(f"{path.name} cannot be read ({error.strerror}).") from error
