import os
from pathlib import Path
from typing import Any

from django.core.files.storage import FileSystemStorage


def original_name(sha256: str) -> str:
    return f"{sha256[:2]}/{sha256}"


class DurableFileStorage(FileSystemStorage):
    """A saved file is on disk before the database row that names it is committed."""

    def save(self, name: str | None, content: Any, max_length: int | None = None) -> str:
        saved = super().save(name, content, max_length)
        path = Path(self.path(saved))
        for target in (path, path.parent):
            descriptor = os.open(target, os.O_RDONLY)
            try:
                os.fsync(descriptor)
            finally:
                os.close(descriptor)
        return saved
