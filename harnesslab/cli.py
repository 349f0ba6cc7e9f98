"""The `harnesslab` command: Django's management commands, with a database started for them and plain refusals."""

import atexit
import gc
import os
import signal
import sys
from contextlib import nullcontext
from importlib.metadata import PackageNotFoundError, version

import django
from django.core.management import CommandError, get_commands, load_command_class
from django.core.management.base import handle_default_options

from harnesslab.errors import Refusal
from harnesslab.local.database import database
from harnesslab.local.home import Home
from harnesslab.outages import outage_sentence

_OWN_PACKAGES = ("harnesslab", "benchmarks", "adjudication")
_HELP = {"-h", "--help"}
_DJANGO_OPTIONS = {
    *("--version", "--verbosity", "--settings", "--pythonpath", "--traceback"),
    *("--no-color", "--force-color", "--skip-checks"),
}
# The servers start the database themselves, once they know that they can run.
_START_NO_DATABASE = {
    *("serve", "web", "worker", "veritas"),
    *("check", "collectstatic", "diffsettings", "findstatic", "startapp"),
}
_LEAVE_UNMIGRATED = {"migrate", "makemigrations", "showmigrations", "sqlmigrate", "squashmigrations", "dbshell"}
_LEAVE_UNMIGRATED |= {"backup"}  # it saves the site as it is


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "harnesslab.settings")
    # Start-up and imports make many objects and few cycles, and nothing needs collecting on the way out.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    # Unwinding, rather than dying on the spot, stops what the command started.
    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, lambda received, _: sys.exit(128 + received))
    try:
        _dispatch(sys.argv[1:])
        sys.stdout.flush()
    except (Refusal, CommandError) as error:
        if "--traceback" in sys.argv:
            raise
        print(str(error).removeprefix("Error: "), file=sys.stderr)
        sys.exit(getattr(error, "returncode", 1))
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)
    except BrokenPipeError:  # as in `harnesslab report RUN | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(128 + signal.SIGPIPE)
    except Exception as error:
        if "--traceback" in sys.argv or not (sentence := outage_sentence(error)):
            raise
        sys.exit(sentence)


def _dispatch(arguments: list[str]) -> None:
    match arguments:
        case ["--version" | "version", *_]:
            print(f"harnesslab {_version()}")
        case [] | ["-h" | "--help", *_] | ["help"] | ["help", "-h" | "--help"]:
            print(_overview())
        case ["help", name, *rest]:
            _run(name, [*rest, "--help"])
        case [name, *rest]:
            _run(name, rest)


def _run(name: str, arguments: list[str]) -> None:
    if not _HELP & set(arguments):
        Home.from_environment().prepare()
    django.setup()
    if name not in get_commands():
        raise Refusal(f"There is no command {name!r}; `harnesslab --help` lists them.")
    command = load_command_class(get_commands()[name], name)
    if name in _own_commands():
        command.suppressed_base_arguments = _DJANGO_OPTIONS
        command.requires_system_checks = []  # they import every view; the servers run them
    parsed = command.create_parser("harnesslab", name).parse_args(arguments)
    handle_default_options(parsed)
    options = vars(parsed)
    alone = name in _START_NO_DATABASE or not getattr(command, "needs_database", lambda _: True)(options)
    with nullcontext() if alone else database(migrate=name not in _LEAVE_UNMIGRATED, back_up=name == "migrate"):
        command.execute(*options.pop("args", ()), **options)


def _own_commands() -> list[str]:
    return sorted(name for name, app in get_commands().items() if app.partition(".")[0] in _OWN_PACKAGES)


def _overview() -> str:
    django.setup()
    names = _own_commands()
    width = max(map(len, names))
    lines = ["usage: harnesslab COMMAND [options]", ""]
    for name in names:
        summary = load_command_class(get_commands()[name], name).help.partition(". ")[0].rstrip(".")
        lines.append(f"  {name:{width}}  {summary}")
    lines += ["", "`harnesslab COMMAND --help` explains one. Django's management commands work too."]
    return "\n".join([*lines, f"Data is kept in {Home.from_environment().path} (set HARNESSLAB_HOME to move it)."])


def _version() -> str:
    try:
        return version("harness-lab")
    except PackageNotFoundError:
        return "(a checkout that is not installed)"
