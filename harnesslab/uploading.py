"""Where a request's files wait while it is being answered."""

import tempfile
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.exceptions import RequestDataTooBig
from django.core.files.uploadedfile import UploadedFile
from django.core.files.uploadhandler import FileUploadHandler
from django.http import HttpRequest

from harnesslab.errors import Refusal

MAX_UPLOAD_BYTES = 2 * 2**30
TOO_LARGE = "An upload holds at most 2 GB; zip the files, or use `harnesslab import` on the server."
_MAX_BODY_BYTES = MAX_UPLOAD_BYTES + 32 * 2**20  # the files, and their names


def scratch_folder() -> Path:
    """In the data folder, since /tmp is often small or held in memory."""
    folder = Path(settings.HOME) / "run" / "scratch"
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def refuse_large_body(request: HttpRequest) -> None:
    """Reads none of it."""
    length = request.headers.get("Content-Length", "")
    if length.isdecimal() and float(length) > _MAX_BODY_BYTES:
        raise Refusal(TOO_LARGE)


class SpoolingHandler(FileUploadHandler):
    """Writes to files without a name, so a request that breaks off or a process that dies leaves nothing."""

    chunk_size = 1 << 20

    def handle_raw_input(self, input_data: Any, meta: Any, content_length: int, *_: Any, **__: Any) -> None:  # type: ignore[override]
        if content_length > _MAX_BODY_BYTES:
            raise RequestDataTooBig(TOO_LARGE)

    def new_file(self, *args: Any, **kwargs: Any) -> None:
        # The CSRF check reads the body before any role check. A view that is exempt from it makes its own.
        request: Any = self.request
        if not (getattr(request.resolver_match.func, "csrf_exempt", False) or getattr(request.user, "is_lead", False)):
            raise RequestDataTooBig("Only leads and admins may send large files.")
        super().new_file(*args, **kwargs)
        self.file = tempfile.TemporaryFile(dir=scratch_folder())  # noqa: SIM115 - closed with the request

    def receive_data_chunk(self, raw_data: bytes, start: int) -> None:
        self.file.write(raw_data)

    def file_complete(self, file_size: int) -> UploadedFile:
        self.file.seek(0)
        return UploadedFile(self.file, self.file_name, self.content_type, file_size, self.charset)

    def upload_interrupted(self) -> None:
        if hasattr(self, "file"):
            self.file.close()
