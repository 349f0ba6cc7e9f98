from typing import Any

from adjudication.reports.across import across_runs
from adjudication.reports.across_table import across_data, across_sentences, across_table
from harnesslab.commands import Command as Base
from harnesslab.commands import table


class Command(Base):
    help = "Show how often each audited run's official evaluator is wrong, with a total."

    def handle(self, **options: Any) -> None:
        across = across_runs()
        shown = across_table(across)
        self.answer(across_data(across), *across_sentences(across), table(shown.headings, shown.rows))
