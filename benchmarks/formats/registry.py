"""The known formats, and which of them each file belongs to."""

from collections.abc import Sequence
from dataclasses import replace

from benchmarks.formats import cargo_traces, export, livemcpbench, veritas
from benchmarks.formats.bfcl import pairing as bfcl
from benchmarks.formats.chat import logs
from benchmarks.formats.chat.layouts import field_hint
from benchmarks.formats.format import Claim, Format
from benchmarks.formats.head import Head, read_head
from benchmarks.formats.inspect_ai import logs as inspect_logs
from benchmarks.formats.mcp_atlas import runs as atlas_runs
from benchmarks.formats.reading import BadFile, ReadOptions, Recognised, SourceFile
from benchmarks.formats.tau import original, results
from harnesslab.errors import Refusal

FORMATS: list[Format] = [
    export.FORMAT,
    veritas.FORMAT,
    livemcpbench.FORMAT,
    results.FORMAT,
    original.FORMAT,
    inspect_logs.FORMAT,
    atlas_runs.FORMAT,
    bfcl.FORMAT,
    cargo_traces.FORMAT,
]
_CAUSES_QUOTED = 3
_BROKEN = "is JSON that is cut off or damaged before its format can be told."


def recognise(files: Sequence[SourceFile], options: ReadOptions | None = None) -> Recognised:
    """Sort the files into readings by their content. Raises a `Refusal` unless there is at least one."""
    found = Recognised(options=options or ReadOptions())
    # Many harnesses' files would also pass for chat logs, so those come last unless the user mapped their fields.
    formats = [logs.FORMAT, *FORMATS] if found.options.fields else [*FORMATS, logs.FORMAT]
    claims: dict[Format, list[Claim]] = {known: [] for known in formats}
    unknown = []
    for file in files:
        try:
            head = replace(read_head(file), options=found.options)
        except OSError as error:
            raise BadFile(file, f"cannot be read ({error.strerror}).") from error
        for known in formats:
            if role := known.role_of(head):
                claims[known].append(Claim(file, role))
                break
        else:
            unknown.append((file, _why_unknown(head)))
    for known, claimed in claims.items():
        found.readings += known.readings(claimed, found)
    for file, cause in sorted(unknown, key=lambda pair: pair[1] != _BROKEN):  # the likeliest losses first
        found.skip(file, cause)
    if not found.readings:
        raise Refusal(_nothing_left(found.skipped))
    return found


def _why_unknown(head: Head) -> str:
    if not head.text.strip():
        return "is empty."
    if "".join(head.text.split()) == "[]":
        return "is an empty list, with no trajectories."
    if head.broken:
        return _BROKEN
    titles = ", ".join(known.title for known in [*FORMATS, logs.FORMAT])
    return field_hint(head) or f"is not in a known format ({titles})."


def _nothing_left(skipped: list[str]) -> str:
    if not skipped:
        return "There is nothing to import: no files were found."
    causes = [sentence.removesuffix(".") for sentence in skipped[:_CAUSES_QUOTED]]
    if len(skipped) > _CAUSES_QUOTED:
        causes.append(f"{len(skipped) - _CAUSES_QUOTED} more skipped")
    return f"There is nothing to import: {'; '.join(causes)}."
