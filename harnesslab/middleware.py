import sys

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils.deprecation import MiddlewareMixin
from django.views import defaults

from harnesslab.api import ROOT
from harnesslab.errors import Refusal
from harnesslab.outages import outage_sentence


class RefusalMiddleware(MiddlewareMixin):
    """Shows an action's refusal as its sentence, so that views need no handler of their own."""

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        if not isinstance(exception, Refusal):
            return None
        if request.headers.get("X-Requested-With") == "fetch":
            return JsonResponse({"detail": str(exception)}, status=409)
        return render(request, "error.html", {"sentence": str(exception)}, status=409)


def server_error(request: HttpRequest) -> HttpResponse:
    """Names an outage, wherever in the request it struck. The page leaves out the user, who is in the database."""
    error = sys.exception()
    if not (sentence := error and outage_sentence(error)):
        return defaults.server_error(request)
    if request.headers.get("X-Requested-With") == "fetch" or request.path_info.startswith(ROOT):
        return JsonResponse({"detail": sentence}, status=503)
    return HttpResponse(render_to_string("error.html", {"sentence": sentence}), status=503)
