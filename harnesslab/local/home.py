"""The data folder. Working out its paths touches nothing; only `prepare` writes."""

import hashlib
import os
import re
import secrets
import tempfile
from dataclasses import dataclass
from pathlib import Path

from harnesslab.errors import Refusal

# A socket's path may have 103 bytes on macOS, and passes through URLs and libpq's comma-separated host list.
_FITS_A_SOCKET = re.compile(r"[\w./-]{1,75}", re.ASCII)
_LAYOUT = 1  # raised when a release rearranges the folder


@dataclass(frozen=True)
class Home:
    path: Path

    @classmethod
    def from_environment(cls) -> "Home":
        if chosen := os.environ.get("HARNESSLAB_HOME"):
            return cls(Path(chosen).expanduser().resolve())
        if os.geteuid() == 0:
            return cls(Path("/var/lib/harnesslab"))
        return cls(Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share") / "harnesslab")

    @property
    def run(self) -> Path:
        """What can be made again: locks, the broker's socket, collected static files, the address last served."""
        return self.path / "run"

    @property
    def logs(self) -> Path:
        return self.path / "logs"

    @property
    def backups(self) -> Path:
        return self.path / "backups"

    @property
    def postgres_data(self) -> Path:
        return self.path / "postgres"

    @property
    def program_folders(self) -> list[Path]:
        """Where servers installed from conda-forge lie."""
        return [marker.parent / "bin" for marker in self.path.glob("programs/*/installed")]

    @property
    def short_path(self) -> Path:
        """The way to this folder's sockets: the folder itself, or a link to it where its own path will not do."""
        if _FITS_A_SOCKET.fullmatch(str(self.path)):
            return self.path
        return Path(f"/tmp/harnesslab-{os.geteuid()}") / hashlib.sha256(bytes(self.path)).hexdigest()[:16]

    @property
    def postgres_sockets(self) -> Path:
        return self.short_path / "postgres"

    @property
    def broker_socket(self) -> Path:
        return self.short_path / "run" / "broker.sock"

    @property
    def address_file(self) -> Path:
        return self.run / "address"

    @property
    def secret_key_file(self) -> Path:
        return self.path / "secret-key"

    def prepare(self) -> None:
        layout = stored_text(self.path / "layout")
        if layout not in ("", *map(str, range(1, _LAYOUT + 1))):
            raise Refusal(f"{self.path} was written by a newer release of Harness Lab; install that release.")
        try:
            # Under root, Postgres runs as another account, which must pass through to programs installed here.
            self.path.mkdir(mode=0o711 if os.geteuid() == 0 else 0o700, parents=True, exist_ok=True)
            for folder in (self.run, self.logs):
                folder.mkdir(mode=0o700, exist_ok=True)
            if self.run.stat().st_uid != os.geteuid():
                raise Refusal(f"{self.path} belongs to another account; use that account or set HARNESSLAB_HOME.")
            self._generate_secret_key()
            if not layout:
                (self.path / "layout").write_text(str(_LAYOUT))
        except OSError as error:
            raise Refusal(f"Cannot keep data in {self.path} ({error.strerror}); set HARNESSLAB_HOME.") from error

    def link_short_path(self) -> None:
        link = self.short_path
        if link == self.path:
            return
        link.parent.mkdir(mode=0o700, exist_ok=True)
        folder = link.parent.lstat()
        if folder.st_uid != os.geteuid() or folder.st_mode & 0o077:
            raise Refusal(f"{link.parent} is not private to you; remove it or choose a shorter HARNESSLAB_HOME.")
        if not link.is_symlink():
            link.symlink_to(self.path)

    def _generate_secret_key(self) -> None:
        if self.secret_key_file.exists():
            return
        with tempfile.NamedTemporaryFile("w", dir=self.run) as draft:
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            os.fsync(draft.fileno())
            try:
                os.link(draft.name, self.secret_key_file)
            except FileExistsError:
                return  # Another command got there first, and its key stands.


def stored_text(file: Path) -> str:
    """What a small file in the data folder holds, or nothing before it is first written."""
    try:
        return file.read_text().strip()
    except (FileNotFoundError, NotADirectoryError, PermissionError):
        return ""
