"""Every error is a status and `{"detail": one sentence}`."""

from typing import Any

from django.conf import settings
from django.core.exceptions import TooManyFilesSent
from django.http import Http404, HttpRequest, JsonResponse
from ninja import NinjaAPI
from ninja.errors import AuthenticationError, ValidationError

from harnesslab.errors import Refusal


def _error(status: int, sentence: str, **headers: str) -> JsonResponse:
    return JsonResponse({"detail": sentence}, status=status, headers=headers)


def _unauthenticated(request: HttpRequest, error: Any) -> JsonResponse:
    sentence = "Send a working API token in the header `Authorization: Bearer TOKEN`."
    return _error(401, sentence, **{"WWW-Authenticate": "Bearer"})


def _invalid(request: HttpRequest, error: Any) -> JsonResponse:
    first = error.errors[0]
    return _error(422, f"`{first['loc'][-1]}` is not valid: {first['msg']}.")


def _too_many_files(request: HttpRequest, error: Any) -> JsonResponse:
    return _error(413, f"A request holds at most {settings.DATA_UPLOAD_MAX_NUMBER_FILES:,} files; zip them.")


def handle_errors(api: NinjaAPI) -> None:
    api.add_exception_handler(AuthenticationError, _unauthenticated)
    api.add_exception_handler(ValidationError, _invalid)
    api.add_exception_handler(TooManyFilesSent, _too_many_files)
    api.add_exception_handler(Http404, lambda *_: _error(404, "That does not exist, or is not yours."))
    api.add_exception_handler(Refusal, lambda _, refusal: _error(409, str(refusal)))
