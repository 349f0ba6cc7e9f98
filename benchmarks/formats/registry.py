"""The known formats, and which of them each file belongs to."""

from collections.abc import Sequence

from benchmarks.formats import livemcpbench
from benchmarks.formats.format import Claim, Format
from benchmarks.formats.head import Head, read_head
from benchmarks.formats.reading import BadFile, Recognised, SourceFile
from benchmarks.formats.tau import original, results
from harnesslab.errors import Refusal

FORMATS: list[Format] = [
    livemcpbench.FORMAT,
    results.FORMAT,
    original.FORMAT,
]
_CAUSES_QUOTED = 3
_BROKEN = "is JSON that is cut off or damaged before its format can be told."


def recognise(files: Sequence[SourceFile]) -> Recognised:
    """Sort the files into readings by their content. Raises a `Refusal` unless there is at least one."""
    found = Recognised()
    claims: dict[Format, list[Claim]] = {known: [] for known in FORMATS}
    unknown = []
    for file in files:
        try:
            head = read_head(file)
        except OSError as error:
            raise BadFile(file, f"cannot be read ({error.strerror}).") from error
        for known in FORMATS:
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
    return f"is not in a known format ({', '.join(known.title for known in FORMATS)})."


def _nothing_left(skipped: list[str]) -> str:
    if not skipped:
        return "There is nothing to import: no files were found."
    causes = [sentence.removesuffix(".") for sentence in skipped[:_CAUSES_QUOTED]]
    if len(skipped) > _CAUSES_QUOTED:
        causes.append(f"{len(skipped) - _CAUSES_QUOTED} more skipped")
    return f"There is nothing to import: {'; '.join(causes)}."
