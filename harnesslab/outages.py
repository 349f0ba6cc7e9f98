"""Faults of the machine, which are nobody's mistake and no bug, in one plain sentence each."""

import errno

from django.db import InterfaceError, OperationalError

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_DISK_FULL = "53100"
_CONNECTION_ENDED = ("08", "57P")  # Postgres's codes for a broken connection and for a shutdown


def outage_sentence(error: BaseException) -> str | None:
    """None for any other error."""
    state = getattr(error.__cause__, "sqlstate", None)
    if state == _DISK_FULL or (isinstance(error, OSError) and error.errno in _NO_ROOM):
        return "The disk is full; free some space and try again."
    if isinstance(error, OperationalError | InterfaceError) and (not state or state.startswith(_CONNECTION_ENDED)):
        return "The database stopped answering; try again in a moment."
    if isinstance(error, MemoryError):
        return "There is not enough memory for this; free some, or split the input."
    return None
