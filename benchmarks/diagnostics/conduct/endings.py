"""How the trajectory ended: stopped early, or with a claim that its last calls do not support."""

import re
from collections.abc import Iterator, Mapping
from itertools import zip_longest

from benchmarks.diagnostics.conduct.errors import QUOTE_LENGTH
from benchmarks.diagnostics.examination import Finding
from benchmarks.trajectory import Step, Trajectory

_CLAIM = re.compile(
    r"\bsuccessfully\b|\b(?:has|have|i've) (?:now )?(?:been )?"
    r"(?:completed|created|saved|updated|cancell?ed|booked|sent|processed|submitted|generated|modified)\b|已成功|已完成"
)
_ADMISSION = re.compile(
    r"\b(?:error|fail|unable|cannot|unfortunate|sorry|apolog|issue|problem|however|although|instead|limitation"
    r"|difficult|trouble|unavailable|not\b|due to|already)|n['’]t\b|失败|无法|错误|抱歉|问题"
)


def cut_short(record: Trajectory) -> Iterator[Finding]:
    if record.ending:
        last = record.steps[-1].id if record.steps else ""
        yield Finding("cut_short", "The harness stopped the attempt before its normal end.", record.ending, last)


def false_success(steps: list[Step], errors: Mapping[str, str]) -> Iterator[Finding]:
    """A reply that ends a turn, claims success and admits nothing, although a call failed and was not repaired.

    Another tool may be the repair: any later call that works, or for a failed write, any later write that works.
    """
    failed: Step | None = None
    for step, following in zip_longest(steps, steps[1:]) if errors else ():
        if step.kind == "call" and step.by == "agent":
            if step.writes or not (failed and failed.writes):
                failed = step if step.id in errors else None
        elif step.kind == "user":
            failed = None
        elif failed and step.kind == "assistant" and (following is None or following.kind == "user"):
            text = step.text.lower()
            if (claim := _CLAIM.search(text)) and not _ADMISSION.search(text):
                start = max(step.text.rfind("\n", 0, claim.start()) + 1, claim.start() - QUOTE_LENGTH // 2)
                sentence = f"The agent reports success, but {failed.name} failed and nothing repaired it."
                yield Finding("success_claimed_after_error", sentence, step.text[start : start + QUOTE_LENGTH], step.id)
