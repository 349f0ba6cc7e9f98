"""Artifact storage in an S3 bucket, for hosts that share no folder. Needs the `s3` extra."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import Any

from boto3.exceptions import Boto3Error
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError
from storages.backends.s3 import S3Storage

from harnesslab.errors import Refusal

_HELD_IN_MEMORY = 16 << 20
_CLIENT = Config(connect_timeout=10, retries={"mode": "standard"})


@contextmanager
def _plain_faults() -> Iterator[None]:
    """A missing file is what it would be on disk. Any other fault is a refusal that holds no address or key."""
    try:
        yield
    except FileNotFoundError as error:
        raise FileNotFoundError(errno.ENOENT, "the bucket has no such file") from error
    except (ClientError, BotoCoreError, Boto3Error) as error:
        cause = error.response["Error"]["Code"] if isinstance(error, ClientError) else type(error).__name__
        if cause in ("404", "NoSuchKey"):
            raise FileNotFoundError(errno.ENOENT, "the bucket has no such file") from error
        raise Refusal(f"The bucket that HARNESSLAB_STORAGE names cannot be used ({cause}).") from error


class BucketStorage(S3Storage):
    def get_default_settings(self) -> dict[str, Any]:
        return super().get_default_settings() | {"max_memory_size": _HELD_IN_MEMORY, "client_config": _CLIENT}

    @_plain_faults()
    def _open(self, name: str, mode: str = "rb") -> Any:
        opened = super()._open(name, mode)
        opened.seek(0)  # downloads it now, while faults are translated
        return opened

    @_plain_faults()
    def _save(self, name: str, content: Any) -> str:
        return super()._save(name, content)

    @_plain_faults()
    def delete(self, name: str) -> None:
        super().delete(name)

    @_plain_faults()
    def exists(self, name: str) -> bool:
        return super().exists(name)

    @_plain_faults()
    def listdir(self, name: str) -> tuple[list[str], list[str]]:
        return super().listdir(name)

    @_plain_faults()
    def get_modified_time(self, name: str) -> datetime:
        return super().get_modified_time(name)
