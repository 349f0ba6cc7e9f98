from collections.abc import Iterable
from pathlib import Path
from typing import Any

from benchmarks import codec
from harnesslab.errors import Refusal


def check_new(path: Path) -> None:
    """Before any call is paid for."""
    if path.exists() or not path.parent.is_dir():
        raise Refusal(f"{path} cannot be written ({'it exists' if path.exists() else 'there is no such folder'}).")


def write_lines(path: Path, records: Iterable[Any]) -> None:
    try:
        with path.open("xb") as out:
            out.writelines(codec.encode(record) + b"\n" for record in records)
    except OSError as error:
        raise Refusal(f"{path} cannot be written ({error.strerror}).") from error
