"""Log lines, plain or JSON, with secrets taken out."""

import json
import logging
import re
import time
from collections.abc import Callable
from datetime import UTC, datetime

from django.conf import settings
from django.core.exceptions import MiddlewareNotUsed
from django.http import HttpRequest, HttpResponse

_SECRETS = re.compile(
    r"""(?<=/join/)[\w-]+ | (?<=/reset/)[\w-]+     # one-time links
      | (?<=/)[\w-]{43}(?![\w-])                   # their tokens, in a mistyped address
      | (?<=://)[^\s/@]+(?=@)                      # a URL's user and password
      | (?<=Bearer\ )[\w.~+/=-]+""",
    re.VERBOSE | re.IGNORECASE,
)

_requests = logging.getLogger("harnesslab.requests")


def without_secrets(text: str) -> str:
    return _SECRETS.sub("[hidden]", text)


class PlainFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return without_secrets(super().format(record))


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname,
            "logger": record.name,
            "process": record.process,
            "message": record.getMessage(),
            **getattr(record, "fields", {}),
        }
        if record.exc_info:
            line["exception"] = self.formatException(record.exc_info)
        return json.dumps({key: without_secrets(one) if isinstance(one, str) else one for key, one in line.items()})


class RequestLogMiddleware:
    """One line for each request, in JSON logs. Queries, headers and bodies are left out."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        if settings.LOG_FORMAT != "json":
            raise MiddlewareNotUsed
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        started = time.perf_counter()
        response = self.get_response(request)
        if (request.path, response.status_code) != ("/health/", 200):
            fields: dict[str, object] = {"method": request.method, "path": request.path, "status": response.status_code}
            fields["milliseconds"] = round((time.perf_counter() - started) * 1000, 1)
            _requests.info("request", extra={"fields": fields})
        return response
