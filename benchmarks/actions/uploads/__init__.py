"""Files sent over the web are stored, and a job imports them as the command would."""

from collections.abc import Sequence
from datetime import timedelta
from uuid import uuid4

from django.core.files import File
from django.utils import timezone

from benchmarks.actions.uploads.job import Upload
from benchmarks.actions.uploads.parcel import Parcel, Part, stored_parcels
from benchmarks.formats.reading import ReadOptions
from benchmarks.formats.unpacking import as_walked, parts_of
from benchmarks.models.runs import check_name
from harnesslab.accounts.models import User
from harnesslab.errors import Refusal
from harnesslab.jobs.actions import start_job
from harnesslab.jobs.models import Job
from harnesslab.text import counted, storable
from harnesslab.uploading import MAX_UPLOAD_BYTES, TOO_LARGE

MAX_FILES = 50_000
_LONGEST_PATH = 1_000
_ABANDONED_AFTER = timedelta(hours=6)


def start_upload(
    user: User, files: Sequence[File | tuple[str, File] | Part], name: str = "", options: ReadOptions | None = None
) -> Job:
    """Django drops the folders from an uploaded file's name, so pass `(relative name, file)` where there are some."""
    check_name(name)
    parts = _in_order([_as_part(file) for file in files])
    _remove_abandoned()
    parcel = Parcel(uuid4().hex)
    params = {"parcel": parcel.token, "name": name, "fields": dict(options.fields) if options else {}}
    try:
        parcel.store(parts)
        return start_job(Upload, _title(parts), params, user=user)
    except BaseException as error:
        parcel.remove()
        if isinstance(error, OSError):
            raise Refusal(f"The upload could not be stored ({error.strerror}).") from error
        raise


def _as_part(given: File | tuple[str, File] | Part) -> Part:
    if isinstance(given, Part):
        return given
    name, file = given if isinstance(given, tuple) else (given.name or "", given)
    return Part(name, file, 0, file.size)


def _in_order(parts: list[Part]) -> list[Part]:
    if len(parts) > MAX_FILES:
        raise Refusal(f"An upload holds at most {MAX_FILES:,} files; zip them.")
    if sum(part.size for part in parts) > MAX_UPLOAD_BYTES:
        raise Refusal(TOO_LARGE)
    by_name: dict[str, Part] = {}
    for part in parts:
        if len(part.name) > _LONGEST_PATH:
            raise Refusal(f"A file's name, with its folders, has at most {_LONGEST_PATH:,} characters.")
        name = storable("/".join(parts_of(part.name)))
        if name in by_name:
            raise Refusal(f"Two files are named {name}; upload the folders that hold them.")
        by_name[name] = part._replace(name=name)
    if not (names := as_walked(by_name, chosen=1)):
        raise Refusal("Choose at least one file that is not hidden.")
    return [by_name[name] for name in names]


def _title(parts: list[Part]) -> str:
    first, *others = dict.fromkeys(part.name.partition("/")[0] for part in parts)
    return f"Import {first[:200]}" + (f" and {counted(len(others), 'other')}" if others else "")


def _remove_abandoned() -> None:
    """What a process left by dying before its job began, or just after it ended."""
    in_use = set(Job.objects.filter(kind=Upload.name, state__in=Job.ACTIVE).values_list("params__parcel", flat=True))
    for parcel, written in stored_parcels():
        if parcel.token not in in_use and written < timezone.now() - _ABANDONED_AFTER:
            parcel.remove()
