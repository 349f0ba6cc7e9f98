"""Finds the Postgres and broker programs, or installs them from conda-forge."""

import os
import pwd
import re
import shlex
import shutil
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from harnesslab.errors import Refusal
from harnesslab.local.home import Home, stored_text
from harnesslab.local.processes import last_line, lock

OLDEST_POSTGRES = 14  # Django 5.2's limit
_INSTALLED_POSTGRES = 17
_OFF_PATH = (
    "usr/lib/postgresql/*/bin",
    "usr/pgsql-*/bin",
    "opt/homebrew/opt/postgresql*/bin",
    "usr/local/opt/postgresql*/bin",
)


@dataclass(frozen=True)
class Package:
    title: str
    conda: str
    apt: str
    brew: str


class MissingProgram(Refusal):
    def __init__(self, *packages: Package, conda_said: str = "") -> None:
        self.packages, self.conda_said = packages, conda_said
        self.command: list[str] = []
        if shutil.which("apt-get"):
            as_root = [] if os.geteuid() == 0 else ["sudo"]
            self.command = [*as_root, "apt-get", "install", "-y", *(package.apt for package in packages)]
        elif shutil.which("brew"):
            self.command = ["brew", "install", *(package.brew for package in packages)]
        titles = " and ".join(package.title for package in packages)
        conda = f", which conda-forge could not supply ({conda_said})" if conda_said else ""
        remedy = f"run `{shlex.join(self.command)}`" if self.command else "use your package manager or micromamba"
        super().__init__(f"This machine lacks {titles}{conda}; {remedy}.")


def require_servers(home: Home, *, database: bool, broker: bool) -> None:
    """Refuses once for all that is missing, so that one command installs it."""
    missing = []
    for needed, find in ((database, postgres_folder), (broker, broker_program)):
        try:
            if needed:
                find(home)
        except MissingProgram as refusal:
            missing.append(refusal)
    if missing:
        packages = (package for refusal in missing for package in refusal.packages)
        raise MissingProgram(*packages, conda_said=missing[0].conda_said)


def as_postgres_account() -> dict[str, Any]:
    """Arguments for `subprocess` that leave root behind, because Postgres will not run as root."""
    if os.geteuid() != 0:
        return {}
    try:
        account = pwd.getpwnam("postgres")
    except KeyError:
        account = pwd.getpwnam("nobody")
    return {"user": account.pw_uid, "group": account.pw_gid, "extra_groups": []}


def postgres_folder(home: Home) -> Path:
    """Holds `postgres`, `initdb` and `pg_dump`: of the major version that wrote the data, or else the newest."""
    major = int(stored_text(home.postgres_data / "PG_VERSION") or 0)

    def find() -> Path | None:
        folders = dict.fromkeys(program.resolve().parent for program in _search(home, "initdb"))
        usable = {version: folder for folder in folders if (version := _major_version(folder)) >= OLDEST_POSTGRES}
        return usable.get(major or max(usable, default=0))

    wanted = major or _INSTALLED_POSTGRES
    package = Package(
        f"PostgreSQL {major} (the version that wrote this data)" if major else f"PostgreSQL {OLDEST_POSTGRES} or newer",
        conda=f"postgresql={wanted}",
        apt=f"postgresql-{major}" if major else "postgresql",
        brew=f"postgresql@{wanted}",
    )
    return find() or _install(home, package, find)


def broker_program(home: Home) -> Path:
    def find() -> Path | None:
        return next(iter(_search(home, "valkey-server") + _search(home, "redis-server")), None)

    package = Package("Redis or Valkey", conda="valkey-server", apt="redis-server", brew="valkey")
    return find() or _install(home, package, find)


def _search(home: Home, name: str) -> list[Path]:
    if chosen := os.environ.get("HARNESSLAB_SERVER_PATH"):
        folders = [Path(folder) for folder in chosen.split(os.pathsep)]
    else:
        folders = [Path(folder) for folder in os.get_exec_path()]
        folders += [folder for pattern in _OFF_PATH for folder in Path("/").glob(pattern)]
    folders += home.program_folders
    return [folder.absolute() / name for folder in folders if shutil.which(folder / name)]


def _major_version(folder: Path) -> int:
    """Zero for a Postgres that its account cannot run."""
    try:
        answer = subprocess.run(
            [folder / "postgres", "--version"], capture_output=True, text=True, cwd="/", **as_postgres_account()
        )
    except OSError:
        return 0
    found = re.search(r"\(PostgreSQL\) (\d+)", answer.stdout)
    return int(found[1]) if found else 0


def _install(home: Home, package: Package, find: Callable[[], Path | None]) -> Path:
    conda = next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None)
    if not conda:
        raise MissingProgram(package)
    prefix = home.path / "programs" / package.conda.replace("=", "-")
    with lock(home.run / "install.lock"):
        if not (prefix / "installed").exists():
            print(f"Installing {package.conda} from conda-forge into {prefix} ...", file=sys.stderr)
            shutil.rmtree(prefix, ignore_errors=True)  # what an interrupted install left
            command = [conda, "create", "-y", "-q", "-p", str(prefix), "--override-channels", "-c", "conda-forge"]
            done = subprocess.run([*command, package.conda], capture_output=True, text=True, umask=0o022)
            if done.returncode:
                raise MissingProgram(package, conda_said=last_line(done.stdout + done.stderr))
            (prefix / "installed").touch()
    if found := find():
        return found
    raise Refusal(f"The server's account cannot run the programs in {prefix}; choose a HARNESSLAB_HOME it can reach.")
