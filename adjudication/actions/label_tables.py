"""Labels from a spreadsheet or JSON Lines."""

from dataclasses import dataclass

from adjudication.actions.imported import import_labels
from adjudication.actions.labelling import MAX_NOTE
from adjudication.models import Audit, Queue
from benchmarks.actions.importing import table_kept
from benchmarks.actions.matching import Cells, match_rows
from benchmarks.formats import tables
from benchmarks.formats.reading import SourceFile
from benchmarks.formats.spellings import label_of
from benchmarks.models import Run
from benchmarks.trajectory import Label
from harnesslab.accounts.models import User
from harnesslab.errors import Refusal
from harnesslab.text import counted

DEFAULT_AUDIT = "Imported labels"


@dataclass(frozen=True)
class AddedLabels:
    audit: Audit
    labels: int
    added: int
    """How many of them were new or changed."""

    def __str__(self) -> str:
        noun = "model label" if self.audit.by_model else "label"
        return f"{self.audit.name}: {counted(self.labels, noun)}, {self.added:,} new or changed."


def import_label_table(
    actor: User | None, run: Run, file: SourceFile, *, by_model: bool = False, audit_name: str = ""
) -> AddedLabels:
    audit_name = audit_name.strip() or DEFAULT_AUDIT
    if len(audit_name) > 200 or not audit_name.isprintable():
        raise Refusal("An audit's name is one line of at most 200 characters.")
    audits = run.audits.filter(imported=True, by_model=by_model, name=audit_name)

    def read(cells: Cells) -> tuple[str, Label]:
        name, note = " ".join(cells["annotator"].split()), cells["note"].strip().replace("\r\n", "\n")
        if not 0 < len(name) <= 200:
            raise ValueError("the annotator needs a name of 1 to 200 characters")
        if len(note) > MAX_NOTE:
            raise ValueError(f"the note is over {MAX_NOTE:,} characters")
        name = spellings.setdefault(name.casefold(), name)
        return name, Label(name, label_of(cells["label"]), note, by_model)

    with table_kept(run, file):
        known = Queue.objects.filter(audit__in=audits).values_list("imported_name", flat=True)
        spellings = {name.casefold(): name for name in known}
        labels = match_rows(run, tables.rows(file, ("case", "annotator", "label"), ("trial", "suite", "note")), read)
        added = import_labels(actor, run, labels, audit_name)
        return AddedLabels(audits.get(), len(labels), added)
