import io
from pathlib import Path
from typing import Any

import msgspec
from django import forms
from msgspec.structs import replace

from benchmarks import codec
from benchmarks.diagnostics.tau.actions import MAX_ACTIONS
from benchmarks.errata.shapes import LONGEST_REASON, Call, Definition, Row, as_expected
from benchmarks.formats.json_stream import JsonStream
from benchmarks.formats.reading import SourceFile
from benchmarks.trajectory import Reference
from harnesslab.errors import Refusal


def _text(rows: int, **options: Any) -> forms.CharField:
    return forms.CharField(widget=forms.Textarea({"rows": rows, "class": options.pop("css", "")}), **options)


class ErratumForm(forms.Form):
    kind = forms.ChoiceField(
        label="This case",
        choices=[
            ("unreliable", "is unreliable: leave it out of the score"),
            ("corrected", "expects the wrong outcome: use the one below"),
            ("withdrawn", "is sound after all: withdraw the erratum"),
        ],
    )
    reason = _text(2, max_length=LONGEST_REASON, help_text="It goes into the exported file.")
    calls = _text(12, label="Expected calls", required=False, css="mono", help_text="A JSON list.")
    statements = _text(2, label="Expected statements", required=False, help_text="One on each line.")
    answer = _text(1, label="Expected answer", required=False)

    def row(self, definition: Definition, was: Reference | None, present: Reference) -> Row:
        data = self.cleaned_data
        if data["kind"] != "corrected":
            return Row(*definition, data["kind"], data["reason"])
        typed = io.BytesIO((data["calls"] or "[]").encode())
        stream = JsonStream(SourceFile(Path(), "Expected calls"), typed, False)
        calls = list(stream.items(Call, "call"))
        stream.finish()
        if len(calls) > MAX_ACTIONS:
            raise Refusal(f"A case expects at most {MAX_ACTIONS} calls.")
        expected = replace(present, calls=calls)
        if _lines(data["statements"]) != _lines("\n".join(present.statements)):
            expected.statements = _lines(data["statements"])
        if _lines(data["answer"]) != _lines(present.answer):
            expected.answer = data["answer"]
        return Row(*definition, "corrected", data["reason"], was, as_expected(expected))


def _lines(text: str) -> list[str]:
    return [line.strip() for line in text.splitlines() if line.strip()]


def fields_of(reference: Reference) -> dict[str, str]:
    calls = ",\n".join(f"  {msgspec.json.format(codec.encode(call), indent=0).decode()}" for call in reference.calls)
    return {"calls": f"[\n{calls}\n]", "statements": "\n".join(reference.statements), "answer": reference.answer}


class ImportForm(forms.Form):
    file = forms.FileField(label="Errata file")
