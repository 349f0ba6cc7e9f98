import random
import struct
import zipfile
import zlib

import pytest
import zstandard

from benchmarks.formats import archives, find_files
from benchmarks.formats.archives import Archive
from benchmarks.formats.reading import BadFile, SourceFile
from benchmarks.formats.unpacking import unpacked
from tests.formats.samples import save

TEXT = b"".join(b"line %d\n" % number for number in range(300))


def zipped(path, members, method=zipfile.ZIP_DEFLATED):
    path.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(path, "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


def redeclared(path, **fields):
    """Changes what the list of members says of the only one."""
    data = bytearray(path.read_bytes())
    places = {"flags": ("<H", 8), "method": ("<H", 10), "crc": ("<I", 16), "size": ("<I", 24)}
    for name, value in fields.items():
        struct.pack_into(places[name][0], data, data.rindex(b"PK\x01\x02") + places[name][1], value)
    return save(path, bytes(data))


def holding_text(folder, method):
    if method != "zstd":
        return zipped(
            folder / "a.zip", {"a": TEXT}, {"stored": zipfile.ZIP_STORED, "deflate": zipfile.ZIP_DEFLATED}[method]
        )
    frames = zstandard.compress(TEXT[:100]) + zstandard.compress(TEXT[100:])
    path = zipped(folder / "a.zip", {"a": frames}, zipfile.ZIP_STORED)
    return redeclared(path, method=93, crc=zlib.crc32(TEXT), size=len(TEXT))


def contents(path):
    with Archive(SourceFile(path, path.name)) as archive:
        return [archive.read(name) for name in archive.members]


@pytest.mark.parametrize("method", ["stored", "deflate", "zstd"])
class TestEachMethod:
    def test_reads(self, scratch, method):
        assert contents(holding_text(scratch, method)) == [TEXT]

    @pytest.mark.parametrize("size", [10, len(TEXT) + 1])
    def test_a_false_size_is_refused(self, scratch, method, size):
        with pytest.raises(BadFile, match="member 'a' is cut off or damaged"):
            contents(redeclared(holding_text(scratch, method), size=size))

    def test_damage_is_refused_or_harmless(self, scratch, method):
        sound, chance, refused = holding_text(scratch, method).read_bytes(), random.Random(1), 0
        for _ in range(400):
            data = bytearray(sound)
            data[chance.randrange(-120, len(data))] = chance.randrange(256)
            try:
                assert contents(save(scratch / "b.zip", bytes(data))) in ([TEXT], [])
            except BadFile:
                refused += 1
        assert refused > 100


@pytest.mark.parametrize(
    ("declared", "cause"),
    [({"size": 2 * 10**9}, "more than 200 times its size"), ({"flags": 1}, "password"), ({"method": 12}, "neither")],
)
def test_refusals_name_the_cause(scratch, declared, cause):
    with pytest.raises(BadFile, match=cause):
        contents(redeclared(holding_text(scratch, "deflate"), **declared))


@pytest.mark.parametrize(
    ("limit", "cause"),
    [
        ("MAX_MEMBERS", "more than 2 members"),
        ("MAX_MEMBER_BYTES", "a member larger"),
        ("MAX_TOTAL_BYTES", "unpacks to more"),
        ("_MAX_DIRECTORY_BYTES", "list of members"),
    ],
)
def test_limits(scratch, monkeypatch, limit, cause):
    monkeypatch.setattr(archives, limit, 2)
    with pytest.raises(BadFile, match=cause):
        contents(zipped(scratch / "a.zip", dict.fromkeys("abc", TEXT)))


@pytest.mark.parametrize(
    ("members", "names"),
    [
        (["top/b/x", "top/z", "top/.git/y", "__MACOSX/top/z"], ["top/z", "top/b/x"]),
        (["x", "y"], ["judge/x", "judge/y"]),
        (["one\\x", "two\\x"], ["judge/one/x", "judge/two/x"]),
        (["../out", "a/../b"], ["judge/out", "judge/a/b"]),
    ],
)
def test_members_are_named_as_in_the_folder_and_numbered_on_disk(scratch, members, names):
    path = zipped(scratch / "judge.zip", dict.fromkeys(members, TEXT))
    with unpacked([SourceFile(path, path.name, named=True)], scratch) as files:
        assert [file.name for file in files] == names
        assert {found.name for found in scratch.rglob("*") if found.is_file()} == {"judge.zip", "0", "1"}
    assert list(scratch.iterdir()) == [path]


@pytest.mark.parametrize(
    ("name", "member"),
    [("a.eval", "x"), ("a.XLSX", "x"), ("log.zip", "_journal/start.json"), ("sheet", "[Content_Types].xml")],
)
def test_logs_and_workbooks_stay_whole(scratch, name, member):
    files = find_files([zipped(scratch / name, {member: TEXT})])
    with unpacked(files, scratch) as found:
        assert found == files
