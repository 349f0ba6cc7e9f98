"""One trajectory and its verdicts to an examination."""

from benchmarks.diagnostics.examination import Examination, Subject
from benchmarks.diagnostics.judged.calls import work_of
from benchmarks.diagnostics.judged.corrections import correct
from benchmarks.diagnostics.judged.doubts import blind_passes, disagreements
from benchmarks.diagnostics.judged.outages import outage_in
from benchmarks.diagnostics.judged.panels import panels_of
from benchmarks.diagnostics.judged.parts import parts_of
from benchmarks.formats import livemcpbench
from benchmarks.formats.inspect_ai import samples
from benchmarks.formats.mcp_atlas import outputs

_ALWAYS_CORRECTED = (livemcpbench.BENCHMARK, outputs.BENCHMARK, samples.BENCHMARK)


def examine(subject: Subject) -> Examination:
    record, verdicts = subject.record, subject.verdicts
    work = work_of(record)
    outage = outage_in(record, work)
    corrections = [correct(verdict, record, work, outage) for verdict in verdicts]
    corrected = [correction.verdict for correction in corrections]
    findings = [correction.finding for correction in corrections if correction.finding]
    return Examination(
        findings=[*findings, *blind_passes(corrected, work), *disagreements(verdicts)],
        corrected=corrected if record.benchmark in _ALWAYS_CORRECTED or corrected != verdicts else [],
        panels=panels_of(record, verdicts, work),
        parts=parts_of(subject, corrected[0] if corrected else None, work, outage),
    )
