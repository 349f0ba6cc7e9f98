"""Input that is too large, too deep or too tightly packed is refused in seconds by a process that has 1 GB."""

import io
import json
import resource
import zipfile
from functools import partial

import openpyxl
import pytest
import zstandard

from tests.faults.lab import Driver, record

MB = 10**6
SECONDS = 5
RECORD = json.dumps(record(0)).encode()
OPEN_RECORD = RECORD[:-1] + b', "extra": '
CHAT = b'{"id": "a", "messages": [{"role": "user", "content": "Hi."}]'
EXPORT = b'{"type": "header", "harnesslab_export": 1}\n'
DEEP = b"[" * 100_000 + b"]" * 100_000
LABELS = b"case,annotator,label\n"


def padded(start, megabytes, filler=b"x"):
    def write(file):
        file.write(start)
        for _ in range(megabytes):
            file.write(filler * (MB // len(filler)))

    return write


def zipped(members):
    def write(file):
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for name, content in members.items():
                with archive.open(name, "w") as member:
                    content(member) if callable(content) else member.write(content)

    return write


def zstd_zip(name, megabytes):
    """A few kilobytes that truly unpack to that many megabytes."""

    def write(file):
        with zipfile.ZipFile(file, "w") as archive:
            archive.writestr(name, zstandard.compress(b" " * MB) * megabytes)
            archive.getinfo(name).compress_type, archive.getinfo(name).file_size = 93, megabytes * MB

    return write


def workbook(member, content):
    def write(file):
        openpyxl.Workbook().save(saved := io.BytesIO())
        with zipfile.ZipFile(saved) as book:
            zipped({name: book.read(name) for name in book.namelist()} | {member: content})(file)

    return write


SHEET = "xl/worksheets/sheet1.xml"
SHEET_START = b'<worksheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"><sheetData>'
RUNS = {
    "long.json": (padded(b"[" + RECORD + b"," + OPEN_RECORD + b'"', 70), "limit"),
    "deep.json": (padded(b"[" + RECORD + b"," + OPEN_RECORD + DEEP + b"}]", 0), "nested"),
    "crowded.json": (padded(b"[" + RECORD + b"," + OPEN_RECORD + b"[", 70, b"[],"), "brackets"),
    "long.jsonl": (padded(CHAT + b"}\n" + CHAT + b', "extra": "', 70), "limit"),
    "deep.jsonl": (padded(CHAT + b"}\n" + CHAT + b', "extra": ' + DEEP + b"}\n", 0), "nested"),
    "crowded.jsonl": (padded(CHAT + b"}\n" + CHAT + b', "extra": [', 60, b"[],"), "brackets"),
    "crowded-export.jsonl": (padded(EXPORT + b'{"type": "run", "launch": [', 60, b"[],"), "brackets"),
    "packed.zip": (zstd_zip("run.json", 5_000), "times its size"),
    "packed-within-the-allowance.zip": (zipped({"run.json": padded(b"[" + OPEN_RECORD + b'"', 70)}), "limit"),
    "packed.eval": (zstd_zip("header.json", 5_000), "times its size"),
    "large.eval": (zstd_zip("header.json", 900), "larger than"),
    "deep.eval": (zipped({"header.json": b'{"eval": ' + DEEP + b"}"}), "nested"),
    "crowded.eval": (zipped({"header.json": padded(b'{"eval": [', 60, b"[],")}), "brackets"),
    "long-export.jsonl": (padded(EXPORT + b'{"type": "run", "name": "', 201), "longer than"),
    "deep-export.jsonl": (padded(EXPORT + b'{"type": "run", "launch": ' + DEEP + b"}\n", 0), "damaged"),
}
TABLES = {
    "long.csv": (padded(LABELS + b'0,a,"', 70), "limit"),
    "unclosed.csv": (padded(LABELS + b'0,a,"', 70, b"x" * 999 + b"\n"), "field limit"),
    "wide.csv": (padded(LABELS + b"0,a,maybe", 50, b",ab"), "separators"),
    "deep-labels.jsonl": (padded(b'{"case": "0", "annotator": "a", "label": ' + DEEP + b"}\n", 0), "nested"),
    "packed.xlsx": (workbook(SHEET, padded(SHEET_START, 201, b" ")), "unpacks to more"),
    "deep.xlsx": (workbook(SHEET, padded(SHEET_START, 60, b"<a>")), "nested"),
    "wide.xlsx": (workbook(SHEET, padded(SHEET_START + b"<row>", 60, b"<c/>")), "columns"),
}


@pytest.fixture(scope="module")
def capped(served):
    return Driver(served.site, preexec_fn=partial(resource.setrlimit, resource.RLIMIT_AS, (2**30, 2**30)))


@pytest.mark.parametrize("name", RUNS | TABLES)
def test_refused_in_seconds_with_its_cause(served, capped, scratch, name):
    write, cause = (RUNS | TABLES)[name]
    with (scratch / name).open("wb") as file:
        write(file)
    before = served.ask("stored")
    command = ["import"] if name in RUNS else ["labels", "import", "cases"]
    sentence, seconds = capped.ask("refusal", *command, scratch / name)
    assert name.partition(".")[0] in sentence and "\n" not in sentence and len(sentence) < 400
    assert cause in sentence, sentence
    assert seconds < SECONDS, sentence
    assert served.ask("stored") == before
