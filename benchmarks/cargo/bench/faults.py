"""Corrupts an answer's procedure. Each function gives every answer that one such fault can make."""

import re

from benchmarks.cargo.bench.cases import CONDITIONAL
from benchmarks.cargo.reading import mentions_in, sentences

_VERBS = """add ask attach book bring call cancel check choose click complete confirm contact download drop email enter
fill give go log open pack pay pick post press print provide reply report request reset restart return select send set
sign submit take tap turn update upload use verify visit wait"""
_STEP = re.compile(
    rf"^(?:\W|\d)*(?:(?:first|then|next|finally|please),? )*(?:{'|'.join(_VERBS.split())})\b|\b(?:must|need to)\b", re.I
)
_COURTESY = re.compile(r"\b(?:questions?|let (?:me|us) know|further help|anything else|feel free)\b", re.I)
_TURNED = {"if": "unless", "only if": "unless", "unless": "if", "before": "after", "after": "before"}
_HINGE = re.compile(
    r"(?<!even )(?<!check )(?<!see )(?<!ask )\b(?:only if|if|unless|before|after)\b(?! so| not| that,)", re.I
)


def steps_deleted(answer: str) -> list[str]:
    return [
        (answer[:start] + answer[end:].lstrip()).strip()
        for start, end in _binding(answer)
        if _STEP.search(text := answer[start:end]) and not CONDITIONAL.search(text) and answer.count(text) == 1
    ]


def conditions_inverted(answer: str) -> list[str]:
    answers = []
    for start, end in _binding(answer):
        if found := _HINGE.search(answer, start, end):
            word = _TURNED[found[0].lower()]
            word = word.capitalize() if found[0][0].isupper() else word
            answers.append(answer[: found.start()] + word + answer[found.end() :])
    return answers


def policies_swapped(answer: str, constants: set[tuple[str, str]]) -> list[str]:
    answers = []
    for one in mentions_in(answer):
        if (one.value, one.unit) in constants and (figure := float(one.value)):
            swapped = f"{figure / 2 if one.unit == '%' else figure * 3:.10g}"
            written, count = re.subn(r"\d(?:[\d,.]*\d)?", swapped, answer[one.start : one.end], count=1)
            if count or (one.unit not in "$%" and (written := f"{swapped} {one.unit}s")):
                answers.append(answer[: one.start] + written + answer[one.end :])
    return answers


def _binding(answer: str) -> list[tuple[int, int]]:
    return [(start, end) for start, end in sentences(answer) if not _COURTESY.search(answer, start, end)]
