"""The web server: its socket, its static files and gunicorn."""

import errno
import hashlib
import ipaddress
import socket
from argparse import ArgumentParser
from collections.abc import Callable
from pathlib import Path
from typing import Any

from django.conf import settings
from django.contrib.staticfiles import finders
from django.core.management import call_command
from gunicorn.app.base import BaseApplication
from gunicorn.glogging import Logger

from harnesslab.accounts.actions import first_admin_path
from harnesslab.errors import Refusal
from harnesslab.local.environment import count_from_environment
from harnesslab.local.home import Home, stored_text
from harnesslab.local.processes import lock

_THREADS = 8  # per process; each keeps a database connection


class _SiteLogger(Logger):
    """gunicorn's errors can quote an address, so they go through the site's formatter too."""

    def setup(self, cfg: Any) -> None:
        super().setup(cfg)
        self.error_log.handlers.clear()
        self.error_log.propagate = True


def add_address_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="address to listen on; 0.0.0.0 for all (%(default)s)")
    parser.add_argument("--port", type=int, default=8000, help="port to listen on; 0 for any free one (%(default)s)")


def listen(host: str, port: int) -> socket.socket:
    if not 0 <= port <= 65535:
        raise Refusal("The port must be a number from 0 to 65535.")
    try:
        return socket.create_server((host.strip("[]"), port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise Refusal(f"Port {port} is in use; choose another with --port.") from error
        reason = str(error.strerror).partition(" (")[0]
        raise Refusal(f"Cannot listen on {host} port {port} ({reason}); check --host and --port.") from error


def web_server(listener: socket.socket) -> Callable[[], None]:
    """Loads the site now, so that forks share it, and returns what runs gunicorn."""
    _adopt_address(listener)
    _collect_static_files()
    from harnesslab.wsgi import application  # whitenoise lists the static files as it loads

    options = {
        "bind": f"fd://{listener.fileno()}",
        "workers": count_from_environment("HARNESSLAB_WEB_WORKERS", 2),
        "worker_class": "gthread",
        "threads": _THREADS,
        "preload_app": True,
        "graceful_timeout": 5,
        "loglevel": "warning",
        "logger_class": _SiteLogger,
        "proc_name": "harnesslab",
        "control_socket_disable": True,
    }

    class Server(BaseApplication):
        def load_config(self) -> None:
            for name in options.keys() & self.cfg.settings.keys():  # the control socket came with gunicorn 25.1
                self.cfg.set(name, options[name])

        def load(self) -> Any:
            return application

    return lambda: Server().run()


def greeting() -> str:
    lines = [f"Harness Lab is running at {settings.SITE_URL}/ with its data in {settings.HOME}"]
    if path := first_admin_path():
        lines.append(f"Create the first admin with this one-time link: {settings.SITE_URL}{path}")
    if "*" in settings.ALLOWED_HOSTS:
        lines.append("Other machines can reach it over plain HTTP. Behind a TLS proxy, set HARNESSLAB_URL.")
    return "\n".join(lines)


def _adopt_address(listener: socket.socket) -> None:
    """Makes links, here and in other commands, point at this server."""
    if not settings.PUBLIC_URL:
        host, port = listener.getsockname()[:2]
        address = ipaddress.ip_address(host)
        name = socket.gethostname() if address.is_unspecified else f"[{host}]" if address.version == 6 else host
        settings.SITE_URL = f"http://{name}:{port}"
        # Others may know this machine by any name. Links are never built from the Host header.
        settings.ALLOWED_HOSTS = [*settings.ALLOWED_HOSTS, name if address.is_loopback else "*"]
    Home(settings.HOME).address_file.write_text(settings.SITE_URL)


def _collect_static_files() -> None:
    sources = sorted(
        (name, storage.path(name)) for finder in finders.get_finders() for name, storage in finder.list([])
    )
    digest = hashlib.sha256()
    for name, path in sources:
        digest.update(name.encode() + Path(path).read_bytes())
    stamp = Path(settings.STATIC_ROOT) / ".collected"
    with lock(Home(settings.HOME).run / "static.lock"):
        if stored_text(stamp) != digest.hexdigest():
            call_command("collectstatic", interactive=False, clear=stamp.parent.exists(), verbosity=0)
            stamp.write_text(digest.hexdigest())
