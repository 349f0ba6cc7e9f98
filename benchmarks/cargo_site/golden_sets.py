"""Every change to a golden set, each as a new version."""

from collections.abc import Iterator, Mapping, Sequence
from hashlib import blake2b
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

import msgspec
from django.db import transaction
from msgspec.structs import replace

from benchmarks import codec
from benchmarks.cargo.golden import MOST_GOLDEN, Golden, Point, read_golden
from benchmarks.cargo_site.models import GoldenVersion
from benchmarks.formats.reading import BadFile, SourceFile
from benchmarks.formats.tables import rows
from benchmarks.models.runs import check_name
from harnesslab import bulk
from harnesslab.accounts.actions import log_event
from harnesslab.accounts.models import User
from harnesslab.errors import Refusal
from harnesslab.text import counted, storable
from harnesslab.uploading import scratch_folder

MOST_BYTES = 50 * 2**20
MOST_POINTS = 100
_TOO_LARGE = "A golden set's file holds at most 50 MB."
_GOLDEN_LOCK = 0x601D


def upload_golden(user: User | None, name: str, stream: Any, file_name: str) -> GoldenVersion:
    with NamedTemporaryFile(dir=scratch_folder()) as copy:
        copy.write(stream.read(MOST_BYTES + 1))
        copy.flush()
        return import_golden(user, name, SourceFile(Path(copy.name), file_name))


@transaction.atomic
def import_golden(user: User | None, name: str, file: SourceFile) -> GoldenVersion:
    """The file becomes the whole set. An item that brings no points keeps its own while its reference is unchanged."""
    name = name.strip() or Path(file.name).stem
    check_name(name, "A golden set's name")
    if file.path.stat().st_size > MOST_BYTES:
        raise Refusal(_TOO_LARGE)
    items = read_golden(file)
    latest = _locked(name)
    kept = {(one.id, one.reference): one.points for one in latest.items} if latest else {}
    items = [
        replace(one, points=points or kept.get((one.id, one.reference), []))
        for one, points in zip(items, _points_in(file), strict=True)
    ]
    return _append(user, name, latest, items, f"Read from {file.name}")


@transaction.atomic
def change_item(user: User | None, seen: GoldenVersion, old_id: str | None, new: Golden | None) -> GoldenVersion:
    """Adds, replaces or removes one item in the latest version, unless that item has changed since `seen`."""
    latest = _locked(seen.name) or seen
    if old_id is not None and latest.item(old_id) != seen.item(old_id):
        raise Refusal(f"This item has changed since version {seen.number}; open it in version {latest.number}.")
    if new and new.id != old_id and latest.item(new.id):
        raise Refusal(f"Another item has the id {new.id!r}.")
    changed = [*latest.items, new] if old_id is None else [new if one.id == old_id else one for one in latest.items]
    items = [one for one in changed if one]
    if not 0 < len(items) <= MOST_GOLDEN:
        raise Refusal(f"A golden set holds from 1 to {MOST_GOLDEN:,} items.")
    note = f"{'Added' if old_id is None else 'Edited'} {new.id}" if new else f"Removed {old_id}"
    return _append(user, seen.name, latest, items, note)


@transaction.atomic
def keep_splits(seen: GoldenVersion, splits: Mapping[str, list[Point]], model: str) -> GoldenVersion:
    """So that each item is split once. What a lead has changed meanwhile stays."""
    latest = _locked(seen.name) or seen
    asked = {one.id: one for one in seen.items if one.id in splits}
    items = [replace(one, points=splits[one.id]) if asked.get(one.id) == one else one for one in latest.items]
    return _append(None, seen.name, latest, items, f"{model} split {counted(len(splits), 'item')}")


def as_lines(version: GoldenVersion) -> bytes:
    return b"".join(codec.encode(item) + b"\n" for item in version.items)


def _points_in(file: SourceFile) -> Iterator[list[Point]]:
    for number, cells in rows(file, ("id", "question", "reference"), ("points",)):
        try:
            points = msgspec.json.decode(storable(cells["points"].strip()) or "[]", type=list[Point])
        except msgspec.DecodeError as error:
            raise BadFile(file, f"has points that cannot be read in row {number} ({error}).") from error
        if len(points) > MOST_POINTS:
            raise BadFile(file, f"has more than {MOST_POINTS} points in row {number}.")
        yield points


def _locked(name: str) -> GoldenVersion | None:
    bulk.execute("SELECT pg_advisory_xact_lock(%s, hashtext(%s))", [_GOLDEN_LOCK, name])
    return GoldenVersion.objects.history(name).first()


def _append(
    user: User | None, name: str, latest: GoldenVersion | None, items: Sequence[Golden], note: str
) -> GoldenVersion:
    digest = blake2b(codec.encode(items), digest_size=8).hexdigest()
    if latest and latest.digest == digest:
        return latest
    version = GoldenVersion.objects.create(
        name=name,
        number=latest.number + 1 if latest else 1,
        digest=digest,
        size=len(items),
        note=storable(note),
        packed=codec.pack(items),
        created_by=user,
    )
    log_event(user, "saved a golden set", str(version))
    return version
